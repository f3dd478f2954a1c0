"""Turn a file's bytes into text, and hand that out in blocks of whole rows."""

import logging
from collections.abc import Iterator

from linreg_gui.core.errors import InputError
from linreg_gui.files.tables import limits

_HEAD_LENGTH = 1 << 16
_BLOCK_LENGTH = 1 << 20
_USUAL = ["utf-8", "cp1252", "latin-1"]

# It would print a warning about every empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and the name of its encoding."""
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=[encoding] if encoding else _USUAL)
    if encoding and data and len(found.tried_encodings) > 1:
        raise InputError(f"The file is not {encoding} text; set its encoding (--encoding).")
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def blocks_of(text: str) -> Iterator[bytes]:
    """A short head and then longer blocks, in UTF-8, each ending in a line feed."""
    rest, start = b"", 0
    while start < len(text):
        stop = start + (_BLOCK_LENGTH if start else _HEAD_LENGTH)
        # Files that were joined end to end have a byte-order mark at each seam.
        rest += text[start:stop].replace("\ufeff", "").encode(errors="replace")
        start = stop
        if b"\0" in rest:
            raise InputError(
                "This is not a table in plain text; save it as CSV or as a workbook, "
                "or set its encoding (--encoding)."
            )
        if start < len(text):
            end = _end_of_rows(rest)
            block, rest = rest[:end], rest[end:]
            if len(rest) > limits.LINE_BYTES:
                raise InputError(
                    f"A line is over the limit of {limits.LINE_BYTES / 1e6:g} MB; "
                    "save the table with one observation a line."
                )
            if block:
                yield _line_feeds(block)
    # DOS programs end a file with Ctrl-Z.
    if rest := _line_feeds(rest.rstrip(b"\x1a")):
        yield rest.removesuffix(b"\n") + b"\n"


def _end_of_rows(text: bytes) -> int:
    """Where the last whole line ends, short of a quoted cell that is still open."""
    end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
    if b'"' not in text or text.count(b'"', 0, end) % 2 == 0:
        return end
    cut = end
    for _ in range(limits.CELL_LINES):
        start = text.rfind(b"\n", 0, max(cut - 1, 0)) + 1
        if start and text.count(b'"', start, cut) % 2:
            return start
        cut = start
    return end


def _line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
