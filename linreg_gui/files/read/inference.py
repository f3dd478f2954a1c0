"""Turn cells into typed columns, deciding each column's form from the whole of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Column, Kind, Table
from linreg_gui.files.read import codes, conventions, dates, numerals, prefixes, suffixes, times
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.date_order import order_evidence
from linreg_gui.files.read.decimal_marks import DecimalEvidence, decimal_evidence
from linreg_gui.files.read.joining import joined
from linreg_gui.files.read.kinds import kind_of_column, read_truths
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
        kinds, evidence, units = [], {}, {}
        # Cells from a program are kept for `read_like`, copied without their caches.
        given = [[replace(p) for p in pieces] if self.lines is None else [] for pieces in sources]
        for index, (name, pieces, fitted) in enumerate(zip(names, sources, like, strict=True)):
            self._done = index / len(names) / 2
            self.progress(self._done)
            kind = kind_of_column(pieces)
            if fitted and pieces and (kind, fitted.kind) != ("boolean", "number"):
                kind = fitted.kind
            if (unit := self._rewrite_as_numbers(name, pieces, kind, fitted)) is not None:
                kind, units[name] = "number", unit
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
                values = self._read(pieces, read_truths)
                column = Column(name, values, kind, strays=self._strays(pieces, values))
            else:
                column = self._text(name, pieces, fitted)
            if units.get(name) and not column.unit:
                column = replace(column, unit=units[name])
            if not fitted and any(piece.packed for piece in given[index]):
                column = replace(column, read_like=partial(read_like, given[index], self.options))
            columns.append(column)
            pieces.clear()
        return columns

    def _rewrite_as_numbers(
        self, name: str, pieces: list[Cells], kind: Kind, fitted: Column | None
    ) -> str | None:
        """If the cells are times or follow a currency, make numbers of them and give their unit."""
        if fitted:
            unit = fitted.unit if fitted.kind == "number" else ""
        elif kind != "text":
            return None
        elif times.are_written_times(pieces):
            unit = times.UNIT
            self.notices.append(f"The times in “{name}” count in days, so 6:00 is 0.25.")
        else:
            unit = prefixes.currency_prefix(name, pieces)
        if not unit:
            return None
        for index, piece in enumerate(self._with_progress(pieces)):
            if unit == times.UNIT:
                pieces[index] = times.with_times_as_days(piece)
            else:
                pieces[index] = prefixes.with_prefix_as_unit(piece, unit)
        return unit if unit == times.UNIT else ""

    def _with_progress(self, pieces: Sequence[Cells]) -> Iterator[Cells]:
        for piece in pieces:
            self.progress(self._done)
            yield piece

    def _read(self, pieces: Sequence[Cells], read: Callable[[Cells], Floats]) -> Floats:
        return joined([read(piece) for piece in self._with_progress(pieces)], pieces)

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
        self, name: str, pieces: Sequence[Cells], evidence: DecimalEvidence, marks: set[str | None]
    ) -> Column:
        settled, doubt = self._decimal(name, evidence, marks)
        if settled:
            self.decimals[name] = settled
        decimal = settled or "point"
        unflagged, notices = suffixes.without_flags(name, pieces, decimal)
        pieces, question = suffixes.with_magnitudes(name, unflagged, decimal)
        self.notices += notices
        if pieces is not unflagged:
            self.notices.append(f"Multipliers such as k and M in “{name}” were multiplied out.")
        doubt = doubt or question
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
        found = order_evidence(readings)
        if found.conflict:
            row, other = found.conflict
            doubt = (
                f"{self._cell(name, row, _text_at(pieces, row))} does not say which is the day "
                "and which the month; "
                f"set the date order (--date-order {found.best} or --date-order {other})."
            )
        values = readings[found.best]
        form = found.best if found.settled or len(orders) == 1 else ""
        strays = self._strays(pieces, values)
        return Column(name, values, "date", strays=strays, doubt=doubt, date_form=form)

    def _text(self, name: str, pieces: list[Cells], fitted: Column | None = None) -> Column:
        known = set(fitted.levels if fitted else ())
        column, notices = read_levels(name, self._with_progress(pieces), known)
        self.notices += notices
        return column


def read_like(pieces: Sequence[Cells], options: ReadOptions, fitted: Column) -> Column:
    """Read one column by the conventions of a fitted one."""
    return TypeInferrer(options).columns([fitted.name], [list(pieces)], [fitted])[0]


def _text_at(pieces: Sequence[Cells], row: int) -> str:
    for piece in pieces:
        if row < piece.size:
            break
        row -= piece.size
    return piece.text(row)
