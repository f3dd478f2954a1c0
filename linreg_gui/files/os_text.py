"""Names of files and arguments are taken for UTF-8, even where Python is held to ASCII.

There Python keeps each other byte as a surrogate, which opens the file but matches no column.
"""

import os
from contextlib import suppress
from pathlib import Path


def os_text(name: str | Path) -> str:
    """An argument or a path as people and Qt read it."""
    with suppress(UnicodeError):
        return str(name).encode(errors="surrogateescape").decode()
    return str(name)


def os_path(text: str) -> Path:
    """The path that Qt means by a text; the reverse of `os_text`."""
    return Path(os.fsdecode(text.encode(errors="surrogateescape")))
