"""The rows as the fit plot shows them: against one feature, or predicted against actual."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.charts.viewport import Span, padded
from linreg_gui.data.dataset import Dataset, Rows
from linreg_gui.model.problem import Problem

MOST_POINTS = 5000
"""A larger table is drawn as a density, with a sample of this size for whatever moves."""
_BINS = (256, 160)
_BLOCK_CELLS = 200_000
_GOLDEN = (5**0.5 - 1) / 2


def plotted_feature(dataset: Dataset, name: str | None) -> int | None:
    """Which feature goes along the x axis; None for predicted against actual."""
    names = [feature.name for feature in dataset.features]
    return 0 if len(names) == 1 else names.index(name) if name in names else None


def is_numeric(dataset: Dataset, feature: int | None) -> bool:
    """Whether the x axis is a feature that takes any value, so that points can be placed."""
    return feature is not None and dataset.features[feature].kind in ("number", "date")


def design(problem: Problem, terms: Floats) -> Floats:
    """From the basis's columns (k, p), unscaled, the matrix (k, n) that takes θ to predictions."""
    scaling = problem.scaling
    with np.errstate(all="ignore"):
        scaled = (terms - scaling.centres) / scaling.units
    return np.column_stack([np.ones(len(terms)), scaled]) if scaling.intercept else scaled


def section(problem: Problem, feature: int, values: Floats) -> Floats:
    """The design along one feature, with the terms of every other at their means."""
    terms = np.tile(problem.means[:-1], (len(values), 1))
    for place, column in problem.dataset.basis.values({feature: values}).items():
        terms[:, place] = column
    return design(problem, terms)


@dataclass(frozen=True, eq=False)
class PlottedRows:
    """Some rows, each at (`x`, `y`): the feature and the target, or else actual and exact."""

    x: Floats
    y: Floats
    actual: Floats
    design: Floats

    @property
    def xy(self) -> Floats:
        return np.column_stack([self.x, self.y])

    def predicted(self, theta: Floats) -> Floats:
        """(k, 2): each row's x, with θ's prediction for it."""
        with np.errstate(all="ignore"):
            return np.column_stack([self.x, self.design @ theta])


def plotted_rows(
    problem: Problem, feature: int | None, rows: Rows, chosen: Indices | slice
) -> PlottedRows:
    actual = rows.y[chosen]
    terms = np.array([term[chosen] for term in rows.x]).reshape(len(rows.x), len(actual))
    matrix = design(problem, terms.T)
    if feature is None:
        return PlottedRows(actual, matrix @ problem.optimum, actual, matrix)
    return PlottedRows(_across(problem.dataset, feature, rows, chosen), actual, actual, matrix)


def _across(dataset: Dataset, feature: int, rows: Rows, chosen: Indices | slice) -> Floats:
    values = rows.features[feature][chosen]
    if is_numeric(dataset, feature):
        return values
    # A category's rows are spread sideways, each always to the same place, so that all show.
    return values + 0.5 * (rows.indices[chosen] * _GOLDEN % 1 - 0.5)


@lru_cache(maxsize=8)
def sample(count: int, most: int) -> Indices:
    """Up to `most` rows in a fixed shuffled order, so that any first few are a sample too."""
    # NumPy's own generator would add its import to every launch.
    return frozen(np.array(Random(0).sample(range(count), min(count, most)), dtype=np.intp))


@dataclass(frozen=True, eq=False)
class Counts:
    across: Span
    up: Span
    """The rectangle that was counted."""
    bins: Floats
    """(up, across), from the bottom left."""


@dataclass(frozen=True)
class Density:
    """Counts the training rows in each cell of a grid: over them all, or over a window."""

    feature: int | None
    window: tuple[Span, Span] | None = None

    def __call__(self, problem: Problem) -> Iterator[Counts | None]:
        # The engine may still hold this study when the columns change.
        if self.feature is not None and self.feature >= len(problem.dataset.features):
            return
        window = self.window
        if window is None:
            ends = []
            for x, y in self._blocks(problem):
                ends.append((x.min(), y.min(), x.max(), y.max()))
                yield None
            low, high = np.min(ends, axis=0), np.max(ends, axis=0)
            window = padded(low[0], high[2], 0.002), padded(low[1], high[3], 0.002)
        (left, right), (bottom, top) = window
        columns, rows = _BINS
        total = np.zeros(rows * columns)
        for x, y in self._blocks(problem):
            with np.errstate(all="ignore"):
                u, v = (x - left) / (right - left), (y - bottom) / (top - bottom)
            inside = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
            cells = (v[inside] * rows).astype(np.intp) * columns
            total += np.bincount(cells + (u[inside] * columns).astype(np.intp), None, len(total))
            yield None
        yield Counts(*window, frozen(total.reshape(rows, columns)))

    def _blocks(self, problem: Problem) -> Iterator[tuple[Floats, Floats]]:
        rows = problem.dataset.training
        size = _BLOCK_CELLS // (2 if self.feature is not None else problem.size + 1)
        for first in range(0, len(rows), size):
            block = slice(first, first + size)
            if self.feature is None:
                found = plotted_rows(problem, None, rows, block)
                yield found.x, found.y
            else:
                yield _across(problem.dataset, self.feature, rows, block), rows.y[block]
