"""A run's path, thinned for drawing: every early step, then a fixed number per doubling."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trajectory import Trajectory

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

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, problem: Problem, steps: Indices, thetas: Floats) -> "Trace":
        costs, excess = problem.objective.cost(thetas), problem.excess(thetas)
        return cls(frozen(steps), frozen(thetas), frozen(costs), frozen(excess))


class Tracer:
    """Extends a trajectory and records what it passes."""

    def __init__(self, trajectory: Trajectory) -> None:
        self._trajectory, self._problem = trajectory, trajectory.plan.problem
        self._steps, self._thetas = [np.arange(1)], [trajectory.plan.start[None]]
        self._trace: Trace | None = None
        self._next_sample = 0

    def extend(self) -> None:
        trajectory, first = self._trajectory, self._trajectory.reached
        trajectory.extend()
        last = trajectory.reached
        if last < self._next_sample and not trajectory.ending:
            return
        bucket = max(1, (1 << first.bit_length()) // (2 * _BUCKETS_PER_DOUBLING))
        for steps, thetas in trajectory.history(first + 1, last):
            kept = slice(None) if first < _WHOLE_STEPS else self._extremes(thetas, bucket)
            self._steps.append(steps[kept])
            self._thetas.append(thetas[kept].copy())
        self._next_sample = last + bucket if last >= _WHOLE_STEPS else 0
        self._trace = None

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            steps, thetas = np.concatenate(self._steps), np.concatenate(self._thetas)
            self._steps, self._thetas = [steps], [thetas]
            self._trace = Trace.of(self._problem, steps, thetas)
        return self._trace

    def _extremes(self, thetas: Floats, bucket: int) -> Indices:
        """In each bucket, keep the steps furthest across the valley and along it, both ways."""
        count = len(thetas)
        bucket = min(bucket, count)
        whole = count - count % bucket
        axes = self._problem.curvature.eigenvectors[[0, -1]]
        with np.errstate(all="ignore"):
            positions = (axes @ thetas[:whole].T).reshape(2, -1, bucket)
        offsets = np.arange(0, whole, bucket)
        extremes = np.append(positions.argmin(axis=2) + offsets, positions.argmax(axis=2) + offsets)
        return np.array(sorted({*extremes.tolist(), count - 1}))
