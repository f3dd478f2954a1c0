"""Turn cells into typed columns, deciding each column's form from the whole of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read import codes, conventions, dates, numerals
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.decimal_marks import DecimalEvidence, decimal_evidence
from linreg_gui.files.read.kinds import TRUTHS, kind_of_column
from linreg_gui.files.read.levels import read_levels
from linreg_gui.files.read.options import DECIMALS, ReadOptions


@dataclass
class TypeInferrer:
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

    def columns(
        self,
        names: Sequence[str],
        sources: list[list[Cells]],
        like: Sequence[Column | None] = (),
    ) -> list[Column]:
        """Type each source, emptying it so that its memory is free for the next.

        A source that has a fitted column in `like` takes that column's kind and conventions.
        """
        like = like or [None] * len(names)
        kinds, evidence = [], {}
        for index, (name, pieces, fitted) in enumerate(zip(names, sources, like, strict=True)):
            self._done = index / len(names) / 2
            self.progress(self._done)
            kind = kind_of_column(pieces)
            if fitted and pieces and (kind, fitted.kind) != ("boolean", "number"):
                kind = fitted.kind
            kinds.append(kind)
            if kind == "number":
                evidence[name] = decimal_evidence(self._with_progress(pieces))
        marks = {found.decimal for found in evidence.values()} - {None}
        # The marks that the fitted table does not lead one to expect.
        unexpected = {
            evidence[name].decimal
            for name, fitted in zip(names, like, strict=True)
            if name in evidence and not (fitted and fitted.decimal == evidence[name].decimal)
        } - {None}
        columns = []
        for index, (name, pieces, kind) in enumerate(zip(names, sources, kinds, strict=True)):
            self._done = (1 + index / len(names)) / 2
            fitted = like[index] if pieces else None
            if kind == "number" and fitted:
                column = self._numbers_like(name, pieces, evidence[name], unexpected, fitted)
            elif kind == "number":
                column = self._numbers(name, pieces, evidence[name], marks)
            elif kind == "date":
                column = (
                    self._dates_like(name, pieces, fitted) if fitted else self._dates(name, pieces)
                )
            elif kind == "boolean":
                values = self._read(pieces, _read_truths)
                column = Column(name, values, kind, strays=self._strays(pieces, values))
            else:
                column = self._text(name, pieces, fitted)
            if self.lines is None and not fitted and any(piece.packed for piece in pieces):
                kept = [replace(piece) for piece in pieces]  # Less what they have cached.
                column = replace(column, read_like=partial(read_like, kept, self.options))
            columns.append(column)
            pieces.clear()
        return columns

    def _with_progress(self, pieces: Sequence[Cells]) -> Iterator[Cells]:
        for piece in pieces:
            self.progress(self._done)
            yield piece

    def _read(self, pieces: Sequence[Cells], read: Callable[[Cells], Floats]) -> Floats:
        parts = [read(piece) for piece in self._with_progress(pieces)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])

    def _strays(self, pieces: Sequence[Cells], values: Floats) -> dict[int, str]:
        if pieces and values is pieces[0].numbers:
            return {}
        strays, offset = {}, 0
        for piece in self._with_progress(pieces):
            for row, text in sorted(piece.unread(values[offset : offset + piece.size])):
                strays[offset + row] = text
            offset += piece.size
        return strays

    def _cell(self, name: str, row: int, text: str) -> str:
        return f"“{text}” in column “{name}” at {Table('', (), self.lines).place(row)}"

    def _decimal(
        self, name: str, evidence: DecimalEvidence, marks: set[str | None]
    ) -> tuple[str | None, str]:
        """A column's decimal mark, given the table's `marks`; or else the question to ask."""
        settled = self.options.decimal or evidence.decimal
        if settled or not evidence.example:
            return settled, ""
        row, text = evidence.example
        settled = next(iter(marks)) if len(marks) == 1 else self._customary_mark(text, evidence)
        cell = self._cell(name, row, text)
        if not settled:
            return None, (
                f"{cell} may have a decimal mark or a thousands mark; "
                "set the decimal mark (--decimal point or --decimal comma)."
            )
        if len(marks) != 1 and "," in text:
            self.notices.append(
                f"{cell} was read with a {'decimal' if settled == 'comma' else 'thousands'} "
                "comma; if that is wrong, set the decimal mark (--decimal)."
            )
        return settled, ""

    def _numbers(
        self, name: str, pieces: list[Cells], evidence: DecimalEvidence, marks: set[str | None]
    ) -> Column:
        settled, doubt = self._decimal(name, evidence, marks)
        if settled:
            self.decimals[name] = settled
        decimal = settled or "point"
        unit = numerals.unit_of(pieces, decimal)
        values = self._read(pieces, lambda piece: numerals.read_numbers(piece, decimal, unit))
        # A column of whole numbers would have the mark that the rest of its file has.
        others = marks or {"point" if self.options.separator == "comma" else None}
        mark = settled or (next(iter(others)) if len(others) == 1 else None) or ""
        strays = self._strays(pieces, values)
        column = Column(name, values, strays=strays, doubt=doubt, unit=unit, decimal=mark)
        column = self._without_codes(column)
        if dated := codes.from_serial_dates(column):
            self.notices.append(
                f"The numbers in “{column.name}” were read as a spreadsheet's dates; "
                "if they are not, rename the column."
            )
        return dated or codes.from_compact_dates(column) or column

    def _numbers_like(
        self,
        name: str,
        pieces: list[Cells],
        evidence: DecimalEvidence,
        unexpected: set[str | None],
        fitted: Column,
    ) -> Column:
        sure = bool(self.options.decimal) or not evidence.example
        doubt, disputed = "", False
        if not self.options.decimal and fitted.decimal in (evidence.needed or {*DECIMALS}):
            settled: str | None = fitted.decimal
            disputed = not sure and not evidence.needed and bool(unexpected - {settled})
        else:
            settled, doubt = self._decimal(name, evidence, unexpected)
            if not sure and fitted.decimal:
                self.notices.append(
                    f"“{name}” was read with a decimal {settled}, which its cells need; "
                    f"the fitted table has a decimal {fitted.decimal}."
                )
        if settled and (evidence.example or evidence.decimal):
            self.decimals[name] = settled
        values, unit = conventions.numbers_like(
            pieces, fitted, settled or "point", sure=sure or bool(doubt), disputed=disputed
        )
        column = Column(name, values, strays=self._strays(pieces, values), doubt=doubt, unit=unit)
        return self._without_codes(column)

    def _without_codes(self, column: Column) -> Column:
        for code in self.missing:
            if (coded := column.values == code).any():
                column = replace(column, values=np.where(coded, np.nan, column.values))
                notice = codes.missing_notice(code)
                self.notices += [notice] * (notice not in self.notices)
        return replace(column, missing=self.missing)

    def _customary_mark(self, text: str, evidence: DecimalEvidence) -> str | None:
        """The decimal mark that goes with the separator, if 1.234 or 1,234 is all there is."""
        if self.options.separator == "comma":
            return "point"
        usual = "comma" if self.options.separator == "semicolon" else "point"
        return usual if DECIMALS[usual] in text and not evidence.hundreds else None

    def _dates_like(self, name: str, pieces: list[Cells], fitted: Column) -> Column:
        if fitted.date_form in dates.open_orders(pieces) and not self.options.date_order:
            column = Column(name, conventions.dates_like(pieces, fitted.date_form), "date")
        else:
            column = self._read_dates(name, pieces)
        values = conventions.with_numbered_dates(column.values, pieces, fitted)
        return replace(column, values=values, strays=self._strays(pieces, values))

    def _dates(self, name: str, pieces: list[Cells]) -> Column:
        column = self._read_dates(name, pieces)
        days = column.values[~np.isnan(column.values)]
        # Codes and ranges such as 2019-20 only look like dates.
        failed = len(column.strays) > len(days) and not self.options.date_order
        if failed or dates.may_lack_years(pieces, days):
            return self._text(name, pieces)
        self.date_order = self.date_order or column.date_form or None
        return column

    def _read_dates(self, name: str, pieces: list[Cells]) -> Column:
        def read(order: str) -> Floats:
            return self._read(pieces, lambda piece: dates.read_dates(piece, order))

        orders, doubt = dates.open_orders(self._with_progress(pieces)), ""
        if orders and self.options.date_order:
            orders = (self.options.date_order,)
        readings = {order: read(order) for order in orders or ("ymd",)}
        best = min(readings, key=lambda order: np.count_nonzero(np.isnan(readings[order])))
        values = readings.pop(best)
        lost = np.isnan(values)
        settled = len(orders) == 1
        for order, other in readings.items():
            # A rival is out only if it fails on some date and reads none that the best does not.
            rescues = (lost & ~np.isnan(other)).any()
            out = not rescues and (np.isnan(other) & ~lost).any()
            settled = settled or bool(out)
            differ = np.flatnonzero(np.abs(values - other) > 0)
            if len(differ) and not out and not doubt:
                cell = self._cell(name, int(differ[0]), _text_at(pieces, int(differ[0])))
                doubt = (
                    f"{cell} does not say which is the day and which the month; "
                    f"set the date order (--date-order {best} or --date-order {order})."
                )
        strays, form = self._strays(pieces, values), best if settled and not doubt else ""
        return Column(name, values, "date", strays=strays, doubt=doubt, date_form=form)

    def _text(self, name: str, pieces: list[Cells], fitted: Column | None = None) -> Column:
        known = set(fitted.levels if fitted else ())
        column, notices = read_levels(name, self._with_progress(pieces), known)
        self.notices += notices
        return column


def read_like(pieces: Sequence[Cells], options: ReadOptions, fitted: Column) -> Column:
    """Read one column by the conventions of a fitted one."""
    return TypeInferrer(options).columns([fitted.name], [list(pieces)], [fitted])[0]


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
