"""What the curvature predicts for a run that leaps, before it takes a step.

Along each eigenvector of the Hessian, such a run is a small linear recurrence of its own.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.core.leap import increment
from linreg_gui.core.plan import Plan
from linreg_gui.core.settings import Run

_MAX_SEARCHED_SIZE = 64
_MAX_SEARCHED_STEPS = 1e9


@dataclass(frozen=True)
class RateRanges:
    smooth: float
    """Up to this α the run never overshoots."""
    fastest: float
    """The α at which the slowest direction shrinks fastest."""
    limit: float
    """Up to this α the run oscillates and still converges."""


@np.errstate(all="ignore")
def rate_ranges(plan: Plan) -> RateRanges | None:
    """None where the theory does not hold."""
    linear, limit = plan.run.optimizer.linear, plan.limit
    if linear is None or limit is None:
        return None
    steep, flat = plan.problem.curvatures[[0, -1]]
    low, high = 0.0, limit
    for _ in range(4):
        rates = np.linspace(low, high, 130)
        slowest = _log_growth(plan.run, np.outer(rates[1:-1], [steep, flat])).max(axis=1)
        # Momentum is equally fast over a whole range, and its lowest rate overshoots least.
        best = int(np.argmax(slowest <= slowest.min() * (1 - 1e-7)))
        low, high = rates[best], rates[best + 2]
    return RateRanges(float(linear.smooth(plan.run.beta) / steep), float(low + high) / 2, limit)


def predicted_steps(plan: Plan, rates: Floats, theta: Floats | None = None) -> Floats:
    """How many steps each rate needs from θ (or the start); infinite if it never arrives.

    Momentum swings through the optimum, so for it this is when the swings have died down.
    """
    problem = plan.problem
    error = (plan.start if theta is None else theta) - problem.optimum
    with np.errstate(all="ignore"):
        parts = (problem.directions @ error)[:, None] * problem.directions
        misses = problem.misses(parts)
        strengths = np.outer(rates, problem.curvatures)
        growth = _log_growth(plan.run, strengths)

        def until_each_is_below(share: float) -> Floats:
            steps = np.where(growth < 0, np.log(misses / share) / -growth, np.inf)
            return np.asarray(np.where(misses > share, np.floor(steps) + 1, 0).max(axis=1))

        estimate = until_each_is_below(1)
        if plan.run.beta or problem.size > _MAX_SEARCHED_SIZE:
            return estimate
        # The parts add up or cancel, so search for the step at which their sum is small enough.
        enough = until_each_is_below(1 / len(parts))
        searched = enough < _MAX_SEARCHED_STEPS
        low, high = np.full(len(rates), -1.0), np.where(searched, enough, 0)
        while (high - low > 1).any():
            steps = np.ceil((low + high) / 2)[:, None]
            left = np.exp(np.where(steps, steps * growth, 0))
            left[(strengths > 1) & (steps % 2 == 1)] *= -1
            there = problem.misses(left @ parts) <= 1
            low, high = np.where(there, low, steps[:, 0]), np.where(there, steps[:, 0], high)
        return np.where(searched, high, estimate)


def _log_growth(run: Run, strengths: Floats) -> Floats:
    """The logarithm of the factor by which a step multiplies the error, for each α·λ."""
    parts = 1 + len(run.optimizer.memory)
    basis = np.broadcast_to(np.eye(parts)[..., None], (parts, parts, strengths.size))
    # Past any rule's limit the exact value is of no interest.
    change = increment(run, np.minimum(strengths.ravel(), 1e6), basis[0], basis)
    if parts == 1:
        values = change[0].astype(complex)
    else:
        half, product = (
            np.trace(change) / 2,
            change[0, 0] * change[1, 1] - change[0, 1] * change[1, 0],
        )
        large = half - np.sqrt((half * half - product).astype(complex))
        values = np.array([large, product / large])
    with np.errstate(divide="ignore"):
        growth = np.log1p(np.maximum(2 * values.real + np.abs(values) ** 2, -1)) / 2
    return np.asarray(growth.max(axis=0).reshape(strengths.shape))
