"""The `linreg-gui` command: arguments in, a window or a report out."""

import io
import os
import sys
from collections.abc import Sequence

from linreg_gui.basics.errors import InputError
from linreg_gui.cli.terminal import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, discard_output, say


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small, and BLAS threads would only fight the window for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        except InputError as error:
            say(f"linreg-gui: {error}")
            return BAD_INPUT
        except MemoryError:
            say("linreg-gui: There is not enough memory; choose fewer rows, columns or powers.")
            return BAD_INPUT
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        discard_output()
        return PIPE_CLOSED


def _dispatch(arguments: list[str]) -> int:
    # Each branch loads only what it needs: fitting never waits for Qt.
    if arguments[:1] == ["fit"]:
        from linreg_gui.cli.fitting import fit

        return fit(arguments[1:])
    if arguments[:1] == ["check"]:
        from linreg_gui.cli.checking import check

        return check(arguments[1:])
    from linreg_gui.cli.window import open_window

    return open_window(arguments)
