"""Parse a block of a large text file at full speed, with pyarrow and outside the GIL."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from linreg_gui.basics.arrays import Floats, Indices, Mask
from linreg_gui.files.read.cells import NINES, Cells, is_missing, shape_of, with_ascii_digits
from linreg_gui.files.read.numerals import form_of
from linreg_gui.files.read.options import DECIMALS, SEPARATORS
from linreg_gui.files.read.raw_table import RowBlock, fit_to_width, is_empty_row
from linreg_gui.files.read.rows import is_comment, is_empty
from linreg_gui.files.read.splitting import Splitter

_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "?", "***", "-", "."]
_FEED, _SPACE, _QUOTE = b'\n "'


class BulkParser:
    """Parses blocks on any thread, leaving odd rows to the splitter, and declines some blocks."""

    def __init__(
        self,
        splitter: Splitter,
        width: int,
        decimal: str | None,
        bare: Collection[int],
        formatted: Mapping[int, str],
    ) -> None:
        """`bare` columns hold plain numbers, and `formatted` ones numbers with marks or a unit."""
        self._splitter, self._width, self._decimal = splitter, width, decimal
        self._bare, self._formatted = bare, formatted
        self._mark = SEPARATORS[splitter.separator]
        self._suspect = np.zeros(256, bool)
        self._suspect[list(f'\n\t "#%/{self._mark}'.encode())] = True
        self._noise = re.compile(rf'[\t "{self._mark}]*[\n#%/]'.encode())

    def parse(self, text: bytes, first: int) -> RowBlock | None:
        """Parse whole lines, of which the first has the number `first`."""
        splitter = self._splitter
        if splitter.wrapper or splitter.spacing.phrases:
            return None
        if b'"' in text and not splitter.spaced and f'{self._mark} "'.encode() in text:
            return None
        source = text
        if splitter.spaced:
            text = _single_spaced(text)
        codes = np.frombuffer(text, np.uint8)
        feeds = np.flatnonzero(codes == _FEED)
        quoted = self._quoted(codes) if b'"' in text else None
        lines: Indices | range = range(first, first + len(feeds))
        joined = [] if quoted is None else (np.flatnonzero(quoted[feeds]) + first + 1).tolist()
        if quoted is not None and joined:
            if splitter.spaced:
                return None
            ends = np.flatnonzero(~quoted[feeds])
            feeds, lines = feeds[ends], np.append(0, ends[:-1] + 1) + first
        starts = np.append(0, feeds[:-1] + 1)
        if joined and self._joins_rows(
            text, starts, np.diff(lines, append=first + text.count(b"\n"))
        ):
            return None
        suspects = np.flatnonzero(self._suspect[codes[starts]]).tolist()
        noisy = any(self._noise.match(text, start) for start in starts[suspects].tolist())
        cells = max(self._width, len(self._split(text[: feeds[0]])))
        if not noisy and (columns := self._columns(text, cells, len(lines))):
            return RowBlock(lines, columns, joined=joined)

        marks = codes == ord(self._mark)
        counts = np.add.reduceat(marks if quoted is None else marks & ~quoted, starts, dtype=int)
        cells = max(self._width, int(np.bincount(counts).argmax()) + 1)
        odd = {row for row in suspects if self._noise.match(text, starts[row])}
        odd.update(np.flatnonzero(counts != cells - 1).tolist())
        originals = source.split(b"\n") if splitter.spaced and odd else []
        parts, unmatched, comments, keep, done = [], [], [], np.ones(len(lines), bool), 0
        empty = []
        for row in sorted(odd):
            parts.append(text[done : starts[row]])
            done = feeds[row] + 1
            line = originals[lines[row] - first] if originals else text[starts[row] : feeds[row]]
            found = self._split(line)
            keep[row] = not (is_empty(found) or is_comment(found))
            if keep[row]:
                if not (found := fit_to_width(found, self._width, spaced=splitter.spaced)):
                    unmatched.append(int(lines[row]))
                parts.append(self._written(found, cells))
            elif not is_empty(found):
                comments.append(int(lines[row]))
            elif is_empty_row(found, self._width):
                empty.append(int(lines[row]))
        columns = self._columns(b"".join([*parts, text[done:]]), cells, int(keep.sum()))
        return (
            RowBlock(np.asarray(lines)[keep], columns, unmatched, comments, joined, empty)
            if columns
            else None
        )

    def _joins_rows(self, text: bytes, starts: Indices, heights: Indices) -> bool:
        """Whether the splitter finds several rows in what a pair of quotes would make one."""
        bounds = np.append(starts, len(text))
        marks = np.add.reduceat(np.frombuffer(text, np.uint8) == ord(self._mark), starts, dtype=int)
        for row in np.flatnonzero((heights > 1) & (marks >= 2 * (self._splitter.width - 1))):
            lines = text[bounds[row] : bounds[row + 1] - 1].decode().split("\n")
            if len(list(self._splitter.rows(lines, 0))) > 1:
                return True
        return False

    def _split(self, row: bytes) -> list[str]:
        return next(self._splitter.rows(row.decode().split("\n"), 0))[1]

    def _written(self, found: list[str], cells: int) -> bytes:
        padded = [*found, *[""] * (cells - len(found))]
        return self._mark.join('"' + c.replace('"', '""') + '"' for c in padded).encode() + b"\n"

    def _quoted(self, codes: Any) -> Mask | None:
        """Which bytes are within quotes; None unless every quote opens or closes a cell."""
        quotes = np.flatnonzero(codes == _QUOTE)
        beside = np.append(codes[quotes[::2] - 1], codes[quotes[1::2] + 1])
        if len(quotes) % 2 or not np.isin(beside, [_FEED, _QUOTE, ord(self._mark)]).all():
            return None
        runs = np.diff(quotes, prepend=0, append=len(codes))
        return np.repeat(np.arange(len(runs)) % 2 == 1, runs)

    def _columns(self, text: bytes, cells: int, rows: int) -> list[Cells] | None:
        """Parse `rows` rows of `cells` cells each, of which those past the width are blank."""
        types = {str(i): pa.binary() if i < self._width else pa.null() for i in range(cells)}
        types |= {str(i): pa.float64() for i in self._bare}
        try:
            table = self._table(text, types)
        except pa.ArrowInvalid:
            table = self._table_with_words(text, types)
        if table is None or table.num_rows != rows:
            return None
        return [self._cells(table.column(i).chunk(0), i) for i in range(self._width)]

    def _table_with_words(self, text: bytes, types: dict[str, Any]) -> Any:
        """Parse again, so that a stray word sends only its own column the slow way; or None."""
        try:
            table = self._table(text, types | {str(i): None for i in self._bare})
            guessed = table.schema.types
            if all(guessed[i] in (pa.float64(), pa.string()) for i in self._bare):
                return table
            numeric = (pa.float64(), pa.int64(), pa.null())
            worded = {str(i): pa.binary() for i in self._bare if guessed[i] not in numeric}
            return self._table(text, types | worded)
        except pa.ArrowInvalid:
            return None

    def _table(self, text: bytes, types: dict[str, Any]) -> Any:
        """Parse columns of the given types, leaving pyarrow to infer those that are None."""
        stated = {name: kind for name, kind in types.items() if kind is not None}
        # While the mark is unknown, only integers may pass without a closer look.
        mark = DECIMALS[self._decimal] if self._decimal else "\x01"
        return csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(delimiter=self._mark),
            csv.ConvertOptions(column_types=stated, null_values=_MISSING, decimal_point=mark),
        ).combine_chunks()

    def _cells(self, array: Any, index: int) -> Cells:
        if array.type == pa.float64():
            return Cells.of_numbers(_floats(array))
        size, buffers = len(array), array.buffers()
        ends = np.frombuffer(buffers[1], np.int32, size + 1)[1:]
        content = np.frombuffer(buffers[2], np.uint8, ends[-1])
        if self._decimal and index in self._formatted:
            numbers = _read_formatted(
                array, content.tobytes(), self._decimal, self._formatted[index]
            )
            if numbers is not None:
                return Cells.of_numbers(numbers)
        return Cells(size, with_ascii_digits(np.insert(content, ends, 0).tobytes()))


def _read_formatted(array: Any, content: bytes, decimal: str, unit: str) -> Floats | None:
    """Read cells such as -1.234,50 € from their digits alone; None if any cell is unusual."""
    size, mark = len(array), DECIMALS[decimal].encode()
    nines = [None, array.buffers()[1], pa.py_buffer(content.translate(NINES))]
    shapes = pa.Array.from_buffers(pa.binary(), size, nines).dictionary_encode()
    digits_only = bytes.maketrans(mark, b"."), bytes(set(range(256)) - set(b"0123456789" + mark))
    lengths, signs = [], []
    for shape in shapes.dictionary.to_pylist():
        text, left = shape_of(shape.decode()), shape.translate(*digits_only)
        form = form_of(text, decimal)
        if not (form.unit == unit and left == form.bare if form else is_missing(text)):
            return None
        lengths.append(len(left))
        signs.append(np.nan if not form else -1.0 if form.negative else 1.0)
    which = np.frombuffer(shapes.indices.buffers()[1], np.int32, size)
    offsets = np.cumsum(np.append(0, np.take(lengths, which)), dtype=np.int32)
    sign = np.take(signs, which)
    parts = (
        np.packbits(~np.isnan(sign), bitorder="little"),
        offsets,
        content.translate(*digits_only),
    )
    digits = pa.Array.from_buffers(pa.string(), size, list(map(pa.py_buffer, parts)))
    numbers: Floats = _floats(digits.cast(pa.float64())) * sign
    return numbers


def _floats(array: Any) -> Floats:
    """Read the buffers directly, since `to_numpy` would import pandas."""
    validity, content = array.buffers()
    numbers = np.frombuffer(content, float, len(array))
    if not array.null_count:
        return numbers
    valid = np.unpackbits(np.frombuffer(validity, np.uint8), count=len(array), bitorder="little")
    return np.where(valid, numbers, np.nan)


def _single_spaced(text: bytes) -> bytes:
    """Leave one space between cells, and none around them. Quoted spaces stay."""
    codes = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    for shift in (1, -1):
        beside = np.roll(codes, shift)
        spare = (codes == _SPACE) & ((beside == _SPACE) | (beside == _FEED))
        if b'"' in text:
            spare &= ~np.logical_xor.accumulate(codes == _QUOTE)
        codes = codes[~spare] if spare.any() else codes
    return codes.tobytes()
