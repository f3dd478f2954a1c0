"""The squared error as one small least-squares system, so that its cost touches no row."""

from functools import cached_property, partial

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.data.dataset import Rows
from linreg_gui.data.scaling import Scaling
from linreg_gui.model.curvature import Curvature
from linreg_gui.model.fit import Metrics, mean_absolute_error
from linreg_gui.model.losses import SquaredLoss
from linreg_gui.model.objective import Objective
from linreg_gui.model.settings import Model
from linreg_gui.quadratic.factorization import Factored, factor
from linreg_gui.quadratic.reduction import Reduction


class SquaredError:
    """The mean squared error on some rows, as ‖matrix · θ − target‖²."""

    def __init__(self, rows: Rows, reduction: Reduction, scaling: Scaling) -> None:
        self._mae = partial(mean_absolute_error, rows, scaling)
        # The first row is the mean residual; the rest are the residuals about their mean.
        whole = np.zeros((len(reduction.means) + 1, len(reduction.means)))
        whole[0] = 1, *(reduction.means[:-1] - scaling.centres) / scaling.units
        whole[1:, 1:] = reduction.triangle[:, :-1] / scaling.units
        self.matrix = whole if scaling.intercept else whole[:, 1:]
        self.target = np.append(reduction.means[-1], reduction.triangle[:, -1])
        self.rows = reduction.rows
        uncentred = np.hypot(reduction.means, reduction.spreads)[:-1] / scaling.units
        self.sizes = np.append(np.ones(int(scaling.intercept)), uncentred)
        """The columns' lengths before they were centred, which say how much of each is rounding."""
        self.spread = float(reduction.spreads[-1])

    def mse(self, theta: Floats) -> Floats:
        return squared_length(theta @ self.matrix.T - self.target)

    def metrics(self, theta: Floats) -> Metrics:
        rmse = np.hypot.reduce(self.matrix @ theta - self.target)
        with np.errstate(over="ignore"):
            r2 = float(1 - (rmse / self.spread) ** 2) if self.spread else None
            return Metrics(float(self.rows * rmse**2), float(rmse), r2, partial(self._mae, theta))


class QuadraticObjective(Objective):
    """All but the lasso's term is (factor / 2) ‖matrix · θ − target‖²."""

    stacks_runs = True

    def __init__(self, error: SquaredError, model: Model, weights: slice) -> None:
        self.loss, self.factor = SquaredLoss(), model.convention.factor(error.rows)
        self.penalty, self._l1 = model.penalty(self.factor, weights), model.l1
        # Ridge is least squares with one more row for each weight.
        identity = np.eye(error.matrix.shape[1])
        ridge = np.sqrt(model.l2) * identity[weights if model.l2 else slice(0)]
        self.matrix = np.vstack([error.matrix, ridge])
        self.target = np.append(error.target, np.zeros(len(ridge)))
        self.sizes = error.sizes
        self._transposed, self._times_factor = self.matrix.T, self.factor * self.matrix

    @cached_property
    def constant_hessian(self) -> Floats:
        return np.asarray(self._times_factor.T @ self.matrix)

    def curvature(self, nullity: int) -> Curvature:
        """From the SVD of the matrix, which keeps small eigenvalues that the Hessian has lost."""
        _, values, directions = np.linalg.svd(self.matrix, full_matrices=False)
        rank = self.matrix.shape[1] - nullity
        return Curvature(self.constant_hessian, self.factor * values[:rank] ** 2, directions[:rank])

    def cost(self, theta: Floats) -> Floats:
        mean = squared_length(theta @ self.matrix.T - self.target) / 2
        if self._l1:
            mean = mean + self._l1 * np.abs(theta[..., self.penalty.weights]).sum(axis=-1)
        return self.factor * mean

    def gradient(self, theta: Floats) -> Floats:
        # Both make one call to BLAS for each vector, and so round alike. `dot` starts sooner.
        times = np.matmul if theta.ndim > 2 else np.ndarray.dot
        gradient: Floats = times(times(theta, self._transposed) - self.target, self._times_factor)
        return gradient

    def hessian(self, theta: Floats) -> Floats:
        return self.constant_hessian

    def line_search(self, theta: Floats, gradient: Floats) -> float:
        """gᵀg / gᵀHg"""
        direction = gradient / (np.abs(gradient).max() or 1)
        curvature = self.factor * squared_length(self.matrix @ direction)
        return float(direction @ direction / curvature) if curvature else 0.0

    def newton_step(self, theta: Floats, gradient: Floats) -> Floats:
        """Solved from the residuals, which keeps the digits that forming H would lose."""
        return self._factored.solve(self.matrix @ theta - self.target)

    @cached_property
    def _factored(self) -> Factored:
        return factor(self.matrix, self.sizes)
