"""How much a page holds, and so which of its steps."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.basics.arrays import Indices


@dataclass(frozen=True)
class Detail:
    numbers: int = 300_000
    """In the table of steps, for all of a scene's runs."""
    early: int = 50
    """The first steps, which are drawn in full. Later ones go without the arrows and labels."""
    pictures: int = 160
    """The steps that are drawn, of a plot that can only be drawn in full."""
    choices: int = 30
    """The stops on the slider; none if 0."""

    @property
    def for_a_choice(self) -> "Detail":
        return Detail(min(self.numbers // 10, 3000), 2, self.pictures // 10, 0)

    def reduced(self) -> "Detail | None":
        """About half as much, or None if there is nothing left to give up."""
        if not (self.numbers or self.pictures or self.choices):
            return None
        choices = self.choices if self.pictures > 20 else self.choices * 2 // 3
        choices *= choices >= 8
        return replace(
            self,
            numbers=self.numbers // 2 * (self.pictures > 1),
            early=self.early // 2,
            pictures=self.pictures // 2,
            choices=choices,
        )


FULL = Detail()
LESSON = Detail(numbers=60_000, early=20, pictures=100)
"""For each of a lesson's pages."""
COMPACT = Detail(numbers=6000, early=12, pictures=40, choices=0)
"""Small and quick enough for every cell of a notebook."""


def held_steps(last: int, most: int) -> Indices:
    """All of them if they fit. If not, the round ones, the last, and as many early ones as fit."""
    if last < most:
        return np.arange(last + 1)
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
