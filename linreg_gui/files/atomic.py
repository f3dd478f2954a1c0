"""Write a file whole or not at all."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linreg_gui.basics.errors import InputError
from linreg_gui.files.drafts import open_draft, rename_draft
from linreg_gui.files.refusals import cannot_write

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2, "/dev/fd/1": 1, "/dev/fd/2": 2}


@contextmanager
def write_atomically(
    path: Path, protect: Iterable[Path] = (), last_check: Callable[[], None] = lambda: None
) -> Iterator[BinaryIO]:
    """Give a stream that replaces `path` when the block ends well, unless `path` is protected.

    `last_check` is called just before the replacement, and can raise to prevent it.
    """
    check_unprotected(path, protect)
    try:
        with _opened(path, last_check) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise cannot_write(path, error) from None


def write_text(path: Path, pieces: Iterable[str], protect: Iterable[Path] = ()) -> None:
    with write_atomically(path, protect) as stream:
        stream.writelines(piece.encode() for piece in pieces)


def check_unprotected(path: Path, protect: Iterable[Path]) -> None:
    if "\0" in str(path):
        raise InputError("A file's name cannot hold a null character; choose another name.")
    for source in protect:
        with suppress(OSError):
            if path.is_file() and path.samefile(source):
                raise InputError(f"“{path}” is the input itself; choose another name.")


@contextmanager
def _opened(path: Path, last_check: Callable[[], None]) -> Iterator[BinaryIO]:
    if descriptor := _STANDARD_STREAMS.get(str(path)):
        # The shell may have pointed it at a file, which must be neither replaced nor emptied.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    elif path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
    else:
        with _replacing(Path(os.path.realpath(path)), last_check) as replacement:
            yield replacement


@contextmanager
def _replacing(path: Path, last_check: Callable[[], None]) -> Iterator[BinaryIO]:
    mode = None
    with suppress(FileNotFoundError):
        mode = stat.S_IMODE(path.stat().st_mode)
        # Renaming would get round a read-only file, so ask whether it may be written.
        os.close(os.open(path, os.O_WRONLY))
    with open_draft(path) as stream:
        if mode is not None:
            # Some file systems have no permissions to keep.
            with suppress(OSError):
                Path(stream.name).chmod(mode)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
        last_check()
        rename_draft(stream, path)
