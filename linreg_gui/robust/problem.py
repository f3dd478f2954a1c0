"""A problem under absolute or Huber loss."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Table
from linreg_gui.model.losses import LOSSES, AbsoluteLoss, HuberLoss, Loss
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.model.settings import Model
from linreg_gui.quadratic import exact as least_squares
from linreg_gui.quadratic.convergence import Tolerances
from linreg_gui.quadratic.problem import LeastSquaresProblem, reduce_table
from linreg_gui.robust.design import Design, Whitening, sample_of
from linreg_gui.robust.exact import solve
from linreg_gui.robust.objective import RobustObjective
from linreg_gui.robust.spread import automatic_delta


class RobustProblem(Problem):
    """Its `curvature` is that of the squared loss on the same rows, which bounds Huber's."""

    objective: RobustObjective

    def __init__(
        self, table: Table, model: Model, earlier: Problem | None, progress: Progress = unwatched
    ) -> None:
        plain = replace(model, loss="squared", delta=None)
        before = earlier.squared if isinstance(earlier, RobustProblem) else earlier
        self.squared: LeastSquaresProblem = LeastSquaresProblem(
            reduce_table(table, plain, before, progress), plain
        )
        squared = self.squared
        self.model, self.dataset, self.scaling = model, squared.dataset, squared.scaling
        self.means, self.spreads = squared.means, squared.spreads
        self.training, self.holdout = squared.training, squared.holdout
        self.curvature, self.collinear = squared.curvature, squared.collinear
        self._design = design = Design(squared)
        with np.errstate(all="ignore"):
            loss = self._loss(progress)
            ridges = np.zeros(self.size)
            ridges[self.scaling.weights] = model.l2
            to_local = Whitening(squared, design, model.l2).to_local
            solution = solve(
                design.matrix, design.targets, to_local, ridges, design.flat_line, loss, progress
            )
        self._unique = solution.unique
        self.objective = RobustObjective(design, loss, squared.objective.penalty, solution)
        self.optimum, self.minimum = self.objective.optimum, self.objective.minimum
        self.exact = self.fit(self.optimum)

    def _loss(self, progress: Progress) -> Loss:
        kind, design = LOSSES[self.model.loss], self._design
        if not kind.has_delta:
            return kind()
        if self.model.delta:
            return HuberLoss(self.model.delta)
        some, to_local = (
            sample_of(len(design.targets), 5000),
            Whitening(self.squared, design, 0).to_local,
        )
        pilot = solve(
            design.matrix[:, some],
            design.targets[some],
            to_local,
            np.zeros(self.size),
            design.flat_line,
            AbsoluteLoss(),
            progress,
        )
        return HuberLoss(
            automatic_delta(pilot.residuals, to_local.shape[1], self.dataset.training.y[some])
        )

    @property
    def singular(self) -> bool:
        return self.squared.singular or not self._unique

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
        raise NotImplementedError

    def varied(self, **changes: str | float) -> Problem:
        model = replace(self.model, **changes)  # type: ignore[arg-type]
        return RobustProblem(self.dataset.table, model, self)

    def eigenvalues_if_normalized(self) -> Floats:
        return self.squared.eigenvalues_if_normalized()

    def penalty_decades(self, penalty: str) -> tuple[float, float]:
        return self.squared.penalty_decades(penalty)
