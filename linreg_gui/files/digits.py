"""How many digits a printed fit needs."""

import numpy as np

from linreg_gui.core.notation import number
from linreg_gui.core.problem import Fit, Problem

DIGITS = 7
_EVERY_DIGIT = 17


def digits_needed(problem: Problem, fit: Fit, least: int = DIGITS, within: float = 4e-5) -> int:
    """The fewest digits with which the printed coefficients give the fit's predictions.

    Large terms that nearly cancel need many. Rounding may move no prediction on the range of the
    training rows by more than `within` of the target's deviation, or of the RMSE if that is larger.
    """
    dataset = problem.dataset
    values = np.append(fit.intercept, fit.coefficients)
    ends = np.array([[1, *dataset.low], [1, *dataset.high]])
    scale = max(problem.training.spread or abs(dataset.training.y[0]), fit.metrics.rmse)
    if not np.isfinite(values).all():
        return least
    for digits in range(least, _EVERY_DIGIT):
        with np.errstate(all="ignore"):
            moves = ends * ([float(number(value, digits)) for value in values.tolist()] - values)
            if max(moves.max(axis=0).sum(), -moves.min(axis=0).sum()) <= within * scale:
                return digits
    return _EVERY_DIGIT
