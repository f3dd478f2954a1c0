"""A run in progress. It keeps checkpoints, not steps, yet any step can be revisited."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.optimize.batches import NO_ROW
from linreg_gui.optimize.lookahead import Lookahead
from linreg_gui.optimize.snapshot import Snapshot, Status, Update, moving_away, take_snapshot
from linreg_gui.optimize.stepping import Block, Stepper
from linreg_gui.optimize.stopping import Ending, Stopper
from linreg_gui.optimize.trajectory import Trajectory

_MAX_CHECKPOINTS = 2048


class Descent(Trajectory):
    def __init__(self, stepper: Stepper) -> None:
        self.plan, self.stepper, self.reached = stepper.plan, stepper, 0
        self._lookahead = Lookahead(self.stepper)
        self._stopper = Stopper(self.stepper, self._lookahead)
        self._head = self.stepper.start
        self._checkpoints = [(0, self._head)]
        self._blocks_done, self._stride = 0, 1
        self._visited: Block | None = None
        self._newest: Block | None = None
        self._next: Block | None = None
        with np.errstate(all="ignore"):
            self.ending = self._stopper.at_start()

    @np.errstate(all="ignore")
    def prepare_with(self, others: Iterable[Trajectory]) -> None:
        alike = [each for each in others if isinstance(each, Descent) and self._keeps_step(each)]
        if len(alike) > 1 and not self._next:
            steppers, heads = [each.stepper for each in alike], [each._head for each in alike]
            blocks = self.stepper.stacked_blocks(steppers, self.reached, heads)
            for each, block in zip(alike, blocks, strict=True):
                each._next = block

    def _keeps_step(self, other: "Descent") -> bool:
        waiting = other.reached == self.reached and not (other.ending or other._next)
        return waiting and other.stepper.stacking_key == self.stepper.stacking_key

    def extend(self) -> None:
        with np.errstate(all="ignore"):
            block = self._next or self.stepper.block(self.reached, self._head)
            self._newest, self._next = block, None
            self.reached, self.ending = self._stopper.within(block) or (block.last, None)
        self._head = block.end
        self._blocks_done += 1
        if self._blocks_done % self._stride == 0 and not self.ending:
            self._checkpoints.append((block.last, block.end.copy()))
            if len(self._checkpoints) > _MAX_CHECKPOINTS:
                self._checkpoints, self._stride = self._checkpoints[::2], 2 * self._stride

    def history(self, first: int = 0, last: int | None = None) -> Iterator[tuple[Indices, Floats]]:
        last = self.reached if last is None else min(last, self.reached)
        if first == 0:
            yield np.arange(1), self.stepper.start[:1]
            first = 1
        while first <= last:
            block = self._block_ending_with(first)
            steps = np.arange(first, min(last, block.last) + 1)
            yield steps, block.states[first - block.first :, 0][: len(steps)]
            first = block.last + 1

    @np.errstate(all="ignore")
    def _describe(self, step: int, ending: Ending | None) -> Snapshot:
        state, arrival, departure = self.stepper.start, None, None
        if step:
            block = self._block_ending_with(step)
            before, state = block.states[step - block.first - 1 : step - block.first + 1].copy()
            arrival = self._update(step - 1, before, state)
        if not ending:
            departure = self._update(step, state, self.stepper.walk(step, state, 1)[1])
        status = self._status(step, state, ending)
        return take_snapshot(self.plan.problem, step, state[0], status, ending, arrival, departure)

    def _status(self, step: int, state: Floats, ending: Ending | None) -> Status:
        matches = self.plan.problem.converged(state[0])
        if ending == "converged" or (matches and self._lookahead.leaves_at(step, state) is None):
            return "converged"
        if step and (ending == "overflow" or moving_away(self.plan, step, state[0])):
            return "diverged"
        return "unfinished"

    def _update(self, first: int, before: Floats, after: Floats) -> Update:
        stepper = self.stepper
        objective = next(stepper.objectives(first, 1))
        rows = stepper.batches.order(first, 1)[0] if stepper.batches else None
        costs = stepper.objective.cost(np.array([before[0], after[0]])).tolist()
        used = None if rows is None else rows[rows != NO_ROW]
        rate, gradient = self.plan.schedule.rate(first), objective.gradient(before[0])
        return Update(first + 1, rate, objective, gradient, before, after, costs[0], costs[1], used)

    def _block_ending_with(self, step: int) -> Block:
        """Find the block that holds the update from step − 1 to step."""
        for block in (self._visited, self._newest):
            if block and block.first < step <= block.last:
                self._visited = block
                return block
        first, state = self._checkpoints[
            bisect_left(self._checkpoints, step, key=lambda c: c[0]) - 1
        ]
        if self._visited and first < self._visited.last < step:
            first, state = self._visited.last, self._visited.end
        with np.errstate(all="ignore"):
            block = self.stepper.block(first, state)
            while block.last < step:
                block = self.stepper.block(block.last, block.end)
        self._visited = block
        return block
