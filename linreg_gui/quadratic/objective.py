"""The cost J(θ), its gradient and its curvature, none of which touches a row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.scaling import Scaling
from linreg_gui.model.settings import Model
from linreg_gui.quadratic.reduction import Reduction


@dataclass(frozen=True)
class Metrics:
    rss: float
    rmse: float
    r2: float | None
    """None when the target is constant."""


def squared_length(vectors: Floats) -> Floats:
    """Sum the squares along the last axis."""
    return np.asarray(np.einsum("...i,...i->...", vectors, vectors))


class Misfit:
    """The mean squared error on some rows, as ‖matrix · θ − target‖².

    Here and in `Objective`, `theta` is (n,) or any stack (…, n).
    """

    def __init__(self, reduction: Reduction, scaling: Scaling) -> None:
        # The first row is the mean residual; the rest are the residuals about their mean.
        whole = np.zeros((len(reduction.means) + 1, len(reduction.means)))
        whole[0] = 1, *(reduction.means[:-1] - scaling.centres) / scaling.units
        whole[1:, 1:] = reduction.triangle[:, :-1] / scaling.units
        self.matrix = whole if scaling.intercept else whole[:, 1:]
        self.target = np.append(reduction.means[-1], reduction.triangle[:, -1])
        self.rows = reduction.rows
        self.spread = float(reduction.spreads[-1])

    def mse(self, theta: Floats) -> Floats:
        return squared_length(theta @ self.matrix.T - self.target)

    def metrics(self, theta: Floats) -> Metrics:
        rmse = np.hypot.reduce(self.matrix @ theta - self.target)
        with np.errstate(over="ignore"):
            r2 = float(1 - (rmse / self.spread) ** 2) if self.spread else None
            return Metrics(float(self.rows * rmse**2), float(rmse), r2)


class Objective:
    """J(θ) = c · [MSE / 2 + (l2 / 2) ‖w‖² + l1 ‖w‖₁] on the training rows."""

    def __init__(self, misfit: Misfit, model: Model, weights: slice) -> None:
        self.factor = {"half-mse": 1, "mse": 2, "rss": 2 * misfit.rows}[model.cost]
        self.l1, self.l2, self.weights = model.l1, model.l2, weights
        self.size: int = misfit.matrix.shape[1]
        # Ridge is least squares with one more row for each weight.
        ridge = np.sqrt(model.l2) * np.eye(self.size)[weights if model.l2 else slice(0)]
        self.matrix = np.vstack([misfit.matrix, ridge])
        self.target = np.append(misfit.target, np.zeros(len(ridge)))
        self._back = self.factor * self.matrix.T

    @cached_property
    def hessian(self) -> Floats:
        return np.asarray(self._back @ self.matrix)

    def cost(self, theta: Floats) -> Floats:
        smooth = squared_length(theta @ self.matrix.T - self.target) / 2
        if self.l1:
            smooth = smooth + self.l1 * np.abs(theta[..., self.weights]).sum(axis=-1)
        return self.factor * smooth

    def gradient(self, theta: Floats) -> Floats:
        """The gradient of all but the L1 term, which takes proximal steps instead."""
        return np.asarray(np.dot(np.dot(theta, self.matrix.T) - self.target, self._back.T))

    def steepest(self, theta: Floats) -> Floats:
        """The shortest subgradient of J: zero at the optimum even with an L1 term."""
        gradient = self.gradient(theta)
        if pull := self.factor * self.l1:
            weights, slopes = theta[..., self.weights], gradient[..., self.weights]
            slopes += np.where(weights == 0, -np.clip(slopes, -pull, pull), pull * np.sign(weights))
        return gradient

    def add_ridge(self, gradient: Floats, theta: Floats) -> Floats:
        """Complete a batch's gradient in place; here θ runs along the first axis."""
        if self.l2:
            gradient[self.weights] += self.factor * self.l2 * theta[self.weights]
        return gradient
