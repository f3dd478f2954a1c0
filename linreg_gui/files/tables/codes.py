"""Numbers that stand for something else: a date, or a missing value."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linreg_gui.core.table import Column
from linreg_gui.files.tables.dates import days_of

_DATE = r"date|datum|fecha"
_MENTIONS_DATE = re.compile(rf"(?<![a-z])({_DATE}|day|yyyymmdd)(?![a-z])", re.IGNORECASE)
_NAMES_DATE = re.compile(
    rf"(?!.*(?:julian|mjd|(?<![a-z])(?:to|per|by|since)[-_ ]?date))"
    rf"(?:(?:\w+[-_ .]|\w+(?-i:(?=D)))?(?:{_DATE})(?:[-_ /]?time| of \w+| ?\(.*\))?|timestamp)",
    re.IGNORECASE,
)
_SERIAL_OF_1970 = 25_569
_DECLARES_MISSING = re.compile(
    r"(?:missing|no[-_ ]?data|fill[-_ ]?value)[^\d\n]{0,40}?(-99+(?:\.\d+)?|999+(?:\.\d+)?)(?!\d)",
    re.IGNORECASE,
)


def from_compact_dates(column: Column) -> Column | None:
    """Read 20240131 as a date, if the name allows it and every cell is one."""
    if not _MENTIONS_DATE.search(column.name) or not _within(column, 1500_00_00, 2200_00_00):
        return None
    present = ~np.isnan(column.values)
    numbers, days = column.values[present], column.values.copy()
    days[present] = days_of(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return replace(column, values=days, kind="date") if (days[present] % 1 == 0).all() else None


def from_serial_dates(column: Column) -> Column | None:
    """Read 45322 as a spreadsheet's date, if the name says that it is one."""
    if column.unit or not _NAMES_DATE.fullmatch(column.name):
        return None
    # Smaller numbers alone are as likely to be recent days counted from 1970 or 1960.
    if not _within(column, 10_000, 60_000) or _within(column, 0, _SERIAL_OF_1970):
        return None
    return replace(column, values=column.values - _SERIAL_OF_1970, kind="date")


def missing_codes(preamble: Iterable[str]) -> tuple[float, ...]:
    """The numbers that lines such as "Missing: -999" declare to be no values."""
    return tuple({float(code) for line in preamble for code in _DECLARES_MISSING.findall(line)})


def _within(column: Column, low: float, high: float) -> bool:
    numbers = column.values[~np.isnan(column.values)]
    return bool(len(numbers) and low <= numbers.min() and numbers.max() <= high)
