"""When θ counts as the exact solution."""

import numpy as np

from linreg_gui.core.arrays import Floats, Mask
from linreg_gui.core.exact import Solution
from linreg_gui.core.objective import Objective
from linreg_gui.core.reduction import lengths
from linreg_gui.core.scaling import Scaling

_SEVEN_DIGITS = 5e-8
_NEGLIGIBLE = 5e-10
_ROUNDING = 16 * np.finfo(float).eps


class Yardstick:
    """Measures an error θ − θ* in tolerances, so that converged means at most 1."""

    def __init__(
        self, objective: Objective, scaling: Scaling, spread: float, solution: Solution
    ) -> None:
        self._objective, self._optimum = objective, solution.theta
        self._unique = not solution.nullity
        matrix, target = objective.matrix, objective.target
        spread = spread or abs(float(target[0])) or 1.0
        terms = np.abs(matrix) @ np.abs(solution.theta)
        if self._unique:
            sizes = lengths(matrix)
            # The rounding in each element of the gradient, as the change in θ that it stands for.
            rounding = _ROUNDING * (np.abs(matrix / sizes).T @ terms + spread) / sizes
            measures = scaling.unscaling[int(not scaling.intercept) :]
            exact = np.append(solution.intercept, solution.coefficients)[-len(measures) :]
            # How far predictions move for a unit of the intercept and of each coefficient.
            moves = lengths(matrix @ np.linalg.inv(measures))
            floor = np.maximum(_NEGLIGIBLE * spread / moves, np.abs(measures) @ rounding)
            tolerances = np.maximum(_SEVEN_DIGITS * np.abs(exact), floor)
        else:
            measures = matrix
            tolerances = _NEGLIGIBLE * spread + _ROUNDING * terms
        self._measures = measures / tolerances[:, None]

    def misses(self, errors: Floats) -> Floats:
        return np.asarray(np.abs(np.inner(self._measures, errors)).max(axis=0))

    def matches(self, theta: Floats) -> Mask:
        close = self.misses(theta - self._optimum) <= 1
        if self._objective.l1 and not self._unique:
            # Equal predictions can still carry a larger penalty.
            close &= self._objective.cost(theta) <= self._objective.cost(self._optimum) * (1 + 1e-9)
        return close
