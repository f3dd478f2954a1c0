"""The command's standard streams and exit statuses."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from linreg_gui.basics.errors import InputError
from linreg_gui.files.escaping import printable
from linreg_gui.files.os_text import os_text

BAD_INPUT, NO_FIT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def say(sentence: str) -> None:
    # A notice that cannot be shown is no reason to lose the report.
    with suppress(OSError):
        if sys.stderr:
            print(printable(os_text(sentence)), file=sys.stderr)


def standard_input(limit: int) -> bytes:
    if not sys.stdin:
        raise InputError("Standard input is closed; give a file, or pipe a table in.")
    return sys.stdin.buffer.read(limit + 1)


def emit(pieces: Iterable[str], *, for_people: bool) -> None:
    """People read the terminal's encoding; programs always get UTF-8."""
    if not sys.stdout:
        raise InputError("Standard output is closed; give --output FILE.")
    try:
        if for_people:
            sys.stdout.writelines(pieces)
        else:
            sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        discard_output()
        raise InputError(
            f"The report cannot be written ({error.strerror}); send it somewhere else."
        ) from None


def discard_output() -> None:
    """Python flushes once more as it exits, and would complain of the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
