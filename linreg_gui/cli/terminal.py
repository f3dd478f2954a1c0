"""The command's standard streams and exit statuses."""

import errno
import io
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from linreg_gui.basics.errors import InputError
from linreg_gui.files.escaping import printable
from linreg_gui.files.os_text import os_text

BAD_INPUT, NO_FIT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def write_utf8() -> None:
    """Give the same bytes on every system, whatever its locale and line endings."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def say(sentence: str) -> None:
    if sys.stderr:
        try:
            print(printable(os_text(sentence)), file=sys.stderr)
        except OSError:
            # A notice that cannot be shown is no reason to lose the report.
            _discard(sys.stderr)


def standard_input(limit: int) -> bytes:
    if not sys.stdin:
        raise InputError("Standard input is closed; give a file, or pipe a table in.")
    return sys.stdin.buffer.read(limit + 1)


def emit(pieces: Iterable[str]) -> None:
    if not sys.stdout:
        raise InputError("Standard output is closed; give --output FILE.")
    try:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        # Windows calls a pipe that has lost its reader an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL):
            raise BrokenPipeError from None
        raise InputError(
            f"The report cannot be written ({error.strerror}); send it somewhere else."
        ) from None


def _discard(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would change the status for the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
