"""A log in which θ never changes, which leaves no path to fit."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.account import Account, Departure, logged_path
from linreg_gui.diagnosis.check.faults import FAULTS
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import RateFactor, cost_forms
from linreg_gui.diagnosis.check.search import Search
from linreg_gui.diagnosis.check.setups import Setup

_ALL = "every parameter"
_PART_WAY, _ARRIVED = 0.5, 1e-9
"""Of `_gap_left`. A θ below the first has been fitted, and one below the second is the best fit."""
_PRECISE = 1e-5
"""A θ that is rounded by less than this share has too many digits to be a start that was typed."""
_LAST_UPDATE = 0.02
"""The share by which the last cost may differ from that of the last θ, which is one update on."""


def is_still(record: Record) -> bool:
    """The first row may differ: it is often copied where the others are not."""
    return bool(record.main[int(len(record) > 3) :].constant.all())


def still_account(search: Search, judge: Callable[[Record], Account]) -> Account | None:
    """None if the log moves once and then rests, as a right or an integer loop may."""
    record, setups = search.record, search.setups
    if record.thetas.width and record.costs.width and _costs_move(search):
        return _aliased_by_costs(search, judge(record.without_thetas))
    if not record.main.constant.all():
        return None
    unsure = Account("still", record, setups[0], path=logged_path(setups[0], record))
    if len(record) < 3 or record.steps[0] > 1:
        return unsure
    setup, theta = setups[0], np.zeros(setups[0].size)
    if record.thetas.width:
        whole = [each for each in [*setups, *search.rare_setups] if each.is_whole_in(record)]
        if not whole:
            return unsure
        setup = min(whole, key=lambda each: _gap_left(each, record))
        theta = _last(setup, record)
        unsure = replace(unsure, setup=setup, path=logged_path(setup, record))
        if any(_may_be_the_optimum(each, record) for each in whole):
            return unsure
    elif not _is_cost_of(setup, record, theta):
        return unsure
    wrong = replace(unsure, outcome="fault", start=theta, detail=_ALL)
    last = record.main[-1:]
    # A start is made of zeros or of small random numbers, and is no good as a fit.
    if record.thetas.width and not last.whole.all() and _gap_left(setup, record) < _PART_WAY:
        precise = (last.rounding < _PRECISE * np.abs(last.values)).all()
        if precise or _would_move(setup, record, theta):
            return replace(wrong, fault=FAULTS["aliased"], start=None)
    if not all(_would_move(each, record, theta) for each in setups if each.size == len(theta)):
        return unsure
    assert record.alpha
    after = theta - record.alpha * setup.gradient(theta)
    wrong = replace(wrong, rate=record.alpha, factor=RateFactor(1.0), settings={"method": "gd"})
    if record.thetas.width and record.steps[1] - record.steps[0] == 1:
        logged, right = (np.append(setup.as_logged(each), np.nan) for each in (theta, after))
        wrong = replace(wrong, departure=Departure(1, logged, right, record.alpha))
    if (np.trunc(after) == theta).all():
        return replace(wrong, fault=FAULTS["integer"], rivals=(FAULTS["frozen"],))
    return replace(wrong, fault=FAULTS["frozen"])


def _costs_move(search: Search) -> bool:
    """Whether the costs change by more than the rounding of θ can hide."""
    record = search.record
    rows = np.flatnonzero(record.costs.seen[1:, 0]) + 1
    if len(rows) < 2 or not np.ptp(record.costs.values[rows]):
        return False
    return not any(
        all(_is_cost_of(setup, record, _last(setup, record), row) for row in rows[[0, -1]])
        for setup in search.setups
        if setup.is_whole_in(record)
    )


def _aliased_by_costs(search: Search, by_costs: Account) -> Account:
    """The costs go on changing, and the θ in every row is about where they end."""
    record = search.record
    whole = [setup for setup in search.setups if setup.is_whole_in(record)]
    same = [setup for setup in whole if setup.problem.model == by_costs.setup.problem.model]
    if same and by_costs.rate and by_costs.fault is None and by_costs.outcome != "unknown":
        setup = min(same, key=lambda each: _gap_left(each, record))
        account = replace(by_costs, record=record, setup=setup, rivals=(), harmless=())
    elif ends := [
        s for s in whole if _is_cost_of(s, record, _last(s, record), -1, slack=_LAST_UPDATE)
    ]:
        account = Account("fault", record, setup := ends[0])
    else:
        return Account("still", record, search.setups[0])
    account = replace(account, outcome="fault", fault=FAULTS["aliased"], detail=_ALL)
    if account.path is None or account.rate is None:
        return account
    row = int(not record.thetas.constant.all())
    logged, right = (np.append(each, np.nan) for each in (_last(setup, record), account.path[row]))
    return replace(account, departure=Departure(row, logged, right, account.rate))


def _last(setup: Setup, record: Record) -> Floats:
    return setup.from_logged(setup.arranged(record.thetas[-1:]).values[0])


def _gap_left(setup: Setup, record: Record) -> float:
    """The last θ's cost above the minimum, as a share of that of zeros."""
    theta = _last(setup, record)
    return float(setup.problem.excess(theta) / (setup.problem.excess(0 * theta) + 1e-300))


def _may_be_the_optimum(setup: Setup, record: Record) -> bool:
    last = setup.arranged(record.thetas[-1:])
    apart = np.abs(last.values - setup.as_logged(setup.problem.optimum))
    close = (apart <= last.rounding).all() and last.values.any()
    return bool(close or _gap_left(setup, record) < _ARRIVED)


def _is_cost_of(
    setup: Setup, record: Record, theta: Floats, row: int = 0, slack: float = 1e-6
) -> bool:
    """Whether a row's cost can be that of this θ, given the rounding of both."""
    cost, logged, doubt = float(setup.cost(theta)), record.costs, 0.0
    if record.thetas.width:
        rounding = setup.arranged(record.thetas[-1:]).rounding[0]
        doubt = np.abs(setup.gradient(theta)) @ rounding
        doubt += setup.problem.curvature.steepest * rounding @ rounding
    low, high = max(0.0, cost * (1 - slack) - doubt), cost * (1 + slack) + doubt
    value, rounding = logged.values[row, 0], logged.rounding[row, 0]
    return any(
        (f.factor * low) ** f.power - rounding <= value <= (f.factor * high) ** f.power + rounding
        for f in cost_forms(setup.rows)
    )


def _would_move(setup: Setup, record: Record, theta: Floats) -> bool:
    """Whether right descent at the stated α would have changed the log's digits."""
    if not record.alpha:
        return False
    curvature, steps = setup.problem.curvature, record.steps[-1] - record.steps[0]
    shares = 1 - (1 - record.alpha * curvature.eigenvalues).clip(0) ** steps
    parts = shares * (curvature.eigenvectors @ (theta - setup.problem.optimum))
    move = parts @ curvature.eigenvectors
    if record.thetas.width:
        return bool(
            (np.abs(move) > (1 + theta.any()) * setup.arranged(record.thetas[:1]).rounding).any()
        )
    return bool(setup.cost(theta) - setup.cost(theta - move) > 4 * record.costs.rounding[0, 0])
