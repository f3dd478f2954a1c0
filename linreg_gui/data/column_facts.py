"""What a column's name and values say about the part that it can play in a fit."""

import math
import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.derived import MAX_LEVELS
from linreg_gui.data.table import Column, Table

# These match a name's words, in lower case with a space between them.
_IDENTIFIER = re.compile(r"id( .*)?|.* id|(.* )?identifier")
_ROW_LABELS = re.compile(r"unnamed 0( \d+)?|rownames")
_ROW_COUNTER = re.compile(r"|index|no|obs|row|(row|record|serial|s[lr]?) ?(index|no|nr|num(ber)?)")
_LONG_COUNT = 20
_CACHED_ROWS = 65_536


class Facts(NamedTuple):
    filled: int
    """How many cells hold a value."""
    least: float
    most: float

    @property
    def varies(self) -> bool:
        return self.most > self.least


_known: WeakKeyDictionary[Column, Facts] = WeakKeyDictionary()
_identifiers: WeakKeyDictionary[Table, set[Column]] = WeakKeyDictionary()


def facts(column: Column) -> Facts:
    """The column's count and range, cached, since a column never changes."""
    if (known := _known.get(column)) is None:
        known = _known[column] = _facts_of(column.values)
    return known


def _facts_of(values: Floats) -> Facts:
    filled, least, most = len(values), math.inf, -math.inf
    for first in range(0, len(values), _CACHED_ROWS):
        some = values[first : first + _CACHED_ROWS]
        if math.isnan(low := some.min()):
            gaps = np.isnan(some)
            filled -= int(np.count_nonzero(gaps))
            low = (some := some[~gaps]).min(initial=math.inf)
        least, most = min(least, low), max(most, some.max(initial=-math.inf))
    return Facts(filled, float(least), float(most))


def is_numeric(column: Column) -> bool:
    return column.kind in ("number", "boolean")


def is_category(column: Column) -> bool:
    """Whether this is text with few levels that repeat, as opposed to names or remarks."""
    return column.kind == "text" and len(column.levels) <= min(MAX_LEVELS, facts(column).filled / 2)


def is_identifier(table: Table, column: Column) -> bool:
    """Whether these are whole numbers that name or count the rows, and measure nothing."""
    if (found := _identifiers.get(table)) is None:
        has_header = any(c.named for c in table.columns[:-1])
        found = _identifiers[table] = {
            c for c in table.columns if _identifies(table, c, blank=has_header and not c.named)
        }
    return column in found


def _identifies(table: Table, column: Column, blank: bool) -> bool:
    """`blank` is an empty cell in a header line, as opposed to a table that has no header."""
    if column.kind != "number" or column.unit or not facts(column).filled:
        return False
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", column.name)
    name = " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
    labels = (blank and column is table.columns[0]) or _ROW_LABELS.fullmatch(name)
    # “userid” and “acid” end alike, but an amount does not count up by one for long.
    counter = _ROW_COUNTER.fullmatch(name) or (name.endswith("id") and table.rows >= _LONG_COUNT)
    if not (blank or labels or counter or _IDENTIFIER.fullmatch(name)):
        return False
    values = column.values
    if facts(column).filled < len(values):
        values = values[~np.isnan(values)]
    if (values != np.floor(values)).any():
        return False
    if _IDENTIFIER.fullmatch(name) or (np.diff(values) == 1).all():
        return True
    # R and pandas keep their row labels when rows are dropped or shuffled.
    return bool(labels and facts(column).least >= 0 and np.diff(np.sort(values)).all())
