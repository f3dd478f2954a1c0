"""Gather the cells of a text file."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

import numpy as np

from linreg_gui.core.errors import InputError, Progress
from linreg_gui.files.tables import limits, numerals
from linreg_gui.files.tables.decoding import Decoder
from linreg_gui.files.tables.grid import Block, Grid, block_of_rows
from linreg_gui.files.tables.kinds import kind_of_column
from linreg_gui.files.tables.layout import SAMPLE_ROWS, Layout, find_layout, is_comment
from linreg_gui.files.tables.options import SEPARATORS, ReadOptions
from linreg_gui.files.tables.splitting import Splitter, find_splitter

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_SMALL_BYTES = 100_000
"""A block this short is split in less time than pyarrow takes to load."""
_MARKUP = re.compile(
    r'\s*(<[?!]|<(html|table)|%PDF|\{\\rtf|[\[{]\s*[\[{]?\s*"[^"]*"\s*:)', re.IGNORECASE
)


class TextFile:
    """A text file's layout, found from its head, and the means to gather the rest."""

    def __init__(self, stream: BinaryIO, options: ReadOptions) -> None:
        self._stream, self._options = stream, options
        self._size = stream.seek(0, os.SEEK_END)
        self.decimal: str | None = None
        """The decimal mark with which numbers were parsed in bulk."""

    def grid(self, progress: Progress, *, preview: bool, as_text: Iterable[int] = ()) -> Grid:
        """Gather the table. The columns in `as_text` are never parsed in bulk."""
        self._stream.seek(0)
        decoder = Decoder(self._stream, self._options.encoding)
        texts = decoder.blocks()
        lines, texts = self._head(texts)
        splitter = self._splitter(lines)
        rows = list(splitter.rows(lines, 1))
        layout = find_layout(rows, self._options.header_row, splitter.separator)
        if preview:
            rows = [row for row in rows if row[0] >= layout.first_line][: limits.PREVIEW_ROWS]
        blocks = [block_of_rows(rows, layout, spaced=splitter.separator == "space")]
        if not preview:
            count = len(blocks[0].lines)
            for block in self._rest(texts, len(lines) + 1, splitter, layout, blocks[0], as_text):
                blocks.append(block)
                count += len(block.lines)
                limits.check_table(count, len(layout.names))
                progress(self._stream.tell() / self._size)
        encoding = decoder.encoding or "utf-8"
        understood = replace(
            self._options, separator=splitter.separator, encoding=encoding, sheet=None
        )
        return Grid(layout, blocks, understood)

    def _head(self, texts: Iterator[bytes]) -> tuple[list[str], Iterator[bytes]]:
        """Enough lines to find the layout from, and the blocks after them."""
        lines: list[str] = []
        for text in islice(texts, 8):
            lines += _lines(text)
            below = lines[self._options.header_row or 0 :]
            useful = (line for line in below if line.strip() and not is_comment([line]))
            if len(list(islice(useful, SAMPLE_ROWS))) >= SAMPLE_ROWS // 10:
                break
        start = "\n".join(lines[:50])[:5000]
        if not any(map(str.strip, lines)):
            raise InputError("The file is empty; choose one with rows of data.")
        if _MARKUP.match(start) or len(re.findall("[\x01-\x08\x0e-\x19]", start)) > len(start) / 50:
            raise InputError("This is not a table in plain text; save it as CSV or as a workbook.")
        return lines, texts

    def _splitter(self, lines: list[str]) -> Splitter:
        separator = self._options.separator
        if declared := _DECLARED.fullmatch(lines[0]):
            lines[0] = ""
            names = {mark: name for name, mark in SEPARATORS.items()}
            separator = separator or names.get(declared[1])
        return find_splitter(lines[max((self._options.header_row or 0) - 1, 0) :], separator)

    def _rest(
        self,
        texts: Iterator[bytes],
        first: int,
        splitter: Splitter,
        layout: Layout,
        head: Block,
        as_text: Iterable[int],
    ) -> Iterator[Block]:
        def slowly(text: bytes, first: int) -> Block:
            rows = splitter.rows(_lines(text), first)
            return block_of_rows(rows, layout, spaced=splitter.separator == "space")

        opening = list(islice(texts, 2))
        numbered = _numbered(chain(opening, texts), first)
        if sum(map(len, opening)) < _SMALL_BYTES:
            return (slowly(text, line) for text, line, _ in numbered)

        from linreg_gui.files.tables.bulk import BulkParser

        numeric = self._plain_columns(head, splitter.separator) - set(as_text)
        parser = BulkParser(splitter, len(layout.names), numeric, self.decimal)
        return _in_parallel(
            lambda text, line, count: parser.parse(text, line, count) or slowly(text, line),
            numbered,
        )

    def _plain_columns(self, head: Block, separator: str) -> set[int]:
        """Settle the decimal mark from the head, and find the columns of bare numbers."""
        columns = {i: c for i, c in enumerate(head.columns) if kind_of_column([c]) == "number"}
        marks = {numerals.weigh([cells]).decimal for cells in columns.values()} - {None}
        if not marks and separator == "comma":
            marks = {"point"}
        self.decimal = self._options.decimal or (marks.pop() if len(marks) == 1 else None)
        return {i for i, c in columns.items() if not numerals.unit_of([c], self.decimal or "point")}


def _lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


def _numbered(texts: Iterable[bytes], first: int) -> Iterator[tuple[bytes, int, int]]:
    """Each block, with the number of its first line and its count of lines."""
    for text in texts:
        count = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
        yield text, first, count
        first += count


def _in_parallel(
    parse: Callable[[bytes, int, int], Block], jobs: Iterable[tuple[bytes, int, int]]
) -> Iterator[Block]:
    """Parse in order, reading only a few blocks ahead so that cancelling is prompt."""
    from concurrent.futures import Future, ThreadPoolExecutor

    workers = min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Block]] = deque()
        for job in jobs:
            pending.append(pool.submit(parse, *job))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
