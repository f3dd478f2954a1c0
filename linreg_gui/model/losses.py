"""A loss says what one row's residual r, the prediction less the target, costs."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats


class Loss(ABC):
    """Works element by element."""

    label: str
    """Its name on screen."""
    name: str
    """As it stands in a sentence, before the word "loss"."""
    formula: str
    """J without penalties, in words."""
    latex: str
    """`value`, of r."""
    slope_text: str
    """`slope`, of r, in plain text."""
    quadratic = False
    """Whether its slope is proportional to r, which makes a step of descent an affine map."""
    smooth = True
    """Whether its slope is continuous, and so fades as a run nears the minimum."""
    has_delta = False
    """Whether it is built from a threshold δ."""
    delta: float | None = None

    @property
    @abstractmethod
    def steepest_slope(self) -> float:
        """The hardest that one row can pull, however far away it is."""

    @property
    @abstractmethod
    def slope_code(self) -> str:
        """`slope`, as a NumPy expression in `errors`."""

    @abstractmethod
    def value(self, residuals: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, residuals: Floats) -> Floats: ...

    def curvature(self, residuals: Floats) -> Floats | None:
        """The second derivative; None for a loss that has none."""
        return None


class SquaredLoss(Loss):
    """r² / 2"""

    label, name, formula = "Squared", "squared", "half the mean of r²"
    latex, slope_text = r"\frac{1}{2} r^2", "r"
    quadratic = True
    steepest_slope = math.inf
    slope_code = "errors"

    def value(self, residuals: Floats) -> Floats:
        return residuals**2 / 2

    def slope(self, residuals: Floats) -> Floats:
        return residuals

    def curvature(self, residuals: Floats) -> Floats:
        return np.ones_like(residuals)


class AbsoluteLoss(Loss):
    """|r|, whose slope at zero is taken to be zero."""

    label, name, formula = "Absolute", "absolute", "the mean of |r|"
    latex, slope_text = "|r|", "sign(r)"
    smooth = False
    steepest_slope = 1.0
    slope_code = "np.sign(errors)"

    def value(self, residuals: Floats) -> Floats:
        return np.abs(residuals)

    def slope(self, residuals: Floats) -> Floats:
        return np.sign(residuals)


@dataclass(frozen=True)
class HuberLoss(Loss):
    """r² / 2 as far as |r| = δ, and straight on from there."""

    label, name = "Huber", "Huber"
    formula = "the mean of r² / 2 where |r| ≤ δ, and of δ (|r| − δ / 2) beyond"
    latex = (
        r"\begin{cases} r^2 / 2 & \text{ if } |r| ≤ δ \\"
        r" δ \, (|r| − δ / 2) & \text{ otherwise} \end{cases}"
    )
    slope_text = "clip(r, −δ, δ)"
    has_delta = True
    delta: float = 1.0

    @property
    def steepest_slope(self) -> float:
        return self.delta

    @property
    def slope_code(self) -> str:
        return f"np.clip(errors, {-self.delta!r}, {self.delta!r})"

    def value(self, residuals: Floats) -> Floats:
        slopes = self.slope(residuals)
        return slopes * (residuals - slopes / 2)

    def slope(self, residuals: Floats) -> Floats:
        return residuals.clip(-self.delta, self.delta)

    def curvature(self, residuals: Floats) -> Floats:
        return (np.abs(residuals) <= self.delta).astype(float)


LOSSES: dict[str, type[Loss]] = {
    "squared": SquaredLoss,
    "absolute": AbsoluteLoss,
    "huber": HuberLoss,
}
