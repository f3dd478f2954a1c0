"""How many steps a run's settings need at each learning rate, by theory or by trial."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Context
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.rounding import significant
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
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
_STAY = 5
"""A run that hops about must keep to a goal for this many steps, and a quarter of those taken."""


@dataclass(frozen=True, eq=False)
class RateMap:
    batching: Batching
    rates: Floats
    steps: Floats
    """Infinite at a rate that does not arrive, and NaN at one that has yet to be tried."""
    ranges: RateRanges | None = None
    """Where the steps come from theory, and count all the way to convergence."""
    goal: float = 0
    """Where they are measured: the share of the start's excess cost that may be left."""
    budget: int = 0
    """The most steps that a trial is allowed."""
    lasting: bool = False
    """Whether the goal must be kept, and not merely touched."""
    limit: float = np.inf
    """Where the steps are measured: the rate above which theory says that no run settles."""

    @cached_property
    def fastest(self) -> float | None:
        """In three digits, rounded down where rounding up would run into the limit."""
        if self.ranges is None:
            arrived = np.isfinite(self.steps).any()
            return float(self.rates[np.nanargmin(self.steps)]) if arrived else None
        exact = self.ranges.fastest
        nearest = significant(exact, 3)
        if self.steps_at(nearest) <= 1.05 * self.steps_at(exact) + 1:
            return nearest
        return float(Context(prec=3, rounding=ROUND_DOWN).create_decimal(exact))

    def steps_at(self, rate: float) -> float:
        """Read between the mapped rates; infinite outside them."""
        rates, steps = np.log(self.rates), np.log(self.steps.clip(1, 1e300))
        estimate = np.exp(np.interp(np.log(rate), rates, steps, left=691, right=691))
        return float(estimate) if estimate < 1e299 else np.inf

    def steps_of(self, trace: Trace, converged: bool) -> float:
        """When a path meets a measured map's goal."""
        steps, excess = trace.steps, trace.excess
        if converged:  # It is not going to leave again.
            steps, excess = np.append(steps, 2 * steps[-1] + _STAY), np.append(excess, excess[-1])
        return _arrival(steps, excess, self.goal, self.lasting)


@dataclass(frozen=True)
class RateStudy:
    run: Run

    @classmethod
    def of(cls, run: Run) -> "RateStudy":
        """Equal for runs that differ only in their rate, or in when they stop."""
        endless = replace(run, steps=None, epochs=None, stop=None, tolerance=None)
        return cls(replace(endless, alpha=None, branches=()))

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
        problem, lasting = plan.problem, _hops(plan)
        affordable = significant(_MOST_CELLS / _cells_per_step(plan), 1)
        budget = int(np.clip(affordable, 50 if lasting else 20, _MOST_STEPS))
        goal = yield from self._goal(plan, budget)
        limit = full_batch_limit(problem, plan.run)
        highest = min(300 * plan.alpha, 5 * limit, 1e300)
        lowest = max(min(plan.alpha / 30, highest / 1000), 1e-300)
        spread = np.geomspace(lowest, highest, 17 if lasting and affordable < budget else 33)
        rates = np.array([significant(rate, 2) for rate in spread])
        # The quick ones, near the automatic rate, appear first.
        order = np.argsort(np.abs(np.log(rates) - np.log(plan.alpha))).tolist()
        rates[order[0]] = self.run.optimizer.natural_rate or rates[order[0]]
        if plan.batching.stochastic or self.run.decays or problem.model.l1:
            limit = np.inf
        steps = np.full(len(rates), np.nan)
        for index in order:
            excess = yield from _trial(self._at(problem, rates[index]), budget, goal)
            steps[index] = _arrival(np.arange(len(excess)), excess, goal, lasting)
            yield RateMap(plan.batching, rates, steps.copy(), None, goal, budget, lasting, limit)

    def _goal(self, plan: Plan, budget: int) -> Generator[None, None, float]:
        """The hardest that the automatic rate, or one near it, meets with time to spare."""
        if _hops(plan):
            # Its automatic rate suits a long run that decays, which a trial is not.
            left = np.inf
            for factor in (0.1, 1, 3, 10):
                pilot = self._at(plan.problem, factor * plan.alpha)
                excess = yield from _trial(pilot, budget // 2, _GOALS[-1])
                left = min(left, excess[-2 * _STAY :].max() / (excess[0] or 1))
        else:
            excess = yield from _trial(plan, budget // 3, _GOALS[-1])
            left = excess.min() / (excess[0] or 1)
        hardest = 1e-3 if plan.batching.stochastic else 0
        return min((goal for goal in _GOALS if goal >= max(left, hardest)), default=_GOALS[0])

    def _at(self, problem: Problem, rate: float) -> Plan:
        return Plan(problem, replace(self.run, alpha=float(rate)))


def _hops(plan: Plan) -> bool:
    """Where the slope is bounded, too large a rate hops about, and may touch any goal by luck."""
    return not plan.problem.objective.loss.quadratic


def _cells_per_step(plan: Plan) -> int:
    """Only the squared loss has a cost that takes no pass over the rows, whatever the batch."""
    problem = plan.problem
    quadratic = problem.objective.loss.quadratic
    return Stepper(plan).cells_per_step if quadratic else problem.training.rows * problem.size


def _predicted(plan: Plan, ranges: RateRanges) -> RateMap:
    # The curve turns sharply upwards just below the limit.
    shares = np.concatenate(
        [np.geomspace(1e-9, 1e-4, 6), np.geomspace(2e-4, 0.9, 130), 1 - np.geomspace(0.1, 1e-9, 50)]
    )
    rates = np.unique(np.append(ranges.limit * shares, ranges.fastest))
    rates = rates[rates > 0]
    steps = np.append(predicted_steps(plan, rates), np.inf)
    return RateMap(plan.batching, np.append(rates, ranges.limit), steps, ranges)


def _trial(plan: Plan, budget: int, goal: float) -> Generator[None, None, Floats]:
    """Return the excess cost at each step, until it has met the goal or exploded."""
    problem, lasting = plan.problem, _hops(plan)
    budget += lasting * (budget // 4 + _STAY)
    excess = np.array([float(problem.excess(plan.start))])
    for thetas in _path_in_parts(plan):
        with np.errstate(all="ignore"):
            latest = np.nan_to_num(problem.excess(thetas), nan=np.inf, posinf=np.inf)
        excess = np.append(excess, latest)[: budget + 1]
        arrival = _arrival(np.arange(len(excess)), excess, goal, lasting)
        enough = 2 * (arrival + _STAY) if lasting else arrival
        if len(excess) > min(enough, budget) or latest[-1] > _BLOWN_UP * plan.usual_cost:
            break
        yield None
    return excess


def _path_in_parts(plan: Plan) -> Iterator[Floats]:
    """θ after each step, without end, and no more at a time than can be costed quickly."""
    stepper, most = Stepper(plan), max(1, _MOST_CELLS // 10 // _cells_per_step(plan))
    state, step = stepper.start, 0
    while True:
        with np.errstate(all="ignore"):
            block = stepper.block(step, state)
        state, step, thetas = block.end, block.last, block.states[1:, 0]
        yield from np.split(thetas, range(most, len(thetas), most))


def _arrival(steps: Indices, excess: Floats, goal: float, lasting: bool) -> float:
    """The first step at which the goal is met or, if it must last, from which it always is."""
    met = excess <= goal * excess[0]
    if lasting and excess[0] > 0:
        met = np.logical_and.accumulate(met[::-1])[::-1] & (steps + steps // 4 + _STAY <= steps[-1])
    return float(steps[met][0]) if met.any() else np.inf
