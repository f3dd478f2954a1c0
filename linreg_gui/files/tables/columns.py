"""Turn cells into typed columns, deciding each column's form from the whole of it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from linreg_gui.core.arrays import Floats, Indices
from linreg_gui.core.errors import Progress, unwatched
from linreg_gui.core.table import Column, Table
from linreg_gui.files.tables import codes, dates, numerals
from linreg_gui.files.tables.cells import Cells, is_blank
from linreg_gui.files.tables.kinds import TRUTHS, kind_of_column
from linreg_gui.files.tables.options import DECIMALS, ReadOptions

_SORTED_LEVELS = 20_000
"""More levels than this make no category, and sorting them would stall the window."""


def distinct_names(names: Sequence[str]) -> list[str]:
    """Name blanks x1, x2, … by position, and number repeats: a, a (2), a (3)."""
    taken, result = set(names), []
    used: set[str] = set()
    copies: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for position, given in enumerate(names, 1):
        name = stem = given or f"x{position}"
        while name in used or (name != given and name in taken):
            name = f"{stem} ({next(copies[stem])})"
        used.add(name)
        result.append(name)
    return result


@dataclass
class Typist:
    """Types the columns of one table, and records what it settled on."""

    options: ReadOptions
    lines: Indices | range | None = None
    progress: Progress = unwatched
    missing: tuple[float, ...] = ()
    """Numbers that the file declares to mean no value."""
    decimals: dict[str, str] = field(default_factory=dict)
    """By column, the decimal mark in use, where it makes a difference."""
    date_order: str | None = None
    notices: list[str] = field(default_factory=list)
    _done: float = 0.0

    def columns(self, names: Sequence[str], sources: list[list[Cells]]) -> list[Column]:
        """Type each source, emptying it so that its memory is free for the next."""
        kinds, evidence = [], {}
        for index, (name, pieces) in enumerate(zip(names, sources, strict=True)):
            self._done = index / len(names) / 2
            self.progress(self._done)
            kinds.append(kind_of_column(pieces))
            if kinds[-1] == "number":
                evidence[name] = numerals.weigh(self._watched(pieces))
        marks = {found.decimal for found in evidence.values()} - {None}
        columns = []
        for index, (name, pieces, kind) in enumerate(zip(names, sources, kinds, strict=True)):
            self._done = (1 + index / len(names)) / 2
            if kind == "number":
                columns.append(self._numbers(name, pieces, evidence[name], marks))
            elif kind == "date":
                columns.append(self._dates(name, pieces))
            elif kind == "boolean":
                values = self._read(pieces, _read_truths)
                columns.append(Column(name, values, kind, strays=self._strays(pieces, values)))
            else:
                columns.append(self._text(name, pieces))
            pieces.clear()
        return columns

    def _watched(self, pieces: Sequence[Cells]) -> Iterator[Cells]:
        for piece in pieces:
            self.progress(self._done)
            yield piece

    def _read(self, pieces: Sequence[Cells], read: Callable[[Cells], Floats]) -> Floats:
        parts = [read(piece) for piece in self._watched(pieces)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])

    def _strays(self, pieces: Sequence[Cells], values: Floats) -> dict[int, str]:
        strays, offset = {}, 0
        for piece in self._watched(pieces):
            if piece.packed:
                for row, text in sorted(piece.unread(values[offset : offset + piece.size])):
                    strays[offset + row] = text
            offset += piece.size
        return strays

    def _cell(self, name: str, row: int, text: str) -> str:
        return f"“{text}” in column “{name}” at {Table('', (), self.lines).place(row)}"

    def _numbers(
        self, name: str, pieces: list[Cells], evidence: numerals.Evidence, marks: set[str | None]
    ) -> Column:
        settled, doubt = self.options.decimal or evidence.decimal, ""
        if not settled and evidence.example:
            row, text = evidence.example
            settled = next(iter(marks)) if len(marks) == 1 else self._customary(text, evidence)
            cell = self._cell(name, row, text)
            if not settled:
                doubt = (
                    f"{cell} may have a decimal mark or a thousands mark; "
                    "set the decimal mark (--decimal point or --decimal comma)."
                )
            elif len(marks) != 1 and "," in text:
                self.notices.append(
                    f"{cell} was read with a {'decimal' if settled == 'comma' else 'thousands'} "
                    "comma; if that is wrong, set the decimal mark (--decimal)."
                )
        if settled:
            self.decimals[name] = settled
        decimal = settled or "point"
        unit = numerals.unit_of(pieces, decimal)
        values = self._read(pieces, lambda piece: numerals.read_numbers(piece, decimal, unit))
        column = Column(name, values, strays=self._strays(pieces, values), doubt=doubt, unit=unit)
        return self._decoded(column)

    def _decoded(self, column: Column) -> Column:
        for code in self.missing:
            if (coded := column.values == code).any():
                column = replace(column, values=np.where(coded, np.nan, column.values))
                notice = f"{code:g} counts as missing, as the lines above the table say."
                self.notices += [notice] * (notice not in self.notices)
        if dated := codes.from_serial_dates(column):
            self.notices.append(
                f"The numbers in “{column.name}” were read as a spreadsheet's dates; "
                "if they are not, rename the column."
            )
        return dated or codes.from_compact_dates(column) or column

    def _customary(self, text: str, evidence: numerals.Evidence) -> str | None:
        """The decimal mark that goes with the separator, if 1.234 or 1,234 is all there is."""
        if self.options.separator == "comma":
            return "point"
        usual = "comma" if self.options.separator == "semicolon" else "point"
        return usual if DECIMALS[usual] in text and not evidence.hundreds else None

    def _dates(self, name: str, pieces: list[Cells]) -> Column:
        def read(order: str) -> Floats:
            return self._read(pieces, lambda piece: dates.read_dates(piece, order))

        orders, doubt = dates.open_orders(self._watched(pieces)), ""
        if orders and self.options.date_order:
            orders = (self.options.date_order,)
        readings = {order: read(order) for order in orders or ("ymd",)}
        best = min(readings, key=lambda order: np.count_nonzero(np.isnan(readings[order])))
        values = readings.pop(best)
        lost = np.isnan(values)
        for order, other in readings.items():
            # A rival is out only if it fails on some date and reads none that the best does not.
            rescues = (lost & ~np.isnan(other)).any()
            out = not rescues and (np.isnan(other) & ~lost).any()
            differ = np.flatnonzero(np.abs(values - other) > 0)
            if len(differ) and not out and not doubt:
                cell = self._cell(name, int(differ[0]), _text_at(pieces, int(differ[0])))
                doubt = (
                    f"{cell} does not say which is the day and which the month; "
                    f"set the date order (--date-order {best} or --date-order {order})."
                )
        strays = self._strays(pieces, values)
        # Codes and ranges such as 2019-20 only look like dates.
        failed = len(strays) > np.count_nonzero(~lost) and not self.options.date_order
        if failed or dates.may_lack_years(pieces, values[~lost]):
            return self._text(name, pieces)
        if orders and not doubt:
            self.date_order = self.date_order or best
        return Column(name, values, "date", strays=strays, doubt=doubt)

    def _text(self, name: str, pieces: list[Cells]) -> Column:
        seen: defaultdict[str, int] = defaultdict(count().__next__)

        def encode(piece: Cells) -> Floats:
            return np.fromiter(map(seen.__getitem__, map(str.strip, piece.texts())), float)

        found = self._read(pieces, encode).astype(np.intp)
        levels = [text for text in seen if not is_blank(text)]
        if len(levels) <= _SORTED_LEVELS:
            levels.sort(key=lambda text: (text.casefold(), text))
        ranks = np.full(len(seen), np.nan)
        ranks[np.fromiter((seen[text] for text in levels), np.intp)] = np.arange(len(levels))
        return Column(name, ranks[found], "text", tuple(levels))


def _read_truths(piece: Cells) -> Floats:
    values = np.full(piece.size, np.nan)
    for shape, rows in piece.shapes:
        values[rows] = TRUTHS.get(shape.lower(), np.nan)
    if np.isnan(values).any():
        numbers = numerals.read_numbers(piece, "point", "")
        values = np.where((numbers == 0) | (numbers == 1), numbers, values)
    return values


def _text_at(pieces: Sequence[Cells], row: int) -> str:
    for piece in pieces:
        if row < piece.size:
            break
        row -= piece.size
    return piece.text(row)
