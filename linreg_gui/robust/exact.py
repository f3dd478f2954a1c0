"""The exact minimizer under absolute or Huber loss, with any ridge."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress
from linreg_gui.model.losses import Loss
from linreg_gui.robust.newton import minimize_huber
from linreg_gui.robust.piecewise import Minimum, Piecewise, UnboundedError
from linreg_gui.robust.simplex import minimize_absolute


@dataclass(frozen=True, eq=False)
class Solution:
    local: Floats
    residuals: Floats
    slopes: Floats
    unique: bool


def minimize(cost: Piecewise, loss: Loss, progress: Progress) -> Minimum:
    if loss.delta:
        return minimize_huber(cost, loss.delta, progress)
    return minimize_absolute(cost, progress)


def solve(
    matrix: Floats,
    targets: Floats,
    to_local: Floats,
    ridges: Floats,
    start: Floats,
    loss: Loss,
    progress: Progress,
) -> Solution:
    back = len(targets) * to_local.T * ridges
    cost = Piecewise(to_local.T @ matrix, start @ matrix - targets, back @ start, back @ to_local)
    found = minimize(cost, loss, progress)
    local = start + to_local @ found.point
    residuals = local @ matrix - targets
    return Solution(
        local,
        residuals,
        loss.slope(residuals) if loss.smooth else found.slopes,
        is_unique(cost, found, loss),
    )


def is_unique(cost: Piecewise, found: Minimum, loss: Loss) -> bool:
    """Whether the cost rises in every direction from its minimum."""
    limit = loss.steepest_slope
    moves = found.point @ cost.columns
    residuals = cost.residuals + moves
    rounding = 1e-11 * (np.abs(cost.residuals) + np.abs(found.point) @ np.abs(cost.columns))
    # A row whose slope is short of the limit resists a move either way.
    firm = np.abs(found.slopes) < (1 - 1e-9) * limit
    both_ways = cost.columns[:, firm] @ cost.columns[:, firm].T + cost.bend
    values, vectors = np.linalg.eigh(both_ways)
    level = vectors[:, values <= 1e-13 * max(values[-1], 1)]
    if not level.size:
        return True
    # A row at the very start of a straight piece resists a move one way.
    poised = ~firm & (np.abs(residuals) <= (loss.delta or 0) + rounding)
    one_way = level.T @ cost.columns[:, poised] * np.sign(found.slopes[poised])
    if len(one_way) > np.linalg.matrix_rank(one_way @ one_way.T, tol=1e-10):
        return False
    # This falls for ever just if some move takes none of those rows the way that it resists.
    tilt = -(1 + 1e-7) * one_way.sum(axis=1)
    try:
        minimize_absolute(
            Piecewise(one_way, np.zeros(poised.sum()), tilt, np.zeros((len(tilt),) * 2))
        )
    except UnboundedError:
        return False
    return True
