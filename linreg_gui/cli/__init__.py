"""The `linreg-gui` command: arguments in, a window or a report out."""

import os
import sys
from collections.abc import Sequence

from linreg_gui.basics.errors import InputError
from linreg_gui.cli.loading import load
from linreg_gui.cli.terminal import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, emit, say, write_utf8

COMMANDS = {"fit": "fitting", "check": "checking", "desktop": "desktop"}
"""The module that holds the function of each command's name."""


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are small, and BLAS threads would only fight the window for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    write_utf8()
    try:
        try:
            return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            if sys.stdout:
                emit(())  # The help may still be waiting to be written.
    except InputError as error:
        say(f"linreg-gui: {error}")
        return BAD_INPUT
    except MemoryError:
        say("linreg-gui: There is not enough memory; choose fewer rows, columns or powers.")
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED


def _dispatch(arguments: list[str]) -> int:
    # Each command loads only what it needs: fitting never waits for Qt.
    if arguments and (name := arguments[0]) in COMMANDS:
        command = getattr(load(f"{__name__}.{COMMANDS[name]}"), name)
        return int(command(arguments[1:]))
    return int(load(f"{__name__}.window").open_window(arguments))
