"""What the curvature predicts for a `predictable` run, before it takes a step.

Along each eigenvector of the Hessian, such a run is a small linear recurrence of its own.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.quadratic.matrix_power import increment

_MAX_SEARCHED_SIZE = 64
_MAX_SEARCHED_STEPS = 1e9
_TYPICAL_MISS = 2e7
# Where the two roots meet, their amplitudes grow without bound but all but cancel.
_CRITICAL_AMPLITUDE = 20


@dataclass(frozen=True)
class RateRanges:
    smooth: float
    """Up to this α the run never overshoots."""
    fastest: float
    """The α at which a typical start converges soonest."""
    limit: float
    """Up to this α the run oscillates and still converges."""


@np.errstate(all="ignore")
def rate_ranges(plan: Plan) -> RateRanges | None:
    """None where the theory does not hold."""
    stability, limit = plan.run.optimizer.stability, plan.limit
    if stability is None or limit is None:
        return None
    steep, flat = plan.problem.curvature.eigenvalues[[0, -1]]
    low, high = 0.0, limit
    for _ in range(4):
        rates = np.linspace(low, high, 130)
        modes = _Modes(plan.run, np.outer(rates[1:-1], [steep, flat]))
        best = int(modes.steps_to_shrink(np.full(2, _TYPICAL_MISS)).argmin())
        low, high = rates[best], rates[best + 2]
    return RateRanges(float(stability.smooth(plan.run.beta) / steep), float(low + high) / 2, limit)


@np.errstate(all="ignore")
def predicted_steps(plan: Plan, rates: Floats, theta: Floats | None = None) -> Floats:
    """How many steps each rate needs from θ (or the start); infinite if it never arrives.

    Momentum swings through the optimum, so for it this is when the swings have died down.
    """
    problem = plan.problem
    error = (plan.start if theta is None else theta) - problem.optimum
    parts = (problem.curvature.eigenvectors @ error)[:, None] * problem.curvature.eigenvectors
    misses, strengths = problem.misses(parts), np.outer(rates, problem.curvature.eigenvalues)
    modes = _Modes(plan.run, strengths)
    estimate = np.ceil(modes.steps_to_shrink(misses))
    if plan.run.optimizer.memory or problem.size > _MAX_SEARCHED_SIZE:
        return estimate
    # The parts add up or cancel, so search for the step at which their sum is small enough.
    enough = np.ceil(modes.steps_to_shrink(misses * len(parts)))
    searched = enough < _MAX_SEARCHED_STEPS
    low, high = np.full(len(rates), -1.0), np.where(searched, enough, 0)
    while (high - low > 1).any():
        steps = np.ceil((low + high) / 2)[:, None]
        left = np.exp(np.where(steps, steps * modes.growth[0], 0))
        left[(strengths > 1) & (steps % 2 == 1)] *= -1
        there = problem.misses(left @ parts) <= 1
        low, high = np.where(there, low, steps[:, 0]), np.where(there, steps[:, 0], high)
    return np.where(searched, high, estimate)


class _Modes:
    """From rest, an error of 1 becomes Σ amplitude · rootᵏ after k steps.

    `strengths` is α·λ, as (rates, directions); the arrays here are (roots, rates, directions).
    """

    def __init__(self, run: Run, strengths: Floats) -> None:
        parts = 1 + len(run.optimizer.memory)
        basis = np.broadcast_to(np.eye(parts)[..., None, None], (parts, parts, *strengths.shape))
        # Past any rule's limit the exact value is of no interest.
        change = increment(run.rule, np.minimum(strengths, 1e6), basis[0], basis).astype(complex)
        # These are the roots less 1, so that a tiny rate keeps its digits.
        roots, self.amplitudes = change[0], np.ones(change[0].shape)
        if parts == 2:
            (a, b), (c, d) = change
            large = (a + d) / 2 - np.sqrt((a - d) ** 2 / 4 + b * c)
            roots = np.array([large, (a * d - b * c) / large])
            amplitudes = np.abs((a - roots[::-1]) / (roots - roots[::-1]))
            self.amplitudes = np.fmin(amplitudes * np.where(roots.imag, 2, 1), _CRITICAL_AMPLITUDE)
        self.growth = np.log1p(np.maximum(2 * roots.real + np.abs(roots) ** 2, -1)) / 2
        """log |root|"""

    def steps_to_shrink(self, factors: Floats) -> Floats:
        """(rates,): until the error in each direction has fallen by that direction's factor."""
        needed = np.log(self.amplitudes * factors)
        steps = np.where(self.growth < 0, np.fmax(needed / -self.growth, 1e-9), np.inf)
        return np.asarray(np.where(factors > 1, steps, 0).max(axis=(0, 2)))
