"""A two-dimensional histogram of the rows, for a table with too many to draw as points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.charts.projection import PlottedRows, Projection
from linreg_gui.charts.section import variables
from linreg_gui.charts.viewport import Ranges, Span, padded
from linreg_gui.model.problem import Problem

_BINS = (256, 160)
_BLOCK_CELLS = 200_000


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
