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
from linreg_gui.basics.notation import counted, listed, number
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import (
    categories_of,
    evaluate,
    functions_to_invert,
    inputs_of,
    inverted,
    why_undefined,
)
from linreg_gui.data.table import Column, Table
from linreg_gui.files.read.codes import days_like
from linreg_gui.files.read.conventions import is_in_unit_of
from linreg_gui.files.read.entry import parse_like, unit_mismatch, why_unread
from linreg_gui.model.fit import Fit

_HOLDS = {"number": "numbers", "boolean": "numbers", "date": "dates", "text": "text"}


def predict_row(dataset: Dataset, fit: Fit, cells: Sequence[object]) -> float:
    """Predict from one cell for each input: a number, or text as the user typed it."""
    return float(dataset.predict(fit.intercept, fit.coefficients, coded_row(dataset, cells))[0])


def with_units(answer: str, dataset: Dataset, fit: Fit, cells: Sequence[object]) -> str:
    """Name a derived target before its prediction, and add what that is in the table's units."""
    if not (target := dataset.target).derivation:
        return answer
    if functions_to_invert(target):
        value = float(inverted(target, np.array(predict_row(dataset, fit, cells))))
        answer += f", so {inputs_of([target])[0].name} = {number(value, 5)}"
    return f"{target.name} = {answer}"


def coded_row(dataset: Dataset, cells: Sequence[object]) -> list[Floats]:
    """The features, from one cell for each input. A value that the fit cannot use is refused."""
    names = [column.name for column in dataset.inputs]
    if len(cells) != len(names):
        raise InputError(
            f"The row to predict from has {counted(len(cells), 'value')} and this model needs "
            f"{len(names)}: {listed(names, 20)}."
        )
    inputs = [np.array([_coded_cell(dataset, index, cell)]) for index, cell in enumerate(cells)]
    if why := _why_underived(dataset, inputs):
        raise InputError(f"There is no prediction, since {why}; give another value.")
    return dataset.features_from(inputs)


def predict_own_rows(dataset: Dataset, fit: Fit, rows: slice) -> Floats:
    """Predict some of the fitted table's rows, whether or not they were used."""
    features = dataset.features_from([column.values[rows] for column in dataset.inputs])
    return dataset.predict(fit.intercept, fit.coefficients, features)


def matching_columns(dataset: Dataset, table: Table) -> list[Column]:
    """Find each input in another table."""
    columns = []
    for feature in dataset.inputs:
        if not (column := table.find_column(feature.name)):
            raise InputError(
                f"“{table.name}” has no column “{feature.name}”; give a table with "
                f"{listed([column.name for column in dataset.inputs], 20)}."
            )
        columns.append(_read_again(column, feature))
    return columns


def coded_columns(dataset: Dataset, columns: Sequence[Column]) -> list[Floats]:
    """The features, from a column for each input; a value that the fit cannot use becomes NaN."""
    return dataset.features_from(_coded_inputs(dataset, columns))


def actual_values(dataset: Dataset, table: Table) -> tuple[list[Column], Floats] | None:
    """A table's columns behind the target, and the target's values; None if it lacks them."""
    found = {}
    for fitted in inputs_of([dataset.target]):
        column = table.find_column(fitted.name)
        if not column or _HOLDS[column.kind] != _HOLDS[fitted.kind] or column.doubt:
            return None
        found[fitted] = column
    values = {fitted: _comparable_values(column, fitted) for fitted, column in found.items()}
    return list(found.values()), evaluate(dataset.target, values)


def _comparable_values(column: Column, fitted: Column) -> Floats:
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
    coded = _coded_inputs(dataset, columns)
    for feature, column, values in zip(dataset.inputs, columns, coded, strict=True):
        why = cache(partial(_why_unusable, feature, column))
        for row in np.flatnonzero(np.isnan(values) & (notes == "")).tolist():
            value = float(column.values[row])
            notes[row] = why(column.strays.get(row, ""), None if math.isnan(value) else value)
    for feature, values in zip(dataset.features, dataset.features_from(coded), strict=True):
        rows = np.flatnonzero(np.isnan(values) & (notes == ""))
        # Rows that agree in this feature's inputs have one cause, which is found once.
        own = [coded[dataset.inputs.index(column)][rows] for column in inputs_of([feature])]
        _, firsts, alike = np.unique(own, axis=1, return_index=True, return_inverse=True)
        causes = [
            _why_underived(dataset, [each[row : row + 1] for each in coded], feature)
            for row in rows[firsts].tolist()
        ]
        notes[rows] = np.array(causes, dtype=object)[alike.ravel()]
    return notes


def _why_underived(dataset: Dataset, inputs: Sequence[Floats], only: Column | None = None) -> str:
    """Why one row of usable inputs gives a feature no value; blank if every feature has one."""
    given = dict(zip(dataset.inputs, inputs, strict=True))
    features = [only] if only else dataset.chosen
    for category in categories_of(features):
        if evaluate(category, given)[0] not in dataset.levels_met[category].values():
            (source,) = inputs_of([category])
            return f"“{_spelt(source, given[source][0])}” is an unknown category of “{source.name}”"
    return next(filter(None, (why_undefined(feature, given) for feature in features)), "")


def _coded_inputs(dataset: Dataset, columns: Sequence[Column]) -> list[Floats]:
    return [_coded_column(dataset, index, column) for index, column in enumerate(columns)]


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
    feature = dataset.inputs[index]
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
    if feature.kind == "text" and value not in dataset.levels_met[feature].values():
        raise InputError(f"No fitted row has “{cell}” in “{feature.name}”; choose another.")
    return value


def _coded_column(dataset: Dataset, index: int, column: Column) -> Floats:
    feature = dataset.inputs[index]
    column = _read_again(column, feature)
    if feature.kind == "text":
        return _coded_levels(dataset.levels_met[feature], column)
    if column.doubt:
        raise AmbiguousInputError(column.doubt)
    if _HOLDS[column.kind] != _HOLDS[feature.kind] and not np.isnan(column.values).all():
        raise InputError(
            f"“{column.name}” holds {_HOLDS[column.kind]} here and {_HOLDS[feature.kind]} in the "
            "fitted table; make them alike."
        )
    return _comparable_values(column, feature)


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
