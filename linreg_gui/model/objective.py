"""The cost J(θ) that descent minimizes: a loss over the rows, and a penalty on the weights."""

from abc import ABC, abstractmethod

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.losses import Loss
from linreg_gui.model.penalty import Penalty


class Objective(ABC):
    """J(θ) = factor · mean loss(r) + penalty(w). `theta` is (n,), or any stack (…, n)."""

    loss: Loss
    penalty: Penalty
    factor: int
    stacks_runs = False
    """Whether the gradient at θ of (runs, 1, n) is each run's own, to the last bit."""

    @abstractmethod
    def cost(self, theta: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, theta: Floats) -> Floats:
        """The gradient of all but the lasso's term."""

    @abstractmethod
    def hessian(self, theta: Floats) -> Floats | None:
        """(n, n), at one θ; None if the loss has no curvature."""

    def line_search(self, theta: Floats, gradient: Floats) -> float:
        """The α that minimizes J(θ − α · gradient), where J is convex and smooth."""
        if not (size := np.abs(gradient).max()):
            return 0.0
        direction = gradient / size

        def fall(rate: float) -> float:
            return float(direction @ self.gradient(theta - rate * gradient))

        # Bracket the point at which the cost stops falling, and close in by the Illinois method.
        low, at_low, high = 0.0, float(direction @ gradient), 1.0
        while (at_high := fall(high)) > 0 and high < 1e300:
            low, at_low, high = high, at_high, 8 * high
        for _ in range(100):
            if not at_high or at_high == at_low or abs(high - low) <= 1e-13 * high:
                break
            rate = high - at_high * (high - low) / (at_high - at_low)
            found = fall(rate)
            low, at_low = (high, at_high) if (found > 0) != (at_high > 0) else (low, at_low / 2)
            high, at_high = rate, found
            if abs(found) <= 1e-13 * size:
                break
        return high

    def newton_step(self, theta: Floats, gradient: Floats) -> Floats:
        """H⁻¹ · gradient, or the shortest such step where H is singular."""
        hessian = self.hessian(theta)
        assert hessian is not None
        return np.asarray(np.linalg.lstsq(hessian, gradient)[0], float)

    def shortest_subgradient(self, theta: Floats) -> Floats:
        """The gradient of the whole of J, which is zero at the optimum even under the lasso."""
        gradient = self.gradient(theta)
        return gradient + self.penalty.lasso_subgradient(theta, gradient)


class RowObjective(Objective):
    """The definition, worked out row by row."""

    def __init__(
        self, design: Floats, targets: Floats, loss: Loss, penalty: Penalty, factor: int
    ) -> None:
        """`design` is (n, rows): the scaled features, after a row of ones for an intercept."""
        self.design, self.targets = design, targets
        self.loss, self.penalty, self.factor = loss, penalty, factor

    def residuals(self, theta: Floats) -> Floats:
        residuals: Floats = theta.dot(self.design) - self.targets
        return residuals

    def cost(self, theta: Floats) -> Floats:
        losses = self.loss.value(self.residuals(theta))
        return np.asarray(self.factor * losses.mean(axis=-1) + self.penalty.value(theta))

    def gradient(self, theta: Floats) -> Floats:
        slopes = self.loss.slope(self.residuals(theta))
        gradient = self.factor / len(self.targets) * self.design.dot(slopes.T).T
        return self.penalty.add_ridge_gradient(gradient, theta)

    def hessian(self, theta: Floats) -> Floats | None:
        if (curvatures := self.loss.curvature(self.residuals(theta))) is None:
            return None
        hessian = self.factor / len(self.targets) * (self.design * curvatures) @ self.design.T
        return self.penalty.add_ridge_gradient(hessian, np.eye(len(theta)))
