"""Advance a run a block of steps at a time.

A state is (1 + remembered arrays, n): θ, then whatever the rule remembers.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.objective import Objective
from linreg_gui.optimize.batches import Batches
from linreg_gui.optimize.loop import descend
from linreg_gui.optimize.method import OBJECTIVE
from linreg_gui.optimize.plan import Plan


class Block:
    """The steps from `first` to `last`. Their states are worked out only if somebody asks."""

    def __init__(self, first: int, count: int, end: Floats, fill: Callable[[], Floats]) -> None:
        self.first, self.last, self.end, self._fill = first, first + count, end, fill

    @classmethod
    def through(cls, first: int, states: Floats) -> "Block":
        return cls(first, len(states) - 1, states[-1], lambda: states)

    @cached_property
    def states(self) -> Floats:
        """(count + 1, parts, n), with both ends."""
        with np.errstate(all="ignore"):
            states = self._fill()
        states[-1] = self.end
        return states


class Stepper:
    """Runs the plain loop. A subclass may take a shortcut to the same numbers.

    A block's extent depends only on where it starts, so a step is the same however it is reached.
    """

    skips = False
    """Whether a block's end comes cheaper than its states."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.run, self.objective = plan, plan.run, plan.problem.objective
        self.rule, self.batches = plan.run.rule, None
        if plan.batching.stochastic:
            self.batches = Batches(plan.problem, plan.batching, plan.run.seed)
        self.start = np.zeros((1 + len(plan.run.optimizer.memory), plan.problem.size))
        self.start[0] = plan.start
        by_rows = plan.batching.stochastic or not self.objective.loss.quadratic
        self.cells_per_step = plan.problem.size * (plan.batching.size if by_rows else 1)

    @staticmethod
    def suits(plan: Plan) -> bool:
        return True

    def block(self, first: int, state: Floats) -> Block:
        return Block.through(first, self.walk(first, state, self._count(first)))

    @cached_property
    def stacking_key(self) -> Hashable:
        """Steppers for which this is equal differ only in their rates and starts."""
        plain = type(self) is Stepper and self.objective.stacks_runs and not self.batches
        if not plain or OBJECTIVE in self.run.optimizer.symbols:
            return self
        return self.objective, self.run.optimizer, *self.run.coefficients.items()

    def stacked_blocks(
        self, alike: Sequence["Stepper"], first: int, states: Sequence[Floats]
    ) -> list[Block]:
        """The next block of each of several steppers like this one, stepped as one array."""
        rates = [each.plan.schedule.rates(first, self._count(first)) for each in alike]
        stacked = np.stack(states, axis=1)[:, :, None]
        walked = self._walk(first, stacked, list(np.stack(rates, axis=1)[..., None, None]))
        return [Block.through(first, walked[:, :, k, 0].copy()) for k in range(len(alike))]

    def _count(self, first: int) -> int:
        cells = max(self.cells_per_step, 0 if self.batches else self.plan.problem.size**2 // 50)
        # A short run stops soon after its end, and a long one is looked over less often.
        usual = 32 if not first else 128 if first < 2048 else 320
        return max(1, min(usual, 200_000 // cells))

    def walk(self, first: int, state: Floats, count: int) -> Floats:
        """(count + 1, parts, n): the state at step `first`, and after each of the next steps."""
        return self._walk(first, state, self.plan.schedule.rates(first, count).tolist())

    def _walk(self, first: int, state: Floats, rates: Sequence[float | Floats]) -> Floats:
        theta, *memory = state
        count, last = len(rates), first + len(rates)
        objectives = self.objectives(first, count)
        visited = descend(
            theta, memory, self.rule, rates, objectives, lambda k, _: k == last, first
        )
        return np.concatenate([*state, *chain(*visited)]).reshape(count + 1, *state.shape)

    def objectives(self, first: int, count: int) -> Iterator[Objective]:
        """What each update that follows step `first` takes the gradient of."""
        return self.batches.objectives(first, count) if self.batches else repeat(self.objective)


def growing_count(first: int, least: int, most: int) -> int:
    """Blocks double in length from about `least` to about `most`, so that short runs stay cheap."""
    size = 1 << (max(1, min(max(first, least), most)).bit_length() - 1)
    return size - first % size
