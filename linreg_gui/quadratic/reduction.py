"""Reduce any number of rows to one small triangle that gives every sum of squares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.basics.threads import shared
from linreg_gui.data.dataset import Rows

_BLOCK_CELLS = 200_000
_PIECE_CELLS = 8_000
_NARROW = 32

Pass = Callable[[Callable[[Floats], Floats], int], Iterator[Floats]]
"""Does some work on each block of (width, rows), taking one row in so many."""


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
    stride = max(1, count // max(1000, 4 * width))
    # Measured from a value in the column, a constant one has exactly no spread.
    shifts = np.array([c[0] + (c[::stride] - c[0]).mean() for c in columns])

    size = max(_BLOCK_CELLS // width, 8 * width)

    def over_blocks(work: Callable[[Floats], Floats], stride: int = 1) -> Iterator[Floats]:
        def of_block(first: int) -> Floats:
            block = np.empty((width, min(size, -((first - count) // stride))))
            # The row of ones makes the factorization take out whatever mean the shift has left.
            block[0] = 1
            for row, column, shift in zip(block[1:], columns, shifts, strict=True):
                np.subtract(column[first : first + size * stride : stride], shift, out=row)
            return work(block)

        firsts = range(0, count, size * stride)
        # BLAS shares the work on a wide block among threads of its own.
        results = (shared if width <= _NARROW else map)(of_block, firsts)
        for first, result in zip(firsts, results, strict=True):
            progress(first / count)
            yield result

    whole = None
    if stride > 1:
        whole = _cholesky_qr(over_blocks, _tsqr(over_blocks, width, stride))
    if whole is None:
        whole = _tsqr(over_blocks, width)
    return Reduction(count, shifts + whole[0, 1:] / whole[0, 0], whole[1:, 1:] / np.sqrt(count))


def merged(parts: Sequence[Reduction]) -> Reduction:
    """The reduction of all the rows that the parts stand for."""
    counts = np.array([part.rows for part in parts])
    shares = counts / counts.sum()
    # Measured from one part's means, a constant column still has exactly no spread.
    offsets = np.array([part.means for part in parts]) - parts[0].means
    middle = shares @ offsets
    within = [np.sqrt(share) * part.triangle for share, part in zip(shares, parts, strict=True)]
    between = np.sqrt(shares)[:, None] * (offsets - middle)
    triangle = triangle_of(np.vstack([*within, between]))
    return Reduction(int(counts.sum()), parts[0].means + middle, triangle)


def _tsqr(over_blocks: Pass, width: int, stride: int = 1) -> Floats:
    """Tall-skinny QR: Householder QR of pieces, then of their triangles. Accurate on any rows."""
    # Pieces this small stay in the cache, and LAPACK does not stop to share them among threads.
    size = max(_PIECE_CELLS // width, 8 * width)

    def shrunk(rows: Floats) -> Floats:
        while len(rows) > size:
            whole = len(rows) // size * size
            rows = np.vstack([*triangle_of(rows[:whole].reshape(-1, size, width)), rows[whole:]])
        return triangle_of(rows)

    triangles = over_blocks(lambda block: shrunk(block.T), stride)
    return shrunk(np.vstack([*triangles, np.zeros((width, width))]))


def _cholesky_qr(over_blocks: Pass, sample: Floats) -> Floats | None:
    """The Cholesky factor of the columns' inner products: five times faster, or None if unsafe.

    Products keep their digits only if the columns are far from dependent. Columns that are not
    are first made nearly orthogonal, with the triangle of a sample of the rows. That spills
    rounding into later columns, so only the last, the target, may be wholly dependent.
    """
    sizes = lengths(sample)
    unit_columns = sample / sizes
    cosines = unit_columns.T @ unit_columns
    if not sample[-1, -1] or _independence(cosines[:-1, :-1]) < 1e-10:
        return None
    plain = np.abs(np.log10(sizes)).max() < 100 and _independence(cosines) > 1e-3
    preconditioner = None if plain else np.linalg.inv(unit_columns).T / sizes

    def products_of(block: Floats) -> Floats:
        conditioned = block if preconditioner is None else preconditioner @ block
        return np.asarray(np.dot(conditioned, conditioned.T))

    products = np.asarray(sum(over_blocks(products_of, 1)))
    if _independence(products) < 1e-4:
        return None
    triangle = np.asarray(np.linalg.cholesky(products).T, dtype=float)
    return triangle if plain else triangle @ sample


def _independence(products: Floats) -> float:
    """From 1 for orthogonal columns down to 0 for dependent ones."""
    sizes = np.sqrt(np.diag(products))
    cosines = products / sizes / sizes[:, None]
    return float(np.linalg.eigvalsh(cosines)[0]) if np.isfinite(cosines).all() else 0.0
