"""Whether the residuals follow a curve, along a feature or along the predictions."""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.derived import is_product
from linreg_gui.data.polynomials import orthogonal
from linreg_gui.diagnosis.residuals import Residuals
from linreg_gui.model.distributions import f_tail
from linreg_gui.robust.spread import robust_spread

_CHANCE = 0.0005
"""How seldom noise alone may curve so much, along any of the directions tried."""
_SHARE = 0.15
"""Of the squared residuals, how much the curve must explain."""
_LARGE, _VISIBLE = 0.04, 0.0004
"""Of the target's variance, how much it must explain; the less if it is most of the residuals."""


def curving(residuals: Residuals) -> str | None:
    problem, sample = residuals.problem, residuals.sample
    dataset, rows = problem.dataset, residuals.rows
    errors = residuals.training[sample]
    fitted = rows.y[sample] / residuals.unit - errors
    if not residuals.squared:
        reach = 4 * robust_spread(errors)
        errors = errors.clip(-reach, reach)
    if np.max(errors**2) > np.sum(errors**2) / 2:
        return None  # That is one row, and no pattern.
    degrees = {term.source: term.power for term in dataset.terms if term.level is None}
    tried = [
        (rows.features[j][sample], degree, f"“{dataset.features[j].name}”; try a higher degree")
        for j, degree in degrees.items()
        if not is_product(dataset.features[j])
    ]
    if len(dataset.features) > 1 or not tried:
        tried.append((fitted, 1, "the predictions; try a product of two features"))
    best, found = _SHARE, None
    for index, (values, degree, words) in enumerate(tried):
        residuals.progress(index / len(tried))
        share, chance = _curve(errors, values, degree + 2, residuals.parameters)
        if share > best and chance * len(tried) < _CHANCE:
            best, found = share, words
    return found and f"This fit misses a pattern: its residuals curve with {found}, or a logarithm."


def _curve(errors: Floats, values: Floats, degree: int, parameters: int) -> tuple[float, float]:
    """What a polynomial explains of the errors beyond a line, and the F test's chance of that.

    The share is judged on rows left out one at a time, so that a few far ones cannot make a curve.
    """
    count, span = len(errors), np.ptp(values)
    if not span:
        return 0.0, 1.0
    x = (values - values.min()) / span
    basis = np.array([np.ones(count), *orthogonal(x, degree, True).values(x)])
    weights = basis @ errors / count
    extra, freedom = len(basis) - 2, count - parameters - 2
    explained = float(np.sum(weights[2:] ** 2))
    if freedom < 1 or explained < max(_VISIBLE, min(_LARGE, errors.var() / 2)):
        return 0.0, 1.0
    left = errors - np.cumsum(weights[:, None] * basis, axis=0)
    press = np.mean((left / (1 - np.cumsum(basis**2, axis=0) / count)) ** 2, axis=1)
    noise = np.mean(left[-1] ** 2)
    share = min(1 - press[2:].min() / press[1], explained / (explained + noise))
    return float(share), f_tail(float(explained / extra / (noise / freedom)), extra, freedom)
