"""The cost over one or two parameters under absolute or Huber loss.

It is summed as each row's loss above its tangent at the optimum. Every term of that is zero at the
optimum and nowhere negative, so a large table can be drawn from a sample of its rows without
moving the minimum.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.robust.design import Design
from linreg_gui.robust.objective import Neighbourhood, RobustObjective
from linreg_gui.robust.outlines import FINE, ROUGH, level_sets

MOST_DRAWN_ROWS = 2000
_BLOCK_CELLS = 16_000


@dataclass(frozen=True, eq=False)
class DrawnRows:
    """The rows that a slice is summed over, as they are at the optimum."""

    matrix: Floats
    residuals: Floats
    slopes: Floats
    weights: Floats
    """The share of the table that each stands for."""

    @classmethod
    def among(cls, rows: Neighbourhood, directions: Floats) -> "DrawnRows":
        """All of a small table. Of a large one, an importance sample for these local directions."""
        count = len(rows.residuals)
        if count <= MOST_DRAWN_ROWS:
            return cls(rows.matrix, rows.residuals, rows.slopes, np.full(count, 1 / count))
        # Favour the rows that these parameters move most, and those that shape the very bottom.
        # The window waits for this, and fresh memory is most of the cost, so one array is reused.
        chances, spare = np.ones(count), np.empty(count)
        for direction in directions:
            moves = np.abs(np.matmul(direction, rows.matrix, out=spare), out=spare)
            chances += np.divide(moves, moves.mean() or 1, out=spare)
        sizes = np.abs(rows.residuals, out=spare)
        least = max(np.quantile(sizes[:: count // 2000], 0.01), rows.loss.delta or 1e-300)
        nearness = np.divide(least, np.maximum(sizes, least, out=spare), out=spare)
        nearness /= nearness.mean()
        chances *= np.add(nearness, 1, out=spare)
        totals = chances.cumsum(out=spare)
        draws = np.arange(MOST_DRAWN_ROWS) + np.random.default_rng(0).random(MOST_DRAWN_ROWS)
        some = np.searchsorted(totals, draws / MOST_DRAWN_ROWS * totals[-1])
        weights = totals[-1] / (chances[some] * MOST_DRAWN_ROWS * count)
        return cls(rows.matrix.take(some, 1), rows.residuals[some], rows.slopes[some], weights)


class RobustSlice(Slice):
    _near = FINE

    @np.errstate(all="ignore")
    def __init__(
        self,
        problem: Problem,
        objective: RobustObjective,
        design: Design,
        rows: DrawnRows,
        axes: Sequence[int],
        theta: Floats | None,
    ) -> None:
        chosen, through = list(axes), problem.optimum if theta is None else theta
        self.problem, self.axes, self.base = problem, tuple(axes), through[chosen]
        self._loss, self._rows, errors = objective.loss, rows, through - problem.optimum
        moves = design.local_change(np.vstack([np.eye(problem.size)[chosen], errors])) @ rows.matrix
        moves[-1] += rows.residuals
        self._columns = moves
        """An offset from the base, and a 1, times this gives the residuals."""
        self._weighted = (moves * rows.weights).T.copy()
        if self._loss.smooth:
            self._weighted[:, -1] -= rows.slopes * rows.weights
        ridges = np.zeros(problem.size)
        ridges[objective.penalty.weights] = objective.penalty.l2
        self._ridges, self._linear = ridges[chosen], (ridges * errors)[chosen]
        self._constant = ridges @ errors**2 / 2
        [height], [slopes] = self._tangents(np.zeros((1, len(chosen))))
        self.height, self.slopes = float(height), slopes
        if theta is not None:
            self.height = float(objective.excess(theta))
            self.slopes = objective.gradient(theta)[chosen]
            if self.sampled:
                # The sample gives the shape, and the whole table the tangent at the base.
                self._constant += self.height - height
                self._linear += self.slopes - slopes

    @property
    def sampled(self) -> bool:
        return len(self._rows.weights) < self.problem.training.rows

    def roughly(self) -> "RobustSlice":
        """The same, with outlines that are quicker to find and have fewer corners."""
        rough = copy(self)
        rough._near = ROUGH
        return rough

    @np.errstate(all="ignore")
    def excess(self, points: Floats) -> Floats:
        values, _ = self._tangents((points - self.base).reshape(-1, len(self.axes)))
        return values.reshape(points.shape[:-1])

    @np.errstate(all="ignore")
    def reaches(self, rise: float) -> Floats:
        reaches = np.sqrt(rise / np.diag(self.problem.curvature.hessian)[list(self.axes)])
        for _ in range(7):
            steps = np.diag(reaches)
            rises = self._tangents(np.vstack([steps, -steps]))[0].reshape(2, -1).mean(axis=0)
            # The cost grows as a power of the distance between one and two.
            ratios = np.where(rises > self.height, rise / (rises - self.height), 1e3)
            reaches *= ratios ** (2 / 3)
        return np.asarray(reaches)

    def outlines(self, levels: Floats, low: Floats, high: Floats) -> list[Floats]:
        corner, size = low - self.base, high - low

        def tangents(places: Floats) -> tuple[Floats, Floats]:
            values, gradients = self._tangents(corner + places * size)
            return values, gradients * size

        found = level_sets(tangents, levels, -corner / size, self._near)
        return [low + places * size for places in found]

    def _tangents(self, offsets: Floats) -> tuple[Floats, Floats]:
        """The excess and its gradient, at offsets of (count, axes) from the base."""
        rows, count = self._rows, max(1, _BLOCK_CELLS // len(self._rows.weights))
        places = np.column_stack([offsets, np.ones(len(offsets))])
        planes, squares = np.empty(places.shape), np.zeros(len(places))
        for first in range(0, len(places), count):
            part = slice(first, first + count)
            gaps = self._loss.slope(places[part] @ self._columns)
            gaps -= rows.slopes
            planes[part] = gaps @ self._weighted
            if self._loss.smooth:
                squares[part] = np.square(gaps, out=gaps) @ rows.weights
        ridge = squared_length(offsets * np.sqrt(self._ridges)) / 2
        losses = np.vecdot(planes, places) - squares / 2
        values = losses + ridge + offsets @ self._linear + self._constant
        return values, planes[:, :-1] + self._ridges * offsets + self._linear
