"""A loop that a learner may have written, and its path for many rates and starts at once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices

_STEPPED = 4
"""Up to this many steps, taking each one is quicker than raising a matrix to a power."""
_FAR = 2.0**300
"""So far out that an affine map's offset is lost in rounding, which leaves its matrix."""
_STEPS_A_TICK = 256
_FEW_STEPS = 128
"""Up to this many are raised to their powers side by side. More share the work by halving."""


class UpdateInputs(NamedTuple):
    """What an update reads. Each array has a row for each of the candidates being tried."""

    theta: Floats
    rate: Floats
    extra: Floats
    """The loop's one further unknown, if it has one."""
    number: int
    """Of this update, from 1."""
    memory: tuple[Floats, ...]


CostFunction = Callable[[Floats, Floats], Floats]
"""A cost on the scale of half MSE, given θ of (candidates, n) and each one's extra unknown."""


@dataclass(frozen=True)
class Extra:
    """An unknown beside the rate, such as momentum's β."""

    setting: str
    guesses: tuple[float, ...]
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Loop:
    update: Callable[[UpdateInputs], Floats | tuple[Floats, ...]]
    """Returns the next θ, followed by the new memory if the loop has any."""
    detail: str = ""
    """What sets it apart, as it stands in a sentence."""
    memory: int = 0
    """How many arrays it remembers. They start at zero, unless `begin` gives them."""
    begin: Callable[[Floats], tuple[Floats, ...]] | None = None
    extra: Extra | None = None
    affine: bool = True
    """Whether every update is the same affine map, so that steps can be skipped."""
    counts: bool = False
    """Whether an update depends on its number."""
    updates: int = 1
    """How many updates one step of the log stands for."""
    smooth: bool = True
    """Whether the path changes smoothly with the rate."""
    cost: CostFunction | None = None
    """A cost of its own, which it may log in place of the true one."""
    slow_cost: bool = False
    """Whether that cost visits every row, so that a long log can only be sampled."""
    centre: Floats | None = None
    """If each direction of curvature moves on its own about some θ, that θ."""
    settings: dict[str, str | int] = field(default_factory=dict)
    """For a right loop, the settings of the run that it is."""
    doubt: str = ""
    """Why a loop that may be right may also be a slip."""

    @property
    def memoryless(self) -> bool:
        """Whether the next θ depends on this θ alone, so that any row can serve as the start."""
        return not (self.memory or self.counts)

    def path(
        self,
        starts: Floats,
        rates: Floats,
        extras: Floats,
        steps: Indices,
        tick: Callable[[], None],
    ) -> Floats:
        """(candidates, steps, n), for rising `steps`. `tick` is called often, and may cancel."""
        memory = self.begin(starts) if self.begin else (np.zeros_like(starts),) * self.memory
        at = UpdateInputs(starts, rates[:, None], extras[:, None], 1, memory)
        if self.affine and steps[-1] * self.updates > _STEPPED + starts.shape[1]:
            state = np.hstack([starts, *memory, np.ones((len(starts), 1))])
            return _powers(state, self._matrices(at), steps)[..., : starts.shape[1]]
        path, done = np.empty((len(starts), len(steps), starts.shape[1])), 0
        for row, step in enumerate(steps.tolist()):
            while done < step:
                theta, *kept = self.step(at)
                done += 1
                if done % _STEPS_A_TICK == 0:
                    tick()
                    if self.memoryless and np.array_equal(theta, at.theta):
                        path[:, row:] = theta[:, None]
                        return path
                at = UpdateInputs(theta, at.rate, at.extra, done + 1, tuple(kept))
            path[:, row] = at.theta
        return path

    def step(self, at: UpdateInputs) -> tuple[Floats, ...]:
        after = self.update(at)
        return after if isinstance(after, tuple) else (after,)

    def _matrices(self, at: UpdateInputs) -> Floats:
        """One update as a matrix for each candidate, which acts on the row (θ, memory, 1)."""
        count, size = at.theta.shape
        width = size * (1 + self.memory)
        probes = np.tile(_FAR * np.eye(width + 1, width), (count, 1))
        theta, *memory = (probes[:, j : j + size] for j in range(0, width, size))
        rate, extra = (np.repeat(each, width + 1, axis=0) for each in (at.rate, at.extra))
        after = np.hstack(self.step(UpdateInputs(theta, rate, extra, 1, tuple(memory))))
        matrices = np.zeros((count, width + 1, width + 1))
        matrices[..., :width] = after.reshape(count, width + 1, width)
        matrices[:, :width] /= _FAR
        matrices[:, width, width] = 1
        return matrices


def _powers(state: Floats, matrix: Floats, steps: Indices) -> Floats:
    """state · matrixᵏ for each k, by repeated squaring that all the steps share."""
    if len(steps) <= _FEW_STEPS:
        states = np.repeat(state[:, None], len(steps), axis=1)
        bits = (steps >> np.arange(int(steps[-1]).bit_length())[:, None]) & 1
        for place, odd in enumerate(bits.astype(bool)):
            matrix = matrix @ matrix if place else matrix
            np.copyto(states, states @ matrix, where=odd[:, None])
        return states
    halves = steps >> 1
    fresh = np.diff(halves, prepend=-1) > 0
    states = _powers(state, matrix @ matrix, halves[fresh])[:, fresh.cumsum() - 1]
    np.copyto(states, states @ matrix, where=(steps & 1).astype(bool)[:, None])
    return states
