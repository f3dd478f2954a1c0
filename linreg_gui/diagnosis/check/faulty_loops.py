"""For each fault in `faults.py`, the loops that have it: one for each way of making the mistake."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import listed
from linreg_gui.diagnosis.check.loops import CostFunction, Loop, UpdateInputs
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import plain
from linreg_gui.diagnosis.check.setups import Setup

_ENDS = {"first": slice(1), "last": slice(-1, None)}


def sign(setup: Setup, _: Record) -> Iterator[Loop]:
    yield replace(_following(lambda theta: -setup.gradient(theta)), centre=setup.problem.optimum)


def sequential(setup: Setup, record: Record) -> Iterator[Loop]:
    def update(groups: list[Floats], at: UpdateInputs) -> Floats:
        theta = at.theta
        for group in groups:
            theta = theta - at.rate * group * setup.gradient(theta)
        return theta

    each = list(np.eye(setup.size))
    orders = [each, each[::-1]] * (setup.size > 1)
    if setup.intercept and setup.size > 2:
        orders += [[*each[1:], each[0]], [each[0], setup.weights], [setup.weights, each[0]]]
    for groups in orders:
        first, second = (_named(setup, record, group) for group in groups[:2])
        yield Loop(partial(update, groups), f"{first} before it computes the slope for {second}")


def frozen(setup: Setup, record: Record) -> Iterator[Loop]:
    logged = setup.arranged(record.sampled.thetas) if record.thetas.width else None
    for group in [logged.constant.astype(float)] if logged else _groups(setup):
        if 0 < group.sum() < setup.size:
            yield _scaled(setup, 1 - group, _named(setup, record, group))


def uneven(setup: Setup, record: Record) -> Iterator[Loop]:
    # Any other ratio may be a right descent on a feature in other units.
    m = setup.rows
    reasons = {
        2: "twice too large beside the rest, as when only one formula has a 2",
        m: f"{m:,} times too large beside the rest: it is summed over the {m:,} rows, not averaged",
        2 * m: f"{2 * m:,} times too large beside the rest: it lacks their division by 2m",
    }
    for group in _groups(setup) * (setup.size > 1):
        for ratio, reason in reasons.items():
            detail = f"{_named(setup, record, group)} is {reason}"
            yield _scaled(setup, 1 + (ratio - 1) * group, detail)


def broadcast(setup: Setup, _: Record) -> Iterator[Loop]:
    lost, row = _covariances(setup), setup.mean_row[0]
    detail = "The best that the line can then do is lie flat at the mean of y."
    yield replace(
        _following(lambda theta: setup.gradient(theta) + lost, detail),
        cost=lambda theta, _: setup.cost(theta) + theta @ lost,
        centre=(1 - setup.weights) * setup.mean_row[1] if setup.intercept else None,
    )
    detail = "Each slope then sees only the mean prediction, and the line never settles."
    yield _following(lambda theta: setup.mean_error(theta)[:, None] * row - lost, detail)


def missing_feature(setup: Setup, record: Record) -> Iterator[Loop]:
    yield _following(
        lambda theta: setup.mean_error(theta)[:, None], _named(setup, record, setup.weights)
    )


def accumulates(setup: Setup, _: Record) -> Iterator[Loop]:
    def update(kept: float, at: UpdateInputs) -> tuple[Floats, Floats]:
        total = kept * at.memory[0] + setup.gradient(at.theta)
        return at.theta - at.rate * total, total

    for kept, detail in (
        (1, "so θ swings past the best fit and never settles"),
        (1 / setup.rows, "though dividing by m shrinks the leftover enough to hide it"),
    ):
        yield Loop(partial(update, kept), detail, memory=1, centre=setup.problem.optimum)


def last_row(setup: Setup, _: Record) -> Iterator[Loop]:
    slopes, cost = _one_row(setup, "last")
    yield replace(_following(slopes), cost=cost)


def skips_row(setup: Setup, _: Record) -> Iterator[Loop]:
    def without(end: str) -> Loop:
        slopes, cost = _one_row(setup, end)
        loop = _following(lambda theta: setup.gradient(theta) - slopes(theta), end)
        return replace(loop, cost=lambda theta, extra: setup.cost(theta) - cost(theta, extra))

    yield from map(without, _ENDS)


def stale(setup: Setup, _: Record) -> Iterator[Loop]:
    yield Loop(
        lambda at: (at.theta - at.rate * at.memory[0], *at.memory),
        memory=1,
        begin=lambda start: (setup.gradient(start),),
        centre=setup.problem.optimum,
    )


def integer(setup: Setup, record: Record) -> Iterator[Loop]:
    whole = np.ones(setup.size, dtype=bool)
    if record.thetas.width:
        whole = setup.arranged(record.sampled.thetas).whole

    def update(at: UpdateInputs) -> Floats:
        theta = at.theta - at.rate * setup.gradient(at.theta)
        return np.where(whole, np.trunc(theta), theta)

    if whole.any():
        yield Loop(update, affine=False, smooth=False)


def swapped(setup: Setup, record: Record) -> Iterator[Loop]:
    def taking(order: tuple[int, ...]) -> Loop:
        j = next(j for j in each if order[j] != j)
        detail = f"{names[j]} moves by the slope for {names[order[j]]}"
        return _following(lambda theta: setup.gradient(theta)[:, order], detail)

    each, names = tuple(range(setup.size)), _names(setup, record)
    orders = [each[::-1], each[1:] + each[:1], each[-1:] + each[:-1], each[:1] + each[:0:-1]]
    yield from (taking(order) for order in dict.fromkeys(orders) if order != each)


def aliased(setup: Setup, record: Record) -> Iterator[Loop]:
    if record.thetas.width:
        constant = setup.arranged(record.sampled.thetas)[1:].constant
        if constant.any():
            yield replace(plain(setup), detail=_named(setup, record, constant.astype(float)))


def cost_formula(setup: Setup, _: Record) -> Iterator[Loop]:
    def absolute(theta: Floats, _: Floats) -> Floats:
        x, y = setup.design()
        return np.array([np.abs(x @ each - y).mean() / 2 for each in theta])

    m, lost, right = setup.rows, _covariances(setup), replace(plain(setup), centre=None)
    first, last = (_one_row(setup, end)[1] for end in _ENDS)
    formulas: dict[str, CostFunction] = {
        "squares the sum of the errors, where it should sum their squares": (
            lambda theta, _: m * setup.mean_error(theta) ** 2 / 2
        ),
        "squares the mean error, where it should average the squares": (
            lambda theta, _: setup.mean_error(theta) ** 2 / 2
        ),
        "is multiplied by m where it should be divided: 1 / 2 * m means (1 / 2) * m": (
            lambda theta, _: m**2 * setup.cost(theta)
        ),
        "is divided by m twice": lambda theta, _: setup.cost(theta) / m,
        "never squares the errors": lambda theta, _: setup.mean_error(theta) / 2,
        "never squares y − prediction": lambda theta, _: -setup.mean_error(theta) / 2,
        "counts only the last row: look for = in place of +=": last,
        "misses the first row": lambda theta, extra: setup.cost(theta) - first(theta, extra),
        "misses the last row": lambda theta, extra: setup.cost(theta) - last(theta, extra),
        "subtracts a row from a column, and so compares every prediction with every target": (
            lambda theta, _: setup.cost(theta) + theta @ lost
        ),
        "predicts without the intercept": lambda theta, _: setup.cost(theta * setup.weights),
    }
    yield from (replace(right, cost=cost, detail=detail) for detail, cost in formulas.items())
    detail = "takes the errors' absolute values, while the updates descend on their squares"
    yield replace(right, cost=absolute, slow_cost=True, detail=detail)


def _following(slopes: Callable[[Floats], Floats], detail: str = "") -> Loop:
    """A loop that steps rightly, but along these slopes."""
    return Loop(lambda at: at.theta - at.rate * slopes(at.theta), detail)


def _scaled(setup: Setup, factors: Floats, detail: str) -> Loop:
    return _following(lambda theta: factors * setup.gradient(theta), detail)


def _names(setup: Setup, record: Record) -> list[str]:
    """A name that is a word, such as “slope”, is quoted so that a sentence can hold it."""
    return [f"“{n}”" if n.isalpha() and len(n) > 2 else n for n in setup.names(record)]


def _named(setup: Setup, record: Record, group: Floats) -> str:
    return listed([name for name, held in zip(_names(setup, record), group, strict=True) if held])


def _groups(setup: Setup) -> list[Floats]:
    """The parameters that one line of code may update: all the weights, or one alone."""
    alone = list(np.eye(setup.size)[: setup.size if setup.size <= 4 else 1])
    return alone + [setup.weights] * (setup.intercept and setup.size > 2)


def _one_row(setup: Setup, end: str) -> tuple[Callable[[Floats], Floats], CostFunction]:
    """One row's share of the gradient, and of the cost."""
    x, y = setup.design(_ENDS[end])
    return (
        lambda theta: (theta @ x.T - y) * x / setup.rows,
        lambda theta, _: (theta @ x[0] - y[0]) ** 2 / (2 * setup.rows),
    )


def _covariances(setup: Setup) -> Floats:
    """Of each column with the target: all that is lost when rows are paired at random."""
    row, target = setup.mean_row
    return -setup.gradient(np.zeros(setup.size)) - row * target
