"""Minimum-norm least squares by the SVD, which never forms the normal equation."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.quadratic.reduction import lengths

# Relative to its size, how much of a column is rounding: spreadsheets keep 15 digits.
_ROUNDING = 32 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Factored:
    """A matrix of p columns, ready to solve least-squares problems at its numerical rank."""

    left: Floats
    """(rows, rank), orthonormal."""
    inverse: Floats
    """(p, rank), such that the pseudo-inverse is `inverse @ left.T`."""
    null: Floats
    """(p, p − rank): orthonormal directions that change no prediction."""

    @property
    def rank(self) -> int:
        return int(self.inverse.shape[1])

    @property
    def nullity(self) -> int:
        return int(self.null.shape[1])

    @property
    def collinear(self) -> tuple[int, ...]:
        """The columns that take part in a dependence."""
        return tuple(np.flatnonzero((np.abs(self.null) > 1e-12).any(axis=1)).tolist())

    def solve(self, target: Floats) -> Floats:
        """The shortest w that minimizes ‖matrix · w − target‖."""
        return self.inverse @ (self.left.T @ target)

    def solve_normal(self, slope: Floats) -> Floats:
        """The shortest w with matrixᵀ · matrix · w = slope."""
        return self.inverse @ (self.inverse.T @ slope)


def factor(matrix: Floats, sizes: Floats) -> Factored:
    """Factor a matrix whose columns, before they were centred, had about these lengths.

    A direction counts only if it stands clear of the rounding in the data themselves.
    """
    own = lengths(matrix)
    noise = np.minimum(_ROUNDING * np.maximum(sizes, own), 1e-3 * own)
    noise[noise == 0] = 1
    rank = np.count_nonzero(np.linalg.svd(matrix / noise, compute_uv=False) > 1)
    full = rank == matrix.shape[1]
    # Equal lengths give the most accurate inverse; equal noise shows which directions are noise.
    units = own if full else noise
    left, values, right = np.linalg.svd(matrix / units)
    inverse = right[:rank].T / values[:rank] / units[:, None]
    # A column outside a dependence must stay outside it, however small its unit.
    dependent = np.where(np.abs(right[rank:]) * values.max(initial=0) > 1, right[rank:], 0)
    # Taking the largest rows first, and projecting twice, keeps the digits of the small ones.
    spanning = dependent.T / units[:, None]
    order = np.argsort(-lengths(spanning.T))
    null = np.linalg.qr(spanning[order]).Q[np.argsort(order)]
    shortest = inverse
    for _ in range(2):
        shortest = shortest - null @ (null.T @ shortest)
    # With units fifteen orders apart, shortening can still move the fit, which must come first.
    moved = left[:, :rank].T @ (matrix @ (inverse - shortest))
    if np.abs(moved).max(initial=0) > 1e-11:
        shortest = shortest + inverse @ moved
    return Factored(left[:, :rank], shortest, null)
