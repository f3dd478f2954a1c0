"""Turn a file's bytes into text, and hand that out in blocks of whole rows."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain, pairwise, repeat
from typing import BinaryIO

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import limits

_HEAD_LENGTH = 1 << 16
_BLOCK_LENGTH = 1 << 20


class TextBlocks:
    """Decodes a piece at a time, so that a large file neither fills memory nor holds the GIL."""

    def __init__(self, source: BinaryIO | str, encoding: str | None) -> None:
        if isinstance(source, str):
            source, encoding = io.BytesIO(source.encode(errors="replace")), None
        self._source, self._encoding = source, encoding or "utf-8"
        self.size = source.seek(0, io.SEEK_END)
        self.is_one_block = self.size <= _HEAD_LENGTH

    def blocks(self) -> Iterator[bytes]:
        """A short head and then longer blocks, in UTF-8, each ending in a line feed."""
        rest = b""
        for piece, following in pairwise(chain(self._pieces(), [None])):
            # Files that were joined end to end have a byte-order mark at each seam.
            rest += (piece or "").replace("\ufeff", "").encode(errors="replace")
            if b"\0" in rest:
                raise InputError(
                    "This is not a table in plain text; save it as CSV or as a workbook, "
                    "or set its encoding (--encoding)."
                )
            if following is not None:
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

    def _pieces(self) -> Iterator[str]:
        lengths = chain([_HEAD_LENGTH], repeat(_BLOCK_LENGTH))
        self._source.seek(0)
        pieces = iter(lambda: self._source.read(next(lengths)), b"")
        return codecs.iterdecode(pieces, self._encoding)


def decoded(source: BinaryIO) -> tuple[str, str | None]:
    """The text of a file that is not UTF-8, and the encoding that was assumed."""
    from bs4.dammit import UnicodeDammit

    source.seek(0)
    found = UnicodeDammit(source.read(), user_encodings=["cp1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding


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
