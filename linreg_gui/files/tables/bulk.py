"""Parse a block of a large text file at full speed, with pyarrow and outside the GIL."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from linreg_gui.core.arrays import Indices
from linreg_gui.files.tables.cells import Cells, plain
from linreg_gui.files.tables.grid import Block
from linreg_gui.files.tables.layout import is_comment, is_empty
from linreg_gui.files.tables.options import DECIMALS, SEPARATORS
from linreg_gui.files.tables.splitting import Splitter

_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "?", "***", "-", "."]
_FEED, _SPACE = ord("\n"), ord(" ")


class BulkParser:
    """Parses regular blocks, on any thread, and declines the rest."""

    def __init__(
        self, splitter: Splitter, width: int, numeric: Collection[int], decimal: str | None
    ) -> None:
        """`numeric` lists the columns worth trying as plain numbers with the mark `decimal`."""
        self._splitter, self._width, self._numeric = splitter, width, frozenset(numeric)
        self._mark = SEPARATORS[splitter.separator]
        # While the mark is unknown, only integers may pass without a closer look.
        self._decimal = DECIMALS[decimal] if decimal else "\x01"
        self._suspect = np.zeros(256, bool)
        self._suspect[list(f'\n\t "#%/{self._mark}'.encode())] = True
        self._noise = re.compile(rf'[\t "{self._mark}]*[\n#%/]'.encode())

    def parse(self, text: bytes, first: int, count: int) -> Block | None:
        """Parse `count` lines, of which the first has the number `first`."""
        if self._mark == " ":
            if self._splitter.phrases:
                return None
            text = _single_spaced(text)
        elif b'"' in text and f'{self._mark} "'.encode() in text:
            return None
        text, lines = self._without_noise(text, range(first, first + count))
        cells = next(self._splitter.rows([text[: text.find(b"\n")].decode()], 0))[1]
        numeric = set(self._numeric)
        while len(cells) >= self._width:
            try:
                table = self._table(text, len(cells), numeric)
            except pa.ArrowInvalid as error:
                # One stray word sends only its own column, in this block, the slow way.
                culprit = re.match(r"In CSV column #(\d+)", str(error))
                if not culprit or int(culprit[1]) not in numeric:
                    return None
                numeric.remove(int(culprit[1]))
            else:
                if table.num_rows != len(lines):
                    return None
                return Block(lines, [_cells(table.column(i).chunk(0)) for i in range(self._width)])
        return None

    def _table(self, text: bytes, cells: int, numeric: set[int]) -> Any:
        types = {
            str(i): pa.float64() if i in numeric else pa.binary() if i < self._width else pa.null()
            for i in range(cells)
        }
        return csv.read_csv(
            pa.py_buffer(text),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(delimiter=self._mark),
            csv.ConvertOptions(
                column_types=types, null_values=_MISSING, decimal_point=self._decimal
            ),
        ).combine_chunks()

    def _without_noise(self, text: bytes, lines: range) -> tuple[bytes, Indices | range]:
        """Take out comments and empty rows, and say which lines are left."""
        codes = np.frombuffer(text, np.uint8)
        bounds = np.concatenate([[0], np.flatnonzero(codes == _FEED) + 1])
        suspects = np.flatnonzero(self._suspect[codes[bounds[:-1]]])
        keep = np.ones(len(lines), bool)
        for row, start in zip(suspects.tolist(), bounds[suspects].tolist(), strict=True):
            if self._noise.match(text, start):
                line = text[start : bounds[row + 1] - 1].decode()
                cells = next(self._splitter.rows([line], 0))[1]
                keep[row] = not (is_empty(cells) or is_comment(cells))
        if keep.all():
            return text, lines
        return codes[np.repeat(keep, np.diff(bounds))].tobytes(), np.flatnonzero(keep) + lines.start


def _single_spaced(text: bytes) -> bytes:
    """Leave one space between cells, and none around them. Quoted spaces stay."""
    codes = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    for shift in (1, -1):
        beside = np.roll(codes, shift)
        spare = (codes == _SPACE) & ((beside == _SPACE) | (beside == _FEED))
        if b'"' in text:
            spare &= ~np.logical_xor.accumulate(codes == ord('"'))
        codes = codes[~spare] if spare.any() else codes
    return codes.tobytes()


def _cells(array: Any) -> Cells:
    """Read the buffers directly, since `to_numpy` would import pandas."""
    size, buffers = len(array), array.buffers()
    if array.type == pa.binary():
        ends = np.frombuffer(buffers[1], np.int32, size + 1)[1:]
        packed = np.insert(np.frombuffer(buffers[2], np.uint8, ends[-1]), ends, 0)
        return Cells(size, plain(packed.tobytes()))
    numbers = np.frombuffer(buffers[1], float, size)
    if array.null_count:
        valid = np.unpackbits(np.frombuffer(buffers[0], np.uint8), count=size, bitorder="little")
        numbers = np.where(valid, numbers, np.nan)
    return Cells.of_numbers(numbers)
