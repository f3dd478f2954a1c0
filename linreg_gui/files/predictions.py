"""Apply a fit to new values: one typed row, or a table with the same columns."""

import math
from collections.abc import Sequence
from numbers import Real

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.core.dataset import Dataset
from linreg_gui.core.errors import AmbiguousInputError, InputError
from linreg_gui.core.notation import counted, listed
from linreg_gui.core.problem import Fit
from linreg_gui.core.table import Column, Table
from linreg_gui.files.tables import parse_cell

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
        if not (column := namesake(feature, table)):
            raise InputError(
                f"“{table.name}” has no column “{feature.name}”; give a table with "
                f"{listed([column.name for column in dataset.features], 20)}."
            )
        columns.append(column)
    return columns


def namesake(column: Column, table: Table) -> Column | None:
    if column.name in table.names:
        return table.column(column.name)
    alike = [other for other in table.columns if other.name.casefold() == column.name.casefold()]
    return alike[0] if len(alike) == 1 else None


def coded_columns(dataset: Dataset, columns: Sequence[Column]) -> list[Floats]:
    """Code columns as the fitted table does; a category that the fit never met becomes NaN."""
    return [_coded_column(dataset, index, column) for index, column in enumerate(columns)]


def _coded_cell(dataset: Dataset, index: int, cell: object) -> float:
    feature = dataset.features[index]
    if isinstance(cell, Real) and feature.kind != "text":
        value = float(cell)
    else:
        value = parse_cell(str(cell), feature)
    if not math.isfinite(value):
        raise InputError(f"There is no value for “{feature.name}” to predict from; give one.")
    if feature.kind == "text" and value not in _met(dataset, index).values():
        raise InputError(f"No fitted row has “{cell}” in “{feature.name}”; choose another.")
    return value


def _coded_column(dataset: Dataset, index: int, column: Column) -> Floats:
    feature = dataset.features[index]
    if feature.kind == "text":
        return _coded_levels(_met(dataset, index), column)
    if column.doubt:
        raise AmbiguousInputError(column.doubt)
    if _HOLDS[column.kind] != _HOLDS[feature.kind] and not np.isnan(column.values).all():
        raise InputError(
            f"“{column.name}” holds {_HOLDS[column.kind]} here and {_HOLDS[feature.kind]} in the "
            "fitted table; make them alike."
        )
    return column.values


def _met(dataset: Dataset, index: int) -> dict[str, int]:
    """The categories that occur in the rows used, with their codes."""
    rows = [dataset.training, *([dataset.holdout] if dataset.holdout else [])]
    codes = np.concatenate([part.features[index] for part in rows]).astype(np.intp)
    levels = dataset.features[index].levels
    return {levels[code]: code for code in np.flatnonzero(np.bincount(codes)).tolist()}


def _coded_levels(met: dict[str, int], column: Column) -> Floats:
    known = {name.casefold(): code for name, code in met.items()} | met

    def code(text: str) -> float:
        return known.get(text, known.get(text.casefold(), math.nan))

    # Categories such as 1, 2 and other are read as numbers where "other" is rare or absent.
    values, places = np.unique(column.values, return_inverse=True)
    names = (
        column.levels[int(v)] if column.levels else f"{v:.15g}" for v in values[values == values]
    )
    coded = np.array([*map(code, names), math.nan])[places]
    for row, word in column.strays.items():
        coded[row] = code(word)
    return coded
