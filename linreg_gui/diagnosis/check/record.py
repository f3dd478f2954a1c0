"""A learner's log as it was written: the numbers, and how far each may have been rounded."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask

MAX_PARAMETERS = 50
_CLEAR_MOVE = 10
"""A number has clearly moved once it is this many times its rounding away."""


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    """(rows, columns), with NaN where nothing was logged."""
    rounding: Floats
    """Half a unit in the last digit of each."""

    def __getitem__(self, index: slice | Indices | tuple[slice, slice | list[int]]) -> "Numbers":
        return Numbers(self.values[index], self.rounding[index])

    def in_order(self, columns: tuple[int, ...]) -> "Numbers":
        """These columns, where −1 is one that was not logged."""
        if columns not in self._orders:
            blank = np.full((len(self.values), 1), np.nan)
            parts = (np.hstack([part, blank]) for part in (self.values, self.rounding))
            self._orders[columns] = Numbers(*(part[:, columns] for part in parts))
        return self._orders[columns]

    @cached_property
    def _orders(self) -> dict[tuple[int, ...], "Numbers"]:
        return {}

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def seen(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def changed(self) -> Mask:
        """The numbers that differ from the one above them. A repeat is no further evidence."""
        return np.asarray(self.seen & (np.diff(self.values, axis=0, prepend=np.nan) != 0))

    @cached_property
    def moved(self) -> Indices:
        """The rows that have changed, and are clearly away from the first."""
        doubt = self.rounding + self.rounding[0]
        away = np.abs(self.values - self.values[0]) > _CLEAR_MOVE * doubt
        return np.flatnonzero((away & self.changed).any(axis=1))

    @cached_property
    def constant(self) -> Mask:
        """The columns that never change."""
        return np.asarray((self.values == self.values[-1]).all(axis=0))

    @cached_property
    def whole(self) -> Mask:
        """The columns that hold only whole numbers."""
        return np.asarray((self.values == np.rint(self.values)).all(axis=0))

    @property
    def fit_single_precision(self) -> bool:
        """Whether every number could be a float32 that was rounded for show."""
        with np.errstate(all="ignore"):
            off = np.abs(self.values - self.values.astype(np.float32))
        return not (off > 1.001 * self.rounding).any()


def nothing(rows: int) -> Numbers:
    return Numbers(np.empty((rows, 0)), np.empty((rows, 0)))


@dataclass(frozen=True, eq=False)
class Record:
    """A row for each logged step, up to the first that overflowed."""

    steps: Indices
    """Rising, as the learner numbered them."""
    thetas: Numbers
    """In the learner's order; no columns if only costs were logged."""
    costs: Numbers
    """One column, or none."""
    numbered: bool = False
    """Whether the log gave its steps. If not, they are 0, 1, 2, …"""
    names: tuple[str, ...] = ()
    """What the log calls the columns of θ, if it names them."""
    alpha: float | None = None
    """The rate that the learner believes they used."""
    overflow: int | None = None
    """The step at which the log turned to NaN or infinity."""

    def __len__(self) -> int:
        return len(self.steps)

    def rows(self, rows: slice | Indices) -> "Record":
        return replace(
            self, steps=self.steps[rows], thetas=self.thetas[rows], costs=self.costs[rows]
        )

    def first(self, count: int) -> "Record":
        """Kept, since every loop is tried on the same few beginnings."""
        if count not in self._beginnings:
            self._beginnings[count] = self.rows(slice(count))
        return self._beginnings[count]

    @cached_property
    def _beginnings(self) -> dict[int, "Record"]:
        return {len(self): self}

    @cached_property
    def sampled(self) -> "Record":
        return self.rows(self.sample)

    @cached_property
    def without_costs(self) -> "Record":
        return replace(self, costs=nothing(len(self)))

    @cached_property
    def without_thetas(self) -> "Record":
        return replace(self, thetas=nothing(len(self)), names=())

    @property
    def main(self) -> Numbers:
        """What says most about the path: θ, or failing that the costs."""
        return self.thetas if self.thetas.width else self.costs

    @property
    def leads(self) -> list[int]:
        """How many updates may have come before the first row, the likeliest first.

        People count from 0 or from 1, and log before the update or after it.
        """
        first = int(self.steps[0])
        return [lead for lead in (first, first + 1, first - 1) if lead >= 0]

    @cached_property
    def may_be_single(self) -> bool:
        """Whether the loop may have computed in single precision."""
        return self.main.fit_single_precision or (
            bool(self.costs.width) and self.costs.fit_single_precision
        )

    @cached_property
    def sample(self) -> Indices:
        """A few dozen rows, dense at the start, which stand for the log while a loop is fitted."""
        last = len(self) - 1
        spread = [np.arange(10), np.geomspace(10, max(10, last), 24), np.linspace(0, last, 16)]
        return np.unique(np.rint(np.concatenate(spread)).clip(0, last).astype(np.intp))
