"""Advance a run whose steps are affine maps that differ: batches, or a decaying rate.

A block is cut into lanes of consecutive steps. All lanes carry the basis vectors forward together,
which gives each lane's map; chaining those gives the state at the head of every lane.
"""

import math

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.stepping import Block, Stepper, growing_count

_MAX_STEP_WORK = 1200
_BLOCK_WORK = 6_000_000
_BLOCK_STEPS = 1 << 17
_BLOCK_EPOCHS = 256
_LONG_EPOCH = 4096
_LANE_CELLS = 1 << 16


def lanes_pay(plan: Plan) -> bool:
    """Carrying a basis multiplies the arithmetic, so it pays only while steps are tiny."""
    affine = plan.run.optimizer.linear and not plan.problem.model.l1
    return bool(affine) and _step_work(plan) <= _MAX_STEP_WORK


def _step_work(plan: Plan) -> int:
    """About how many nanoseconds a step takes in a lane."""
    size = plan.problem.size
    basis = size * (1 + len(plan.run.optimizer.memory)) + 1
    rows = plan.batch_size if plan.stochastic else size
    return size * basis * (8 + rows) // 4 + 4 * size * rows


class Lanes(Stepper):
    skips = True

    def block(self, first: int, state: Floats) -> Block:
        most = min(_BLOCK_STEPS, _BLOCK_WORK // _step_work(self.plan))
        epoch = self.plan.steps_per_epoch
        count = growing_count(
            first, 256, min(most, _BLOCK_EPOCHS * epoch) if self.batches else most
        )
        if epoch >= _LONG_EPOCH:
            count = min(count, epoch - first % epoch)
        size = state.size
        # Enough lanes to keep NumPy busy, and few enough that their maps stay in the cache.
        length = max(1, math.isqrt(count) // 8, count * size * (size + 1) // _LANE_CELLS)
        length = min(count, 1 << length.bit_length())
        lanes = count // length
        course = _Course(self, first, length, lanes)

        # A map is (size + 1)², to act on a state with a 1 after it.
        maps = np.repeat(np.eye(size + 1)[..., None], lanes, axis=2)
        course.drive(maps[:size].reshape(*state.shape, size + 1, lanes))
        heads = _chain(maps.transpose(2, 0, 1).copy(), np.append(state, 1.0))[:, :size, 0]

        def fill() -> Floats:
            states = np.empty((size, lanes * length + 1))
            visited = np.empty((length, *state.shape, 1, lanes))
            course.drive(heads[:-1].T.copy().reshape(visited.shape[1:]), visited)
            states[:, :-1] = (
                visited.reshape(length, size, lanes).transpose(1, 2, 0).reshape(size, -1)
            )
            return states.T.reshape(-1, *state.shape)

        return Block(first, lanes * length, heads[-1].reshape(state.shape).copy(), fill)


def _chain(maps: Floats, start: Floats) -> Floats:
    """(maps + 1, size, 1): where a vector stands after none of the maps, one, two, and so on."""
    heads = np.empty((len(maps) + 1, len(start), 1))
    heads[::2] = _chain(maps[1::2] @ maps[:-1:2], start) if len(maps) > 1 else start[:, None]
    heads[1::2] = maps[::2] @ heads[:-1:2]
    return heads


def _by_step(values: Floats, length: int) -> Floats:
    """(length, lanes); or just (length,) if the values are all one, since scalars are faster."""
    if values.min() == values.max():
        return values[:length].copy()
    return values.reshape(-1, length).T.copy()


class _Course:
    """The rates and the rows of a block's steps, with the lanes along the last axis."""

    def __init__(self, stepper: Stepper, first: int, length: int, lanes: int) -> None:
        self._run, self._objective = stepper.run, stepper.objective
        self._batches = batches = stepper.batches
        count = length * lanes
        self._rates = _by_step(stepper.plan.rates(first, count), length)
        if batches:
            order = batches.order(first, count).reshape(lanes, length, -1).transpose(1, 2, 0)
            self._design, self._targets = batches.gather(order.copy())
            self._shares = _by_step(batches.shares(first, count), length)

    def drive(self, states: Floats, visited: Floats | None = None) -> None:
        """Move states of (parts, n, vectors, lanes) to the ends of their lanes, in place.

        The last vector is a real state; any others are directions, which feel no target.
        """
        rule = self._run.optimizer.rule
        for index, rates in enumerate(self._rates):
            if visited is not None:
                visited[index] = states
            step, *memory = rule(self._run, rates, 1, self._gradient(index, states[0]), *states[1:])
            states[0] += step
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
        return objective.add_ridge(np.einsum("nbl,bvl->nvl", design, residuals), theta)
