"""Gather the cells of a text file."""

import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import BinaryIO

import numpy as np

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.table import Table
from linreg_gui.files.read import limits, numerals
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.decimal_marks import decimal_evidence
from linreg_gui.files.read.decoding import TextBlocks, decoded
from linreg_gui.files.read.dittos import fill_dittos
from linreg_gui.files.read.joining import NumberStore
from linreg_gui.files.read.kinds import kind_of_column
from linreg_gui.files.read.known_names import with_known_header
from linreg_gui.files.read.layout import Layout, find_layout
from linreg_gui.files.read.literals import as_rows
from linreg_gui.files.read.named_lists import as_plain_rows
from linreg_gui.files.read.options import SEPARATORS, ReadOptions
from linreg_gui.files.read.preamble import late_header
from linreg_gui.files.read.printouts import check_printout, printout_notices
from linreg_gui.files.read.raw_table import RawTable, RowBlock, block_of_rows, skipped_line_notices
from linreg_gui.files.read.rows import SAMPLE_ROWS, is_comment, transpose_if_sideways
from linreg_gui.files.read.split_numbers import check_separator
from linreg_gui.files.read.splitting import Splitter, find_splitter
from linreg_gui.files.read.tabular import without_latex
from linreg_gui.files.read.units import has_magnitude

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_SMALL_BYTES = 100_000
"""A block this short is split in less time than pyarrow takes to load."""
_MARKUP = re.compile(
    r'\s*(<[?!]|<(html|table)|%PDF|\{\\rtf|[\[{]\s*[\[{]?\s*"[^"]*"\s*:)', re.IGNORECASE
)


class TextFile:
    """A text file's layout, found from its head, and the means to gather the rest."""

    def __init__(
        self, source: BinaryIO | str, options: ReadOptions, like: Table | None = None
    ) -> None:
        self._text, self._options = TextBlocks(source, options.encoding), options
        self._source, self._like = source, like
        self._encoding = options.encoding or (None if isinstance(source, str) else "utf-8")
        self._notices: list[str] = []
        self.decimal: str | None = None
        """The decimal mark with which numbers were parsed in bulk."""

    def raw_table(
        self, progress: Progress, *, preview: bool, as_text: Collection[int] = ()
    ) -> RawTable:
        """Gather the table. The columns in `as_text` are never parsed in bulk."""
        try:
            return self._raw_table(progress, preview, as_text)
        except UnicodeError:
            if self._options.encoding or isinstance(self._source, str):
                raise InputError(
                    f"The file is not {self._encoding} text; set its encoding (--encoding)."
                ) from None
            text, self._encoding = decoded(self._source)
        self._text = TextBlocks(text, None)
        del text
        self._notices = [
            f"The file is not UTF-8, and was read as {self._encoding}; "
            "if letters look wrong, set its encoding (--encoding)."
        ]
        return self._raw_table(progress, preview, as_text)

    def _raw_table(self, progress: Progress, preview: bool, as_text: Collection[int]) -> RawTable:
        texts = self._text.blocks()
        lines = self._head(texts)
        if self._like and not _DECLARED.fullmatch(lines[0]):
            self._options = with_known_header(self._options, lines, self._like)
        doubts = printout_notices(lines)
        if self._text.is_one_block:
            lines = without_latex(lines if self._options.header_row else as_rows(lines))
        if self._options.header_row is None:
            lines = as_plain_rows(lines)
        splitter = self._splitter(lines)
        split = list(splitter.rows(lines, 1))
        if self._options.header_row is None and (
            header_row := late_header(lines, split, self._options.separator)
        ):
            self._options = replace(self._options, header_row=header_row)
            splitter = self._splitter(lines)
            split = list(splitter.rows(lines, 1))
        rows = transpose_if_sideways(split, self._options.header_row)
        notices = [*self._notices, *doubts, *splitter.notices]
        top = max((self._options.header_row or 0) - 1, 0)
        if splitter.spaced:
            check_printout(lines, top)
        if not self._options.separator and rows is split:
            notices += check_separator(splitter.separator, lines, rows[top : top + 2 * SAMPLE_ROWS])
        layout = find_layout(rows, self._options.header_row, splitter.separator)
        if preview:
            rows = [row for row in rows if row[0] >= layout.first_line][: limits.PREVIEW_ROWS]
        blocks = [block_of_rows(rows, layout, spaced=splitter.spaced)]
        if not preview:
            count = len(blocks[0].lines)
            expected = self._text.size * len(lines) / (sum(map(len, lines)) + len(lines))
            # A cell takes two bytes at the least.
            store = NumberStore(int(min(1.5 * expected, self._text.size / 2 / len(layout.names))))
            for block in self._rest(texts, len(lines) + 1, splitter, layout, blocks[0], as_text):
                store.keep(block.columns, count)
                blocks.append(block)
                count += len(block.lines)
                limits.check_table(count, len(layout.names))
                progress(min(count / expected, 1.0))
        understood = replace(
            self._options, separator=splitter.separator, encoding=self._encoding, sheet=None
        )
        notices += [*skipped_line_notices(blocks), *fill_dittos(blocks)]
        return RawTable(layout, blocks, understood, notices=tuple(notices))

    def _head(self, texts: Iterator[bytes]) -> list[str]:
        """Take enough lines to find the layout from."""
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
        return lines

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
        head: RowBlock,
        as_text: Collection[int],
    ) -> Iterator[RowBlock]:
        def slowly(text: bytes, first: int) -> RowBlock:
            rows = splitter.rows(_lines(text), first)
            return block_of_rows(rows, layout, spaced=splitter.spaced)

        opening = list(islice(texts, 2))
        numbered = _numbered(chain(opening, texts), first)
        if sum(map(len, opening)) < _SMALL_BYTES:
            return (slowly(text, line) for text, line in numbered)

        from linreg_gui.files.read.bulk import BulkParser

        numeric = self._numeric_columns(head, splitter.separator)
        decimal = self.decimal or "point"
        units = {i: numerals.unit_of([c], decimal) for i, c in numeric.items() if i not in as_text}
        # A later block may show a magnitude to be no unit, so its cells have to keep it.
        units = {i: unit for i, unit in units.items() if not has_magnitude(unit)}
        formatted = {
            i: u for i, u in units.items() if u or numerals.is_grouped(numeric[i], decimal)
        }
        bare = units.keys() - formatted.keys()
        parser = BulkParser(splitter, len(layout.names), self.decimal, bare, formatted)
        return _in_parallel(
            lambda text, line: parser.parse(text, line) or slowly(text, line), numbered
        )

    def _numeric_columns(self, head: RowBlock, separator: str) -> dict[int, Cells]:
        """Find the head's columns of numbers, and settle the decimal mark from them."""
        columns = {i: c for i, c in enumerate(head.columns) if kind_of_column([c]) == "number"}
        marks = {decimal_evidence([cells]).decimal for cells in columns.values()} - {None}
        if not marks and separator == "comma":
            marks = {"point"}
        self.decimal = self._options.decimal or (marks.pop() if len(marks) == 1 else None)
        return columns


def _lines(text: bytes) -> list[str]:
    return text.decode().split("\n")[:-1]


def _numbered(texts: Iterable[bytes], first: int) -> Iterator[tuple[bytes, int]]:
    """Each block, with the number of its first line."""
    for text in texts:
        yield text, first
        first += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _in_parallel(
    parse: Callable[[bytes, int], RowBlock], jobs: Iterable[tuple[bytes, int]]
) -> Iterator[RowBlock]:
    """Parse in order, reading only a few blocks ahead so that cancelling is prompt."""
    from concurrent.futures import Future, ThreadPoolExecutor

    workers = min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[RowBlock]] = deque()
        for job in jobs:
            pending.append(pool.submit(parse, *job))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
