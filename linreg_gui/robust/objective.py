"""The cost and its gradient under absolute or Huber loss, in blocks of rows that fit the cache."""

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.model.losses import Loss
from linreg_gui.model.objective import Objective
from linreg_gui.model.penalty import Penalty
from linreg_gui.robust.design import Design, blocks
from linreg_gui.robust.exact import Solution

_STACK = 32


def rise_above_tangents(loss: Loss, residuals: Floats, tangents: Floats) -> Floats:
    """How far the loss is above its tangents of these slopes, summed over the last axis.

    With the optimum's slopes this is the cost above the minimum. No row's share is negative, so
    nothing cancels, and a far outlier's is zero.
    """
    slopes = loss.slope(residuals)
    slopes -= tangents
    if not loss.smooth:
        return np.asarray(np.vecdot(slopes, residuals))
    return np.asarray(np.vecdot(slopes, residuals - tangents) - np.vecdot(slopes, slopes) / 2)


class RobustObjective(Objective):
    factor = 1

    def __init__(self, design: Design, loss: Loss, penalty: Penalty, solution: Solution) -> None:
        self.loss, self.penalty, self._design, self._solution = loss, penalty, design, solution
        self.optimum = design.theta(solution.local)
        self.minimum = float(loss.value(solution.residuals).mean() + penalty.value(self.optimum))

    def cost(self, theta: Floats) -> Floats:
        return self.minimum + self.excess(theta)

    @np.errstate(all="ignore")
    def excess(self, theta: Floats) -> Floats:
        design, best, errors = self._design, self._solution, theta - self.optimum
        changes = design.local_change(errors).reshape(-1, len(self.optimum))
        total = np.zeros(len(changes))
        for first in range(0, len(changes), _STACK):
            some = changes[first : first + _STACK]
            for part in blocks(len(design.targets), max(some.shape)):
                residuals = some @ design.matrix[:, part] + best.residuals[part]
                total[first : first + _STACK] += rise_above_tangents(
                    self.loss, residuals, best.slopes[part]
                )
        excess = total.reshape(theta.shape[:-1]) / len(design.targets)
        if self.penalty.l2:
            excess = excess + self.penalty.l2 / 2 * squared_length(
                errors[..., self.penalty.weights]
            )
        return np.asarray(np.maximum(excess, 0))

    def gradient(self, theta: Floats) -> Floats:
        design = self._design
        local, total = design.local(theta), np.zeros(theta.shape)
        for part in blocks(len(design.targets), theta.size):
            matrix = design.matrix[:, part]
            total += self.loss.slope(local @ matrix - design.targets[part]) @ matrix.T
        return self.penalty.add_ridge_gradient(design.gradient(total / len(design.targets)), theta)

    def hessian(self, theta: Floats) -> Floats | None:
        design = self._design
        local, total = design.local(theta), np.zeros((len(theta), len(theta)))
        for part in blocks(len(design.targets), len(theta)):
            matrix = design.matrix[:, part]
            if (curvatures := self.loss.curvature(local @ matrix - design.targets[part])) is None:
                return None
            total += (matrix * curvatures) @ matrix.T
        hessian = design.gradient(design.gradient(total / len(design.targets)).T)
        return self.penalty.add_ridge_gradient(hessian, np.eye(len(theta)))
