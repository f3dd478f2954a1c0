"""A problem under absolute or Huber loss."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.model.losses import LOSSES, AbsoluteLoss, HuberLoss, Loss
from linreg_gui.model.penalty import usable_decades
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.model.settings import Model
from linreg_gui.quadratic import exact as least_squares
from linreg_gui.quadratic.convergence import Tolerances
from linreg_gui.quadratic.problem import reduce_table
from linreg_gui.robust.design import Design, Whitening, sample_of
from linreg_gui.robust.exact import Solver, portion
from linreg_gui.robust.objective import RobustObjective
from linreg_gui.robust.piecewise import RobustSolution
from linreg_gui.robust.slices import DrawnRows, RobustSlice
from linreg_gui.robust.spread import automatic_delta
from linreg_gui.robust.squared import UnsolvedLeastSquares
from linreg_gui.robust.uniqueness import is_unique

_ROWS_FOR_DELTA = 2000


class RobustProblem(Problem):
    """Its `curvature` is that of the squared loss on the same rows, which bounds Huber's."""

    objective: RobustObjective
    squared: UnsolvedLeastSquares
    _design: Design
    _absolute: RobustSolution | None
    """The unpenalized absolute-loss fit to a sample. It gives δ, and solves a small table."""

    @np.errstate(all="ignore")
    def __init__(
        self, table: Table, model: Model, earlier: Problem | None, progress: Progress = unwatched
    ) -> None:
        plain = replace(model, loss="squared", delta=None)
        similar = earlier if isinstance(earlier, RobustProblem) else None
        before = similar.squared if similar else earlier
        reduced = reduce_table(table, plain, before, portion(progress, 0, 0.3))
        if similar and (similar.squared.reduced, similar.model.scale) != (reduced, model.scale):
            similar = None
        same = similar and similar.squared.model == plain
        self.squared = squared = (
            similar.squared if similar and same else UnsolvedLeastSquares(reduced, plain)
        )
        self.model, self.dataset, self.scaling = model, squared.dataset, squared.scaling
        self.means, self.spreads = squared.means, squared.spreads
        self.training, self.holdout = squared.training, squared.holdout
        self.curvature, self.collinear = squared.curvature, squared.collinear
        self._design = design = similar._design if similar else Design(squared)
        self._absolute = similar._absolute if similar and same else None
        if similar and (similar.model.loss, similar.model.delta) == (model.loss, model.delta):
            loss = similar.objective.loss
        else:
            loss = self._chosen_loss(portion(progress, 0.4, 0.5))
        whitening = Whitening(squared, design)
        if loss.smooth or model.l2 or len(self._sample) < self.training.rows:
            best = self._solve(loss, whitening, model.l2, slice(None), portion(progress, 0.5, 1))
        else:
            best = self._absolute_fit(whitening, progress)
        self._singular = squared.singular or bool(
            best.last and not is_unique(*best.last, loss, design.resolution)
        )
        self.objective = RobustObjective(design, whitening, best, loss, squared.objective.penalty)
        self.optimum, self.minimum = self.objective.optimum, self.objective.minimum
        self.exact = self.fit(self.optimum)
        self._drawn: dict[tuple[int, ...], DrawnRows] = {}

    def _chosen_loss(self, progress: Progress) -> Loss:
        kind = LOSSES[self.model.loss]
        return HuberLoss(self.model.delta or self._delta(progress)) if kind.has_delta else kind()

    def _delta(self, progress: Progress) -> float:
        """It ignores the ridge, so that a penalty's path is that of one loss."""
        whitening = Whitening(self.squared, self._design, with_ridge=False)
        residuals = self._absolute_fit(whitening, progress).residuals
        targets = self.dataset.training.y[self._sample]
        return automatic_delta(residuals, len(whitening.from_local), targets)

    @cached_property
    def _sample(self) -> Indices:
        return sample_of(self.training.rows, max(_ROWS_FOR_DELTA, 4 * self.size))

    def _absolute_fit(self, whitening: Whitening, progress: Progress) -> RobustSolution:
        if self._absolute is None:
            self._absolute = self._solve(AbsoluteLoss(), whitening, 0, self._sample, progress)
        return self._absolute

    def _solve(
        self,
        loss: Loss,
        whitening: Whitening,
        l2: float,
        rows: "Indices | slice",
        progress: Progress,
    ) -> RobustSolution:
        design, to_local, ridges = self._design, whitening.to_local, np.zeros(self.size)
        ridges[self.scaling.weights] = l2
        matrix, targets = design.matrix[:, rows], design.targets[rows]
        if to_local.shape[1] > len(targets) + 1:
            # Under ridge the weights are a sum of rows, and only the intercept is free.
            spanning = whitening.from_local @ np.hstack([matrix, np.eye(self.size, 1)])
            to_local = to_local @ np.linalg.qr(spanning).Q
        return Solver(loss, to_local, ridges).solve(matrix, targets, design.flat_line, progress)

    @property
    def singular(self) -> bool:
        return self._singular

    def excess(self, theta: Floats) -> Floats:
        return self.objective.excess(theta)

    @np.errstate(all="ignore")
    def misses(self, errors: Floats) -> Floats:
        if not self.singular:
            return self._tolerances.misses(errors)
        loss = self.objective.loss
        ratios = self.excess(self.optimum + errors) / loss.value(self._negligible)
        return np.sqrt(ratios) if loss.smooth else ratios

    @cached_property
    def _negligible(self) -> Floats:
        """An error in the predictions that does not show in seven digits, or is all rounding."""
        sizes = np.abs(self.squared.training.matrix) @ np.abs(self.optimum)
        return np.asarray(5e-8 * self._design.spread + 4e-15 * sizes.max() or 5e-8)

    @cached_property
    @np.errstate(all="ignore")
    def _tolerances(self) -> Tolerances:
        exact = self.exact
        solution = least_squares.Solution(self.optimum, exact.intercept, exact.coefficients, 0, ())
        return Tolerances(self.squared.objective, self.scaling, self._design.spread, solution)

    def slice(self, axes: Sequence[int], theta: Floats | None = None) -> Slice:
        design, key = self._design, tuple(axes)
        if key not in self._drawn:
            directions = design.local_change(np.eye(self.size)[list(axes)])
            self._drawn[key] = DrawnRows.among(self.objective.everywhere, directions)
        return RobustSlice(self, self.objective, design, self._drawn[key], axes, theta)

    def varied(self, **changes: str | float) -> Problem:
        model = replace(self.model, **changes)  # type: ignore[arg-type]
        return RobustProblem(self.dataset.table, model, self)

    def eigenvalues_if_normalized(self) -> Floats:
        return self.squared.eigenvalues_if_normalized()

    def penalty_decades(self, penalty: str) -> tuple[float, float]:
        low, high = self.squared.penalty_decades(penalty)
        # Rows pull on the weights less than under squared loss, by the slope at a typical error.
        error = np.hypot(self._design.spread, 0 if self.model.intercept else self.means[-1]) or 1.0
        shift = math.log10(self.objective.loss.slope(np.array(error)) / error)
        if not self.objective.loss.smooth:
            low -= 1  # A weak ridge can still slide the fit along a nearly level edge.
        return usable_decades(low + shift, high + shift)
