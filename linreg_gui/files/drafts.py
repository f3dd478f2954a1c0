"""The hidden file that is written before it takes its real name, and clearing up after a kill.

A writer keeps its draft locked, and the system frees that lock however the writer ends.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT_NAME = re.compile(r"\..+\.[0-9a-f]{8}\.linreg-gui\.part", re.DOTALL)


@contextmanager
def open_draft(path: Path) -> Iterator[BinaryIO]:
    """Open a new file beside `path`. It is removed at the end, unless it was renamed."""
    remove_abandoned_drafts(path.parent)
    while True:
        draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.linreg-gui.part")
        stream = draft.open("xb")
        try:
            with stream:
                _lock(stream)
                # Until it was locked, another writer could take it for abandoned.
                if draft.exists():
                    yield stream
                    return
        finally:
            with suppress(OSError):
                draft.unlink()


def remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        # Bare names are much quicker than paths in a large folder.
        for name in filter(_DRAFT_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208
            with suppress(OSError):
                if (draft := folder / name).is_file() and not draft.is_symlink():
                    _remove_unless_locked(draft)


if sys.platform == "win32":
    # Windows neither deletes nor renames an open file. So being open is the lock, and a draft is
    # spared for a while after it is closed.
    _SPARED_SECONDS = 60
    _PAUSES = (0.02, 0.1, 0.3, 0.6)

    def rename_draft(stream: BinaryIO, path: Path) -> None:
        stream.close()
        # A virus scanner or a syncing program holds a fresh file for a moment.
        for seconds in _PAUSES:
            with suppress(PermissionError):
                Path(stream.name).replace(path)
                return
            time.sleep(seconds)
        Path(stream.name).replace(path)

    def _lock(stream: BinaryIO) -> None:
        pass

    def _remove_unless_locked(draft: Path) -> None:
        if time.time() - draft.stat().st_mtime > _SPARED_SECONDS:
            draft.unlink()

else:
    import fcntl

    def rename_draft(stream: BinaryIO, path: Path) -> None:
        Path(stream.name).replace(path)

    def _lock(stream: BinaryIO) -> None:
        with suppress(OSError):  # Where nothing can be locked, nothing is removed either.
            fcntl.flock(stream, fcntl.LOCK_EX)

    def _remove_unless_locked(draft: Path) -> None:
        with draft.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
            draft.unlink()
