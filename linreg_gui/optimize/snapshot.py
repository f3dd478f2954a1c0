"""Everything about one step of one run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.model.fit import Fit
from linreg_gui.model.objective import Objective
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.stopping import Ending
from linreg_gui.optimize.theory import full_batch_limit

Status = Literal["converged", "diverged", "unfinished"]

_BLOWN_UP = 1e3


@dataclass(frozen=True, eq=False)
class Update:
    """One application of the rule, with its real numbers. States are (parts, n), θ first."""

    number: int
    """The step that it arrives at."""
    rate: float
    objective: Objective
    """That of all the rows, or of this step's batch."""
    gradient: Floats
    before: Floats
    after: Floats
    cost_before: float
    cost_after: float
    rows: Indices | None
    """The batch, as positions among the training rows; None for the full batch."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    step: int
    theta: Floats
    cost: float
    excess: float
    """The cost above the minimum."""
    status: Status
    fit: Fit | None
    """None when the run has diverged."""
    ending: Ending | None
    """Why the run stopped, if this is its last step."""
    arrival: Update | None
    """The update that led here; None at step 0, and in a supplied trajectory."""
    departure: Update | None
    """The update that comes next; None at the last step."""


@np.errstate(all="ignore")
def take_snapshot(
    problem: Problem,
    step: int,
    theta: Floats,
    status: Status,
    ending: Ending | None,
    arrival: Update | None = None,
    departure: Update | None = None,
) -> Snapshot:
    cost, excess = map(float, problem.cost_and_excess(theta))
    fit = None if status == "diverged" else problem.fit(theta)
    return Snapshot(step, frozen(theta), cost, excess, status, fit, ending, arrival, departure)


def blown_up(plan: Plan, theta: Floats) -> bool:
    """Whether the cost of θ, or of each in a stack, is far above any that a sound run has."""
    return not np.any(plan.problem.objective.cost(theta) <= _BLOWN_UP * plan.usual_cost)


def moving_away(plan: Plan, step: int, theta: Floats) -> bool:
    """Whether a computed run is bound to go on leaving the optimum behind."""
    problem, run = plan.problem, plan.run
    if run.optimizer.adaptive:
        return False  # Its steps are bounded, so it can always come back.
    # A later branch to a safe rate will bring it back.
    rate = plan.schedule.rates_at(np.append(step - 1, plan.schedule.branches_after(step - 1))).min()
    if not problem.objective.loss.quadratic:
        # Its slope is bounded too, so only the ridge penalty can throw it out.
        return bool(rate * problem.model.l2 > 2 and blown_up(plan, theta))
    if run.optimizer.natural_rate:
        return bool(rate > full_batch_limit(problem, run))
    # How far past its own limit the rate is in each direction of curvature.
    curvature = problem.curvature
    overshoot = rate / full_batch_limit(problem, run) * curvature.eigenvalues / curvature.steepest
    unstable = curvature.eigenvectors[overshoot > 1 + 1e-12]
    if plan.predictable:
        # An error with no part in any unstable direction never gains one.
        return bool((unstable @ (theta - problem.optimum)).any())
    return blown_up(plan, theta) and (plan.batching.stochastic or len(unstable) > 0)
