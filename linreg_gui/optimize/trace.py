"""A run's path, thinned for drawing: every early step, then a fixed number per doubling."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.optimize.descent import Descent
from linreg_gui.optimize.stepping import Block

_WHOLE_STEPS = 1024
_BUCKETS_PER_DOUBLING = 64


@dataclass(frozen=True, eq=False)
class Trace:
    """Samples in order of step, from step 0 to the furthest one reached."""

    steps: Indices
    thetas: Floats
    """(samples, n)"""
    costs: Floats
    excess: Floats
    """The cost above the minimum."""


class Tracer:
    """Extends a descent and records what it passes."""

    def __init__(self, descent: Descent) -> None:
        self.descent = descent
        self._steps, self._thetas = [np.arange(1)], [descent.plan.start[None]]
        self._trace: Trace | None = None
        self._next_sample = 0

    def extend(self) -> None:
        block = self.descent.extend()
        last = self.descent.reached
        if last < self._next_sample and not self.descent.ending:
            return
        bucket = max(1, (1 << block.first.bit_length()) // (2 * _BUCKETS_PER_DOUBLING))
        if block.first < _WHOLE_STEPS:
            kept = np.arange(1, last - block.first + 1)
        else:
            kept = self._extremes(block, last - block.first, bucket)
        self._steps.append(block.first + kept)
        self._thetas.append(block.states[kept, 0])
        self._next_sample = last + bucket if last >= _WHOLE_STEPS else 0
        self._trace = None

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            steps, thetas = np.concatenate(self._steps), np.concatenate(self._thetas)
            self._steps, self._thetas = [steps], [thetas]
            problem = self.descent.plan.problem
            with np.errstate(all="ignore"):
                costs, excess = problem.objective.cost(thetas), problem.excess(thetas)
            self._trace = Trace(frozen(steps), frozen(thetas), frozen(costs), frozen(excess))
        return self._trace

    def _extremes(self, block: Block, count: int, bucket: int) -> Indices:
        """In each bucket, keep the steps furthest across the valley and along it, both ways."""
        if not count:
            return np.arange(0)
        bucket = min(bucket, count)
        whole = count - count % bucket
        axes = self.descent.plan.problem.directions[[0, -1]]
        with np.errstate(all="ignore"):
            positions = (axes @ block.states[1 : whole + 1, 0].T).reshape(2, -1, bucket)
        offsets = np.arange(1, whole + 1, bucket)
        extremes = np.append(positions.argmin(axis=2) + offsets, positions.argmax(axis=2) + offsets)
        return np.array(sorted({*extremes.tolist(), count}))
