"""Tell a run that has converged from one that is only swinging through the optimum."""

import math

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.stepping import Stepper

_USUAL_STEPS = 256
_FEW_STEPS = 32
_MOST_CELLS = 50_000_000
_MOST_STEPS = 200_000


class Lookahead:
    """Steps ahead of a θ that matches the exact solution, to see that it goes on matching."""

    def __init__(self, stepper: Stepper) -> None:
        self._stepper = stepper
        # Momentum's swings die down by a factor of e in 2 / (1 − β) steps.
        self._swing = min(math.ceil(10 / (1 - stepper.run.inertia)), _MOST_STEPS)
        self._usual = min(_USUAL_STEPS, _MOST_CELLS // stepper.cells_per_step)
        self._matching, self._state, self._left = range(0), stepper.start, False

    def leaves_at(self, step: int, state: Floats) -> int | None:
        """Given a state that matches, the step at which the run leaves again; None if it stays."""
        if step not in self._matching:
            self._matching, self._state, self._left = range(step, step + 1), state, False
        stepper, first, last = self._stepper, self._matching.start, step + self._span(step)
        while not self._left and self._matching.stop <= last:
            known = self._matching[-1]
            if stepper.skips and last - known > _FEW_STEPS:
                states = stepper.block(known, self._state).states
            else:
                states = stepper.walk(known, self._state, min(last - known, _FEW_STEPS))
            misses = ~stepper.plan.problem.converged(states[1:, 0])
            self._state, self._left = states[-1], bool(misses.any())
            matched = int(misses.argmax()) if self._left else len(misses)
            self._matching = range(first, known + 1 + matched)
        return self._matching.stop if self._matching.stop <= last else None

    def _span(self, step: int) -> int:
        """A rule that remembers nothing cannot drift back faster than it came."""
        remembers = self._stepper.run.optimizer.memory or self._stepper.batches
        return max(self._swing, self._usual if remembers else min(self._usual, step // 4))
