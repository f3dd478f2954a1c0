"""The form in which the exact solvers take a cost, and give its minimum."""

from dataclasses import dataclass

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError


@dataclass(frozen=True, eq=False)
class Piecewise:
    """Σ loss(residuals + u @ columns) + u · linear + u · quadratic · u / 2, as a function of u."""

    columns: Floats
    """(k, rows)"""
    residuals: Floats
    linear: Floats
    quadratic: Floats
    """(k, k)"""

    def curvature_along(self, direction: Floats) -> float:
        """The quadratic term's; zero where that may be rounding."""
        curvature = float(direction @ self.quadratic @ direction)
        rounding = 1e-16 * self.quadratic.trace() * (direction @ direction)
        return curvature if curvature > rounding else 0.0


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Floats
    residuals: Floats
    slopes: Floats
    """The loss's slope at each row. On a corner, the one that makes the gradient zero."""


@dataclass(frozen=True, eq=False)
class RobustSolution:
    local: Floats
    residuals: Floats
    slopes: Floats
    """The loss's slope at each row. On a corner, the one that makes the gradient zero."""
    last: tuple[Piecewise, Minimum] | None
    """The cost that was solved last, which is the whole cost near its minimum; None if that
    minimum is known to be unique."""


class NoMinimumError(ArithmeticError):
    """The linear term outweighs the rows, so the cost falls for ever; or rounding hides the end."""


def out_of_digits() -> InputError:
    return InputError(
        "Rounding hides the exact solution under this loss; normalize the features, lower the "
        "degree, or choose a less extreme δ or penalty."
    )
