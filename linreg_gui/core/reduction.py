"""Reduce any number of rows to one small triangle that gives every sum of squares."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.core.dataset import Rows
from linreg_gui.core.errors import Progress, unwatched

_BLOCK_CELLS = 50_000
_BLOCKS_PER_MERGE = 64


@dataclass(frozen=True, eq=False)
class Reduction:
    """The columns [X y] of p terms and the target, as their means and a QR factor."""

    rows: int
    means: Floats
    """(p + 1,)"""
    triangle: Floats
    """(p + 1, p + 1): R, where QR is the centred [X y], divided by √rows."""

    @property
    def spreads(self) -> Floats:
        """Each column's standard deviation about its mean, over all of the rows."""
        return lengths(self.triangle)


def lengths(matrix: Floats) -> Floats:
    """Each column's length, without squaring numbers that may be near the ends of the range."""
    return np.asarray(np.hypot.reduce(matrix, axis=0, initial=0.0))


def triangle_of(matrix: Floats) -> Floats:
    """R, where QR is the matrix."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def reduce_rows(rows: Rows, progress: Progress = unwatched) -> Reduction:
    columns = (*rows.x, rows.y)
    count, width = len(rows), len(columns) + 1
    # Measured from a value in the column, a constant one has exactly no spread.
    shifts = np.array([c[0] + (c[:: max(1, count // 1000)] - c[0]).mean() for c in columns])
    size = max(_BLOCK_CELLS // width, 8 * width)
    # The column of ones makes the factorization take out whatever mean the shift has left.
    block = np.ones((width, min(size, count)))
    triangles = [np.zeros((width, width))]
    for first in range(0, count, size):
        progress(first / count)
        part = block[:, : min(size, count - first)]
        for row, column, shift in zip(part[1:], columns, shifts, strict=True):
            np.subtract(column[first : first + size], shift, out=row)
        triangles.insert(-1, triangle_of(part.T))
        if len(triangles) > _BLOCKS_PER_MERGE:
            triangles[:-1] = [triangle_of(np.vstack(triangles))]
    whole = triangle_of(np.vstack(triangles))
    return Reduction(count, shifts + whole[0, 1:] / whole[0, 0], whole[1:, 1:] / np.sqrt(count))
