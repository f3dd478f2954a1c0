"""The θ that a descent passed through, as somebody else recorded them."""

from dataclasses import dataclass

from linreg_gui.basics.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Log:
    steps: Indices
    """Rising from 0, perhaps with gaps."""
    thetas: Floats
    """(steps, n), all finite."""
