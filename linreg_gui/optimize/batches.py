"""Which rows each step of a stochastic run uses."""

from functools import lru_cache

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.quadratic.problem import Problem

NO_ROW = -1
"""Pads an epoch's last batch when the batch size does not divide the rows."""


class Batches:
    """Every epoch is a fresh shuffle that depends on the seed and the epoch's number alone."""

    def __init__(self, problem: Problem, size: int, seed: int) -> None:
        self._problem, self._size = problem, size
        rows = problem.training.rows
        self.per_epoch = per_epoch = -(-rows // size)

        @lru_cache(maxsize=2)
        def shuffled(epoch: int) -> Indices:
            order = np.arange(per_epoch * size)
            order[rows:] = NO_ROW
            np.random.default_rng([seed, epoch]).shuffle(order[:rows])
            return order.reshape(per_epoch, size)

        self._shuffled = shuffled

    def order(self, first: int, count: int) -> Indices:
        """(count, size): the training rows for the updates that follow step `first`."""
        epoch, offset = divmod(first, self.per_epoch)
        last_epoch = (first + count - 1) // self.per_epoch
        if epoch == last_epoch:
            return self._shuffled(epoch)[offset : offset + count]
        epochs = [self._shuffled(number) for number in range(epoch, last_epoch + 1)]
        return np.concatenate(epochs)[offset : offset + count]

    def gather(self, order: Indices) -> tuple[Floats, Floats]:
        """Return the design (n, *order.shape), as the optimizer sees it, and the targets."""
        scaling, rows = self._problem.scaling, self._problem.dataset.training
        design = np.empty((self._problem.size, *order.shape))
        design[0] = 1
        scaled = zip(design[scaling.weights], rows.x, scaling.centres, scaling.units, strict=True)
        for out, column, centre, unit in scaled:
            column.take(order, out=out, mode="wrap")
            out -= centre
            out /= unit
        if len(rows) % self._size:
            design[:, order == NO_ROW] = 0
        return design, rows.y.take(order)

    def shares(self, first: int, count: int) -> Floats:
        """(count,): the weight of one row in each batch's mean gradient."""
        shares = np.full(count, self._problem.objective.factor / self._size)
        if left := self._problem.training.rows % self._size:
            shares[(-first - 1) % self.per_epoch :: self.per_epoch] *= self._size / left
        return shares
