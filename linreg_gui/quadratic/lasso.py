"""The exact minimizer of ½‖Aw − t‖² + l1‖w‖₁, by an active-set method.

With the signs of the non-zero weights fixed, the problem is plain least squares. So solve that,
drop a weight that crosses zero on the way, admit the zero weight whose slope most exceeds l1, and
repeat. The cost falls at every move, so no set of signs comes up twice.
"""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.penalty import soft_threshold
from linreg_gui.quadratic.reduction import lengths, triangle_of

_WARM_UP_STEPS = 100
_DEPENDENT = 1e-13


def solve_lasso(matrix: Floats, target: Floats, l1: float) -> Floats:
    units = lengths(matrix)
    matrix, penalties = matrix / units, l1 / units
    weights = _warm_up(matrix, target, penalties)
    signs = np.sign(weights)
    for _ in range(50 + 20 * len(weights)):
        active = np.flatnonzero(signs)
        if len(active):
            direction, length = _move(
                matrix[:, active], target, weights[active], (penalties * signs)[active]
            )
            shrinking = direction * signs[active] < 0
            room = np.full(len(active), np.inf)
            room[shrinking] = -weights[active][shrinking] / direction[shrinking]
            weights[active] += min(length, room.min()) * direction
            if room.min() <= length:
                dropped = active[room.argmin()]
                weights[dropped] = signs[dropped] = 0
                if room.min() > 0:
                    continue
                break  # Only rounding asked for this weight.
        slopes = matrix.T @ (target - matrix @ weights)
        violations = np.where(signs == 0, np.abs(slopes) - penalties * (1 + 1e-11), 0)
        if violations.max() <= 1e-15 * np.hypot.reduce(target):
            break
        signs[violations.argmax()] = np.sign(slopes[violations.argmax()])
    return np.asarray(weights / units)


def _warm_up(matrix: Floats, target: Floats, penalties: Floats) -> Floats:
    """A few proximal steps (ISTA) find most of the signs, far more cheaply than one by one."""
    rate = 1 / np.linalg.norm(matrix, 2) ** 2
    weights = np.zeros(matrix.shape[1])
    for _ in range(_WARM_UP_STEPS):
        weights = weights - rate * (matrix.T @ (matrix @ weights - target))
        weights = soft_threshold(weights, rate * penalties)
    return weights


def _move(
    matrix: Floats, target: Floats, weights: Floats, penalties: Floats
) -> tuple[Floats, float]:
    """Return a direction that lowers the cost, and how far along it the lowest point is."""
    triangle = triangle_of(np.column_stack([matrix, target - matrix @ weights]))
    size = len(weights)
    square, residual = triangle[:size, :size], triangle[:size, size]
    dependent = np.flatnonzero(np.abs(np.diag(square)) < _DEPENDENT)
    if not len(dependent):
        newton = np.linalg.solve(square, residual - np.linalg.solve(square.T, penalties))
        return np.asarray(newton, dtype=float), 1.0
    # Trading a column for those that make it up changes the penalty alone.
    first = dependent[0]
    direction = np.zeros(size)
    direction[:first] = np.linalg.solve(square[:first, :first], square[:first, first])
    direction[first] = -1
    return (-direction if direction @ penalties > 0 else direction), np.inf
