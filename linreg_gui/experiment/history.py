"""The steps of a run, recomputed a block at a time so that memory stays flat."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.declaration import Setting
from linreg_gui.basics.errors import InputError
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import MAX_STEPS
from linreg_gui.solving import start_run

MOST_NUMBERS = 20_000_000
EVERY = Setting(
    int, "Keep", "keep one step in N of the history, and the last", 1, low=1, high=MAX_STEPS
)


class History(NamedTuple):
    """A row for each step."""

    step: Indices
    alpha: Floats
    """The rate of the update that follows the step; NaN for a method that takes none."""
    cost: Floats
    theta: Floats
    intercept: Floats
    coefficients: Floats


def history_blocks(plan: Plan, last: int, every: int = 1) -> Iterator[History]:
    """Steps 0, `every`, 2 `every`, … and `last`. A block may be empty."""
    problem = plan.problem
    descent, first = start_run(problem, plan.run), 0
    while True:
        for steps, theta in descent.history(first, last):
            with np.errstate(all="ignore"):
                lines, costs = theta @ problem.scaling.unscaling.T, problem.objective.cost(theta)
            rates = plan.schedule.rates_at(steps) * (1 if plan.asked.has_rate else np.nan)
            block = History(steps, rates, costs, theta, lines[:, 0], lines[:, 1:])
            kept = (steps % every == 0) | (steps == last)
            yield block if every == 1 else History(*(field[kept] for field in block))
        first = descent.reached + 1
        if descent.ending or first > last:
            return
        descent.extend()


def check_history_size(
    problem: Problem, lasts: Sequence[int], every: int, remedy: str = "keep one step in {}"
) -> None:
    """Refuse too long a history of runs that end at `lasts`. `remedy` is given a k that fits."""
    # The step, α, the cost and the intercept; then the coefficients and θ.
    width = 4 + len(problem.dataset.terms) + problem.size

    def numbers(k: int) -> int:
        return width * sum(1 - (-last // k) for last in lasts)

    if numbers(every) > MOST_NUMBERS:
        round_numbers = (digit * 10**power for power in count() for digit in (1, 2, 5))
        fitting = next(k for k in round_numbers if numbers(k) <= MOST_NUMBERS)
        raise InputError(
            f"The history would hold {numbers(every):,} numbers, and the limit is "
            f"{MOST_NUMBERS:,}; {remedy.format(fitting)}, or take fewer steps."
        )
