"""A loss says what one row's residual r, the prediction less the target, costs."""

from abc import ABC, abstractmethod

import numpy as np

from linreg_gui.basics.arrays import Floats


class Loss(ABC):
    """Works element by element."""

    quadratic = False
    """Whether its slope is proportional to r, which makes a step of descent an affine map."""

    @abstractmethod
    def value(self, residuals: Floats) -> Floats: ...

    @abstractmethod
    def slope(self, residuals: Floats) -> Floats: ...

    def curvature(self, residuals: Floats) -> Floats | None:
        """The second derivative; None for a loss that has none."""
        return None


class SquaredLoss(Loss):
    """r² / 2"""

    quadratic = True

    def value(self, residuals: Floats) -> Floats:
        return residuals**2 / 2

    def slope(self, residuals: Floats) -> Floats:
        return residuals

    def curvature(self, residuals: Floats) -> Floats:
        return np.ones_like(residuals)
