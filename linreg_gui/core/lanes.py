"""Advance a run whose steps are affine maps that differ: batches, or a decaying rate.

A block is cut into lanes of consecutive steps. All lanes carry the basis vectors forward together,
which gives each lane's map; chaining those gives the state at the head of every lane.
"""

import math

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.core.plan import Plan
from linreg_gui.core.stepping import Block, Stepper, growing_count

_BLOCK_CELLS = 1 << 20
_MAX_MAP_CELLS = 1200
_LONG_EPOCH = 4096


def lanes_pay(plan: Plan) -> bool:
    """Carrying a basis multiplies the arithmetic, so it pays only while steps are tiny."""
    size, method = plan.problem.size, plan.run.optimizer
    basis = size * (1 + len(method.memory)) + 1
    work = size * basis * (2 + (plan.batch_size if plan.stochastic else size) / 4)
    return bool(method.linear) and not plan.problem.model.l1 and work <= _MAX_MAP_CELLS


class Lanes(Stepper):
    skips = True

    def block(self, first: int, state: Floats) -> Block:
        count = growing_count(first, min(1 << 17, _BLOCK_CELLS // self.cells_per_step))
        if (epoch := self.plan.steps_per_epoch) >= _LONG_EPOCH:
            count = min(count, epoch - first % epoch)
        length = 1 << (max(1, math.isqrt(count) // 3).bit_length() - 1)
        lanes = count // length
        course = _Course(self, first, length, lanes)

        size = state.size
        maps = np.zeros((size, size + 1, lanes))
        maps[:, :size] = np.eye(size)[..., None]
        course.drive(maps.reshape(*state.shape, size + 1, lanes))
        heads = np.ones((lanes + 1, size + 1))
        heads[0, :size] = state.ravel()
        for lane_map, head, out in zip(
            maps.transpose(2, 0, 1).copy(), heads[:-1], heads[1:, :size], strict=True
        ):
            lane_map.dot(head, out=out)

        def fill() -> Floats:
            states = np.empty((size, lanes * length + 1))
            visited = np.empty((length, *state.shape, 1, lanes))
            course.drive(heads[:-1, :size].T.copy().reshape(visited.shape[1:]), visited)
            states[:, :-1] = (
                visited.reshape(length, size, lanes).transpose(1, 2, 0).reshape(size, -1)
            )
            return states.T.reshape(-1, *state.shape)

        return Block(first, lanes * length, heads[-1, :size].reshape(state.shape).copy(), fill)


class _Course:
    """The rates and the rows of a block's steps, with the lanes along the last axis."""

    def __init__(self, stepper: Stepper, first: int, length: int, lanes: int) -> None:
        self._run, self._objective = stepper.run, stepper.objective
        self._batches = batches = stepper.batches
        count = length * lanes
        self._rates = stepper.plan.rates(first, count).reshape(lanes, length).T.copy()
        if batches:
            order = batches.order(first, count).reshape(lanes, length, -1).transpose(1, 2, 0)
            self._design, self._targets = batches.gather(order.copy())
            self._shares = batches.shares(first, count).reshape(lanes, length).T.copy()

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
