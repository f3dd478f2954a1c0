"""What a verdict needs to know of a run: how far it has to go, and how it is moving."""

import math

import numpy as np

from linreg_gui.diagnosis.bounded import is_close, is_hopping
from linreg_gui.diagnosis.remedies import too_short_a_stride
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.quadratic.stability import predicted_steps

SLOW_STEPS = 2000


def another_minimum(plan: Plan, at: Snapshot) -> bool:
    problem = plan.problem

    def differs(part: slice) -> bool:
        best = problem.optimum[part]
        gap = np.abs(at.theta[part] - best).max(initial=0)
        return bool(gap > 1e-5 * np.abs(best).max(initial=0))

    # A large intercept would hide a change of weights, and a flat floor may lie along it alone.
    return problem.singular and (differs(problem.scaling.weights) or differs(slice(None)))


def arrived_in_batches(plan: Plan, at: Snapshot) -> bool:
    return (
        plan.batching.stochastic and bool(at.step) and (is_close(plan, at) or is_hopping(plan, at))
    )


def no_better_than_the_mean(plan: Plan, at: Snapshot) -> bool:
    """Where the exact fit is hardly better than the mean, the run is not to blame."""
    if not plan.problem.objective.loss.quadratic:
        # R² rewards the squared loss's fit, so the loss itself is the measure.
        errors = plan.problem.dataset.training.y - plan.problem.means[-1]
        at_mean = float(plan.problem.objective.loss.value(errors).mean())
        return at.cost >= max(at_mean, 1.01 * plan.problem.minimum)
    reached, best = at.fit.metrics.r2 if at.fit else None, plan.problem.exact.metrics.r2
    return reached is not None and best is not None and reached <= min(0, best - 0.01)


def is_too_noisy(plan: Plan, at: Snapshot) -> bool:
    """Whether batches at a rate well above the safe one keep the cost far from the minimum."""
    too_large = plan.batching.stochastic and plan.schedule.rate(at.step) > 3 * plan.automatic.rate
    return too_large and at.excess > plan.problem.minimum


def active_curvature_share(plan: Plan) -> float:
    """How much of the steepest curvature is left once the lasso has pinned weights at zero."""
    problem = plan.problem
    if not problem.model.l1:
        return 1.0
    free = problem.optimum != 0
    steepest = np.linalg.eigvalsh(problem.curvature.hessian[np.ix_(free, free)]).max(initial=0)
    return float(steepest / problem.curvature.steepest)


def far_off(plan: Plan, at: Snapshot, left: float | None) -> bool:
    """Whether many times the steps taken so far would still not do."""
    if left is not None:
        return left > max(SLOW_STEPS, 10 * at.step)
    if plan.run.optimizer.natural_rate:
        return False
    if plan.run.optimizer.adaptive or not plan.problem.objective.loss.quadratic:
        return bool(at.step and too_short_a_stride(plan, 10 * at.step))
    if plan.problem.model.l1:
        return False  # A weight that is pinned at zero may take the flattest direction away.
    slowest = plan.schedule.rate(at.step) / (1 - plan.run.beta) * plan.problem.curvature.flattest
    return bool(at.step and slowest * max(SLOW_STEPS, 10 * at.step) < 1)


def is_zigzagging(plan: Plan, rate: float) -> bool:
    plain = plan.predictable and not plan.run.beta
    return plain and 0.75 < rate / plan.problem.curvature.stability_limit <= 1 + 1e-12


def steps_left(plan: Plan, at: Snapshot) -> float | None:
    """None where theory cannot tell."""
    rate = plan.schedule.rate(at.step)
    if plan.limit is None or rate > plan.limit or len(plan.schedule.branches_after(at.step)):
        return None
    return float(predicted_steps(plan, np.array([rate]), at.theta)[0])


def right_digits(plan: Plan, at: Snapshot) -> int:
    """How many of the seven digits the worst parameter has."""
    miss = float(plan.problem.misses(at.theta - plan.problem.optimum))
    return min(6, math.floor(7 - math.log10(miss))) if 1 < miss < math.inf else 0
