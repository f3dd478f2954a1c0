"""How many steps a run's settings need at each learning rate, by theory or by trial."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.optimize.theory import full_batch_limit
from linreg_gui.optimize.trace import Trace
from linreg_gui.quadratic.stability import RateRanges, predicted_steps, rate_ranges

_GOALS = (0.9, 0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-6)
_MOST_STEPS = 2000
_MOST_CELLS = 10_000_000
_BLOWN_UP = 1e12


@dataclass(frozen=True, eq=False)
class RateMap:
    rates: Floats
    steps: Floats
    """Infinite at a rate that does not arrive, and NaN at one that has yet to be tried."""
    ranges: RateRanges | None = None
    """Where the steps come from theory, and count all the way to convergence."""
    goal: float = 0
    """Where they are measured: the share of the start's excess cost that may be left."""
    budget: int = 0
    """The most steps that a trial is allowed."""

    @cached_property
    def fastest(self) -> float | None:
        """In three digits, rounded down where rounding up would run into the limit."""
        if self.ranges is None:
            arrived = np.isfinite(self.steps).any()
            return float(self.rates[np.nanargmin(self.steps)]) if arrived else None
        exact = self.ranges.fastest
        nearest = float(f"{exact:.3g}")
        if self.steps_at(nearest) <= 1.05 * self.steps_at(exact) + 1:
            return nearest
        return float(Context(prec=3, rounding=ROUND_DOWN).create_decimal(exact))

    def steps_at(self, rate: float) -> float:
        """Read between the mapped rates; infinite outside them."""
        rates, steps = np.log(self.rates), np.log(self.steps.clip(1, 1e300))
        estimate = np.exp(np.interp(np.log(rate), rates, steps, left=691, right=691))
        return float(estimate) if estimate < 1e299 else np.inf

    def steps_of(self, trace: Trace) -> float:
        """When a path first meets a measured map's goal."""
        met = trace.steps[trace.excess <= self.goal * trace.excess[0]]
        return float(met[0]) if len(met) else np.inf


@dataclass(frozen=True)
class RateStudy:
    run: Run

    @classmethod
    def of(cls, run: Run) -> "RateStudy":
        """Equal for runs that differ only in their rate, their look or when they stop."""
        unruled = replace(run, steps=None, stop=None, tolerance=None)
        return cls(replace(unruled, alpha=None, branches=()))

    def __call__(self, problem: Problem) -> Iterator[RateMap | None]:
        try:
            plan = Plan(problem, self.run)
        except InputError:
            return  # It was asked of an earlier problem, and must not hold up the edit.
        if ranges := rate_ranges(plan):
            yield _predicted(plan, ranges)
        else:
            yield from self._measured(plan)

    def _measured(self, plan: Plan) -> Iterator[RateMap | None]:
        cells = Stepper(plan).cells_per_step
        budget = int(np.clip(float(f"{_MOST_CELLS / cells:.0e}"), 20, _MOST_STEPS))
        # The goal is the hardest that the automatic rate meets with time to spare.
        pilot = yield from _trial(plan, budget // 3, _GOALS[-1])
        hardest = 1e-3 if plan.batching.stochastic else 0
        met = (goal for goal in _GOALS if goal >= max(pilot.min() / (pilot[0] or 1), hardest))
        goal = min(met, default=_GOALS[0])
        highest = min(300 * plan.alpha, 5 * full_batch_limit(plan.problem, plan.run), 1e300)
        lowest = max(min(plan.alpha / 30, highest / 1000), 1e-300)
        rates = np.array([float(f"{rate:.2g}") for rate in np.geomspace(lowest, highest, 33)])
        steps = np.full(len(rates), np.nan)
        # The quick ones, near the automatic rate, appear first.
        for index in np.argsort(np.abs(np.log(rates) - np.log(plan.alpha))).tolist():
            trial = Plan(plan.problem, replace(self.run, alpha=float(rates[index])))
            excess = yield from _trial(trial, budget, goal)
            arrivals = np.flatnonzero(excess <= goal * excess[0])
            steps[index] = arrivals[0] if len(arrivals) else np.inf
            yield RateMap(rates, steps.copy(), None, goal, budget)


def _predicted(plan: Plan, ranges: RateRanges) -> RateMap:
    # The curve turns sharply upwards just below the limit.
    shares = np.concatenate(
        [np.geomspace(1e-9, 1e-4, 6), np.geomspace(2e-4, 0.9, 130), 1 - np.geomspace(0.1, 1e-9, 50)]
    )
    rates = np.unique(np.append(ranges.limit * shares, ranges.fastest))
    rates = rates[rates > 0]
    steps = np.append(predicted_steps(plan, rates), np.inf)
    return RateMap(np.append(rates, ranges.limit), steps, ranges)


def _trial(plan: Plan, budget: int, goal: float) -> Generator[None, None, Floats]:
    """Return the excess cost at each step, until it meets the goal or explodes."""
    stepper, problem = Stepper(plan), plan.problem
    state, step, first = stepper.start, 0, float(problem.excess(plan.start))
    excess = [np.array([first])]
    while step < budget:
        with np.errstate(all="ignore"):
            block = stepper.block(step, state)
            latest = np.nan_to_num(problem.excess(block.states[1:, 0]), nan=np.inf, posinf=np.inf)
        excess.append(latest[: budget - step])
        state, step = block.end, block.last
        if latest.min() <= goal * first or latest[-1] > _BLOWN_UP * plan.usual_cost:
            break
        yield None
    return np.concatenate(excess)
