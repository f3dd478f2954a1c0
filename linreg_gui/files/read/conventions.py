"""Read the cells of a table to predict for as the fitted table's were read.

The fitted column settles what reads in two ways. Where the new cells speak against it, such a
cell becomes NaN, so that its row gets no prediction rather than a wrong one.
"""

from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.table import Column
from linreg_gui.files.read import codes, dates, numerals, suffixes
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.units import has_magnitude, is_money, unit_key

_OTHER_READING = {"point": "comma", "comma": "point", "dmy": "mdy", "mdy": "dmy", "ymd": "dmy"}
_NEAR = 10
"""A number within this factor of the fitted ones is of their size."""


def is_in_unit_of(unit: str, fitted: Column) -> bool:
    """Whether numbers written with `unit` measure what the fitted column's do."""
    if not unit or fitted.unit:
        return unit_key(unit) in ("", unit_key(fitted.unit))
    named = fitted.name.translate(str.maketrans("()[]_,", "      ")).split()
    return is_money(unit) or unit_key(unit) in map(unit_key, named)


def numbers_like(
    pieces: Sequence[Cells], fitted: Column, decimal: str, *, sure: bool, disputed: bool
) -> tuple[Floats, str]:
    """The numbers, and their unit, which is another than the fitted one only if all have it.

    Unless the mark is `sure`, 1.234 is not read where the mark is `disputed`, or where only its
    other reading is of the fitted numbers' size.
    """
    sizes = np.abs(fitted.values[np.abs(fitted.values) > 0])
    low, high = sizes.min(initial=np.inf), sizes.max(initial=0)
    pieces, _ = suffixes.without_flags(fitted.name, pieces, decimal)
    if not has_magnitude(fitted.unit):
        pieces = suffixes.with_magnitudes_up_to(pieces, decimal, _NEAR * high, fitted.unit)
    own = numerals.unit_of(pieces, decimal, fitted.unit)
    written = numerals.count_units(pieces, decimal).most_common()
    unit = next((u for u, _ in written if u and is_in_unit_of(u, fitted)), own)
    bare = unit == own or is_in_unit_of(own, fitted)

    def read(mark: str) -> Floats:
        return np.concatenate([numerals.read_numbers(p, mark, unit, bare=bare) for p in pieces])

    values = read(decimal)
    if not sure:
        other = read(_OTHER_READING[decimal])
        ambiguous = np.abs(values - other) > 0
        if decimal == fitted.decimal == "point" and not disputed:
            ambiguous &= np.abs(values) > np.abs(other)
        near = [
            np.count_nonzero((size * _NEAR >= low) & (size / _NEAR <= high))
            for size in (np.abs(values[ambiguous]), np.abs(other[ambiguous]))
        ]
        if disputed or near[1] > near[0]:
            values[ambiguous] = np.nan
    if fitted.unit == "%" and not unit and low > 1:
        # A spreadsheet holds 45% as 0.45.
        values[(values > 0) & (values < 1)] = np.nan
    return values, unit


def dates_like(pieces: Sequence[Cells], order: str) -> Floats:
    """The dates in the fitted `order`, unless several need the other one and none needs it."""
    values, other = (
        np.concatenate([dates.read_dates(piece, each) for piece in pieces])
        for each in (order, _OTHER_READING[order])
    )
    against = np.isnan(values) & ~np.isnan(other)
    if not against.any():
        return values
    if len(np.unique(other[against])) > 1 and not (np.isnan(other) & ~np.isnan(values)).any():
        return other
    return np.where(np.abs(values - other) > 0, np.nan, np.fmax(values, other))


def with_numbered_dates(days: Floats, pieces: Sequence[Cells], fitted: Column) -> Floats:
    """Add the dates that are written as numbers, such as 20240131."""
    if not np.isnan(days).any():
        return days
    for mark in ("point", "comma"):
        numbers = np.concatenate([numerals.read_numbers(piece, mark, "") for piece in pieces])
        days = np.where(np.isnan(days), codes.days_like(numbers, fitted), days)
    return days
