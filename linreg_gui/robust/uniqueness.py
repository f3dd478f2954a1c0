"""Whether a minimum is a point, or a level floor with many equally good fits on it."""

import numpy as np

from linreg_gui.model.losses import Loss
from linreg_gui.robust.piecewise import Minimum, NoMinimumError, Piecewise
from linreg_gui.robust.simplex import minimize_absolute


def is_unique(cost: Piecewise, found: Minimum, loss: Loss, resolution: float) -> bool:
    """Whether the cost rises in every direction from its minimum.

    Residuals that differ by less than `resolution` count as equal.
    """
    limit = loss.steepest_slope
    rounding = resolution + 1e-13 * np.abs(found.point) @ np.abs(cost.columns)
    # A row whose slope is short of the limit resists a move either way.
    two_sided = np.abs(found.slopes) < (1 - 1e-9) * limit
    both_ways = cost.columns[:, two_sided] @ cost.columns[:, two_sided].T + cost.quadratic
    values, vectors = np.linalg.eigh(both_ways)
    level = vectors[:, values <= 1e-13 * max(values[-1], 1)]
    if not level.size:
        return True
    # A row at the very start of a straight piece resists a move one way.
    one_sided = ~two_sided & (np.abs(found.residuals) <= (loss.delta or 0) + rounding)
    one_way = level.T @ cost.columns[:, one_sided] * np.sign(found.slopes[one_sided])
    if len(one_way) > np.linalg.matrix_rank(one_way @ one_way.T, tol=1e-10):
        return False
    # This falls for ever just if some move takes none of those rows the way that it resists.
    linear = -(1 + 1e-7) * one_way.sum(axis=1)
    try:
        minimize_absolute(
            Piecewise(one_way, np.zeros(one_sided.sum()), linear, np.zeros((len(linear),) * 2))
        )
    except NoMinimumError:
        return False
    return True
