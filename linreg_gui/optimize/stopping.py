"""Where a run ends."""

from typing import Literal, cast

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask, squared_length
from linreg_gui.optimize.lookahead import Lookahead
from linreg_gui.optimize.stepping import Block, Stepper

Ending = Literal["converged", "steps", "cost", "gradient", "budget", "overflow"]


class Stopper:
    """Is shown each block of a run, once and in order, and finds the last step."""

    def __init__(self, stepper: Stepper, lookahead: Lookahead) -> None:
        self._plan = plan = stepper.plan
        self._problem, self._skips, self._start = plan.problem, stepper.skips, stepper.start
        self._lookahead = lookahead
        self._rule = cast(Ending, plan.run.stopping_rule)
        self._out_of_steps: Ending = "steps" if self._rule == "steps" else "budget"
        self._tolerance = plan.run.tolerance or 0.0
        self._compared = plan.start
        self._moderate = True
        """Whether the cost was far from overflowing at the end of the last block."""

    def at_start(self) -> Ending | None:
        if self._rule in ("converged", "gradient") and self._arrivals(0, self._start[None]).any():
            return self._rule
        return None if self._plan.last_step else self._out_of_steps

    def within(self, block: Block) -> tuple[int, Ending] | None:
        """The earliest ending in the block; of two on one step, the one listed first."""
        ends: list[tuple[int, Ending]] = []
        if (met := self._met(block)) is not None and met.any():
            ends.append((block.first + 1 + int(met.argmax()), self._rule))
        if block.last >= self._plan.last_step:
            ends.append((self._plan.last_step, self._out_of_steps))
        if (overflowed := self._overflowed(block)) is not None and overflowed.any():
            ends.append((block.first + int(overflowed.argmax()), "overflow"))
        return min(ends, key=lambda end: end[0], default=None)

    def _overflowed(self, block: Block) -> Mask | None:
        """Mark the steps after the block's first whose numbers have overflowed."""
        if not self._problem.objective.loss.quadratic and np.abs(block.states).max() < 1e100:
            # Its cost grows too slowly to overflow yet, and takes a pass over the rows.
            return None
        cost = self._problem.objective.cost
        # A run that flies out and comes back may overflow between two ends that are finite.
        began_moderate = self._moderate
        self._moderate = bool(cost(block.end[0]) / 1e6 <= self._plan.usual_cost)
        if self._skips and block.first and began_moderate and self._moderate:
            return None
        states = block.states[1:]
        return np.asarray(~(np.isfinite(cost(states[:, 0])) & np.isfinite(states).all(axis=(1, 2))))

    def _met(self, block: Block) -> Mask | None:
        """Mark the steps after the block's first that meet the rule."""
        if self._rule == "steps":
            return None
        if self._rule == "cost":
            return self._cost_is_flat(block)
        # A run that has arrived stays there, so a block's end speaks for the whole of it.
        whole = self._skips and block.first and block.last <= self._plan.last_step
        steady = self._rule == "converged" or (self._plan.predictable and not self._plan.run.beta)
        if whole and steady and not self._arrived(block.end[0]):
            return None
        return self._arrivals(block.first + 1, block.states[1:])

    def _arrivals(self, first: int, states: Floats) -> Mask:
        """Mark the states that meet the rule, less any passing swings before the first of them."""
        met = self._arrived(states[:, 0])
        while self._rule == "converged" and met.any():
            index = int(met.argmax())
            if (leaves := self._lookahead.leaves_at(first + index, states[index])) is None:
                break
            met[: leaves - first] = False
        return met

    def _arrived(self, theta: Floats) -> Mask:
        if self._rule == "converged":
            return self._problem.converged(theta)
        gradient = self._problem.objective.shortest_subgradient(theta)
        return squared_length(gradient / self._tolerance) <= 1

    def _cost_is_flat(self, block: Block) -> Mask:
        # One batch may leave the cost unchanged by chance, so whole epochs are compared.
        epoch, thetas = self._plan.batching.steps_per_epoch, block.states[1:, 0]
        judged = slice(-(block.first + 1) % epoch, None, epoch)
        compared = np.vstack([self._compared, thetas[judged]])
        self._compared = compared[-1]
        fall = -np.diff(self._problem.excess(compared))
        met = np.zeros(len(thetas), dtype=bool)
        met[judged] = np.abs(fall) <= self._tolerance
        if self._plan.batching.stochastic:
            # Noise never leaves the cost still, so a rise counts too, unless it is an explosion.
            moderate = self._problem.objective.cost(compared[1:]) <= 2 * self._plan.usual_cost
            met[judged] |= (fall < 0) & moderate
        return met
