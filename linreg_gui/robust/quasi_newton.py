"""From a sample's Huber fit to the whole table's, in as few as two passes over the rows.

The first finds the gradient and the Hessian at the sample's fit. They describe the cost exactly,
but for the rows that cross ±δ on the way, so steps that visit only the rows near ±δ reach the
minimum. Each later pass finds the gradient alone, and takes a step if any is still needed.
"""

from functools import partial
from itertools import count

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress
from linreg_gui.basics.threads import summed
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import blocks, products
from linreg_gui.robust.piecewise import RobustSolution
from linreg_gui.robust.screening import clearances

_NEGLIGIBLE = 1e-11
"""A step this small, beside a typical residual, is not taken."""
_STANDARD_ERRORS = 8
"""How near ±δ a residual of the sample's fit must be for it to be likely to cross."""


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
    rows, within = len(targets), pilot.slopes == pilot.residuals
    inner = products(sample, within) / len(within) + np.diag(ridges)
    # If the sample's rows within δ curve the cost in every direction, the minimum is unique too.
    curvatures = np.linalg.eigvalsh(to_local.T @ inner @ to_local)
    if not curvatures[0] > 0.05:
        return None
    typical = np.abs(pilot.slopes).mean()
    band = _STANDARD_ERRORS * typical * np.linalg.norm(1 / curvatures) / np.sqrt(len(within))
    residuals, slopes, near = np.empty(rows), np.empty(rows), np.empty(rows, dtype=bool)

    def pull(local: Floats, part: slice) -> Floats:
        np.subtract(local @ matrix[:, part], targets[part], out=residuals[part])
        slopes[part] = loss.slope(residuals[part])
        return matrix[:, part] @ slopes[part]

    def survey(part: slice) -> Floats:
        """The pull, above the products of the rows beyond δ."""
        pulled = pull(pilot.local, part)
        near[part] = clearances(residuals[part], loss) < band
        return np.vstack([pulled, products(matrix[:, part], slopes[part] != residuals[part])])

    progress(0)
    sums = summed(survey, blocks(rows, len(matrix))) / rows
    # Whitening makes the squared loss's Hessian the identity. Huber's lacks the rows beyond δ.
    hessian = np.eye(to_local.shape[1]) - to_local.T @ sums[1:] @ to_local
    inverse, negligible = np.linalg.pinv(hessian, rtol=0) @ to_local.T, _NEGLIGIBLE * typical
    gradient = sums[0] + ridges * pilot.local

    kept = np.flatnonzero(near)
    columns, before, tangents = matrix.take(kept, axis=1), residuals[kept], slopes[kept]

    def crossings(change: Floats, part: slice) -> Floats:
        """How much the near rows' pull differs from what the Hessian foretells."""
        moves, old, slope = change @ columns[:, part], before[part], tangents[part]
        return np.asarray(
            columns[:, part] @ (loss.slope(old + moves) - slope - moves * (slope == old))
        )

    step, previous = inverse @ gradient, np.inf
    while True:
        missed = summed(partial(crossings, -to_local @ step), blocks(len(kept), len(matrix)))
        last, step = step, inverse @ (gradient + missed / rows)
        if not negligible / 10 < (length := float(np.linalg.norm(step - last))) < previous / 2:
            break
        previous = length

    local, previous = pilot.local, np.inf
    for passes in count(1):
        progress(passes / (passes + 1))
        local = local - to_local @ step
        pulls = summed(partial(pull, local), blocks(rows, len(matrix)))
        step = inverse @ (pulls / rows + ridges * local)
        if (length := float(np.linalg.norm(step))) <= negligible:
            return RobustSolution(local, residuals, slopes, None)
        if not length < previous / 3:
            break
        previous = length
    return None
