"""Polynomials of one feature, of rising degree, each made from the two before it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats

_ROUNDING_SHARE = 1e-10
"""With less than this share left after orthogonalizing, a polynomial is only rounding."""


class Step(NamedTuple):
    """pₖ₊₁ = ((x − shift) · pₖ − back · pₖ₋₁) · gain, from p₀ = 1."""

    shift: float
    back: float = 0.0
    gain: float = 1.0


@dataclass(frozen=True)
class Recurrence:
    """The three-term recurrence for p₁, p₂, …"""

    steps: tuple[Step, ...]

    @np.errstate(all="ignore")
    def values(self, x: Floats) -> list[Floats]:
        found: list[Any] = [0.0, 1.0]
        for shift, back, gain in self.steps:
            found.append(((x - shift) * found[-1] - back * found[-2]) * gain)
        return found[2:]

    def coefficients(self, origin: float, number: type = float) -> NDArray[Any]:
        """(degree, degree + 1): each polynomial in powers of (x − origin), from the 0th.

        They are exact if `number` is `Fraction`.
        """
        rows: NDArray[Any] = np.zeros((len(self.steps) + 2, len(self.steps) + 1), dtype=number)
        rows[1, 0] = 1
        for k, step in enumerate(self.steps, start=1):
            shift, back, gain = map(number, step)
            last, before = rows[k, : k + 1], rows[k - 1, : k + 1]
            raised = np.roll(last, 1) + (number(origin) - shift) * last
            rows[k + 1, : k + 1] = (raised - back * before) * gain
        return rows[2:]


def centred(x: Floats, degree: int) -> Recurrence:
    """The powers of x less its mean."""
    return Recurrence((Step(float(x.mean())),) * degree)


def orthogonal(x: Floats, degree: int, intercept: bool) -> Recurrence:
    """Polynomials that are orthogonal on x with a mean square of 1, by Stieltjes' procedure.

    They stop short of `degree` where x has too few different values to tell another one apart.
    Without an intercept each is a multiple of x, as plain powers are.
    """
    counted = x if intercept else x[x != 0]
    distinct = len(set(counted[:1000].tolist()))
    if distinct <= degree:
        distinct = len(np.unique(counted))
    steps: list[Step] = []
    before, last = np.zeros_like(x), np.ones_like(x)
    for k in range(min(degree, distinct - intercept)):
        shift = float(np.mean(x * last**2)) if k or intercept else 0.0
        raised = (x - shift) * last
        back = float(np.mean(raised * before)) if k > 1 or intercept else 0.0
        new = raised - back * before
        size = float(np.sqrt(np.mean(new**2)))
        if size <= _ROUNDING_SHARE * abs(back):
            break
        steps.append(Step(shift, back, 1 / size))
        before, last = last, new * steps[-1].gain
    return Recurrence(tuple(steps))
