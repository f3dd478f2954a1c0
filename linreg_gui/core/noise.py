"""How near the optimum a run can stay, when its own steps keep stirring it up."""

import math

import numpy as np

from linreg_gui.core.plan import Plan
from linreg_gui.core.snapshot import Snapshot

# A single step's cost scatters widely about the floor's mean.
_SCATTER = 30


def at_floor(plan: Plan, at: Snapshot) -> bool:
    """Whether the run has arrived, and its excess cost is no more than its steps keep adding."""
    if not at.step:
        return False
    rate = max(plan.alpha, plan.undecayed_rate(at.step))
    if plan.run.optimizer.linear:
        return plan.stochastic and _linear_at_floor(plan, at, rate)
    return _adaptive_at_floor(plan, at, rate)


def _linear_at_floor(plan: Plan, at: Snapshot, rate: float) -> bool:
    problem, stride = plan.problem, 1 / (1 - plan.run.beta)
    # An epoch's last batch may be much smaller than the rest, and gives a kick of its own.
    kick = rate * problem.curvatures[0] * plan.batch_size / plan.last_batch
    floor = rate * stride * plan.gradient_variances.sum() * (1 / 4 + kick / 2)
    # What would be left of the first error had there been no noise at all.
    sampled = np.linspace(0, at.step, 64, endpoint=False).astype(int)
    travel = at.step * np.mean([plan.rate(step) for step in sampled]) * stride
    start = problem.directions @ (plan.start - problem.optimum)
    decay = np.minimum(
        travel * problem.curvatures, at.step / (2 * stride) if stride > 1 else np.inf
    )
    left = np.sum(problem.curvatures * (start * np.exp(-decay)) ** 2) / 2
    arrived = left <= min(floor, 1e-3 * max(problem.minimum, at.excess))
    return bool(arrived and at.excess <= _SCATTER * floor)


def _adaptive_at_floor(plan: Plan, at: Snapshot, rate: float) -> bool:
    problem, method = plan.problem, plan.run.method
    if not (plan.stochastic or method in ("rmsprop", "adam")):
        return False
    if method == "adagrad":
        rate /= math.sqrt(at.step)
    # Each parameter hops about by α, and batches push it about as well.
    hops = np.square(rate * np.sqrt(np.diag(problem.objective.hessian)).sum()) / 2
    floor = (rate * np.sqrt(plan.gradient_variances).sum() + hops) / 4
    # Without noise, a run that is this near may yet converge, so give it time.
    overdue = plan.stochastic or at.step > 1000 + 10 * plan.distance / rate
    return bool(overdue and at.excess <= min(_SCATTER / 3 * floor, 0.1 * plan.usual_cost))
