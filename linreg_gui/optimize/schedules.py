"""The rate of each step: α, changed at any branches, and then decayed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices


class Decay(NamedTuple):
    label: str
    phrase: str
    """As it stands in a run's name."""
    apply: Callable[[Floats, Floats], Floats]
    """Given α, and the steps taken in half-lives."""
    code: str
    """The same in the exported script, with {} for the half-life."""
    latex: str = ""
    """And in LaTeX, with $alpha, $steps and $half_life."""


DECAYS = {
    "none": Decay("None", "no decay", lambda alpha, _: alpha, "alpha"),
    "inverse": Decay(
        "1/t",
        "1/t decay",
        lambda alpha, age: alpha / (1 + age),
        "alpha / (1 + step / {})",
        r"\frac{$alpha}{1 + $steps / $half_life}",
    ),
    "exponential": Decay(
        "Exponential",
        "exp. decay",
        lambda alpha, age: alpha * np.exp2(-age),
        "alpha * 0.5 ** (step / {})",
        r"$alpha \times 0.5^{$steps / $half_life}",
    ),
}


class Schedule:
    """The rate at a step is that of the update which follows it."""

    def __init__(
        self, alpha: float, branches: Sequence[tuple[int, float]], decay: str, half_life: int | None
    ) -> None:
        self._decay, self._half_life = decay, half_life or 1
        self._constant = alpha if decay == "none" and not branches else None
        self._changes = np.array([0, *(step for step, _ in branches)])
        self._chosen = np.array([alpha, *(rate for _, rate in branches)])

    @property
    def decay(self) -> Decay:
        """Kept by name, so that a result can be pickled."""
        return DECAYS[self._decay]

    def rate(self, step: int) -> float:
        return float(self.rates(step, 1)[0])

    def rates(self, first: int, count: int) -> Floats:
        if self._constant:
            return np.full(count, self._constant)
        return self.rates_at(np.arange(first, first + count))

    def rates_at(self, steps: Indices) -> Floats:
        return self.decay.apply(self._undecayed(steps), steps / self._half_life)

    def undecayed_rate(self, step: int) -> float:
        """The α that was chosen: the run's own, or its latest branch's."""
        return float(self._undecayed(np.array([step]))[0])

    def branches_after(self, step: int) -> Indices:
        """The later steps at which the rate is changed."""
        return self._changes[max(1, int(self._changes.searchsorted(step, "right"))) :]

    def _undecayed(self, steps: Indices) -> Floats:
        return self._chosen[self._changes.searchsorted(steps, "right") - 1]
