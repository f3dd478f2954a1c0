"""Take a table out of a gzip file or a zip archive."""

import gzip
import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import IO, BinaryIO

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.basics.notation import listed
from linreg_gui.files.read import limits
from linreg_gui.files.read.damage import refusing_damage
from linreg_gui.files.read.signatures import SUFFIXES

_DAMAGED = "The compressed file is damaged or incomplete; fetch it again, or unpack it first."
_DOCUMENT_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml"}
_HIDDEN = re.compile(r"(?:^|/)(?:\.[^./]|__MACOSX/|~\$)")
_NOTES = re.compile(r"read[-_ ]?me|licen[cs]e", re.IGNORECASE)


def gunzip(stream: BinaryIO, progress: Progress) -> BinaryIO:
    with refusing_damage(_DAMAGED), gzip.open(stream) as packed:
        return _unpacked(packed, progress)


def is_document(stream: BinaryIO) -> bool:
    """Whether a zip file is an office document, as a workbook is, and no archive of files."""
    with refusing_damage(_DAMAGED.replace("compressed file", "workbook or zip archive")):
        return not _DOCUMENT_PARTS.isdisjoint(zipfile.ZipFile(stream).namelist())


def unzip(stream: BinaryIO, progress: Progress) -> tuple[BinaryIO, tuple[str, ...]]:
    """The archive's one table, and a notice if other files were passed over."""
    with refusing_damage(_DAMAGED), zipfile.ZipFile(stream) as archive:
        files = [n for n in archive.namelist() if not n.endswith("/") and not _HIDDEN.search(n)]
        tables = [name for name in files if _is_table(PurePosixPath(name))] or files
        if len(tables) != 1:
            held = f"{len(tables):,} files ({listed(tables, 5)})" if tables else "no table"
            raise InputError(f"The archive holds {held}; unpack it, and open one table.")
        entry = archive.getinfo(tables[0])
        if entry.flag_bits & 1:
            raise InputError("The archive has a password; unpack it first.")
        limits.check_unpacked(entry.file_size)
        notice = f"“{tables[0]}” was read, of {len(files):,} files in the archive."
        with archive.open(entry) as packed:
            return _unpacked(packed, progress), (notice,) if len(files) > 1 else ()


def _is_table(path: PurePosixPath) -> bool:
    return path.suffix.lower() in SUFFIXES and not _NOTES.match(path.name)


def _unpacked(packed: IO[bytes] | gzip.GzipFile, progress: Progress) -> BinaryIO:
    contents = io.BytesIO()
    while piece := packed.read(1 << 20):
        progress(0.0)
        limits.check_unpacked(contents.tell() + len(piece))
        contents.write(piece)
    contents.seek(0)
    return contents
