"""What can be known of a run from what its objective and its rule declare."""

import math

from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run


def repeats_one_map(problem: Problem, run: Run, batching: Batching) -> bool:
    """Whether every step at a given α is the same affine map, whose theory is known."""
    steady = not (batching.stochastic or run.decays)
    return steady and is_affine(problem, run) and run.optimizer.stability is not None


def is_affine(problem: Problem, run: Run) -> bool:
    """Whether each step is an affine map of θ and the rule's memory."""
    objective = problem.objective
    return objective.loss.quadratic and not objective.penalty.l1 and run.optimizer.linear


def full_batch_limit(problem: Problem, run: Run) -> float:
    """The constant rate above which the rule cannot settle at the optimum; infinite if unknown.

    Above it a run on the squared loss diverges, and one on Huber's keeps hopping about.
    """
    method, eigenvalues = run.optimizer, problem.eigenvalues_at_optimum
    if method.natural_rate and method.takes_rate:
        return 2 * method.natural_rate
    if not method.stability or eigenvalues is None or not eigenvalues[0] > 0:
        return math.inf
    return method.stability.stable(run.beta) * float(2 / eigenvalues[0]) / 2


def guaranteed_rate(problem: Problem, run: Run) -> float | None:
    """Below this constant rate the full batch converges from any start; None if nothing says so."""
    loss, method = problem.objective.loss, run.optimizer
    if loss.quadratic:
        return limit if (limit := full_batch_limit(problem, run)) < math.inf else None
    plain = method.stability and not method.memory
    return problem.curvature.stability_limit if loss.smooth and plain else None


def refusal(problem: Problem, run: Run, batching: Batching) -> str:
    """Why this run cannot be done rightly on this problem, if it cannot."""
    method, loss = run.optimizer, problem.objective.loss
    if problem.model.l1 and not method.proximal:
        return (
            f"The lasso (l1) goes with plain gradient descent only, since its soft threshold "
            f"makes {method.label} settle on the wrong answer; use gd, or set l1 to 0."
        )
    if method.needs == "constant curvature" and not loss.quadratic:
        return (
            f"{method.label} divides by the curvature, and this loss has none wherever it is "
            "straight; use the squared loss, or another method."
        )
    if method.needs == "a smooth loss" and not loss.smooth:
        return (
            f"{method.label} would stop at the first kink of this loss, short of the minimum; "
            "use Huber's loss, or another method."
        )
    if method.needs and batching.stochastic:
        return (
            f"{method.label} would fit each batch in turn, and never settle on the fit of all the "
            "rows; use all rows, or another method."
        )
    return ""
