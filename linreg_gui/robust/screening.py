"""Set aside the rows that stay on one piece of the loss while θ stays near some point.

Each such row's loss is linear or quadratic there, so that all of them together are one quadratic.
Only the rows near a corner of the loss (zero, or ±δ) need to be kept.
"""

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import blocks, chosen_rows, products, sample_of

_HIGH_LEVERAGE = 30
"""Times the mean. A sample says little about such a row, which may be one of a rare category."""


def clearances(residuals: Floats, loss: Loss) -> Floats:
    """How far each residual is from a corner."""
    sizes = np.abs(residuals)
    return np.abs(sizes - loss.delta) if loss.delta else sizes


@np.errstate(all="ignore")
def radius_keeping(
    share: float, matrix: Floats, residuals: Floats, to_local: Floats, loss: Loss
) -> float:
    """The radius at which `screen` keeps about this share of the rows."""
    some = sample_of(len(residuals), 4000)
    lengths = np.linalg.norm(to_local.T @ matrix.take(some, axis=1), axis=0)
    radii = np.sort(clearances(residuals[some], loss) / np.maximum(lengths, 1e-100))
    return float(radii[int(share * len(radii))])


def screen(
    matrix: Floats,
    residuals: Floats,
    to_local: Floats,
    loss: Loss,
    radius: float,
    progress: Progress = unwatched,
) -> tuple[Indices, Floats, Floats]:
    """Return the rows to keep, and the gradient and Hessian at u = 0 of the others' summed loss.

    A move u adds `to_local @ u @ matrix` to the residuals. By the Cauchy–Schwarz inequality, none
    of the others can reach a corner while ‖u‖ is below the radius.
    """
    rows, size, whiten = len(residuals), to_local.shape[1], to_local.T.copy()
    near = np.empty(rows, dtype=bool)
    far_gradient, far_hessian = np.zeros(size), np.zeros((size, size))
    for part in blocks(rows, *to_local.shape):
        progress(part.start / rows)
        columns = whiten @ matrix[:, part]
        leverages = np.einsum("ij,ij->j", columns, columns)
        far = clearances(residuals[part], loss) > radius * np.sqrt(leverages)
        far &= leverages < _HIGH_LEVERAGE * size
        near[part] = ~far
        slopes = loss.slope(residuals[part])
        far_gradient += columns @ (slopes * far)
        if loss.smooth:
            far_hessian += products(chosen_rows(columns, far & (slopes == residuals[part])))
    return np.flatnonzero(near), far_gradient, far_hessian
