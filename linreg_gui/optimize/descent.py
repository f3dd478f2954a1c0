"""A run in progress. It keeps checkpoints, not steps, yet any step can be revisited."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.optimize.lookahead import Lookahead
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.snapshot import Snapshot, take_snapshot
from linreg_gui.optimize.stepping import Block, Stepper
from linreg_gui.optimize.stopping import Ending, Stopper
from linreg_gui.quadratic.affine_scan import Lanes, lanes_pay
from linreg_gui.quadratic.matrix_power import Leap
from linreg_gui.quadratic.problem import Problem

_MAX_CHECKPOINTS = 2048


class Descent:
    """Belongs to one thread at a time; its `plan` and its snapshots may be shared."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.plan = plan = Plan(problem, run)
        self.stepper = (Leap if plan.leaps else Lanes if lanes_pay(plan) else Stepper)(plan)
        self.reached = 0
        """The furthest step computed so far: the run's last, once it has an `ending`."""
        self._lookahead = Lookahead(self.stepper)
        self._stopper = Stopper(self.stepper, self._lookahead)
        self._head = self.stepper.start
        self._checkpoints = [(0, self._head)]
        self._blocks_done, self._stride = 0, 1
        self._visited: Block | None = None
        self._newest: Block | None = None
        with np.errstate(all="ignore"):
            self.ending: Ending | None = self._stopper.at_start()

    def extend(self) -> Block:
        """Compute the next block of a run that has not ended."""
        with np.errstate(all="ignore"):
            self._newest = block = self.stepper.block(self.reached, self._head)
            self.reached, self.ending = self._stopper.within(block) or (block.last, None)
        self._head = block.end
        self._blocks_done += 1
        if self._blocks_done % self._stride == 0 and not self.ending:
            self._checkpoints.append((block.last, block.end.copy()))
            if len(self._checkpoints) > _MAX_CHECKPOINTS:
                self._checkpoints, self._stride = self._checkpoints[::2], 2 * self._stride
        return block

    def finish(self, progress: Progress = unwatched) -> Snapshot:
        """Run to the end, and describe the last step."""
        return self.snapshot(self.plan.last_step, progress)

    def snapshot(self, step: int, progress: Progress = unwatched) -> Snapshot:
        """Describe a step, or the last one if the run ends sooner."""
        while not self.ending and self.reached <= step:
            progress(self.reached / max(1, step))
            self.extend()
        step = min(step, self.reached)
        ending = self.ending if step == self.reached else None
        if not step:
            return take_snapshot(self.stepper, self._lookahead, 0, None, self.stepper.start, ending)
        block = self._block_ending_with(step)
        before, state = block.states[step - block.first - 1 : step - block.first + 1].copy()
        return take_snapshot(self.stepper, self._lookahead, step, before, state, ending)

    def history(self, first: int = 0, last: int | None = None) -> Iterator[tuple[Indices, Floats]]:
        """Yield step numbers and their θ, a block at a time, for steps already reached."""
        last = self.reached if last is None else min(last, self.reached)
        if first == 0:
            yield np.arange(1), self.stepper.start[:1]
            first = 1
        while first <= last:
            block = self._block_ending_with(first)
            steps = np.arange(first, min(last, block.last) + 1)
            yield steps, block.states[steps - block.first, 0]
            first = block.last + 1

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
