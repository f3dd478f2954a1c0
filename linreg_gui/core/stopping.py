"""Where a run ends."""

from typing import Literal

import numpy as np

from linreg_gui.core.arrays import Floats, Mask
from linreg_gui.core.plan import Plan
from linreg_gui.core.stepping import Block

Ending = Literal["converged", "steps", "cost", "gradient", "budget", "overflow"]


class Stopper:
    """Is shown each block of a run, once and in order, and finds the last step."""

    def __init__(self, plan: Plan, skips: bool) -> None:
        self._plan, self._problem, self._skips = plan, plan.problem, skips
        self._rule = plan.run.stopping_rule
        self._out_of_steps: Ending = "steps" if self._rule == "steps" else "budget"
        self._epoch_excess = np.inf

    def at_start(self) -> tuple[int, Ending] | None:
        if self._rule == "converged" and self._problem.converged(self._plan.start):
            return 0, "converged"
        return None if self._plan.last_step else (0, self._out_of_steps)

    def within(self, block: Block) -> tuple[int, Ending] | None:
        ends: list[tuple[int, Ending]] = []
        if not self._finite(block.end[None])[0]:
            ends.append((block.first + int(np.argmin(self._finite(block.states))) - 1, "overflow"))
        met = self._met(block)
        if met is not None and met.any():
            ends.append((block.first + int(met.argmax()), self._rule))  # type: ignore[arg-type]
        if block.last >= self._plan.last_step:
            ends.append((self._plan.last_step, self._out_of_steps))
        return min(ends, key=lambda end: end[0], default=None)

    def _finite(self, states: Floats) -> Mask:
        costs = self._problem.objective.cost(states[:, 0])
        return np.asarray(np.isfinite(costs) & np.isfinite(states).all(axis=(1, 2)))

    def _met(self, block: Block) -> Mask | None:
        """Mark the block's steps that meet the rule."""
        problem, tolerance = self._problem, self._plan.run.tolerance or 0.0
        if self._rule == "steps":
            return None
        if self._rule == "converged":
            early = block.first < 64 or block.last > self._plan.last_step
            if self._skips and not early and not problem.converged(block.end[0]):
                return None
            return problem.converged(block.states[:, 0])
        thetas = block.states[:, 0]
        if self._rule == "gradient":
            return np.asarray(
                np.hypot.reduce(abs(problem.objective.steepest(thetas)), 1) <= tolerance
            )
        # One batch may leave the cost unchanged by chance, so whole epochs are compared.
        epoch = self._plan.steps_per_epoch
        judged = slice(-block.first % epoch, -1, epoch)
        excess = np.append(self._epoch_excess, problem.excess(thetas[judged]))
        self._epoch_excess = excess[-1]
        fall = -np.diff(excess)
        met = np.zeros(len(thetas), dtype=bool)
        met[judged] = (fall if self._plan.stochastic else np.abs(fall)) <= tolerance
        return met
