"""How much a page holds, and so which of its steps."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Indices

FEWEST_STOPS = 8
"""A slider with fewer is not worth having."""
_FEW_PICTURES = 20
"""The slider loses stops only once the pictures are down to these."""


@dataclass(frozen=True)
class Detail:
    numbers: int = 300_000
    """In the table of steps, for all of a scene's runs."""
    early: int = 50
    """The first steps, which are drawn in full. Later ones go without the arrows and labels."""
    pictures: int = 160
    """The steps that are drawn, of a plot that can only be drawn in full."""
    stops: int = 30
    """On the slider. With 0 there is no slider."""

    @property
    def for_a_stop(self) -> "Detail":
        """About a tenth as much, for each of the slider's runs."""
        numbers = min(self.numbers // 10, 3000)
        return Detail(numbers=numbers, early=2, pictures=self.pictures // 10, stops=0)

    def reduced(self) -> "Detail | None":
        """About half as much, or None if there is nothing left to give up."""
        if not (self.numbers or self.pictures or self.stops):
            return None
        stops = self.stops if self.pictures > _FEW_PICTURES else self.stops * 2 // 3
        return Detail(
            numbers=self.numbers // 2 if self.pictures > 1 else 0,
            early=self.early // 2,
            pictures=self.pictures // 2,
            stops=stops if stops >= FEWEST_STOPS else 0,
        )


FULL = Detail()
LESSON = Detail(numbers=60_000, early=20, pictures=100)
"""For each of a lesson's pages."""
COMPACT = Detail(numbers=6000, early=12, pictures=40, stops=0)
"""Small and quick enough for every cell of a notebook."""


def held_steps(last: int, most: int) -> Indices:
    """All of them if they fit. If not, the round ones, the last, and as many early ones as fit."""
    if last < most:
        return np.arange(last + 1)
    # A round step has so many significant digits: the most that leave few enough such steps.
    for digits in range(len(str(last)), 0, -1):
        if 9 * 10 ** (digits - 1) * (np.log10(last + 1) - digits + 2) <= most or digits == 1:
            break
    powers = 10 ** np.arange(len(str(last)))
    rounded = np.unique(np.outer(powers, np.arange(10**digits)))
    rounded = rounded[rounded <= last]
    early = np.arange(min(last, max(most - len(rounded), 0)))
    return np.unique(np.concatenate([early, rounded, [last]]))


def pictured_steps(held: Indices, most: int, start: int) -> list[int]:
    """Of those held: single steps at first and from the `start`, and ever longer strides."""
    if len(held) <= max(most, 2):
        return list(held.tolist())
    singles = max(most // 3, 1)
    wanted = np.geomspace(singles, held[-1], max(most - singles, 2)).round()
    onward = held[held.searchsorted(start) :][: most // 12 + 1]
    steps = np.concatenate([held[:singles], onward, held[held.searchsorted(wanted)]])
    return list(np.unique(steps).tolist())
