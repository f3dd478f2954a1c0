"""A problem: data, an objective, and the exact solution that every run is judged against."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask
from linreg_gui.basics.notation import symbols
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.scaling import Scaling
from linreg_gui.model.curvature import Curvature
from linreg_gui.model.fit import Fit, Scorer
from linreg_gui.model.objective import Objective
from linreg_gui.model.settings import Model
from linreg_gui.model.uncertainty import Leverage, Uncertainty


class Problem(ABC):
    """It never changes once built. A subclass knows how to solve one kind of objective."""

    model: Model
    dataset: Dataset
    means: Floats
    """Of each of the basis's columns and then the target, over the training rows."""
    spreads: Floats
    """Their standard deviations."""
    scaling: Scaling
    objective: Objective
    training: Scorer
    holdout: Scorer | None
    curvature: Curvature
    optimum: Floats
    minimum: float
    exact: Fit
    collinear: tuple[int, ...]
    """The terms that can be traded for each other at no cost."""

    @property
    def size(self) -> int:
        """The length of θ."""
        return len(self.dataset.terms) + self.model.intercept

    @property
    def singular(self) -> bool:
        """Whether other θ are as good as the optimum."""
        return len(self.curvature.eigenvalues) < self.size

    @cached_property
    def unpenalized(self) -> "Problem":
        return self.varied(l1=0.0, l2=0.0) if self.model.penalized else self

    @cached_property
    def eigenvalues_at_optimum(self) -> Floats | None:
        """Of the objective's own Hessian, largest first; None if its loss has no curvature."""
        if self.objective.loss.quadratic:
            return self.curvature.eigenvalues
        if (hessian := self.objective.hessian(self.optimum)) is None:
            return None
        rank = len(self.curvature.eigenvalues)
        return np.asarray(np.linalg.eigvalsh(hessian)[::-1][:rank], float)

    def symbols(self, notation: str) -> tuple[str, ...]:
        """Name each element of θ."""
        return symbols(notation, len(self.dataset.terms), self.model.intercept)

    def parameter_labels(self, notation: str) -> list[str]:
        """Each element of θ with what it weighs, as in “θ₀ intercept”."""
        terms = ("intercept",) * self.model.intercept + self.dataset.basis.names
        return [" ".join(pair) for pair in zip(self.symbols(notation), terms, strict=True)]

    def fit(self, theta: Floats) -> Fit:
        with np.errstate(all="ignore"):
            return Fit(
                *self.scaling.to_data_units(theta),
                self.training.metrics(theta),
                self.holdout.metrics(theta) if self.holdout else None,
            )

    def converged(self, theta: Floats) -> Mask:
        """Whether θ of (…, n) matches the exact solution."""
        return self.misses(theta - self.optimum) <= 1

    def cost_and_excess(self, theta: Floats) -> tuple[Floats, Floats]:
        """Where each would take a pass over the rows, one pass gives both."""
        excess = self.excess(theta)
        quadratic = self.objective.loss.quadratic
        return self.objective.cost(theta) if quadratic else self.minimum + excess, excess

    def equivalent_rows(self) -> Floats | None:
        """A few rows of the basis's columns and the target that give the same cost, if any do."""
        return None

    @property
    def leverage(self) -> Leverage | None:
        """None unless the predictions are linear in the targets, at least nearby."""
        return None

    @cached_property
    def uncertainty(self) -> Uncertainty | None:
        """For unpenalized least squares of full rank, with a row to spare; otherwise None."""
        spare_rows = self.training.rows > self.size
        if self.model.penalized or self.singular or not (spare_rows and self.leverage):
            return None
        return Uncertainty(self.dataset, self.scaling, self.optimum, self.exact, self.leverage)

    def optimum_under(self, l1: float, l2: float) -> Floats:
        """The exact θ under other penalties."""
        same = (l1, l2) == (self.model.l1, self.model.l2)
        return (self if same else self.varied(l1=l1, l2=l2)).optimum

    def fold_errors(
        self, folds: Sequence[Indices], models: Sequence[Model]
    ) -> Iterator[tuple[int, int, float] | None]:
        """Cross-validate those folds of the training rows for which there is a shortcut.

        The models differ from this one in their penalties alone. Each slice of work yields None,
        or (fold, model, the RMSE on that fold of a fit to the others).
        """
        return iter(())

    @abstractmethod
    def excess(self, theta: Floats) -> Floats:
        """J(θ) − J(θ*) for θ of (…, n), accurate however small the difference."""

    @abstractmethod
    def misses(self, errors: Floats) -> Floats:
        """How many times too large each error θ − θ* is for convergence."""

    @abstractmethod
    def slice(self, axes: Sequence[int], theta: Floats | None = None) -> "Slice":
        """Through θ, or else through the optimum."""

    @abstractmethod
    def varied(self, **changes: str | float) -> "Problem":
        """The same table and loss, under other settings of the model."""

    @abstractmethod
    def eigenvalues_if_normalized(self) -> Floats:
        """The curvature's, had the features been z-scored."""

    @abstractmethod
    def penalty_decades(self, penalty: str) -> tuple[float, float]:
        """log₁₀ of an l1 or l2 too weak to matter, and of one that leaves nothing of w."""


class Slice(ABC):
    """The cost over the parameters in `axes`, with the rest held at some θ's values."""

    problem: Problem
    axes: tuple[int, ...]
    base: Floats
    """Those parameters of that θ. Every point is given so."""
    height: float
    """The cost above the minimum, at the base."""
    slopes: Floats
    """At the base; on a corner, midway between its two sides."""

    @abstractmethod
    def excess(self, points: Floats) -> Floats:
        """The cost above the minimum, for points of (…, axes)."""

    @abstractmethod
    def reaches(self, rise: float) -> Floats:
        """About how far each parameter must move alone to add this much cost."""

    @abstractmethod
    def outlines(self, levels: Floats, low: Floats, high: Floats) -> list[Floats]:
        """For each excess, the convex polygon in which the cost is lower, within a rectangle."""
