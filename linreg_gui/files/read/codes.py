"""Numbers that stand for something else: a date, or a missing value."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.table import Column
from linreg_gui.files.read.dates import days_of

SERIAL = "serial"
"""The form of dates that a spreadsheet wrote as its count of days."""

_DATE = r"date|datum|fecha"
_MENTIONS_DATE = re.compile(rf"(?<![a-z])({_DATE}|day|yyyymmdd)(?![a-z])", re.IGNORECASE)
_NAMES_DATE = re.compile(
    rf"(?!.*(?:julian|mjd|(?<![a-z])(?:to|per|by|since)[-_ ]?date))"
    rf"(?:(?:\w+[-_ .]|\w+(?-i:(?=D)))?(?:{_DATE})(?:[-_ /]?time| of \w+| ?\(.*\))?|timestamp)",
    re.IGNORECASE,
)
_SERIAL_OF_1970 = 25_569
_SERIALS = (10_000, 60_000)
_COUNTS_AS_MISSING = " counts as missing, as the lines above the table say."
_DECLARES_MISSING = re.compile(
    r"(?:missing|no[-_ ]?data|fill[-_ ]?value)[^\d\n]{0,40}?(-99+(?:\.\d+)?|999+(?:\.\d+)?)(?!\d)",
    re.IGNORECASE,
)


def from_compact_dates(column: Column) -> Column | None:
    """Read 20240131 as a date, if the name allows it and every cell is one."""
    if not _MENTIONS_DATE.search(column.name) or not _within(column, 1500_00_00, 2200e10):
        return None
    days = _compact_days(column.values)
    dated = (np.isnan(days) == np.isnan(column.values)).all()
    return replace(column, values=days, kind="date") if dated else None


def _compact_days(numbers: Floats) -> Floats:
    """The dates that 20240131 and 20240131143000 stand for; NaN for any other number."""
    stamps = np.where(numbers < 1e8, np.clip(numbers, 0, 1e8) * 1e6, numbers)
    sound = (stamps >= 1500e10) & (stamps <= 2200e10) & (numbers == np.floor(numbers))
    stamps = np.where(sound, stamps, 0)
    month, day, hour, minute, second = (stamps // 100**place % 100 for place in range(4, -1, -1))
    days = days_of(stamps // 1e10, month, day) + ((hour * 60 + minute) * 60 + second) / 86400
    return np.where((hour < 24) & (minute < 60) & (second < 60), days, np.nan)


def from_serial_dates(column: Column) -> Column | None:
    """Read 45322 as a spreadsheet's date, if the name says that it is one."""
    if column.unit or not _NAMES_DATE.fullmatch(column.name):
        return None
    # Smaller numbers alone are as likely to be recent days counted from 1970 or 1960.
    if not _within(column, *_SERIALS) or _within(column, 0, _SERIAL_OF_1970):
        return None
    return replace(column, values=column.values - _SERIAL_OF_1970, kind="date", date_form=SERIAL)


def days_like(numbers: Floats, fitted: Column) -> Floats:
    """The dates that numbers stand for where a fitted column has dates; NaN where they do not."""
    low, high = _SERIALS
    if fitted.date_form != SERIAL:
        low = _SERIAL_OF_1970 + 1 if _NAMES_DATE.fullmatch(fitted.name) else high + 1
    serial = (numbers >= low) & (numbers <= high)
    return np.where(serial, numbers - _SERIAL_OF_1970, _compact_days(numbers))


def missing_codes(preamble: Iterable[str]) -> tuple[float, ...]:
    """The numbers that lines such as "Missing: -999" declare to be no values."""
    return tuple({float(code) for line in preamble for code in _DECLARES_MISSING.findall(line)})


def missing_notice(code: float) -> str:
    return f"{code:.15g}{_COUNTS_AS_MISSING}"


def noticed_codes(notices: Iterable[str]) -> tuple[float, ...]:
    """The codes that `missing_notice` has named."""
    return tuple(float(n.split()[0]) for n in notices if n.endswith(_COUNTS_AS_MISSING))


def _within(column: Column, low: float, high: float) -> bool:
    numbers = column.values[~np.isnan(column.values)]
    return bool(len(numbers) and low <= numbers.min() and numbers.max() <= high)
