"""Every step of a run, recomputed a block at a time so that memory stays flat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.optimize.plan import Plan
from linreg_gui.solving import start_run


class History(NamedTuple):
    """A row for each step."""

    step: Indices
    alpha: Floats
    """The rate of the update that follows the step."""
    cost: Floats
    theta: Floats
    intercept: Floats
    coefficients: Floats


def history_blocks(plan: Plan, last: int) -> Iterator[History]:
    problem = plan.problem
    descent, first = start_run(problem, plan.run), 0
    while True:
        for steps, theta in descent.history(first, last):
            with np.errstate(all="ignore"):
                lines, costs = theta @ problem.scaling.unscaling.T, problem.objective.cost(theta)
            rates = plan.schedule.rates(int(steps[0]), len(steps))
            yield History(steps, rates, costs, theta, lines[:, 0], lines[:, 1:])
        first = descent.reached + 1
        if descent.ending or first > last:
            return
        descent.extend()
