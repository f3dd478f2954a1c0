"""The cost and its gradient under absolute or Huber loss, in blocks of rows that fit the cache.

Near the optimum few rows can change their piece of the loss, and only those are visited. Which
they are depends on θ alone, so a step is the same however it is reached.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.basics.threads import summed
from linreg_gui.model.losses import Loss
from linreg_gui.model.objective import Objective
from linreg_gui.model.penalty import Penalty
from linreg_gui.robust.design import Design, Whitening, blocks
from linreg_gui.robust.piecewise import RobustSolution
from linreg_gui.robust.screening import radius_keeping, screen

_STACK = 16
_REMEMBERED = 64
_FEW_CELLS = 100_000
_KEPT_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The rows to visit within some radius of a centre, and the others as one quadratic."""

    loss: Loss
    whitening: Whitening
    matrix: Floats
    targets: Floats
    residuals: Floats
    """At the centre, as are the slopes."""
    slopes: Floats
    far_gradient: Floats
    """The other rows' gradient at the centre, in whitened coordinates."""
    far_hessian: Floats
    """Their Hessian."""
    radius: float = np.inf
    outer_rows: float = np.inf
    """How many rows the next larger neighbourhood visits."""

    @cached_property
    def inner_radius(self) -> float:
        """That of the next smaller neighbourhood; zero if one would save nothing."""
        if self.matrix.size < _FEW_CELLS or 2 * len(self.targets) > self.outer_rows:
            return 0.0
        to_local = self.whitening.to_local
        radius = radius_keeping(_KEPT_SHARE, self.matrix, self.residuals, to_local, self.loss)
        return min(radius, self.radius)

    @cached_property
    def inner(self) -> "Neighbourhood":
        return self.within(self.inner_radius)

    def within(self, radius: float) -> "Neighbourhood":
        loss, whitening = self.loss, self.whitening
        kept, far_gradient, far_hessian = screen(
            self.matrix, self.residuals, whitening.to_local, loss, radius
        )
        return replace(
            self,
            matrix=self.matrix.take(kept, axis=1),
            targets=self.targets[kept],
            residuals=self.residuals[kept],
            slopes=self.slopes[kept],
            radius=radius,
            outer_rows=len(self.targets),
            far_gradient=self.far_gradient + far_gradient,
            far_hessian=self.far_hessian + far_hessian,
        )

    def smallest_holding(self, distance: float) -> "Neighbourhood":
        return self.inner.smallest_holding(distance) if distance < self.inner_radius else self

    def rise(self, changes: Floats) -> Floats:
        """The summed loss above its tangents at the centre, for a stack of local changes.

        No row's share of that is negative, so nothing cancels, and a far outlier's is zero.
        """

        def of_block(part: slice) -> Floats:
            residuals, tangents = changes @ self.matrix[:, part], self.slopes[part]
            residuals += self.residuals[part]
            gaps = self.loss.slope(residuals)
            gaps -= tangents
            if self.loss.smooth:
                residuals -= tangents
                residuals -= gaps / 2
            # BLAS would stop to share so long a dot product among threads.
            return np.asarray(np.einsum("ij,ij->i", gaps, residuals))

        total = np.zeros(len(changes))
        total += summed(of_block, blocks(len(self.targets), len(self.matrix), len(changes)))
        if self.radius < np.inf:
            moves = changes @ self.whitening.from_local.T
            total += np.vecdot(moves @ self.far_hessian, moves) / 2
        return total

    def gradient(self, local: Floats, changes: Floats) -> Floats:
        """Of the summed loss, at local parameters that are these changes away from the centre."""
        total = np.zeros(local.shape)
        for part in blocks(len(self.targets), len(self.matrix), local.size // len(self.matrix)):
            matrix = self.matrix[:, part]
            total += self.loss.slope(local @ matrix - self.targets[part]) @ matrix.T
        if self.radius < np.inf:
            from_local = self.whitening.from_local
            total += (self.far_gradient + changes @ from_local.T @ self.far_hessian) @ from_local
        return total


class RobustObjective(Objective):
    factor = 1

    def __init__(
        self,
        design: Design,
        whitening: Whitening,
        solution: RobustSolution,
        loss: Loss,
        penalty: Penalty,
    ) -> None:
        self.loss, self.penalty, self.design = loss, penalty, design
        self.optimum, self._rows = design.theta(solution.local), len(design.targets)
        residuals, self._from_local = solution.residuals, whitening.from_local
        total = summed(lambda part: loss.value(residuals[part]).sum(), blocks(self._rows))
        self.minimum = float(total / self._rows + penalty.value(self.optimum))
        self._recent: dict[bytes, float] = {}
        rank = len(self._from_local)
        nothing = np.zeros(rank), np.zeros((rank, rank))
        self.everywhere = Neighbourhood(
            loss, whitening, design.matrix, design.targets, residuals, solution.slopes, *nothing
        )

    def cost(self, theta: Floats) -> Floats:
        return self.minimum + self.excess(theta)

    def excess(self, theta: Floats) -> Floats:
        if theta.size != len(self.optimum):
            return self._excess(theta)
        # A snapshot, its verdict and its plots all ask about the same θ.
        if (known := self._recent.get(key := theta.tobytes())) is None:
            if len(self._recent) >= _REMEMBERED:
                self._recent.clear()
            known = self._recent[key] = self._excess(theta).item()
        return np.full(theta.shape[:-1], known)

    @np.errstate(all="ignore")
    def _excess(self, theta: Floats) -> Floats:
        errors = (theta - self.optimum).reshape(-1, len(self.optimum))
        changes, excess = self.design.local_change(errors), np.empty(len(errors))
        for part, around in self._stacks(changes):
            excess[part] = around.rise(changes[part]) / self._rows
        if self.penalty.l2:
            excess += self.penalty.l2 / 2 * squared_length(errors[:, self.penalty.weights])
        return np.asarray(np.maximum(excess, 0).reshape(theta.shape[:-1]))

    def gradient(self, theta: Floats) -> Floats:
        design, local = self.design, self.design.local(theta)
        if theta.ndim == 1 and design.matrix.size < _FEW_CELLS:
            total = design.matrix.dot(self.loss.slope(local.dot(design.matrix) - design.targets))
        else:
            local = local.reshape(-1, len(self.optimum))
            changes = design.local_change(theta - self.optimum).reshape(local.shape)
            total = np.empty(local.shape)
            for part, around in self._stacks(changes):
                total[part] = around.gradient(local[part], changes[part])
            total = total.reshape(theta.shape)
        return self.gradient_from(total, theta)

    def gradient_from(self, total: Floats, theta: Floats) -> Floats:
        """The cost's gradient, given that of the summed loss in the local parameters."""
        return self.penalty.add_ridge_gradient(self.design.gradient(total / self._rows), theta)

    def length(self, changes: Floats) -> Floats:
        """Of local changes, as a neighbourhood's radius is measured."""
        return np.sqrt(squared_length(changes @ self._from_local.T))

    def hessian(self, theta: Floats) -> Floats | None:
        design = self.design
        local, total = design.local(theta), np.zeros((len(theta), len(theta)))
        for part in blocks(self._rows, len(theta), len(theta)):
            matrix = design.matrix[:, part]
            if (curvatures := self.loss.curvature(local @ matrix - design.targets[part])) is None:
                return None
            total += (matrix * curvatures) @ matrix.T
        hessian = design.gradient(design.gradient(total / self._rows).T)
        return self.penalty.add_ridge_gradient(hessian, np.eye(len(theta)))

    def _stacks(self, changes: Floats) -> Iterator[tuple[slice, Neighbourhood]]:
        """A few θ at a time, with the smallest neighbourhood that holds them."""
        count = max(_STACK, 30_000 // self._rows)
        distances = self.length(changes)
        for first in range(0, len(changes), count):
            part = slice(first, first + count)
            yield part, self.everywhere.smallest_holding(distances[part].max())
