"""The exact minimum under Huber loss, by Newton's method with an exact line search.

The cost is quadratic for as long as the same rows lie within δ, so once those are the right ones
a single step lands on the minimum.
"""

from bisect import bisect_left

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.robust.piecewise import Minimum, NoMinimumError, Piecewise

_ROUNDING = 16 * np.finfo(float).eps


def minimize_huber(cost: Piecewise, delta: float, progress: Progress = unwatched) -> Minimum:
    columns, size = cost.columns, len(cost.columns)
    point, residuals = np.zeros(size), cost.residuals.copy()
    lengths = np.sqrt(squared_length(columns))
    # With too few rows within δ, the damping turns the step along the level directions.
    damped = cost.quadratic + 1e-13 * np.diag(lengths**2 + np.diag(cost.quadratic) + 1e-3)
    least = _ROUNDING * min(delta, np.abs(residuals).max(initial=0)) / 1e3
    previous = np.inf
    for step in range(1, 1000 + 200 * size):
        progress(step / (step + 4))
        slopes = residuals.clip(-delta, delta)
        smooth = cost.linear + cost.quadratic @ point
        gradient = columns @ slopes + smooth
        terms = np.abs(cost.linear) + np.abs(cost.quadratic) @ np.abs(point)
        noise = _ROUNDING * (lengths * np.sqrt(slopes @ slopes) + terms).max() + least
        steepest = np.abs(gradient).max()
        # A long sum of equal terms rounds worse than most, which shows as a stall.
        if steepest <= noise or previous <= steepest <= 1e4 * noise:
            return Minimum(point, residuals, slopes)
        inner, previous = columns.compress(slopes == residuals, axis=1), steepest
        direction = -np.linalg.solve(inner @ inner.T + damped, gradient)
        moves = direction @ columns
        slope = gradient @ direction
        curvature = cost.curvature_along(direction)
        length = _lowest_along(residuals, moves, delta, slope, curvature)
        point += length * direction
        residuals += length * moves
    raise NoMinimumError


def _lowest_along(
    residuals: Floats, moves: Floats, delta: float, slope: float, curvature: float
) -> float:
    """Where the slope along the line is zero. It is straight between the rows' crossings of ±δ."""
    slopes = residuals.clip(-delta, delta)

    def slope_at(length: float) -> float:
        changes = (residuals + length * moves).clip(-delta, delta) - slopes
        return float(slope + changes @ moves + curvature * length)

    if abs(slope_at(1)) <= -0.01 * slope:
        return 1
    crossings = np.append((delta - residuals) / moves, (-delta - residuals) / moves)
    lengths = np.append(0, np.sort(crossings[(crossings > 0) & (crossings < np.inf)]))
    after = bisect_left(lengths, 1e-9 * slope, lo=1, key=slope_at)
    low, falling = lengths[after - 1], slope_at(lengths[after - 1])
    if after < len(lengths):
        share = min(1, falling / (falling - slope_at(lengths[after])))
        return float(low + share * (lengths[after] - low))
    if not curvature:
        raise NoMinimumError
    return float(low - falling / curvature)
