"""How near the optimum a run can stay, when its own steps keep stirring it up."""

import math

import numpy as np

from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot

# A single step's cost scatters widely about the floor's mean.
_SCATTER = 30


def at_floor(plan: Plan, at: Snapshot) -> bool:
    """Whether the run has arrived, and its excess cost is no more than its steps keep adding."""
    if not at.step:
        return False
    rate = max(plan.alpha, plan.schedule.undecayed_rate(at.step))
    if not plan.run.optimizer.adaptive:
        return plan.batching.stochastic and _linear_at_floor(plan, at, rate)
    return _adaptive_at_floor(plan, at, rate)


def _linear_at_floor(plan: Plan, at: Snapshot, rate: float) -> bool:
    problem, stride = plan.problem, 1 / (1 - plan.run.beta)
    floor = plan.estimates.noise_floor(rate)
    # What would be left of the first error had there been no noise at all.
    sampled = np.linspace(0, at.step, 64, endpoint=False).astype(int)
    travel = at.step * plan.schedule.rates_at(sampled).mean() * stride
    start = problem.curvature.eigenvectors @ (plan.start - problem.optimum)
    decay = np.minimum(
        travel * problem.curvature.eigenvalues, at.step / (2 * stride) if stride > 1 else np.inf
    )
    left = np.sum(problem.curvature.eigenvalues * (start * np.exp(-decay)) ** 2) / 2
    arrived = left <= min(floor, 1e-3 * max(problem.minimum, at.excess))
    return bool(arrived and at.excess <= _SCATTER * floor)


def _adaptive_at_floor(plan: Plan, at: Snapshot, rate: float) -> bool:
    if not (plan.batching.stochastic or plan.run.forgetting):
        return False
    if not plan.run.forgetting:
        rate /= math.sqrt(at.step)
    floor = plan.estimates.noise_floor(rate)
    # Without noise, a run that is this near may yet converge, so give it time.
    overdue = plan.batching.stochastic or at.step > 1000 + 10 * plan.estimates.distance / rate
    return bool(overdue and at.excess <= min(_SCATTER / 3 * floor, 0.1 * plan.usual_cost))
