"""What the robust losses take from least squares on the same rows."""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.quadratic.factorization import Factored, factor
from linreg_gui.quadratic.problem import LeastSquaresProblem
from linreg_gui.robust.piecewise import out_of_digits


class UnsolvedLeastSquares(LeastSquaresProblem):
    """Least squares' scaling, scorers and curvature, without the work of solving it exactly."""

    def _solve(self) -> None:
        self.factored = self.factor(self.objective.matrix)
        self.collinear = self.factored.collinear
        self.curvature = self.objective.curvature(self.factored.nullity)
        if not 0 < self.curvature.stability_limit < np.inf:
            raise out_of_digits()

    def factor(self, matrix: Floats) -> Factored:
        """Factor the weights' part of the objective's matrix, or of the training scorer's."""
        rest, sizes = self.scaling.weights, np.hypot(self.means, self.spreads)[:-1]
        return factor(matrix[rest, rest], sizes / self.scaling.units)
