"""What can be known of a run from what its objective and its rule declare."""

import math

from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run


def repeats_one_map(problem: Problem, run: Run, batching: Batching) -> bool:
    """Whether every step at a given α is the same affine map, whose theory is known."""
    steady = not batching.stochastic and run.decay in (None, "none")
    return steady and is_affine(problem, run) and run.optimizer.stability is not None


def is_affine(problem: Problem, run: Run) -> bool:
    """Whether each step is an affine map of θ and the rule's memory."""
    objective = problem.objective
    return objective.loss.quadratic and not objective.penalty.l1 and run.optimizer.linear


def full_batch_limit(problem: Problem, run: Run) -> float:
    """The stability limit of the run's rule at a constant rate; infinite if none is known."""
    stability = run.optimizer.stability
    return (
        stability.stable(run.beta) * problem.curvature.stability_limit / 2
        if stability
        else math.inf
    )
