"""Measures of middle and spread that a far outlier cannot move."""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.rounding import significant

_NORMAL_SPREAD = 1.4826
"""A normal distribution's standard deviation, over its median distance from the middle."""
_EFFICIENT = 1.345
"""Huber's δ in standard deviations: 95% as efficient as least squares, on normal noise."""


def median(values: Floats) -> float:
    """Of two middle values the lower, so that it is never half of an outlier."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])


def robust_spread(values: Floats) -> float:
    """The scaled median absolute deviation, over the values that deviate; 0 if at most one does."""
    distances = np.abs(values - median(values))
    distances = distances[distances > 0]
    return _NORMAL_SPREAD * median(distances) if len(distances) > 1 else 0.0


def automatic_delta(residuals: Floats, parameters: int, targets: Floats) -> float:
    """Huber's δ, from the residuals of an absolute-loss fit. Three digits of it repeat a fit."""
    # That fit passes through a row for each parameter, and those say nothing of the noise.
    distances = np.sort(np.abs(residuals))[parameters:]
    noise = _NORMAL_SPREAD * median(distances) if len(distances) > 1 else 0.0
    spread, size = robust_spread(targets), abs(median(targets))
    if noise <= 1e-12 * spread + 1e-15 * size:
        # Most rows are on one line, and there is no noise to measure.
        noise = (spread or size or 1.0) / 10
    return significant(_EFFICIENT * noise, 3)
