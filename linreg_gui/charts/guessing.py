"""From a line or a point placed by hand to the parameters or the row that it stands for."""

import math

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.scatter import section
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.table import Column
from linreg_gui.model.problem import Problem


def freedoms(problem: Problem, feature: int) -> Floats:
    """(n, k): the changes of θ that lift the line and that tilt it, where the model can."""
    scaling, terms = problem.scaling, problem.dataset.terms
    changes = [np.eye(problem.size)[0]] if scaling.intercept else []
    straight = [j for j, term in enumerate(terms) if term.source == feature and term.power == 1]
    if len(straight) == 1:
        changes.append(np.eye(problem.size)[straight[0] + scaling.intercept])
    return np.array(changes).reshape(-1, problem.size).T


def through(problem: Problem, feature: int, theta: Floats, x: Floats, y: Floats) -> Floats:
    """Lift and tilt θ's line until it passes through one point for each freedom."""
    matrix, changes = section(problem, feature, x), freedoms(problem, feature)
    effects, gaps = matrix @ changes, y - matrix @ theta
    if len(x) == 1:
        return np.asarray(theta + changes[:, 0] * (gaps[0] / effects[0, 0] if effects[0, 0] else 0))
    tilt = (gaps[1] - gaps[0]) / (effects[1, 1] - effects[0, 1])
    return np.asarray(theta + changes @ (gaps[0] - tilt * effects[0, 1], tilt))


def cell(column: Column, value: float, pixel: float) -> float:
    """The nearest value that the column can hold, with no more digits than a pixel can tell."""
    if column.kind == "boolean":
        return float(value > 0.5)
    digits = -math.floor(math.log10(pixel))
    return round(float(value), 0 if column.kind == "date" and pixel > 0.05 else digits)


def typical_cells(problem: Problem) -> dict[str, float]:
    """Each feature's mean, or its commonest category."""
    dataset = problem.dataset
    return {
        column.name: float(
            np.bincount(values.astype(np.intp)).argmax()
            if column.kind in ("text", "boolean")
            else values.mean()
        )
        for column, values in zip(dataset.features, dataset.training.features, strict=True)
    }


def nearest_row(dataset: Dataset, feature: int, at: Floats, reach: Floats) -> int | None:
    """The table's row whose point is nearest, of those within an ellipse's reach."""
    x, y = dataset.features[feature].values, dataset.target.values
    near = np.flatnonzero((x > at[0] - reach[0]) & (x < at[0] + reach[0]))
    near = near[~np.isin(near, dataset.skipped)]
    with np.errstate(over="ignore"):
        distances = np.hypot((x[near] - at[0]) / reach[0], (y[near] - at[1]) / reach[1])
    return int(near[distances.argmin()]) if len(near) and distances.min() <= 1 else None
