"""Apply a fit to new values: one typed row, or a table with the same columns."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import AmbiguousInputError, InputError
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read.codes import days_like
from linreg_gui.files.read.conventions import is_in_unit_of
from linreg_gui.files.read.entry import parse_like, unit_mismatch, why_unread
from linreg_gui.model.fit import Fit

_HOLDS = {"number": "numbers", "boolean": "numbers", "date": "dates", "text": "text"}


def predict_row(dataset: Dataset, fit: Fit, cells: Sequence[object]) -> float:
    """Predict from one cell for each chosen column: a number, or text as the user typed it."""
    return float(dataset.predict(fit.intercept, fit.coefficients, coded_row(dataset, cells))[0])


def coded_row(dataset: Dataset, cells: Sequence[object]) -> list[Floats]:
    names = [column.name for column in dataset.features]
    if len(cells) != len(names):
        raise InputError(
            f"The row to predict from has {counted(len(cells), 'value')} and this model needs "
            f"{len(names)}: {listed(names, 20)}."
        )
    return [np.array([_coded_cell(dataset, index, cell)]) for index, cell in enumerate(cells)]


def matching_columns(dataset: Dataset, table: Table) -> list[Column]:
    """Find each chosen column in another table."""
    columns = []
    for feature in dataset.features:
        if not (column := table.find_column(feature.name)):
            raise InputError(
                f"“{table.name}” has no column “{feature.name}”; give a table with "
                f"{listed([column.name for column in dataset.features], 20)}."
            )
        columns.append(_read_again(column, feature))
    return columns


def coded_columns(dataset: Dataset, columns: Sequence[Column]) -> list[Floats]:
    """Code columns as the fitted table does; a value that the fit cannot use becomes NaN."""
    return [_coded_column(dataset, index, column) for index, column in enumerate(columns)]


def comparable_values(column: Column, fitted: Column) -> Floats:
    """A column's numbers, with NaN for the fitted one's missing codes and for another unit."""
    if not is_in_unit_of(column.unit, fitted):
        return np.full(len(column.values), np.nan)
    if not fitted.missing:
        return column.values
    return np.where(np.isin(column.values, fitted.missing), np.nan, column.values)


def why_no_prediction(dataset: Dataset, columns: Sequence[Column]) -> NDArray[np.object_]:
    """For each row, what is wrong with its first unusable value among the `matching_columns`.

    The note is blank for a row that has none.
    """
    notes = np.full(len(columns[0].values), "", dtype=object)
    coded = coded_columns(dataset, columns)
    for feature, column, values in zip(dataset.features, columns, coded, strict=True):
        why = cache(partial(_why_unusable, feature, column))
        for row in np.flatnonzero(np.isnan(values) & (notes == "")).tolist():
            value = float(column.values[row])
            notes[row] = why(column.strays.get(row, ""), None if math.isnan(value) else value)
    return notes


def _why_unusable(feature: Column, column: Column, stray: str, value: float | None) -> str:
    if value is None and not stray:
        return f"“{feature.name}” is missing"
    cell = stray if value is None else _spelt(column, value)
    if feature.kind == "text":
        return f"“{cell}” is an unknown category of “{feature.name}”"
    if stray:
        return why_unread(stray, feature)
    if value in feature.missing:
        return f"{cell} means that “{feature.name}” is missing"
    return f"“{cell} {column.unit}” {unit_mismatch(feature)}"


def _spelt(column: Column, value: float) -> str:
    return column.levels[int(value)] if column.levels else f"{value:.15g}"


def _coded_cell(dataset: Dataset, index: int, cell: object) -> float:
    feature = dataset.features[index]
    if isinstance(cell, Real) and feature.kind != "text":
        value = math.nan if cell in feature.missing else float(cell)
        if feature.kind == "date" and not math.isnan(
            day := days_like(np.array([value]), feature)[0]
        ):
            value = float(day)
    else:
        value = parse_like(str(cell), feature)
    if not math.isfinite(value):
        raise InputError(f"There is no value for “{feature.name}” to predict from; give one.")
    if feature.kind == "text" and value not in dataset.levels_met(index).values():
        raise InputError(f"No fitted row has “{cell}” in “{feature.name}”; choose another.")
    return value


def _coded_column(dataset: Dataset, index: int, column: Column) -> Floats:
    feature = dataset.features[index]
    column = _read_again(column, feature)
    if feature.kind == "text":
        return _coded_levels(dataset.levels_met(index), column)
    if column.doubt:
        raise AmbiguousInputError(column.doubt)
    if _HOLDS[column.kind] != _HOLDS[feature.kind] and not np.isnan(column.values).all():
        raise InputError(
            f"“{column.name}” holds {_HOLDS[column.kind]} here and {_HOLDS[feature.kind]} in the "
            "fitted table; make them alike."
        )
    return comparable_values(column, feature)


def _read_again(column: Column, feature: Column) -> Column:
    """Re-read a column from Python as the fitted `feature` was read, if that gives any values."""
    if column.read_like and column is not feature:
        again = column.read_like(feature)
    elif (column.kind, feature.kind) == ("number", "date"):
        again = replace(column, values=days_like(column.values, feature), kind="date")
    else:
        return column
    return column if again.kind != column.kind and np.isnan(again.values).all() else again


def _coded_levels(met: dict[str, int], column: Column) -> Floats:
    folded = {name.casefold(): code for name, code in met.items()}
    # Where letter case tells two levels apart, it counts for all of them.
    alike = folded if len(folded) == len(met) else {}

    def code(text: str) -> float:
        return met.get(text, alike.get(text.casefold(), math.nan))

    # Categories such as 1, 2 and other are read as numbers where "other" is rare or absent.
    values, places = np.unique(column.values, return_inverse=True)
    names = (_spelt(column, value) for value in values[values == values])
    coded = np.array([*map(code, names), math.nan])[places]
    for row, word in column.strays.items():
        coded[row] = code(word)
    return coded
