"""A table as it was understood: named, typed columns of numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.basics.errors import InputError

Kind = Literal["number", "boolean", "date", "text"]

ADDED = -1
"""The position of a row that was not in the table as it was read."""


class Positions(NamedTuple):
    """Where each row of an edited table stood when it was read, and among how many."""

    rows: Indices
    total: int


class Derivation(NamedTuple):
    """How a column is made from others."""

    operation: str
    """`log`, `sqrt`, `category`, `*`, or `=` for an indicator."""
    operands: tuple["Column", ...]
    level: int = 0
    """The category that an indicator marks."""


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` is finite, or NaN where a cell is missing or unreadable.

    A boolean is 0 or 1, a date counts days since 1970-01-01, and text is an index into `levels`.
    """

    name: str
    values: Floats
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    """A text column's distinct cells, in alphabetical order."""
    strays: Mapping[int, str] = field(default_factory=dict)
    """By row, the words that stood where a number or a date was expected."""
    doubt: str = ""
    """If the column reads in two ways, the question to ask once somebody chooses it."""
    unit: str = ""
    named: bool = True
    """False when the file gave no name, so that `name` is x1, x2, … by position."""
    decimal: str = ""
    """The decimal mark that its file uses, `point` or `comma`; blank if nothing said."""
    date_form: str = ""
    """How its file writes dates: an order such as `dmy`, or `serial`; blank if nothing said."""
    missing: tuple[float, ...] = ()
    """The numbers that its file declares to mean no value."""
    read_like: "Callable[[Column], Column] | None" = None
    """If a program gave its cells as text, reads them again by a fitted column's conventions."""
    derivation: Derivation | None = None
    """None for a table's own column."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", frozen(self.values))


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of one length, with distinct names."""

    name: str
    columns: tuple[Column, ...]
    lines: Indices | range | None = None
    """Each row's line in its file, counted from 1; None if there is no file to point at."""
    notices: tuple[str, ...] = ()
    """What reading left out or assumed, a sentence each."""
    credit: str = ""
    positions: Positions | None = None
    """None until a row is added or deleted."""
    left_out: tuple[int, ...] = ()
    """The rows, in order, that the user keeps out of every fit."""

    @property
    def as_read(self) -> Positions:
        return self.positions or Positions(np.arange(self.rows), self.rows)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @property
    def listing(self) -> str:
        return ", ".join(self.names[:40]) + (", …" if len(self.columns) > 40 else "")

    def column(self, wanted: str | int) -> Column:
        """Find a column by its name, then by its name in any case, then by position from 1."""
        text = str(wanted).strip()
        if isinstance(wanted, str) and (
            found := self.find_column(wanted) or self.find_column(text)
        ):
            return found
        if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(self.columns):
            return self.columns[int(text) - 1]
        raise InputError(f"There is no column “{wanted}”; choose from {self.listing}.")

    def find_column(self, name: str) -> Column | None:
        """The column of that name, or else the only one that has it in another case."""
        if found := self._by_name.get(name):
            return found
        alike = [column for column in self.columns if column.name.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else None

    def place(self, row: int) -> str:
        """Say where a row is, in the terms of the user's file."""
        return f"{self.place_word} {self.place_number(row)}"

    @property
    def place_word(self) -> str:
        return "row" if self.lines is None else "line"

    @property
    def place_numbers(self) -> Indices:
        lines = range(1, self.rows + 1) if self.lines is None else self.lines
        # NumPy would convert a range one number at a time, and hold the GIL throughout.
        return np.arange(lines.start, lines.stop, lines.step) if isinstance(lines, range) else lines

    def place_number(self, row: int) -> int:
        return row + 1 if self.lines is None else int(self.lines[row])
