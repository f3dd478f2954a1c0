"""The exact minimizer under absolute or Huber loss, with any ridge, for any number of rows.

Many rows are handled by Portnoy and Koenker's preprocessing: solve a sample, set aside the rows
that its fit leaves far from a corner of the loss, solve the rest, and verify that none of the rows
set aside has crossed a corner after all. Under Huber loss a few quasi-Newton steps from the
sample's fit are quicker, and are tried first.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress
from linreg_gui.model.losses import Loss
from linreg_gui.robust.design import sample_of
from linreg_gui.robust.newton import minimize_huber
from linreg_gui.robust.piecewise import (
    Minimum,
    NoMinimumError,
    Piecewise,
    RobustSolution,
    out_of_digits,
)
from linreg_gui.robust.quasi_newton import quasi_newton_fit
from linreg_gui.robust.screening import radius_keeping, screen
from linreg_gui.robust.simplex import minimize_absolute

_FEW_ROWS = 4000
_MOST_SHARE = 0.4
_STANDARD_ERRORS = 4.5
"""How far from a sample's fit the whole table's is expected to be, at most."""


def portion(progress: Progress, low: float, high: float) -> Progress:
    return lambda done: progress(low + (high - low) * done)


@dataclass(frozen=True, eq=False)
class Solver:
    loss: Loss
    to_local: Floats
    """(n, k): the whitened directions in which the parameters may move."""
    ridges: Floats
    """(n,): each parameter's l2."""

    def solve(
        self, matrix: Floats, targets: Floats, start: Floats, progress: Progress
    ) -> RobustSolution:
        rows = len(targets)
        margin = _STANDARD_ERRORS * np.sqrt(self.to_local.shape[1])
        # A sample of s rows leaves a share of margin / √s in doubt. This makes the two equal.
        share = (margin**2 / rows) ** (1 / 3)
        if rows > _FEW_ROWS and share < _MOST_SHARE:
            some = sample_of(rows, int(share * rows))
            sample = matrix.take(some, axis=1)
            pilot = self.solve(sample, targets[some], start, portion(progress, 0, 0.2))
            start = pilot.local
            if self.loss.smooth:
                whole = (matrix, targets, self.loss, self.to_local, self.ridges)
                if found := quasi_newton_fit(*whole, sample, pilot, portion(progress, 0.2, 0.6)):
                    return found
            progress = portion(progress, 0.6 if self.loss.smooth else 0.2, 1)
        residuals = start @ matrix - targets
        while rows > _FEW_ROWS and share < _MOST_SHARE:
            nearer = False
            with suppress(NoMinimumError):
                found, verified = self._among_near_rows(matrix, residuals, start, share, progress)
                if verified:
                    return found
                nearer = self._cost(found.local, found.residuals) < self._cost(start, residuals)
                if nearer:
                    start, residuals = found.local, found.residuals
            share *= 1.3 if nearer else 3
            progress = portion(progress, 1, 1)
        cost = self._piecewise(matrix, residuals, start, rows)
        try:
            best = self._minimize(cost, progress)
        except NoMinimumError:
            raise out_of_digits() from None
        local = start + self.to_local @ best.point
        return RobustSolution(local, best.residuals, best.slopes, (cost, best))

    def _among_near_rows(
        self, matrix: Floats, residuals: Floats, start: Floats, share: float, progress: Progress
    ) -> tuple[RobustSolution, bool]:
        """Also return whether every other row has stayed on its piece of the loss."""
        loss = self.loss
        rows = (matrix, residuals, self.to_local, loss)
        radius = radius_keeping(share, *rows)
        kept, far_gradient, far_hessian = screen(*rows, radius, portion(progress, 0, 0.5))
        cost = self._piecewise(matrix.take(kept, 1), residuals[kept], start, len(residuals))
        cost.linear[:] += far_gradient
        cost.quadratic[:] += far_hessian
        best = self._minimize(cost, portion(progress, 0.5, 1))
        change = self.to_local @ best.point
        moved = change @ matrix
        moved += residuals
        corner = loss.delta or 0.0
        crossed = ((moved > corner) != (residuals > corner)) | (
            (moved < -corner) != (residuals < -corner)
        )
        crossed[kept] = False
        slopes = loss.slope(moved)
        moved[kept], slopes[kept] = best.residuals, best.slopes
        return RobustSolution(start + change, moved, slopes, (cost, best)), not crossed.any()

    def _piecewise(self, matrix: Floats, residuals: Floats, start: Floats, rows: int) -> Piecewise:
        """These rows' summed loss, and the ridge of a sum over `rows`."""
        back = rows * self.to_local.T * self.ridges
        return Piecewise(self.to_local.T @ matrix, residuals, back @ start, back @ self.to_local)

    def _minimize(self, cost: Piecewise, progress: Progress) -> Minimum:
        if self.loss.delta:
            return minimize_huber(cost, self.loss.delta, progress)
        return minimize_absolute(cost, progress)

    def _cost(self, local: Floats, residuals: Floats) -> float:
        return float(self.loss.value(residuals).mean() + self.ridges @ local**2 / 2)
