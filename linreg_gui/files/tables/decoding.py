"""Turn a stream of bytes into blocks of whole lines in UTF-8."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

from linreg_gui.core.errors import InputError
from linreg_gui.files.tables import limits

HEAD_BYTES = 1 << 16
BLOCK_BYTES = 1 << 20


class Decoder:
    """Reads a text file once. `encoding` is None for as long as the file is plain ASCII."""

    def __init__(self, stream: BinaryIO, encoding: str | None) -> None:
        self.encoding = encoding
        self._stream = stream

    def blocks(self) -> Iterator[bytes]:
        """A short head and then longer blocks, each ending in a line feed."""
        rest = b""
        for chunk in self._chunks():
            if b"\0" in chunk:
                raise InputError(
                    "This is not a table in plain text; save it as CSV or as a workbook, "
                    "or set its encoding (--encoding)."
                )
            text = rest + chunk
            end = _end_of_rows(text)
            block, rest = text[:end], text[end:]
            if len(rest) > limits.LINE_BYTES:
                raise InputError(
                    f"A line is over the limit of {limits.LINE_BYTES / 1e6:g} MB; "
                    "save the table with one observation a line."
                )
            if block:
                yield _line_feeds(block)
        # DOS programs end a file with Ctrl-Z.
        if rest := rest.rstrip(b"\x1a"):
            yield _line_feeds(rest + b"\n")

    def _chunks(self) -> Iterator[bytes]:
        decoder, size = None, HEAD_BYTES
        try:
            while chunk := self._stream.read(size) + self._stream.readline(HEAD_BYTES):
                if self.encoding is None and not chunk.isascii():
                    self.encoding = _encoding_of(chunk)
                if self.encoding:
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    chunk = decoder.decode(chunk).replace("\ufeff", "").encode()
                yield chunk
                size = BLOCK_BYTES
            if decoder:
                yield decoder.decode(b"", final=True).encode()
        except UnicodeError:
            raise InputError(
                f"The file is not {self.encoding} text throughout; set its encoding (--encoding)."
            ) from None


def _encoding_of(chunk: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    # Stopping at a line feed can leave half a UTF-16 character.
    sample = chunk[: len(chunk) // 4 * 4] if b"\0" in chunk else chunk
    found = UnicodeDammit(sample, user_encodings=["utf-8", "cp1252", "latin-1"])
    return found.original_encoding or "utf-8"


def _end_of_rows(text: bytes) -> int:
    """Where the last whole line ends, short of a quoted cell that is still open."""
    end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
    if b'"' not in text or text.count(b'"', 0, end) % 2 == 0:
        return end
    cut = end
    for _ in range(200):
        start = text.rfind(b"\n", 0, max(cut - 1, 0)) + 1
        if start and text.count(b'"', start, cut) % 2 and len(text) >= HEAD_BYTES:
            return start
        cut = start
    return end


def _line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
