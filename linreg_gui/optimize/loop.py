"""Gradient descent itself. Every faster way of stepping is tested against this loop."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from linreg_gui.basics.arrays import Floats
from linreg_gui.model.objective import Objective
from linreg_gui.optimize.method import Rule


def descend(
    theta: Floats,
    memory: Sequence[Floats],
    rule: Rule,
    rates: Iterable[float | Floats],
    objectives: Iterable[Objective],
    stop: Callable[[int, Floats], bool],
    count: int = 0,
) -> Iterator[tuple[Floats, ...]]:
    """Yield θ and the rule's memory after each step, of which `count` are already done.

    Each step has its own rate, and its own objective: that of all the rows, or of one batch.
    """
    for rate, objective in zip(rates, objectives, strict=False):
        count += 1
        gradient = objective.gradient(theta)
        step, *memory = rule(rate, count, theta, objective, gradient, *memory)
        theta = theta - step
        theta = objective.penalty.proximal(theta, rate)  # Only the lasso does anything here.
        yield theta, *memory
        if stop(count, theta):
            return
