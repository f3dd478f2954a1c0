"""From a log's columns to the records that it may be read as."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError
from linreg_gui.diagnosis.check.precision import side_by_side
from linreg_gui.diagnosis.check.record import Numbers, Record, nothing
from linreg_gui.files.read_log.roles import Role
from linreg_gui.optimize.settings import MAX_STEPS, Run

MAX_ROWS = 1_000_000
MAX_COLUMNS = 500
_LARGEST_THETA, _LARGEST_COST = 1e140, 1e280
"""Beyond these a number is as good as overflowed."""
_WIDEST_STACK = 4


class LogColumn(NamedTuple):
    name: str
    role: Role
    numbers: Numbers


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The log is over the limit of {MAX_COLUMNS} columns; give one short row for each step."
        )


@np.errstate(invalid="ignore", over="ignore")
def records_of(columns: list[LogColumn], alpha: float | None) -> list[Record]:
    """Every way to read the columns, the likeliest first. One that cannot be used is left out."""
    if any(np.ptp(column.numbers.values) for column in _having(columns, "run")):
        raise InputError("The log holds several runs; keep the rows of one.")
    for rates in (column.numbers.values for column in _having(columns, "rate")):
        if alpha is None and 0 < rates[0, 0] == rates[len(rates) // 2, 0] < np.inf:
            alpha = float(rates[0, 0])
    records, errors = [], []
    for steps, thetas, costs in _readings(columns):
        names = tuple(column.name for column in thetas)
        try:
            numbers = side_by_side([column.numbers for column in thetas]) if thetas else None
            logged = costs and side_by_side([costs.numbers])
            numbering = steps and steps.numbers.values[:, 0]
            records.append(record_of(numbering, numbers, logged, alpha, names * all(names)))
        except InputError as error:
            errors.append(error)
    if not records:
        raise (
            errors[0]
            if errors
            else InputError(
                "No parameters or costs were found in the log; give a line for each step, such as "
                "“step 10: cost 5.4823, w 0.8612, b -0.5761”, or a table with those columns."
            )
        )
    return records


def record_of(
    steps: Floats | None,
    thetas: Numbers | None,
    costs: Numbers | None,
    alpha: float | None,
    names: tuple[str, ...] = (),
) -> Record:
    """Refuse what cannot be a log, and cut off a tail that has overflowed. All have one length."""
    alpha = Run.declared()["alpha"].accept("alpha", alpha)
    main = thetas or costs
    assert main
    if (rows := len(main.values)) > MAX_ROWS:
        raise InputError(f"The log is over the limit of {MAX_ROWS:,} steps; keep its first ones.")
    numbering = np.arange(rows) if steps is None else _numbering(steps)
    if costs:
        costs = Numbers(
            np.where(np.abs(costs.values) < _LARGEST_COST, costs.values, np.nan), costs.rounding
        )
    usable = (np.abs(main.values) < (_LARGEST_THETA if thetas else _LARGEST_COST)).all(axis=1)
    kept = np.flatnonzero(usable)
    if len(kept) < 2 <= rows:
        raise InputError(
            "The log is NaN or infinite from its first steps, which leaves nothing to check; look "
            "for missing values in X and y, or use a much smaller α."
        )
    if rows < 2:
        raise InputError("The log has fewer than two steps; log θ or the cost after every step.")
    if costs and not costs.seen[kept].any():
        raise InputError("Every cost in the log is NaN or infinite; check the parameters alone.")
    overflow = int(numbering[kept[-1] + 1]) if kept[-1] + 1 < rows else None
    parts = (thetas or nothing(rows), costs or nothing(rows))
    record = Record(numbering, *parts, steps is not None, names, alpha, overflow)
    return record if usable.all() else record.rows(kept)


def _numbering(steps: Floats) -> Indices:
    if not ((steps == np.rint(steps)) & (steps >= -1) & (steps <= MAX_STEPS)).all():
        raise InputError(f"The log's steps must be whole numbers from 0 to {MAX_STEPS:,}.")
    numbers = steps.astype(np.intp)
    # The start may be logged before a loop that itself counts from 0.
    if len(numbers) > 1 and (numbers[0] < 0 or numbers[0] == numbers[1] == 0):
        numbers = np.append(0, numbers[1:] + 1)
    if len(back := np.flatnonzero(np.diff(numbers) <= 0)):
        before, after = steps[back[0] : back[0] + 2]
        raise InputError(
            f"In the log, step {after:,.0f} follows step {before:,.0f}; keep the rows of one run, "
            "with one row a step."
        )
    return numbers


def _having(columns: list[LogColumn], role: Role) -> list[LogColumn]:
    return [column for column in columns if column.role == role]


def counts_steps(column: LogColumn) -> bool:
    """Whether it rises in whole numbers, and evenly but for its ends."""
    values = column.numbers.values[:, 0]
    with np.errstate(all="ignore"):
        gaps = np.diff(values)
        even = len(np.unique(gaps[1:-1])) <= 1
    return bool(column.numbers.whole[0] and values[0] >= 0 and (gaps > 0).all() and even)


_Reading = tuple[LogColumn | None, list[LogColumn], LogColumn | None]
"""Steps, parameters and costs."""


def _readings(columns: list[LogColumn]) -> Iterator[_Reading]:
    counters, rest = _having(columns, "step"), _having(columns, "unknown")
    # Of an epoch and a step within it, take whichever keeps rising.
    counters.sort(key=lambda column: not (np.diff(column.numbers.values[1:, 0]) > 0).all())
    steps, cost = (next(iter(each), None) for each in (counters, _having(columns, "cost")))
    if rest and rest[0] is columns[0] and len(columns) > 1 and counts_steps(rest[0]):
        yield from _with_steps(steps or rest[0], [c for c in columns if c is not rest[0]], cost)
        if steps:
            return
    yield from _with_steps(steps, columns, cost)


def _with_steps(
    steps: LogColumn | None, columns: list[LogColumn], cost: LogColumn | None
) -> Iterator[_Reading]:
    known = _having(columns, "theta")
    # The product's own history has θ, and beside it the same line in the data's units.
    own = [column for column in known if re.fullmatch(r"theta\d+", column.name)]
    if own and any(column.name == "intercept" for column in known):
        yield steps, own, cost
        return
    every = [column for column in columns if column.role in ("theta", "unknown")]
    if cost is None and len(every) == 1 and not known:
        yield steps, [], every[0]
        if steps is None:
            yield from _unstacked(every[0])
    if len(known) > 1:
        yield steps, known, cost
    if every and (len(known) <= 1 or len(every) > len(known)):
        yield steps, every, cost
    if len(known) == 1 < len(every):
        yield steps, known, cost
    if cost is None and len(every) > 1:
        for end in (every[-1], every[0]):
            if end.role == "unknown" and not (end.numbers.values < 0).any():
                yield steps, [column for column in every if column is not end], end
    if cost and not known:
        yield steps, [], cost


def _unstacked(column: LogColumn) -> Iterator[_Reading]:
    """θ printed as a column, again and again."""
    for width in range(2, _WIDEST_STACK + 1):
        with suppress(ValueError):
            whole = column.numbers
            stack = Numbers(whole.values.reshape(-1, width), whole.rounding.reshape(-1, width))
            yield None, [column._replace(numbers=stack[:, [j]]) for j in range(width)], None
