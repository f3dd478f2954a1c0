"""How many digits a printed fit needs."""

from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.data.dataset import Dataset
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem

DIGITS = 7
_EVERY_DIGIT = 17
_ENDS: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()
"""Finding them reads every row, and the window asks on every frame."""


def digits_needed(problem: Problem, fit: Fit, least: int = DIGITS, within: float = 4e-5) -> int:
    """The fewest digits with which the printed coefficients give the fit's predictions.

    Large terms that nearly cancel need many. Rounding may move no prediction on the data's range
    by more than `within` of the target's deviation, or of the RMSE if that is larger.
    """
    dataset = problem.dataset
    values = np.append(fit.intercept, fit.coefficients)
    if dataset not in _ENDS:
        _ENDS[dataset] = _ends(dataset)
    scale = max(problem.training.spread or abs(dataset.training.y[0]), fit.metrics.rmse)
    if not np.isfinite(values).all():
        return least
    for digits in range(least, _EVERY_DIGIT):
        with np.errstate(all="ignore"):
            moves = _ENDS[dataset] * (
                [float(number(value, digits)) for value in values.tolist()] - values
            )
            if max(moves.max(axis=0).sum(), -moves.min(axis=0).sum()) <= within * scale:
                return digits
    return _EVERY_DIGIT


def _ends(dataset: Dataset) -> Floats:
    """(3, 1 + terms): sample values of the constant and of each term, with its extremes."""
    rows = [dataset.training, *([dataset.holdout] if dataset.holdout else [])]
    columns = zip(*(part.features for part in rows), strict=True)
    ranges = [(min(map(np.min, parts)), max(map(np.max, parts))) for parts in columns]
    ends = [np.ones(3)]
    for term in dataset.terms:
        low, high = ranges[term.source]
        turn = np.clip(term.origin, low, high) if term.level is None else term.level
        ends.append(term.of(np.array([low, turn, high])))
    return np.array(ends).T
