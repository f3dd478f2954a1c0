"""From a sample's Huber fit to the whole table's, in as few as two passes over the rows.

The first finds the gradient and the Hessian at the sample's fit. They describe the cost exactly,
but for the rows that cross ±δ on the way, so steps that visit only the rows near ±δ reach the
minimum. Each later pass finds the gradient alone, and takes a step if any is still needed.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress
from linreg_gui.basics.threads import shared, summed
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import blocks, chosen_rows, products
from linreg_gui.robust.piecewise import RobustSolution
from linreg_gui.robust.screening import clearances

_NEGLIGIBLE = 1e-11
"""A step this small, beside a typical residual, is not taken."""
_STANDARD_ERRORS = 8
"""How near ±δ a residual of the sample's fit must be for it to be likely to cross."""
_SECOND_BAND = 0.05
"""The same after one Newton step, as a share of that."""


@dataclass(frozen=True, eq=False)
class _Crossing:
    """Rows that may cross ±δ, with their residuals under the sample's fit."""

    loss: Loss
    columns: Floats
    residuals: Floats

    def correction(self, change: Floats) -> Floats:
        """How much their gradient after this change differs from what the Hessian predicts."""
        moves, slopes = change @ self.columns, self.loss.slope(self.residuals)
        predicted = slopes + moves * (slopes == self.residuals)
        return np.asarray(self.columns @ (self.loss.slope(self.residuals + moves) - predicted))

    def around(self, change: Floats, band: float) -> "_Crossing":
        """Those that cross on the way to this change, or end within `band` of doing so."""
        moves = np.einsum("i,ij->j", change, self.columns)
        kept = clearances(self.residuals, self.loss) < np.abs(moves) + band
        return _Crossing(self.loss, chosen_rows(self.columns, kept), self.residuals[kept])


def quasi_newton_fit(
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
    inner = products(chosen_rows(sample, within)) / len(within) + np.diag(ridges)
    # If the sample's rows within δ curve the cost in every direction, the minimum is unique too.
    eigenvalues = np.linalg.eigvalsh(to_local.T @ inner @ to_local)
    if not eigenvalues[0] > 0.05:
        return None
    typical = np.abs(pilot.slopes).mean()
    band = _STANDARD_ERRORS * typical * np.linalg.norm(1 / eigenvalues) / np.sqrt(len(within))

    def first_pass(part: slice) -> tuple[Floats, Floats, Floats, Floats]:
        """The gradient, the products of the rows beyond δ, and the rows and residuals near it."""
        block = matrix[:, part]
        residuals = pilot.local @ block
        residuals -= targets[part]
        slopes, near = loss.slope(residuals), clearances(residuals, loss) < band
        beyond = products(chosen_rows(matrix, slopes != residuals, part.start))
        return block @ slopes, beyond, chosen_rows(matrix, near, part.start), residuals[near]

    progress(0)
    by_block = shared(first_pass, blocks(rows, len(matrix)))
    gradients, beyond, columns, before = zip(*by_block, strict=True)
    # Whitening makes the squared loss's Hessian the identity. Huber's lacks the rows beyond δ.
    hessian = np.eye(to_local.shape[1]) - to_local.T @ sum(beyond) @ to_local / rows
    inverse, negligible = np.linalg.pinv(hessian, rtol=0) @ to_local.T, _NEGLIGIBLE * typical
    gradient = sum(gradients) / rows + ridges * pilot.local
    crossing = _Crossing(loss, np.hstack(columns), np.concatenate(before))

    step, previous = inverse @ gradient, np.inf
    crossing = crossing.around(-to_local @ step, _SECOND_BAND * band)
    while True:
        last, step = step, inverse @ (gradient + crossing.correction(-to_local @ step) / rows)
        if not negligible / 10 < (length := float(np.linalg.norm(step - last))) < previous / 2:
            break
        previous = length

    residuals, slopes = np.empty(rows), np.empty(rows)

    def block_gradient(local: Floats, part: slice) -> Floats:
        np.subtract(local @ matrix[:, part], targets[part], out=residuals[part])
        slopes[part] = loss.slope(residuals[part])
        return matrix[:, part] @ slopes[part]

    local, previous = pilot.local, np.inf
    for passes in count(1):
        progress(passes / (passes + 1))
        local = local - to_local @ step
        total = summed(partial(block_gradient, local), blocks(rows, len(matrix)))
        step = inverse @ (total / rows + ridges * local)
        if (length := float(np.linalg.norm(step))) <= negligible:
            return RobustSolution(local, residuals, slopes, None)
        if not length < previous / 3:
            break
        previous = length
    return None
