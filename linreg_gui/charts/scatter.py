"""Where the rows lie on the fit plot: against a column, or by their predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.charts.section import design, is_category, variables
from linreg_gui.charts.viewport import Ranges, Span, padded
from linreg_gui.data.dataset import Dataset, Rows
from linreg_gui.data.table import Column
from linreg_gui.experiment.view import View
from linreg_gui.model.problem import Problem

MOST_POINTS = 5000
"""A larger table is drawn as a density, with a sample of this size for whatever moves."""
_BINS = (256, 160)
_BLOCK_CELLS = 200_000
_GOLDEN = (5**0.5 - 1) / 2


class Projection(NamedTuple):
    """The target against a column; else predicted against actual, or residual against fitted."""

    across: Column | None
    residuals: bool = False


def needs_a_column(dataset: Dataset) -> bool:
    """Whether the model is so simple that predicted against actual would add nothing."""
    return len(dataset.features) == 1 or len(variables(dataset)) == 1


def projection_of(dataset: Dataset, view: View) -> Projection:
    if view.residuals == "fitted":
        return Projection(None, residuals=True)
    offered = variables(dataset)
    default = next(iter(offered.values())) if needs_a_column(dataset) else None
    return Projection(
        default if view.fit_feature is None else offered.get(view.fit_feature, default)
    )


class PlottedRows:
    """Some rows. Their points, `xy`, are the data or else the exact fit's predictions."""

    def __init__(
        self, problem: Problem, projection: Projection, rows: Rows, chosen: Indices | slice
    ) -> None:
        self._problem, self._projection, self._rows, self._chosen = (
            problem,
            projection,
            rows,
            chosen,
        )
        self.indices, self.actual = rows.indices[chosen], rows.y[chosen]
        self._design: Floats | None = None
        if across := projection.across:
            self._x = across.values[self.indices]
            if is_category(across):
                # Its rows are spread sideways, each always to the same place, so that all show.
                self._x = self._x + 0.5 * (self.indices * _GOLDEN % 1 - 0.5)
            self.xy = np.column_stack([self._x, self.actual])
        else:
            self._x = self.actual
            self.xy = self.predicted(problem.optimum)

    @np.errstate(all="ignore")
    def predicted(self, theta: Floats) -> Floats:
        """(k, 2): where θ's prediction for each row lies."""
        if self._design is None:
            terms = np.array([term[self._chosen] for term in self._rows.x])
            self._design = design(self._problem, terms.reshape(-1, len(self.actual)).T)
        fitted = self._design @ theta
        if self._projection.residuals:
            return np.column_stack([fitted, self.actual - fitted])
        return np.column_stack([self._x, fitted])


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
    indices: Indices
    """One of the table's rows from each cell that has any."""
    xy: Floats
    """Their points."""


@dataclass(frozen=True)
class Density:
    """Counts the training rows in each cell of a grid: over them all, or over a window."""

    across: str | None
    """The name of the projection's column, since an edit replaces the column itself."""
    residuals: bool = False
    window: Ranges | None = None

    def __call__(self, problem: Problem) -> Iterator[Counts | None]:
        column = None if self.across is None else variables(problem.dataset).get(self.across)
        # The engine may still hold this study when the columns change.
        if self.across is not None and column is None:
            return
        projection, window = Projection(column, self.residuals), self.window
        if window is None:
            ends = []
            for block in _blocks(problem, projection):
                x, y = block.xy.T
                ends.append((x.min(), y.min(), x.max(), y.max()))
                yield None
            low, high = np.min(ends, axis=0), np.max(ends, axis=0)
            window = padded(low[0], high[2], 0.002), padded(low[1], high[3], 0.002)
        (left, right), (bottom, top) = window
        columns, rows = _BINS
        total, examples, first = np.zeros(rows * columns), np.zeros(rows * columns, np.intp), 0
        for block in _blocks(problem, projection):
            x, y = block.xy.T
            with np.errstate(all="ignore"):
                u, v = (x - left) / (right - left), (y - bottom) / (top - bottom)
            inside = np.flatnonzero((u >= 0) & (u < 1) & (v >= 0) & (v < 1))
            cells = (v[inside] * rows).astype(np.intp) * columns
            cells += (u[inside] * columns).astype(np.intp)
            total += np.bincount(cells, None, len(total))
            examples[cells], first = first + inside, first + len(x)
            yield None
        # Row 0 is among them so that there is always one.
        chosen = np.append(0, examples[total > 0])
        found = PlottedRows(problem, projection, problem.dataset.training, chosen)
        yield Counts(*window, frozen(total.reshape(rows, columns)), found.indices, found.xy)


def _blocks(problem: Problem, projection: Projection) -> Iterator[PlottedRows]:
    rows = problem.dataset.training
    size = _BLOCK_CELLS // (2 if projection.across else problem.size + 1)
    for first in range(0, len(rows), size):
        yield PlottedRows(problem, projection, rows, slice(first, first + size))
