"""Everything about one step of one run."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.optimize.batches import NO_ROW
from linreg_gui.optimize.lookahead import Lookahead
from linreg_gui.optimize.plan import Plan, full_batch_limit
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.optimize.stopping import Ending
from linreg_gui.quadratic.problem import Fit

Status = Literal["converged", "diverged", "unfinished"]

_BLOWN_UP = 1e3


@dataclass(frozen=True, eq=False)
class Update:
    """One application of the rule, with its real numbers. States are (parts, n), θ first."""

    number: int
    """The step that it arrives at."""
    rate: float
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
    """The update that led here; None at step 0."""
    departure: Update | None
    """The update that comes next; None at the last step."""


def take_snapshot(
    stepper: Stepper,
    lookahead: Lookahead,
    step: int,
    before: Floats | None,
    state: Floats,
    ending: Ending | None,
) -> Snapshot:
    problem, theta = stepper.plan.problem, frozen(state[0])
    with np.errstate(all="ignore"):
        cost = float(problem.objective.cost(theta))
        status: Status = "unfinished"
        if ending == "converged" or (
            problem.converged(theta) and lookahead.leaves_at(step, state) is None
        ):
            status = "converged"
        elif step and (ending == "overflow" or _moving_away(stepper.plan, step, theta, cost)):
            status = "diverged"
        return Snapshot(
            step,
            theta,
            cost,
            float(problem.excess(theta)),
            status,
            None if status == "diverged" else problem.fit(theta),
            ending,
            None if before is None else _update(stepper, step - 1, before, state),
            None if ending else _update(stepper, step, state, stepper.walk(step, state, 1)[1]),
        )


def _update(stepper: Stepper, first: int, before: Floats, after: Floats) -> Update:
    gradient = next(stepper.gradients(first, 1))(before[0])
    rows = stepper.batches.order(first, 1)[0] if stepper.batches else None
    costs = stepper.objective.cost(np.array([before[0], after[0]])).tolist()
    used = None if rows is None else rows[rows != NO_ROW]
    rate = stepper.plan.rate(first)
    return Update(first + 1, rate, gradient, before, after, costs[0], costs[1], used)


def _moving_away(plan: Plan, step: int, theta: Floats, cost: float) -> bool:
    problem, run = plan.problem, plan.run
    if not run.optimizer.linear:
        return False  # Its steps are bounded, so it can always come back.
    # A later branch to a safe rate will bring it back.
    rate = plan.rates_at(np.append(step - 1, plan.branches_after(step - 1))).min()
    # How far past its own limit the rate is in each direction of curvature.
    overshoot = rate / full_batch_limit(problem, run) * problem.curvatures / problem.curvatures[0]
    unstable = problem.directions[overshoot > 1 + 1e-12]
    if plan.leaps:
        # A start that lies exactly on the floor of a valley never feels the walls.
        return bool((unstable @ (theta - problem.optimum)).any())
    return cost > _BLOWN_UP * plan.usual_cost and (plan.stochastic or len(unstable) > 0)
