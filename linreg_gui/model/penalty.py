"""The elastic-net penalty, of which ridge and the lasso are the two halves."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats


@dataclass(frozen=True)
class Penalty:
    """(l2 / 2) ‖w‖² + l1 ‖w‖₁, with the cost's constant factor already in both strengths."""

    l1: float
    l2: float
    weights: slice
    """Where w stands in θ. The intercept is never penalized."""

    def value(self, theta: Floats) -> Floats:
        w = theta[..., self.weights]
        return np.asarray((self.l2 / 2 * w**2 + self.l1 * np.abs(w)).sum(axis=-1))

    def add_ridge_gradient(self, gradient: Floats, theta: Floats) -> Floats:
        """Add in place. The lasso has no gradient at zero, and takes `proximal` steps instead."""
        if self.l2:
            gradient[..., self.weights] += self.l2 * theta[..., self.weights]
        return gradient

    def proximal(self, theta: Floats, rate: float | Floats) -> Floats:
        """The lasso's part of a step, in place."""
        if self.l1:
            w = theta[..., self.weights]
            w[:] = soft_threshold(w, rate * self.l1)
        return theta

    def lasso_subgradient(self, theta: Floats, gradient: Floats) -> Floats:
        """The slope of l1 ‖w‖₁; at a zero weight, whichever slope best cancels the gradient."""
        slopes = np.zeros_like(gradient)
        w, opposed = theta[..., self.weights], -gradient[..., self.weights]
        cancelling = opposed.clip(-self.l1, self.l1)
        slopes[..., self.weights] = np.where(w == 0, cancelling, self.l1 * np.sign(w))
        return slopes


def soft_threshold(weights: Floats, amount: float | Floats) -> Floats:
    """Move towards zero by this much, and stop there."""
    return weights - np.minimum(np.maximum(weights, -amount), amount)


def usable_decades(low: float, high: float) -> tuple[float, float]:
    """A range of log₁₀ strengths, made at least four decades wide and kept within a float's."""
    high = min(max(high, -290), 300)
    return max(min(low, high - 4), -300), high
