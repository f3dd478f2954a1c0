"""Short steps on many rows, far from the optimum, under absolute or Huber loss.

Over a stretch of such steps most rows stay on their piece of the loss. They are screened once,
around where the stretch is heading, and its steps visit only the rest.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.objective import Objective
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.stepping import Block, Stepper
from linreg_gui.robust.design import sample_of
from linreg_gui.robust.objective import RobustObjective
from linreg_gui.robust.screening import radius_keeping

_MANY_CELLS = 1_000_000
_PLAIN_STEPS = 8
"""Screening costs about as much as this many steps, so a shorter run does without."""
_STEPS = 48
_MOST_KEPT = 0.5


class _Screened(Objective):
    """The same cost, with a gradient that is quicker within a radius of a centre."""

    factor = 1

    def __init__(self, whole: RobustObjective, centre: Floats, radius: float) -> None:
        self.loss, self.penalty = whole.loss, whole.penalty
        self._whole, self._centre = whole, centre
        design = whole.design
        residuals = design.local(centre) @ design.matrix - design.targets
        rows = replace(whole.everywhere, residuals=residuals, slopes=self.loss.slope(residuals))
        self._rows = rows.within(radius)

    def holds(self, theta: Floats) -> bool:
        return bool((self._whole.length(self._change(theta)) < self._rows.radius).all())

    def cost(self, theta: Floats) -> Floats:
        return self._whole.cost(theta)

    def hessian(self, theta: Floats) -> Floats | None:
        return self._whole.hessian(theta)

    def gradient(self, theta: Floats) -> Floats:
        if not self.holds(theta):
            return self._whole.gradient(theta)
        total = self._rows.gradient(self._whole.design.local(theta), self._change(theta))
        return self._whole.gradient_from(total, theta)

    def _change(self, theta: Floats) -> Floats:
        return self._whole.design.local_change(theta - self._centre)


class StretchStepper(Stepper):
    """Whether a block is a stretch, and what it screens, depend only on where it starts."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        assert isinstance(self.objective, RobustObjective)
        self._whole, design = self.objective, self.objective.design
        some = sample_of(len(design.targets), 1000)
        self._sample = design.matrix.take(some, axis=1), design.targets[some]

    @staticmethod
    def suits(plan: Plan) -> bool:
        objective = plan.problem.objective
        large = (
            isinstance(objective, RobustObjective) and objective.design.matrix.size > _MANY_CELLS
        )
        # A rule that searches along a line, or jumps, does not keep to a steady stride.
        return large and not plan.batching.stochastic and not plan.run.optimizer.natural_rate

    def block(self, first: int, state: Floats) -> Block:
        states = [*self.walk(first, state, 1)]
        if first >= _PLAIN_STEPS and (screened := self._ahead(states[0][0], states[1][0])):
            stepper = copy(self)
            stepper.objective = screened
            while len(states) <= _STEPS and screened.holds(states[-1][0]):
                states.append(stepper.walk(first + len(states) - 1, states[-1], 1)[1])
        return Block(first, len(states) - 1, states[-1], lambda: np.array(states))

    def _ahead(self, before: Floats, after: Floats) -> _Screened | None:
        """Screen for a stretch that goes on as this step did, if that would save time."""
        whole, design, (matrix, targets) = self._whole, self._whole.design, self._sample
        rows, reach = whole.everywhere, (after - before) * _STEPS / 2
        changes = design.local_change(np.array([reach, after - whole.optimum]))
        radius, distance = whole.length(changes).tolist()
        # The optimum's own neighbourhoods take over near it, and an oscillation goes nowhere.
        if not distance > max(rows.inner_radius, 2 * radius):
            return None
        residuals = design.local(before + reach) @ matrix - targets
        widest = radius_keeping(_MOST_KEPT, matrix, residuals, rows.whitening.to_local, rows.loss)
        return _Screened(whole, before + reach, radius) if 0 < radius < widest else None
