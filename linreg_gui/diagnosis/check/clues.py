"""What can still be said of a log that no known loop reproduces."""

from dataclasses import replace

import numpy as np

from linreg_gui.basics.notation import counted, listed, number
from linreg_gui.diagnosis.check.account import Account, account_of, departure_of, logged_path
from linreg_gui.diagnosis.check.evidence import is_telling
from linreg_gui.diagnosis.check.logged_steps import LoggedSteps
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.matching import confirmed, match_loop
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import plain
from linreg_gui.diagnosis.check.search import Search, plainest
from linreg_gui.diagnosis.check.setups import Setup

_EXAMINED_STEPS = 2000
_CLEAR_RANGE = 1000
"""Times their rounding, by which the first rows must change to be called right."""
_CLEAR_STEP = 300
"""Times their rounding, which a step and its slope must be for their ratio to show the rate."""
_SAME_RATE = 0.02
"""Rates that differ by less than this share are taken to be one."""
_ERRATIC = 0.5
"""The typical second difference in the logarithm of the steps' lengths that looks like noise."""


def unknown_account(search: Search) -> Account:
    record = search.record
    setup = min(
        search.setups, key=lambda each: (_defies_names(each, record), _misfit(each, record))
    )
    account = Account("unknown", record, setup, path=logged_path(setup, record))
    clues = []
    if prefix := _longest_right_start(search):
        setup, rows = prefix.setup, len(prefix.record)
        departure = departure_of(prefix, record if record.thetas.width else record.without_thetas)
        account = account_of("unknown", prefix, departure=departure)
        account = replace(account, record=record, path=logged_path(setup, record))
        clues.append(
            f"Its first {counted(rows, 'logged step')} are right for α = {number(prefix.rate)}, "
            "and then something changes."
        )
    if LoggedSteps.possible(setup, record):
        clues += _pattern(LoggedSteps(setup, record.rows(slice(_EXAMINED_STEPS))))
    if account.path is not None:
        first, last = setup.cost(account.path[[0, -1]])
        clues.append(
            f"Along your path half MSE goes from {number(first)} to {number(last)}; the least "
            f"possible is {number(setup.problem.minimum)}."
        )
    return replace(account, clues=tuple(clues))


def _defies_names(setup: Setup, record: Record) -> bool:
    """Whether it takes another column for the intercept than the one that the log calls so."""
    names = [name.lower() for name in record.names]
    # Beside an a, b may as well be the slope.
    words = {"intercept", "bias"} if "a" in names else {"intercept", "bias", "b"}
    named = [index for index, name in enumerate(names) if name in words]
    return setup.intercept and len(named) == 1 and setup.columns[0] != named[0]


def _misfit(setup: Setup, record: Record) -> float:
    """Least for the setup in which the log makes most sense as a descent."""
    path = logged_path(setup, record.rows(record.sample))
    if path is None:
        return np.inf
    return float(np.nan_to_num(np.log(setup.problem.excess(path)[1:] + 1e-300).min(), nan=np.inf))


def _longest_right_start(search: Search) -> Match | None:
    """The most rows from the top that plain descent reproduces, found by doubling and bisection."""
    record = search.record.without_costs if search.record.thetas.width else search.record

    def first(setup: Setup, rows: int) -> Match | None:
        search.tick()
        match = match_loop(record.rows(slice(rows)), setup, plain(setup), search.tick)
        return match and confirmed(match)

    for setup in search.setups:
        low, high = 3, len(record)
        if low >= high or not (longest := first(setup, low)):
            continue
        while high - low > 1:
            middle = min(2 * low, (low + high) // 2)
            if match := first(setup, middle):
                low, longest = middle, match
            else:
                high = middle
        # A few coarse rows would fit almost anything.
        main = longest.record.main
        clear = (np.ptp(main.values, axis=0) > _CLEAR_RANGE * main.rounding.min(axis=0)).any()
        if clear and is_telling(longest):
            return plainest(longest, check=True)
    return None


def _pattern(steps: LoggedSteps) -> list[str]:
    """How each step compares with the gradient where it began."""
    setup, slopes = steps.setup, steps.setup.gradient(steps.thetas[:-1])
    doubt = steps.slack[:-1] @ np.abs(setup.problem.curvature.hessian)
    clear = np.abs(steps.moves) > _CLEAR_STEP * steps.move_slack
    clear &= np.abs(slopes) > _CLEAR_STEP * doubt
    rates = (steps.moves / slopes)[clear.all(axis=1)]
    if len(rates) < 3 or setup.size < 2:
        return []
    if (rates > 0).all() and (np.ptp(rates, axis=1) < _SAME_RATE * rates.min(axis=1)).all():
        if np.ptp(rates) < 2 * _SAME_RATE * rates.min():
            return [
                f"Every step is within a few percent of a right one at α = {number(rates[0, 0])}."
            ]
        return [
            f"Every step points straight downhill, but the rate changes, from {number(rates[0, 0])}"
            f" at first to {number(rates[-1, 0])}. That is right if you meant a schedule, a line "
            "search or clipping."
        ]
    if (np.ptp(rates, axis=0) < _SAME_RATE * np.abs(rates).min(axis=0)).all():
        names, usual = setup.names(steps.record), np.median(rates, axis=0)
        each = [f"{number(rate, 3)} for {name}" for name, rate in zip(names, usual, strict=True)]
        uphill = " A negative rate means that it climbs: check that sign." * bool(usual.min() < 0)
        return [
            f"Each parameter follows its own slope, but at a rate of its own: {listed(each)}. "
            f"Unless you meant that, look for a factor in one formula alone.{uphill}"
        ]
    lengths = np.log(np.linalg.norm(steps.moves, axis=1) + 1e-300)
    if np.median(np.abs(np.diff(lengths, 2))) > _ERRATIC:
        return ["Its steps vary at random, as those of shuffled mini-batches do."]
    return []
