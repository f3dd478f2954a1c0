"""The faults that can be named. To add one, declare it here with `@fault`.

A declaration gives the words, and yields the loops that have the fault. In the words, {detail}
stands for the `detail` of the loop that reproduced the log.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import listed
from linreg_gui.diagnosis.check.loops import At, Loop, Measure
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import plain
from linreg_gui.diagnosis.check.setups import Setup

Loops = Callable[[Setup, Record], Iterator[Loop]]
Place = Literal["update", "cost", "history"]

_GRADIENT = "gradient = X.T @ (X @ theta - y) / len(y)"
_UPDATE = "theta = theta - alpha * gradient"
_ENDS = {"first": slice(1), "last": slice(-1, None)}


@dataclass(frozen=True)
class Fault:
    name: str
    gist: str
    """It follows “a loop that”."""
    cause: str
    mend: tuple[str, ...]
    """Lines of NumPy."""
    place: Place
    """The part of the loop that is wrong."""
    loops: Loops


FAULTS: dict[str, Fault] = {}
"""Of two that reproduce a log equally well, the earlier is named."""


def fault(
    name: str, gist: str, cause: str, *mend: str, place: Place = "update"
) -> Callable[[Loops], Loops]:
    def declare(loops: Loops) -> Loops:
        FAULTS[name] = Fault(name, gist, cause, mend, place, loops)
        return loops

    return declare


def _following(slopes: Callable[[Floats], Floats], detail: str = "") -> Loop:
    """A loop that steps rightly, but along these slopes."""
    return Loop(lambda at: at.theta - at.rate * slopes(at.theta), detail)


def _scaled(setup: Setup, factors: Floats, detail: str) -> Loop:
    return _following(lambda theta: factors * setup.gradient(theta), detail)


def _named(setup: Setup, record: Record, group: Floats) -> str:
    return listed([name for name, held in zip(setup.names(record), group, strict=True) if held])


def _groups(setup: Setup) -> list[Floats]:
    """The parameters that one line of code may update: all the weights, or one alone."""
    alone = list(np.eye(setup.size)[: setup.size if setup.size <= 4 else 1])
    return alone + [setup.weights] * (setup.intercept and setup.size > 2)


def _one_row(setup: Setup, end: str) -> tuple[Callable[[Floats], Floats], Measure]:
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


@fault(
    "sign",
    "adds the gradient",
    "The gradient points uphill, so adding it makes the cost grow at any α. Either the update has "
    "+ for −, or the error is y − prediction where it should be prediction − y.",
    _GRADIENT,
    _UPDATE,
)
def _sign(setup: Setup, _: Record) -> Iterator[Loop]:
    yield replace(_following(lambda theta: -setup.gradient(theta)), centre=setup.problem.optimum)


@fault(
    "sequential",
    "updates one parameter before computing the next one's slope",
    "It changes {detail}, so the later slope is measured at a point that has already moved. The "
    "cost may still fall, which makes this easy to miss. Compute every slope first, then update.",
    _GRADIENT,
    _UPDATE,
)
def _sequential(setup: Setup, record: Record) -> Iterator[Loop]:
    def update(groups: list[Floats], at: At) -> Floats:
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


@fault(
    "frozen",
    "never updates a parameter",
    "Nothing ever changes {detail}, so the line cannot reach the best fit. Look for a missing "
    "update, a result that is never assigned, or a loop over the parameters that stops short.",
    f"{_GRADIENT}  # X has a column of ones",
    _UPDATE,
)
def _frozen(setup: Setup, record: Record) -> Iterator[Loop]:
    logged = setup.arranged(record.sampled.thetas) if record.thetas.width else None
    for group in [logged.constant.astype(float)] if logged else _groups(setup):
        if 0 < group.sum() < setup.size:
            yield _scaled(setup, 1 - group, _named(setup, record, group))


@fault(
    "uneven",
    "scales some slopes differently from the others",
    "The slope for {detail}. Every slope needs the same factor in front, or the step no longer "
    "points straight downhill.",
    f"{_GRADIENT}  # one factor for all",
)
def _uneven(setup: Setup, record: Record) -> Iterator[Loop]:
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


@fault(
    "broadcast",
    "subtracts a row from a column",
    "One of the predictions and y has the shape (m, 1) and the other (m,), so their difference is "
    "an m × m table that compares every prediction with every target. {detail}",
    "errors = predictions.ravel() - y.ravel()  # shape (m,)",
)
def _broadcast(setup: Setup, _: Record) -> Iterator[Loop]:
    lost, row = _covariances(setup), setup.mean_row[0]
    detail = "The best that the line can then do is lie flat at the mean of y."
    yield replace(
        _following(lambda theta: setup.gradient(theta) + lost, detail),
        cost=lambda theta, _: setup.cost(theta) + theta @ lost,
        centre=(1 - setup.weights) * setup.mean_row[1] if setup.intercept else None,
    )
    detail = "Each slope then sees only the mean prediction, and the line never settles."
    yield _following(lambda theta: setup.mean_error(theta)[:, None] * row - lost, detail)


@fault(
    "missing-feature",
    "leaves the feature out of its slope",
    "It gives {detail} the plain mean of the errors, which is the intercept's slope. A weight's "
    "slope is the mean of each error times that row's feature.",
    "dw = np.mean(errors * x)  # or X.T @ errors / len(y), for all at once",
)
def _missing_feature(setup: Setup, record: Record) -> Iterator[Loop]:
    yield _following(
        lambda theta: setup.mean_error(theta)[:, None], _named(setup, record, setup.weights)
    )


@fault(
    "accumulates",
    "never zeroes the gradient",
    "Each step adds its gradient to what was left from the step before, {detail}. Start from zero "
    "inside the loop; in PyTorch, call optimizer.zero_grad() before loss.backward().",
    "gradient = np.zeros_like(theta)  # first thing in every step",
)
def _accumulates(setup: Setup, _: Record) -> Iterator[Loop]:
    def update(kept: float, at: At) -> tuple[Floats, Floats]:
        total = kept * at.memory[0] + setup.gradient(at.theta)
        return at.theta - at.rate * total, total

    for kept, detail in (
        (1, "so θ swings past the best fit and never settles"),
        (1 / setup.rows, "though dividing by m shrinks the leftover enough to hide it"),
    ):
        yield Loop(partial(update, kept), detail, memory=1, centre=setup.problem.optimum)


@fault(
    "last-row",
    "uses only the last row",
    "The sum over the rows has = where it needs +=, or stands outside the loop over them, so each "
    "row overwrites the one before. The line is being fitted to a single point.",
    "for i in range(len(y)):",
    "    gradient += (X[i] @ theta - y[i]) * X[i] / len(y)",
)
def _last_row(setup: Setup, _: Record) -> Iterator[Loop]:
    slopes, cost = _one_row(setup, "last")
    yield replace(_following(slopes), cost=cost)


@fault(
    "skips-row",
    "misses a row",
    "It never uses the {detail} row of the table. Look for a range that starts at 1 or stops at "
    "m − 1, or a first row that was read as a header.",
    "for i in range(len(y)):  # 0, 1, …, m - 1",
)
def _skips_row(setup: Setup, _: Record) -> Iterator[Loop]:
    def without(end: str) -> Loop:
        slopes, cost = _one_row(setup, end)
        loop = _following(lambda theta: setup.gradient(theta) - slopes(theta), end)
        return replace(loop, cost=lambda theta, extra: setup.cost(theta) - cost(theta, extra))

    yield from map(without, _ENDS)


@fault(
    "stale",
    "computes its predictions once, outside the loop",
    "The errors never change, so every step repeats the first, and θ walks in a straight line "
    "past the best fit. Predict again from the new θ in every step.",
    "for step in range(steps):",
    "    errors = X @ theta - y",
)
def _stale(setup: Setup, _: Record) -> Iterator[Loop]:
    yield Loop(
        lambda at: (at.theta - at.rate * at.memory[0], *at.memory),
        memory=1,
        begin=lambda start: (setup.gradient(start),),
        centre=setup.problem.optimum,
    )


@fault(
    "integer",
    "keeps θ in an integer array",
    "An array made from whole numbers, such as np.array([0, 0]), drops the fraction of whatever "
    "is stored in it, so small steps are lost altogether.",
    "theta = np.zeros(X.shape[1])  # or np.array([0.0, 0.0])",
)
def _integer(setup: Setup, record: Record) -> Iterator[Loop]:
    whole = np.ones(setup.size, dtype=bool)
    if record.thetas.width:
        whole = setup.arranged(record.sampled.thetas).whole

    def update(at: At) -> Floats:
        theta = at.theta - at.rate * setup.gradient(at.theta)
        return np.where(whole, np.trunc(theta), theta)

    if whole.any():
        yield Loop(update, affine=False, smooth=False)


@fault(
    "swapped",
    "gives each parameter another's slope",
    "The slopes are right, but they arrive in the wrong order: {detail}. Check the order in which "
    "they are returned against the order in which they are unpacked.",
    "dw, db = np.mean(errors * x), np.mean(errors)",
    "w, b = w - alpha * dw, b - alpha * db",
)
def _swapped(setup: Setup, record: Record) -> Iterator[Loop]:
    def taking(order: tuple[int, ...]) -> Loop:
        j = next(j for j in each if order[j] != j)
        detail = f"{names[j]} moves by the slope for {names[order[j]]}"
        return _following(lambda theta: setup.gradient(theta)[:, order], detail)

    each, names = tuple(range(setup.size)), setup.names(record)
    orders = [each[::-1], each[1:] + each[:1], each[-1:] + each[:-1], each[:1] + each[:0:-1]]
    yield from (taking(order) for order in dict.fromkeys(orders) if order != each)


@fault(
    "aliased",
    "appends the same array to its history again and again",
    "The history holds many references to one array, which is changed in place, so every row "
    "shows the final value of {detail}. Append a copy.",
    "history.append(theta.copy())  # in PyTorch, theta.detach().clone()",
    place="history",
)
def _aliased(setup: Setup, record: Record) -> Iterator[Loop]:
    if record.thetas.width:
        constant = setup.arranged(record.sampled.thetas)[1:].constant
        if constant.any():
            yield replace(plain(setup), detail=_named(setup, record, constant.astype(float)))


@fault(
    "cost-formula",
    "logs a wrong cost",
    "The updates are right, but the cost {detail}.",
    "cost = np.sum((X @ theta - y) ** 2) / (2 * len(y))",
    place="cost",
)
def _cost_formula(setup: Setup, _: Record) -> Iterator[Loop]:
    def absolute(theta: Floats, _: Floats) -> Floats:
        x, y = setup.design()
        return np.array([np.abs(x @ each - y).mean() / 2 for each in theta])

    m, lost, right = setup.rows, _covariances(setup), replace(plain(setup), centre=None)
    first, last = (_one_row(setup, end)[1] for end in _ENDS)
    formulas: dict[str, Measure] = {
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
