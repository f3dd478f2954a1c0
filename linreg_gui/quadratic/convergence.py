"""When θ counts as the exact solution."""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.scaling import Scaling
from linreg_gui.quadratic.exact import Solution
from linreg_gui.quadratic.objective import QuadraticObjective
from linreg_gui.quadratic.reduction import lengths

_SEVEN_DIGITS = 5e-8
_NEGLIGIBLE = 5e-10
_VISIBLE = 3e-3
_ROUNDING = 16 * np.finfo(float).eps


class Tolerances:
    """Measures an error θ − θ* in tolerances, so that converged means at most 1."""

    def __init__(
        self, objective: QuadraticObjective, scaling: Scaling, spread: float, solution: Solution
    ) -> None:
        matrix = objective.matrix
        # A constant target has no spread, so allow it a few thousand roundings of its value.
        negligible = _NEGLIGIBLE * (spread or 1e-3 * abs(float(objective.target[0])) or 1.0)
        rounding = _ROUNDING * np.abs(matrix) @ np.abs(solution.theta)
        self._measures, tolerances = matrix, negligible + rounding
        if not solution.nullity:
            measures, digits = _by_parameter(matrix, scaling, negligible, solution)
            # Seven digits of an intercept of 10⁹ still leave the line anywhere within 50.
            self._measures = np.vstack([measures, matrix[0]])
            tolerances = np.append(digits, _VISIBLE / _NEGLIGIBLE * negligible + rounding[0])
        self._tolerances = np.maximum(tolerances, np.finfo(float).tiny)[:, None]

    @np.errstate(all="ignore")
    def misses(self, errors: Floats) -> Floats:
        misses = np.abs(self._measures @ errors.reshape(-1, errors.shape[-1]).T) / self._tolerances
        return np.asarray(misses.max(axis=0).reshape(errors.shape[:-1]))


def _by_parameter(
    matrix: Floats, scaling: Scaling, negligible: float, solution: Solution
) -> tuple[Floats, Floats]:
    """Return the map from θ to the intercept and the weights, and the error allowed in each.

    A weight has the same digits as its coefficient, and is less likely to be out of range.
    """
    size, weights = len(solution.theta), scaling.weights
    shift = np.zeros((size, size))
    shift[0, weights] = scaling.centres / scaling.units
    measures = np.eye(size) - shift
    bias = solution.intercept if scaling.conversion is None else measures[0] @ solution.theta
    exact = np.abs(np.append(bias, solution.theta[weights])[-size:])
    # How far predictions move for a unit of each.
    moves = lengths(matrix + matrix @ shift)
    rounding = np.abs(measures) @ _rounding(matrix, solution.theta)
    if scaling.intercept:
        # The intercept takes up a large offset, so that is no excuse for a weight that matters.
        centred = _rounding(matrix[1:, 1:], solution.theta[1:])
        rounding[1:] = np.where(exact[1:] > rounding[1:], centred, rounding[1:])
    floors = np.maximum(negligible / moves, rounding)
    if scaling.conversion is not None:
        # Each reported coefficient mixes several weights, and needs seven digits of its own.
        reported = scaling.unscaling[-size:]
        measures = np.vstack([measures, reported])
        exact = np.append(exact, np.abs(reported @ solution.theta))
        floors = np.append(floors, np.abs(reported) @ floors)
    return measures, np.maximum(_SEVEN_DIGITS * exact, floors)


def _rounding(matrix: Floats, theta: Floats) -> Floats:
    """The rounding in each element of the gradient, as the change in θ that it stands for."""
    sizes = lengths(matrix)
    return np.asarray(
        _ROUNDING * np.abs(matrix / sizes).T @ (np.abs(matrix) @ np.abs(theta)) / sizes
    )
