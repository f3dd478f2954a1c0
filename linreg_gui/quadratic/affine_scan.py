"""A parallel prefix scan, for steps that are affine maps but differ: batches, or a decaying rate.

A block is cut into segments of consecutive steps. All segments carry the basis vectors forward
together, which gives each one's map; composing those gives the state at the head of every segment.
"""

import math
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.threads import both_at_once
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.stepping import Block, Stepper, growing_count
from linreg_gui.optimize.theory import is_affine
from linreg_gui.quadratic.objective import QuadraticObjective

_MAX_STEP_WORK = 1200
_BLOCK_WORK = 6_000_000
_BLOCK_STEPS = 1 << 17
_BLOCK_EPOCHS = 256
_LONG_EPOCH = 4096
_SEGMENT_CELLS = 1 << 15


def _step_work(plan: Plan) -> int:
    """About how many nanoseconds a step takes in a segment."""
    size = plan.problem.size
    basis = size * (1 + len(plan.run.optimizer.memory)) + 1
    rows = plan.batching.size if plan.batching.stochastic else size
    return size * basis * (8 + rows) // 4 + 4 * size * rows


class AffineScanStepper(Stepper):
    skips = True
    _ahead: "_Segments | None" = None

    @staticmethod
    def suits(plan: Plan) -> bool:
        """Carrying a basis multiplies the arithmetic, so it pays only while steps are tiny."""
        return is_affine(plan.problem, plan.run) and _step_work(plan) <= _MAX_STEP_WORK

    def block(self, first: int, state: Floats) -> Block:
        ahead, self._ahead = self._ahead, None
        inputs = ahead if ahead and ahead.first == first else self._segments(first)
        if not inputs.scattered or inputs.last >= self.plan.last_step:
            return _scan(inputs, state)
        # Gathering waits for memory and scanning does not, so the next block's rows come meanwhile.
        block, self._ahead = both_at_once(
            partial(_scan, inputs, state), partial(self._segments, inputs.last)
        )
        return block

    def _segments(self, first: int) -> "_Segments":
        most = min(_BLOCK_STEPS, _BLOCK_WORK // _step_work(self.plan))
        epoch = self.plan.batching.steps_per_epoch
        count = growing_count(
            first, 256, min(most, _BLOCK_EPOCHS * epoch) if self.batches else most
        )
        if epoch >= _LONG_EPOCH:
            count = min(count, epoch - first % epoch)
        size = self.start.size
        # Enough segments to keep NumPy busy, and few enough that their maps stay in the cache.
        length = max(1, math.isqrt(count) // 8, count * size * (size + 1) // _SEGMENT_CELLS)
        length = min(count, 1 << length.bit_length())
        return _Segments(self, first, length, count // length)


def _scan(inputs: "_Segments", state: Floats) -> Block:
    size, length, segments = state.size, inputs.length, inputs.segments
    # A map is (size + 1)², to act on a state with a 1 after it.
    maps = np.repeat(np.eye(size + 1)[..., None], segments, axis=2)
    inputs.advance(maps[:size].reshape(*state.shape, size + 1, segments))
    heads = _prefix_scan(maps.transpose(2, 0, 1).copy(), np.append(state, 1.0))[:, :size, 0]

    def fill() -> Floats:
        states = np.empty((size, segments * length + 1))
        visited = np.empty((length, *state.shape, 1, segments))
        inputs.advance(heads[:-1].T.copy().reshape(visited.shape[1:]), visited)
        states[:, :-1] = (
            visited.reshape(length, size, segments).transpose(1, 2, 0).reshape(size, -1)
        )
        return states.T.reshape(-1, *state.shape)

    return Block(inputs.first, segments * length, heads[-1].reshape(state.shape).copy(), fill)


def _prefix_scan(maps: Floats, start: Floats) -> Floats:
    """(maps + 1, size, 1): where a vector stands after none of the maps, one, two, and so on."""
    heads = np.empty((len(maps) + 1, len(start), 1))
    heads[::2] = _prefix_scan(maps[1::2] @ maps[:-1:2], start) if len(maps) > 1 else start[:, None]
    heads[1::2] = maps[::2] @ heads[:-1:2]
    return heads


def _by_step(values: Floats, length: int) -> Floats:
    """(length, segments); or just (length,) if the values are all one, since scalars are faster."""
    if values.min() == values.max():
        return values[:length].copy()
    return values.reshape(-1, length).T.copy()


class _Segments:
    """The rates and the rows of a block's steps, with the segments along the last axis."""

    def __init__(self, stepper: Stepper, first: int, length: int, segments: int) -> None:
        assert isinstance(stepper.objective, QuadraticObjective)
        self._rule, self._objective = stepper.rule, stepper.objective
        self._batches = batches = stepper.batches
        count = length * segments
        self.first, self.last, self.length, self.segments = first, first + count, length, segments
        self.scattered = batches is not None and batches.are_scattered(count)
        self._rates = _by_step(stepper.plan.schedule.rates(first, count), length)
        if batches:
            order = batches.order(first, count).reshape(segments, length, -1).transpose(1, 2, 0)
            self._design, self._targets = batches.gather(order.copy())
            self._shares = _by_step(batches.shares(first, count), length)

    def advance(self, states: Floats, visited: Floats | None = None) -> None:
        """Move states of (parts, n, vectors, segments) to the ends of their segments, in place.

        The last vector is a real state. Any others are columns of a map's linear part, so the
        targets, which make its constant part, are left out of their gradients.
        """
        for index, rates in enumerate(self._rates):
            if visited is not None:
                visited[index] = states
            gradient = self._gradient(index, states[0])
            step, *memory = self._rule(rates, None, None, None, gradient, *states[1:])
            states[0] -= step
            for part, remembered in enumerate(memory, 1):
                states[part] = remembered

    def _gradient(self, index: int, theta: Floats) -> Floats:
        objective = self._objective
        if not self._batches:
            residuals = np.tensordot(objective.matrix, theta, 1)
            residuals[:, -1] -= objective.target[:, None]
            return objective.factor * np.tensordot(objective.matrix.T, residuals, 1)
        design = self._design[:, index]
        residuals = np.einsum("nbl,nvl->bvl", design, theta)
        residuals[:, -1] -= self._targets[index]
        residuals *= self._shares[index]
        gradient = np.einsum("nbl,bvl->nvl", design, residuals)
        return objective.penalty.add_ridge_gradient(gradient.T, theta.T).T
