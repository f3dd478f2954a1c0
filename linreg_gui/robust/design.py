"""The training rows as one matrix, and coordinates in which its columns are uncorrelated."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask
from linreg_gui.basics.threads import for_each
from linreg_gui.robust.spread import median, robust_spread
from linreg_gui.robust.squared import UnsolvedLeastSquares

_BLOCK_CELLS = 180_000
_UNSHARED_PRODUCTS = 500_000
_FAR_OUT = 1000
"""In spreads from zero."""


def blocks(rows: int, width: int = 1, stack: int = 1) -> Iterator[slice]:
    """Runs of rows, `width` numbers each, to be multiplied by a stack of so many vectors.

    A run fits the processor's cache, and BLAS does not stop to share its product among threads.
    """
    cached = _BLOCK_CELLS // max(width, 6 * stack)
    size = max(min(cached, _UNSHARED_PRODUCTS // (width * stack)), 512)
    return (slice(first, first + size) for first in range(0, rows, size))


def chosen_rows(matrix: Floats, chosen: Mask, first: int = 0) -> Floats:
    """The table's rows that a mask picks, counting from the `first`."""
    return matrix.take(first + np.flatnonzero(chosen), axis=1, mode="clip")


def products(rows: Floats) -> Floats:
    """Of each pair of terms, summed over these rows of the table."""
    return np.asarray(np.dot(rows, rows.T))


def sample_of(rows: int, count: int) -> Indices:
    """One row at random from each of `count` equal runs, and always the same ones."""
    if count >= rows:
        return np.arange(rows)
    edges = np.arange(count + 1) * rows // count
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])


class Design:
    """Residuals are `local(θ) @ matrix − targets`.

    A column far from zero is measured from its middle, so that residuals keep their digits.
    Any other is just as descent sees it, so that a residual of exactly zero stays so.
    """

    def __init__(self, squared: UnsolvedLeastSquares) -> None:
        scaling, rows = squared.scaling, squared.dataset.training
        means, spreads = squared.means[:-1], squared.spreads[:-1]
        far = scaling.intercept & (np.abs(means - scaling.centres) > _FAR_OUT * spreads)
        centres = np.where(far, means, scaling.centres)
        self.matrix = np.empty((squared.size, len(rows)))
        """(n, rows)"""

        def fill(part: slice) -> None:
            self.matrix[0, part] = 1
            outs = self.matrix[scaling.weights, part]
            for out, column, centre, unit in zip(outs, rows.x, centres, scaling.units, strict=True):
                np.subtract(column[part], centre, out=out)
                out *= 1 / unit

        for_each(fill, blocks(len(rows)))
        self.means = (means - centres) / scaling.units
        """Of the matrix's features."""
        some = rows.y[sample_of(len(rows), 2000)]
        middle = median(some) if scaling.intercept else 0.0
        self.spread = robust_spread(some)
        """The target's, whatever its outliers."""
        self._level = middle if abs(middle) > _FAR_OUT * self.spread else 0.0
        self.targets = rows.y - self._level if self._level else rows.y
        self.flat_line = np.zeros(squared.size)
        """The local parameters that predict the median."""
        self.flat_line[0] = middle - self._level
        self.resolution = 1e-13 * self.spread + 4e-16 * abs(middle)
        """How much of a residual may be rounding."""
        self._shifts = np.zeros(squared.size)
        self._shifts[scaling.weights] = (centres - scaling.centres) / scaling.units
        self._shifted = bool(far.any())

    def local(self, theta: Floats) -> Floats:
        if self._level:
            theta = theta.copy()
            theta[..., 0] -= self._level
        return self.local_change(theta)

    def local_change(self, change: Floats) -> Floats:
        if self._shifted:
            change = change.copy()
            change[..., 0] += change @ self._shifts
        return change

    def theta(self, local: Floats) -> Floats:
        return np.append(local[0] - local @ self._shifts + self._level, local[1:])

    def gradient(self, local_gradient: Floats) -> Floats:
        if self._shifted:
            return local_gradient + local_gradient[..., :1] * self._shifts
        return local_gradient


class Whitening:
    """Coordinates u in which the squared loss, with or without its ridge, is a round bowl.

    They leave out whatever changes no prediction, so collinear columns get the smallest weights.
    """

    def __init__(
        self, squared: UnsolvedLeastSquares, design: Design, with_ridge: bool = True
    ) -> None:
        matrix, factored = squared.objective.matrix, squared.factored
        if squared.model.l2 and not with_ridge:
            matrix = squared.training.matrix
            factored = squared.factor(matrix)
        rest, ones = squared.scaling.weights, int(squared.scaling.intercept)
        rank = factored.rank + ones
        self.to_local = np.eye(squared.size, rank)
        """(n, rank): a change in the local parameters is `to_local @ u`."""
        self.from_local = np.eye(rank, squared.size)
        self.to_local[rest, rest] = factored.inverse
        self.from_local[rest, rest] = factored.left.T @ matrix[rest, rest]
        if ones:
            self.to_local[0, 1:] = -design.means @ factored.inverse
            self.from_local[0, 1:] = design.means
