"""Which rows each step of a stochastic run uses."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.model.objective import Objective, RowObjective
from linreg_gui.model.problem import Problem

NO_ROW = -1
"""Pads an epoch's last batch when the batch size does not divide the rows."""
_MANY_PICKS = 30_000


class Batching:
    """How an epoch, one pass over the training rows, divides into steps."""

    def __init__(self, rows: int, size: int | None) -> None:
        self.size = min(size or rows, rows)
        self.stochastic = self.size < rows
        self.steps_per_epoch = -(-rows // self.size)
        self.last_size = rows % self.size or self.size
        """An epoch ends on the rows that are left over, which may be far fewer."""
        self._rows = rows

    @property
    def noisiness(self) -> float:
        """The variance of a step's gradient, as a share of one row's, averaged over an epoch."""
        count = self.steps_per_epoch
        return self.stochastic * ((count - 1) / self.size + 1 / self.last_size) / count

    def epochs_at(self, steps: Indices | int) -> Floats:
        """How many times over the rows have been seen, by each of these steps."""
        whole, batches = np.divmod(steps, self.steps_per_epoch)
        return np.asarray(whole + batches * self.size / self._rows)


class Batches:
    """Every epoch is a fresh shuffle that depends on the seed and the epoch's number alone."""

    def __init__(self, problem: Problem, batching: Batching, seed: int) -> None:
        self._problem, self._batching, self._size = problem, batching, batching.size
        rows, size, per_epoch = problem.training.rows, batching.size, batching.steps_per_epoch

        @lru_cache(maxsize=2)
        def shuffled(epoch: int) -> Indices:
            order = np.arange(per_epoch * size)
            order[rows:] = NO_ROW
            np.random.default_rng([seed, epoch]).shuffle(order[:rows])
            return order.reshape(per_epoch, size)

        self._shuffled = shuffled

    def order(self, first: int, count: int) -> Indices:
        """(count, size): the training rows for the updates that follow step `first`."""
        per_epoch = self._batching.steps_per_epoch
        epoch, offset = divmod(first, per_epoch)
        last_epoch = (first + count - 1) // per_epoch
        if epoch == last_epoch:
            return self._shuffled(epoch)[offset : offset + count]
        epochs = [self._shuffled(number) for number in range(epoch, last_epoch + 1)]
        return np.concatenate(epochs)[offset : offset + count]

    def are_scattered(self, count: int) -> bool:
        """Whether so many steps pick enough rows from a long table to keep a core waiting."""
        return min(count * self._size, self._problem.training.rows) >= _MANY_PICKS

    def gather(self, order: Indices) -> tuple[Floats, Floats]:
        """Return the design (n, *order.shape), as the optimizer sees it, and the targets."""
        scaling, rows = self._problem.scaling, self._problem.dataset.training
        design = np.empty((self._problem.size, *order.shape))
        design[0] = 1
        features = design[scaling.weights]
        for place, out in enumerate(features):
            rows.x[place].take(order, out=out, mode="wrap")
            out -= scaling.centres[place]
            out /= scaling.units[place]
        if self._batching.last_size < self._size:
            design[:, order == NO_ROW] = 0
        return design, rows.y.take(order, mode="wrap")

    def objectives(self, first: int, count: int) -> Iterator[Objective]:
        """The objective of each batch that follows step `first`."""
        whole, order = self._problem.objective, self.order(first, count)
        design, targets = self.gather(order)
        designs = np.ascontiguousarray(design.transpose(1, 0, 2))
        sizes = np.count_nonzero(order != NO_ROW, axis=1).tolist()
        for z, y, size in zip(designs, targets, sizes, strict=True):
            if size < self._size:
                z, y = z[:, :size], y[:size]
            yield RowObjective(z, y, whole.loss, whole.penalty, whole.factor)

    def shares(self, first: int, count: int) -> Floats:
        """(count,): the weight of one row in each batch's mean gradient."""
        shares = np.full(count, self._problem.objective.factor / self._size)
        per_epoch = self._batching.steps_per_epoch
        shares[(-first - 1) % per_epoch :: per_epoch] *= self._size / self._batching.last_size
        return shares
