"""The form in which the exact solvers take a cost, and give its minimum."""

from dataclasses import dataclass

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError


@dataclass(frozen=True, eq=False)
class Piecewise:
    """Σ loss(residuals + u @ columns) + tilt · u + u · bend · u / 2, as a function of u."""

    columns: Floats
    """(k, rows)"""
    residuals: Floats
    tilt: Floats
    bend: Floats
    """(k, k)"""


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Floats
    residuals: Floats
    slopes: Floats
    """The loss's slope at each row. On a corner, the one that makes the gradient zero."""


class UnboundedError(ArithmeticError):
    """The tilt outweighs the rows, so the cost falls for ever in some direction."""


def out_of_digits() -> InputError:
    return InputError(
        "Rounding hides the exact solution under this loss; normalize the features, lower the "
        "degree, or choose a less extreme δ or penalty."
    )
