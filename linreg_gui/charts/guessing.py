"""From a line or a point placed by hand to the parameters or the row that it stands for."""

import math

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.rounding import significant
from linreg_gui.charts.section import Section, inputs_at, is_category
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import categories_of, functions_to_invert, inputs_of
from linreg_gui.data.table import Column


def line_moves(section: Section) -> Floats:
    """(n, k): the changes of θ that lift the line and that tilt it, where the model can."""
    problem, features = section.problem, section.problem.dataset.features
    intercept, terms = problem.scaling.intercept, enumerate(problem.dataset.terms)
    straight = [j for j, t in terms if features[t.source] is section.across and t.power == 1]
    return np.eye(problem.size)[:, [0] * intercept + [j + intercept for j in straight]]


def through(section: Section, theta: Floats, x: Floats, y: Floats) -> Floats:
    """Lift and tilt θ's first line until it passes through one point for each such move."""
    matrix, changes = section.design(x)[0], line_moves(section)
    effects, gaps = matrix @ changes, y - matrix @ theta
    if len(x) == 1:
        return np.asarray(theta + changes[:, 0] * (gaps[0] / effects[0, 0] if effects[0, 0] else 0))
    tilt = (gaps[1] - gaps[0]) / (effects[1, 1] - effects[0, 1])
    return np.asarray(theta + changes @ (gaps[0] - tilt * effects[0, 1], tilt))


def can_place_points(dataset: Dataset, across: Column | None) -> bool:
    """Whether a place on the plot stands for a value in each of two of the table's columns."""
    if across is None or is_category(across):
        return False
    return all(
        not column.derivation or functions_to_invert(column) for column in (across, dataset.target)
    )


def cell(column: Column, value: float, pixel: float) -> tuple[str, float]:
    """The table's column behind an axis, and its value there, as exactly as a pixel can tell.

    The value is not finite if no value would put a point there.
    """
    digits = 0 if column.kind == "date" and pixel > 0.05 else -math.floor(math.log10(pixel))
    rounded = float(value > 0.5) if column.kind == "boolean" else round(float(value), digits)
    (source,) = inputs_of([column])
    raw = float(inputs_at(column, np.array([rounded]))[source][0])
    return source.name, significant(raw, max(digits, 0) + 6) if column.derivation else raw


def typical_cells(dataset: Dataset) -> dict[str, float]:
    """Each input's mean, or its commonest value if it is a category."""
    categories, cells = inputs_of(categories_of(dataset.chosen)), {}
    for column in dataset.inputs:
        values = column.values[dataset.training.indices]
        if is_category(column) or column in categories:
            found, counts = np.unique(values, return_counts=True)
            cells[column.name] = float(found[counts.argmax()])
        else:
            cells[column.name] = float(values.mean())
    return cells
