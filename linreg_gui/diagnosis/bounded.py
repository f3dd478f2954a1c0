"""How a run ends on a loss whose slope is bounded: the absolute loss, or Huber's."""

import numpy as np

from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot

CLOSE = 1e-3
"""As a share of the minimum, a cost above it that counts as having arrived."""


def is_close(plan: Plan, at: Snapshot) -> bool:
    """A perfect fit has no minimum to be a share of, so there the target's spread stands in."""
    problem = plan.problem
    spread = float(problem.objective.loss.value(np.array(problem.training.spread)))
    return at.excess <= CLOSE * max(problem.minimum, 1e-3 * spread)


def is_hopping(plan: Plan, at: Snapshot) -> bool:
    """Whether the run is no further from the minimum than its own steps keep throwing it."""
    problem, run = plan.problem, plan.run
    slope, rate = problem.objective.loss.steepest_slope, plan.schedule.rate(at.step)
    sizes = np.sqrt(np.diag(problem.curvature.hessian))
    if run.optimizer.adaptive:
        hop = rate * sizes.sum() / (1 if run.forgetting else np.sqrt(at.step))
    else:
        hop = rate / (1 - run.beta) * slope * (sizes @ sizes)
    # Until it has had time to get there, a run that near is merely on its last few steps.
    arrived = at.step * hop > 3 * (plan.first_cost - problem.minimum) / slope
    return bool(arrived and at.excess <= slope * hop)
