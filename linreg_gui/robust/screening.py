"""Set aside the rows that stay on one piece of the loss while θ stays near some point.

Each such row's loss is linear or quadratic there, so that all of them together are one quadratic.
Only the rows near a corner of the loss (zero, or ±δ) need to be kept.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import blocks, sample_of

_HIGH_LEVERAGE = 30
"""Times the mean. A sample says little about such a row, which may be one of a rare category."""


@dataclass(frozen=True, eq=False)
class Screened:
    radius: float
    """While ‖u‖ is below this, no row that was set aside can reach a corner."""
    kept: Indices
    tilt: Floats
    """The gradient at u = 0 of the other rows' summed loss."""
    bend: Floats
    """Its Hessian."""


def clearances(residuals: Floats, loss: Loss) -> Floats:
    """How far each residual is from a corner."""
    sizes = np.abs(residuals)
    return np.abs(sizes - loss.delta) if loss.delta else sizes


@np.errstate(all="ignore")
def screen(
    matrix: Floats,
    residuals: Floats,
    to_local: Floats,
    loss: Loss,
    share: float,
    progress: Progress = unwatched,
) -> Screened:
    """Keep about this share of the rows. A move u adds `to_local @ u @ matrix` to the residuals."""
    rows, size, whiten = len(residuals), to_local.shape[1], to_local.T.copy()
    some = sample_of(rows, 4000)
    lengths = np.linalg.norm(whiten @ matrix[:, some], axis=0)
    radii = np.sort(clearances(residuals[some], loss) / np.maximum(lengths, 1e-100))
    radius = float(radii[int(share * len(radii))])
    near, tilt, bend = np.empty(rows, dtype=bool), np.zeros(size), np.zeros((size, size))
    for part in blocks(rows, 2 * size):
        progress(part.start / rows)
        columns = whiten @ matrix[:, part]
        leverages = np.einsum("ij,ij->j", columns, columns)
        far = clearances(residuals[part], loss) > radius * np.sqrt(leverages)
        far &= leverages < _HIGH_LEVERAGE * size
        near[part] = ~far
        slopes = loss.slope(residuals[part])
        tilt += columns @ (slopes * far)
        if loss.smooth:
            columns *= (far & (slopes == residuals[part])).astype(float)
            bend += columns @ columns.T
    return Screened(radius, np.flatnonzero(near), tilt, bend)
