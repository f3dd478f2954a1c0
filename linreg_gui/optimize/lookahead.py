"""Tell a run that has converged from one that is only swinging through the optimum."""

import math

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.stepping import Stepper

_LEAST_STEPS = 256
_MOST_CELLS = 50_000_000
_MOST_STEPS = 200_000


class Lookahead:
    """Steps ahead of a θ that matches the exact solution, to see that it goes on matching."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        # Momentum's swings die down by a factor of e in 2 / (1 − β) steps.
        swing = math.ceil(10 / (1 - stepper.run.inertia))
        least = min(_LEAST_STEPS, _MOST_CELLS // stepper.cells_per_step)
        self._span = min(max(least, swing), _MOST_STEPS)
        self._matching, self._state, self._left = range(0), stepper.start, False

    def leaves_at(self, step: int, state: Floats) -> int | None:
        """Given a state that matches, the step at which the run leaves again; None if it stays."""
        if step not in self._matching:
            self._matching, self._state, self._left = range(step, step + 1), state, False
        first, problem = self._matching.start, self._stepper.plan.problem
        while not self._left and self._matching.stop <= step + self._span:
            block = self._stepper.block(self._matching[-1], self._state)
            misses = ~problem.converged(block.states[1:, 0])
            self._state, self._left = block.end, bool(misses.any())
            stop = block.first + 1 + int(misses.argmax()) if self._left else block.last + 1
            self._matching = range(first, stop)
        return self._matching.stop if self._matching.stop <= step + self._span else None
