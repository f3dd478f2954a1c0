"""A run's path, thinned for drawing: every early step, then a fixed number per doubling."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trajectory import Trajectory

_MANY_CELLS = 100_000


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
        costs, excess = problem.cost_and_excess(thetas)
        return cls(frozen(steps), frozen(thetas), frozen(costs), frozen(excess))


class Tracer:
    """Extends a trajectory and records what it passes."""

    def __init__(self, trajectory: Trajectory) -> None:
        self._trajectory, self._problem = trajectory, trajectory.plan.problem
        self._trace = Trace.of(self._problem, np.arange(1), trajectory.plan.start[None])
        self._pending: list[tuple[Indices, Floats]] = []
        self._next_sample = 0
        # Where each sample's cost takes a pass over many rows, fewer are kept: these many
        # first steps, and then these many buckets each time that the count of steps doubles.
        by_rows = not self._problem.objective.loss.quadratic
        costly = by_rows and self._problem.training.rows * self._problem.size > _MANY_CELLS
        self._whole_steps, self._buckets = (32, 4) if costly else (1024, 64)

    def extend(self) -> None:
        trajectory, first = self._trajectory, self._trajectory.reached
        trajectory.extend()
        last = trajectory.reached
        if last < self._next_sample and not trajectory.ending:
            return
        bucket = max(1, (1 << first.bit_length()) // (2 * self._buckets))
        for steps, thetas in trajectory.history(first + 1, last):
            early = first < self._whole_steps
            kept = np.arange(len(steps)) if early else self._extremes(thetas, bucket)
            self._pending.append((steps[kept], thetas[kept]))
        self._next_sample = last + bucket if last >= self._whole_steps else 0

    @property
    def trace(self) -> Trace:
        if self._pending:
            new = Trace.of(self._problem, *map(np.concatenate, zip(*self._pending, strict=True)))
            parts = zip(vars(self._trace).values(), vars(new).values(), strict=True)
            self._trace, self._pending = Trace(*(frozen(np.concatenate(p)) for p in parts)), []
        return self._trace

    def _extremes(self, thetas: Floats, bucket: int) -> Indices:
        """In each bucket, keep the steps furthest across the valley and along it, both ways.

        Under noise keep the lowest too, or the cost's floor would seem to rise as buckets widen.
        """
        count = len(thetas)
        bucket = min(bucket, count)
        whole = count - count % bucket
        axes = self._problem.curvature.eigenvectors[[0, -1]]
        with np.errstate(all="ignore"):
            positions = (axes @ thetas[:whole].T).reshape(2, -1, bucket)
        offsets = np.arange(0, whole, bucket)
        places = [*positions.argmin(axis=2), *positions.argmax(axis=2)]
        if self._trajectory.plan.batching.stochastic:
            errors = thetas[:whole] - self._problem.optimum
            with np.errstate(all="ignore"):
                heights = np.einsum("ij,ij->i", errors @ self._problem.curvature.hessian, errors)
            places.append(heights.reshape(-1, bucket).argmin(axis=1))
        return np.array(sorted({*(np.array(places) + offsets).ravel().tolist(), count - 1}))
