"""A least-squares problem: the rows are reduced once, and solved exactly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask, squared_length
from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.data.basis import same_basis
from linreg_gui.data.dataset import Dataset, prepare
from linreg_gui.data.scaling import fit_scaling
from linreg_gui.data.table import Table
from linreg_gui.model.penalty import usable_decades
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.model.settings import Model
from linreg_gui.model.uncertainty import Leverage
from linreg_gui.quadratic.convergence import Tolerances
from linreg_gui.quadratic.exact import solve
from linreg_gui.quadratic.factorization import factor
from linreg_gui.quadratic.folds import fold_errors, optimum
from linreg_gui.quadratic.objective import QuadraticObjective, SquaredError
from linreg_gui.quadratic.reduction import Reduction, reduce_rows
from linreg_gui.quadratic.slices import QuadraticSlice

_OUT_OF_RANGE = (
    "The values are too large or too small for their squares to be computed; "
    "change the columns' units, or lower the degree or the penalty."
)


@dataclass(frozen=True, eq=False)
class Reduced:
    """The part of a problem that needs the rows. Cost and penalties do not touch it."""

    dataset: Dataset
    training: Reduction
    holdout: Reduction | None


class LeastSquaresProblem(Problem):
    objective: QuadraticObjective
    training: SquaredError

    def __init__(self, reduced: Reduced, model: Model) -> None:
        self.reduced, self.model, self.dataset = reduced, model, reduced.dataset
        self.means, self.spreads = reduced.training.means, reduced.training.spreads
        try:
            with np.errstate(all="ignore"):
                self._scale()
                self._solve()
        except (OverflowError, np.linalg.LinAlgError):
            raise InputError(_OUT_OF_RANGE) from None

    def _scale(self) -> None:
        reduced = self.reduced
        self.scaling = scaling = fit_scaling(self.model, self.dataset, self.means, self.spreads)
        self.training = SquaredError(self.dataset.training, reduced.training, scaling)
        held = self.dataset.holdout
        self.holdout = (
            SquaredError(held, reduced.holdout, scaling) if held and reduced.holdout else None
        )
        self.objective = QuadraticObjective(self.training, self.model, scaling.weights)
        _require_finite(self.objective.constant_hessian, self.objective.cost(np.zeros(self.size)))
        # Too small is as bad: the cost, a column or a coefficient would round to zero.
        *sizes, target = np.hypot(self.means, self.spreads)
        _require_finite(*(1e5 / size for size in sizes))
        if target:
            _require_finite(1e-8 / target**2, scaling.units / target)

    def _solve(self) -> None:
        objective = self.objective
        solution = solve(self.dataset, self.reduced.training, self.scaling, objective, self.model)
        self.optimum, self.collinear = solution.theta, solution.collinear
        self.minimum = float(objective.cost(self.optimum))
        self.exact = replace(
            self.fit(self.optimum), intercept=solution.intercept, coefficients=solution.coefficients
        )
        self.curvature = objective.curvature(solution.nullity)
        self._tolerances = Tolerances(objective, self.scaling, self.training.spread, solution)
        limit = self.curvature.stability_limit
        _require_finite(self.optimum, self.exact.intercept, limit, self.curvature.eigenvalues)

    @cached_property
    def _slopes_at_optimum(self) -> Floats:
        """The gradient there, free of rounding: just what the lasso's subgradient cancels."""
        gradient = self.objective.gradient(self.optimum)
        return -self.objective.penalty.lasso_subgradient(self.optimum, gradient)

    def excess(self, theta: Floats) -> Floats:
        objective, error = self.objective, theta - self.optimum
        excess = objective.factor / 2 * squared_length(error @ objective.matrix.T)
        if l1 := objective.penalty.l1:
            w, slopes = theta[..., self.scaling.weights], self._slopes_at_optimum
            excess = excess + (l1 * np.abs(w) + slopes[self.scaling.weights] * w).sum(axis=-1)
        return excess

    def misses(self, errors: Floats) -> Floats:
        return self._tolerances.misses(errors)

    def converged(self, theta: Floats) -> Mask:
        close, penalty = super().converged(theta), self.objective.penalty
        if penalty.l1 and self.singular:
            # Equal predictions can still carry a larger penalty.
            surplus = (np.abs(theta) - np.abs(self.optimum))[..., penalty.weights].sum(axis=-1)
            close &= penalty.l1 * surplus <= 1e-9 * self.minimum
        return close

    def slice(self, axes: Sequence[int], theta: Floats | None = None) -> Slice:
        through = self.optimum if theta is None else theta
        return QuadraticSlice(self, self.objective, self._slopes_at_optimum, axes, through)

    def varied(self, **changes: str | float) -> Problem:
        model = replace(self.model, **changes)  # type: ignore[arg-type]
        return LeastSquaresProblem(reduce_table(self.dataset.table, model, self), model)

    @cached_property
    @np.errstate(all="ignore")
    def leverage(self) -> Leverage:
        """Under the lasso, that of the terms which it keeps."""
        scaling, objective, rest = self.scaling, self.objective, self.scaling.weights
        kept = (self.optimum[rest] != 0) | (not self.model.l1)
        inverse = factor(objective.matrix[rest, rest][:, kept], objective.sizes[rest][kept]).inverse
        whitening = np.zeros((len(kept), inverse.shape[1]))
        whitening[kept] = inverse / scaling.units[kept, None]
        centres = self.means[:-1] * scaling.intercept
        return Leverage(self.training.rows, scaling.intercept, centres, whitening)

    def optimum_under(self, l1: float, l2: float) -> Floats:
        return optimum(self.training, self.scaling, replace(self.model, l1=l1, l2=l2))

    def fold_errors(
        self, folds: Sequence[Indices], models: Sequence[Model]
    ) -> Iterator[tuple[int, int, float] | None]:
        return fold_errors(self.dataset, self.reduced.training, folds, models)

    def equivalent_rows(self) -> Floats:
        """They have the training rows' means and covariances."""
        triangle = self.reduced.training.triangle
        deviations = np.sqrt(len(triangle)) * triangle
        return np.asarray(self.means + np.vstack([deviations, -deviations]))

    def eigenvalues_if_normalized(self) -> Floats:
        return self._normalized_eigenvalues

    @cached_property
    @np.errstate(all="ignore")
    def _normalized_eigenvalues(self) -> Floats:
        model = replace(self.model, scale="zscore")
        reduced = reduce_table(self.dataset.table, model, self)
        training = reduced.training
        scaling = fit_scaling(model, reduced.dataset, training.means, training.spreads)
        error = SquaredError(reduced.dataset.training, training, scaling)
        objective = QuadraticObjective(error, model, scaling.weights)
        values = np.linalg.svd(objective.matrix, compute_uv=False)
        return np.asarray(objective.factor * values[: len(self.curvature.eigenvalues)] ** 2)

    @np.errstate(all="ignore")
    def penalty_decades(self, penalty: str) -> tuple[float, float]:
        rest, error = self.scaling.weights, self.training
        matrix, target = error.matrix[rest, rest], error.target[rest]
        if penalty == "l1":
            high = math.log10(np.abs(target @ matrix).max(initial=0) or self.model.l1) + 0.3
            low = high - 4
        else:
            values = np.linalg.svd(matrix, compute_uv=False)
            values = values[values > 1e-6 * values.max(initial=0)]
            steep, flat = 2 * np.log10(values[[0, -1]]) if len(values) else (0, 0)
            low, high = flat - 2.5, steep + 2.5
        return usable_decades(low, high)


def reduce_table(
    table: Table, model: Model, earlier: Problem | None, progress: Progress = unwatched
) -> Reduced:
    """Reduce the model's rows, unless an earlier problem has the same ones."""
    if isinstance(earlier, LeastSquaresProblem) and earlier.dataset.table is table:
        rowless = {name: getattr(model, name) for name in ("scale", "cost", "l1", "l2")}
        values = earlier.dataset.training.features
        if replace(earlier.model, **rowless) == model and same_basis(values, earlier.model, model):
            return earlier.reduced
    dataset = prepare(table, model)
    _require_finite(dataset.low, dataset.high)
    with np.errstate(all="ignore"):
        try:
            training = reduce_rows(dataset.training, progress)
            holdout = reduce_rows(dataset.holdout, progress) if dataset.holdout else None
        except np.linalg.LinAlgError:
            raise InputError(_OUT_OF_RANGE) from None
    _require_finite(*(reduction.triangle for reduction in (training, holdout) if reduction))
    return Reduced(dataset, training, holdout)


def _require_finite(*values: Floats | float) -> None:
    if not all(np.isfinite(value).all() for value in values):
        raise InputError(_OUT_OF_RANGE)
