"""A problem: one table and model, reduced and solved. It never changes once built."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import listed, number, symbols
from linreg_gui.data.basis import same_basis
from linreg_gui.data.dataset import Dataset, prepare
from linreg_gui.data.scaling import fit_scaling
from linreg_gui.data.table import Table
from linreg_gui.model.settings import Model
from linreg_gui.quadratic.convergence import Yardstick
from linreg_gui.quadratic.exact import solve
from linreg_gui.quadratic.objective import Metrics, Misfit, Objective, squared_length
from linreg_gui.quadratic.reduction import Reduction, reduce_rows

_OUT_OF_RANGE = (
    "The values are too large or too small for their squares to be computed; "
    "change the columns' units, or lower the degree or the penalty."
)


@dataclass(frozen=True, eq=False)
class Fit:
    """A line in the data's units, and how well it does."""

    intercept: float
    coefficients: Floats
    metrics: Metrics
    holdout_metrics: Metrics | None


@dataclass(frozen=True, eq=False)
class Reduced:
    """The part of a problem that needs the rows. Cost and penalties do not touch it."""

    dataset: Dataset
    training: Reduction
    holdout: Reduction | None


class Problem:
    def __init__(self, reduced: Reduced, model: Model) -> None:
        self.reduced, self.model, self.dataset = reduced, model, reduced.dataset
        try:
            with np.errstate(all="ignore"):
                self._solve()
        except (OverflowError, np.linalg.LinAlgError):
            raise InputError(_OUT_OF_RANGE) from None

    def _solve(self) -> None:
        reduced = self.reduced
        self.scaling = fit_scaling(self.model, self.dataset, reduced.training)
        self.training = Misfit(reduced.training, self.scaling)
        self.holdout = Misfit(reduced.holdout, self.scaling) if reduced.holdout else None
        self.objective = objective = Objective(self.training, self.model, self.scaling.weights)
        self.size = objective.size
        _require_finite(objective.hessian, objective.cost(np.zeros(self.size)))
        # Too small is as bad: the cost, a column or a coefficient would round to zero.
        *sizes, target = np.hypot(reduced.training.means, reduced.training.spreads)
        _require_finite(*(1e5 / size for size in sizes))
        if target:
            _require_finite(1e-8 / target**2, self.scaling.units / target)
        solution = solve(self.dataset, reduced.training, self.scaling, objective)
        self.optimum = solution.theta
        self.minimum = float(objective.cost(self.optimum))
        self.singular = solution.nullity > 0
        self._collinear = solution.collinear
        self.exact = replace(
            self.fit(self.optimum), intercept=solution.intercept, coefficients=solution.coefficients
        )
        _, values, directions = np.linalg.svd(objective.matrix, full_matrices=False)
        rank = self.size - solution.nullity
        self.curvatures: Floats = objective.factor * values[:rank] ** 2
        """The Hessian's non-zero eigenvalues, largest first."""
        self.directions: Floats = directions[:rank]
        """Their eigenvectors, one a row."""
        self.stability_limit = float(2 / self.curvatures[0])
        self._yardstick = Yardstick(objective, self.scaling, self.training.spread, solution)
        _require_finite(self.optimum, self.exact.intercept, self.stability_limit, self.curvatures)

    @property
    def condition_number(self) -> float | None:
        with np.errstate(all="ignore"):
            ratio = self.curvatures[0] / self.curvatures[-1]
        return float(ratio) if np.isfinite(ratio) and not self.singular else None

    @cached_property
    def notices(self) -> tuple[str, ...]:
        return (*self.dataset.notices, *self._singular_notice(), *self._origin_notice())

    def _origin_notice(self) -> list[str]:
        if self.model.intercept or self.exact.metrics.r2 is None:
            return []
        size = np.hypot(self.reduced.training.means[-1], self.training.spread)
        uncentred = 1 - (self.exact.metrics.rmse / size) ** 2
        return [
            "With no intercept, R² still compares the fit with predicting the mean, so it can be "
            "negative; R and statsmodels compare with predicting zero, and would give the exact "
            f"fit {number(uncentred)}."
        ]

    def _singular_notice(self) -> list[str]:
        if not self.singular:
            return []
        if self.size > self.training.rows:
            cause = f"There are more parameters ({self.size}) than rows ({self.training.rows})"
        else:
            names = [f"“{self.dataset.terms[j].name}”" for j in self._collinear]
            cause = f"The features {listed(names)} are collinear"
        chosen = "the least penalty" if self.model.l1 else "the smallest weights (minimum norm)"
        return [f"{cause}, so many fits are equally good; the exact one has {chosen}."]

    @cached_property
    def unpenalized(self) -> "Problem":
        return self.varied(l1=0.0, l2=0.0) if self.model.l1 or self.model.l2 else self

    @cached_property
    def curvatures_if_normalized(self) -> Floats:
        """The Hessian's eigenvalues, had the features been z-scored."""
        model = replace(self.model, scale="zscore")
        reduced = _reduce(self.dataset.table, model, self)
        with np.errstate(all="ignore"):
            scaling = fit_scaling(model, reduced.dataset, reduced.training)
            matrix = Objective(Misfit(reduced.training, scaling), model, scaling.weights).matrix
            values = np.linalg.svd(matrix, compute_uv=False)[: len(self.curvatures)]
            return np.asarray(self.objective.factor * values**2)

    def symbols(self, notation: str) -> tuple[str, ...]:
        """Name each element of θ."""
        return symbols(notation, len(self.dataset.terms), self.model.intercept)

    def varied(self, **changes: str | float) -> "Problem":
        """The same table under other settings of the model."""
        model = replace(self.model, **changes)  # type: ignore[arg-type]
        return pose(self.dataset.table, model, self)

    def fit(self, theta: Floats) -> Fit:
        with np.errstate(all="ignore"):
            return Fit(
                *self.scaling.to_data_units(theta),
                self.training.metrics(theta),
                self.holdout.metrics(theta) if self.holdout else None,
            )

    def excess(self, theta: Floats) -> Floats:
        """J(θ) − J(θ*) for θ of (…, n), accurate however small the difference."""
        objective, error = self.objective, theta - self.optimum
        excess = objective.factor / 2 * squared_length(error @ objective.matrix.T)
        if objective.l1:
            w, best = theta[..., objective.weights], self.optimum[objective.weights]
            pull = objective.factor * objective.l1
            slopes = objective.gradient(self.optimum)[objective.weights]
            slopes = np.where(best == 0, np.clip(slopes, -pull, pull), -pull * np.sign(best))
            excess = excess + (pull * np.abs(w) + slopes * w).sum(axis=-1)
        return excess

    def converged(self, theta: Floats) -> Mask:
        """Whether θ of (…, n) matches the exact solution."""
        return self._yardstick.matches(theta)

    def misses(self, errors: Floats) -> Floats:
        """How many times too large each error θ − θ* is for convergence."""
        return self._yardstick.misses(errors)


def pose(
    table: Table, model: Model, earlier: Problem | None = None, progress: Progress = unwatched
) -> Problem:
    """Build a problem, with as much of an earlier one as still holds."""
    if earlier is not None and earlier.dataset.table is table and earlier.model == model:
        return earlier
    return Problem(_reduce(table, model, earlier, progress), model)


def _reduce(
    table: Table, model: Model, earlier: Problem | None, progress: Progress = unwatched
) -> Reduced:
    if earlier is not None and earlier.dataset.table is table:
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
