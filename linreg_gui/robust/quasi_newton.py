"""From a sample's Huber fit to the whole table's, in a few passes over the rows.

A pass for the gradient alone is several times cheaper than one for the Hessian too. So the first
step uses the sample's Hessian, and the Hessian of the second serves for all that follow.
"""

from itertools import count

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.basics.errors import Progress
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import blocks
from linreg_gui.robust.piecewise import RobustSolution

_NEGLIGIBLE = 1e-11
"""A step this small, beside a typical residual, is not taken."""


def polish(
    matrix: Floats,
    targets: Floats,
    loss: Loss,
    to_local: Floats,
    ridges: Floats,
    sample: Floats,
    pilot: RobustSolution,
    progress: Progress,
) -> RobustSolution | None:
    """None unless the steps shrink fast. `pilot` is the fit to the rows in `sample`."""
    rows, beyond = len(targets), pilot.slopes != pilot.residuals
    outer = _products(sample, beyond) / len(beyond)
    inner = _products(sample, ~beyond) / len(beyond) + np.diag(ridges)
    # If the sample's rows within δ curve the cost in every direction, the minimum is unique too.
    if not np.linalg.eigvalsh(to_local.T @ inner @ to_local)[0] > 0.05:
        return None
    local, residuals, slopes = pilot.local, np.empty(rows), np.empty(rows)
    negligible, previous = _NEGLIGIBLE * np.abs(pilot.slopes).mean(), np.inf
    for passes in count():
        progress(passes / (passes + 2))
        gradient = ridges * local
        if passes == 1:
            outer[:] = 0
        for part in blocks(rows, len(local)):
            np.subtract(local @ matrix[:, part], targets[part], out=residuals[part])
            slopes[part] = loss.slope(residuals[part])
            gradient += matrix[:, part] @ slopes[part] / rows
            if passes == 1:
                outer += _products(matrix[:, part], slopes[part] != residuals[part]) / rows
        # Whitening makes the squared loss's Hessian the identity. Huber's lacks the rows beyond δ.
        hessian = np.eye(to_local.shape[1]) - to_local.T @ outer @ to_local
        step = np.linalg.pinv(hessian, rtol=0) @ (gradient @ to_local)
        if (length := float(np.linalg.norm(step))) <= negligible:
            return RobustSolution(local, residuals, slopes, None)
        if not length < previous / 3:
            break
        local, previous = local - to_local @ step, length
    return None


def _products(matrix: Floats, chosen: Mask) -> Floats:
    places = np.flatnonzero(chosen)
    rows = np.array([column.take(places) for column in matrix])
    return np.asarray(rows @ rows.T)
