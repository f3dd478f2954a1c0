"""How sharply the cost bends in each direction, which decides what rates are stable."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats


@dataclass(frozen=True, eq=False)
class Curvature:
    """The Hessian at the optimum, and its directions that are not flat."""

    hessian: Floats
    eigenvalues: Floats
    """Largest first."""
    eigenvectors: Floats
    """One a row."""

    @property
    def steepest(self) -> np.float64:
        return np.float64(self.eigenvalues[0])

    @property
    def flattest(self) -> np.float64:
        return np.float64(self.eigenvalues[-1])

    @property
    def stability_limit(self) -> float:
        """The rate above which plain descent diverges."""
        return float(2 / self.steepest)

    @property
    def condition_number(self) -> float | None:
        """None if some direction is flat."""
        with np.errstate(all="ignore"):
            ratio = self.steepest / self.flattest
        whole = len(self.eigenvalues) == len(self.hessian)
        return float(ratio) if whole and np.isfinite(ratio) else None
