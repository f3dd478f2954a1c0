"""Take steps one at a time: the definition that the faster steppers must agree with.

A state is (1 + remembered arrays, n): θ, then whatever the rule remembers.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.batches import Batches
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import soft_threshold

Gradient = Callable[[Floats], Floats]


class Block:
    """The steps from `first` to `last`. Their states are worked out only if somebody asks."""

    def __init__(self, first: int, count: int, end: Floats, fill: Callable[[], Floats]) -> None:
        self.first, self.last, self.end, self._fill = first, first + count, end, fill

    @cached_property
    def states(self) -> Floats:
        """(count + 1, parts, n), with both ends."""
        with np.errstate(all="ignore"):
            states = self._fill()
        states[-1] = self.end
        return states


class Stepper:
    """Advances a run a block at a time.

    A block's extent depends only on where it starts, so a step is the same however it is reached.
    """

    skips = False
    """Whether a block's end comes cheaper than its states."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.run, self.objective = plan, plan.run, plan.problem.objective
        self.batches = None
        if plan.stochastic:
            self.batches = Batches(plan.problem, plan.batch_size, plan.run.seed)
        self.start = np.zeros((1 + len(plan.run.optimizer.memory), plan.problem.size))
        self.start[0] = plan.start
        self.cells_per_step = plan.problem.size * (plan.batch_size if plan.stochastic else 1)

    def block(self, first: int, state: Floats) -> Block:
        gathered = 200_000 // self.cells_per_step
        count = max(1, min(128, gathered if self.batches else 10_000_000 // state.shape[1] ** 2))
        states = self.walk(first, state, count)
        return Block(first, count, states[-1], lambda: states)

    def walk(self, first: int, state: Floats, count: int) -> Floats:
        run, rule, weights = self.run, self.run.optimizer.rule, self.objective.weights
        pull = self.objective.factor * self.objective.l1
        theta, *memory = state
        visited = [theta, *memory]
        rates = self.plan.rates(first, count).tolist()
        steps = zip(rates, self.gradients(first, count), strict=True)
        for number, (rate, gradient) in enumerate(steps, first + 1):
            step, *memory = rule(run, rate, number, gradient(theta), *memory)
            theta = theta + step
            if pull:
                theta[weights] = soft_threshold(theta[weights], rate * pull)
            visited += theta, *memory
        return np.concatenate(visited).reshape(count + 1, *state.shape)

    def gradients(self, first: int, count: int) -> Iterator[Gradient]:
        """Yield the gradient function of each update that follows step `first`."""
        if self.batches is None:
            yield from [self.objective.gradient] * count
            return
        design, targets = self.batches.gather(self.batches.order(first, count))
        shares = self.batches.shares(first, count).tolist()
        designs = np.ascontiguousarray(design.transpose(1, 0, 2))
        for batch in zip(designs, targets, shares, strict=True):
            yield partial(self._batch_gradient, *batch)

    def _batch_gradient(self, z: Floats, y: Floats, share: float, theta: Floats) -> Floats:
        return self.objective.add_ridge(share * z.dot(theta.dot(z) - y), theta)


def growing_count(first: int, least: int, most: int) -> int:
    """Blocks double in length from about `least` to about `most`, so that short runs stay cheap."""
    size = 1 << (max(1, min(max(first, least), most)).bit_length() - 1)
    return size - first % size
