"""The exact minimizer of a least-squares problem, with any penalty."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.scaling import Scaling
from linreg_gui.model.settings import Model
from linreg_gui.quadratic.factorization import factor
from linreg_gui.quadratic.lasso import solve_lasso
from linreg_gui.quadratic.objective import QuadraticObjective
from linreg_gui.quadratic.reduction import Reduction
from linreg_gui.quadratic.refinement import MAX_REFINED_CELLS, refine


@dataclass(frozen=True, eq=False)
class Solution:
    theta: Floats
    intercept: float
    coefficients: Floats
    nullity: int
    """How many independent directions have no curvature."""
    collinear: tuple[int, ...]
    """The terms that those directions involve."""


def solve(
    dataset: Dataset,
    training: Reduction,
    scaling: Scaling,
    objective: QuadraticObjective,
    model: Model,
) -> Solution:
    # The intercept cancels the mean residual, in the first row, whatever the weights are.
    rest = scaling.weights
    matrix, target = objective.matrix[rest, rest], objective.target[rest]
    factored = factor(matrix, objective.sizes[rest])
    nullity = factored.nullity
    lasso = bool(model.l1 and matrix.shape[1])
    weights = solve_lasso(matrix, target, model.l1) if lasso else factored.solve(target)
    coefficients = weights / scaling.units
    intercept = training.means[-1] - coefficients @ training.means[:-1] if scaling.intercept else 0
    small = training.rows * len(weights) <= MAX_REFINED_CELLS
    if small and not (lasso or nullity) and np.isfinite(coefficients).all():
        coefficients, line = refine(dataset, scaling, model.l2, factored, coefficients)
    else:
        line = scaling.reported(intercept, coefficients)
    theta = coefficients * scaling.units
    if scaling.intercept:
        moved = scaling.centres.any() or scaling.conversion is not None
        bias = objective.target[0] - objective.matrix[0, 1:] @ theta if moved else line[0]
        theta = np.append(bias, theta)
    return Solution(theta, *line, nullity, factored.collinear)
