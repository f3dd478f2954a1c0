"""Weigh the loops that reproduce a log.

A log is right if a right loop reproduces it and no faulty one does. It is wrong if a faulty loop
reproduces it and no right one comes close. Anything else cannot be told.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import ge

import numpy as np

from linreg_gui.diagnosis.check.account import Account, account_of, departure_of
from linreg_gui.diagnosis.check.clues import unknown_account
from linreg_gui.diagnosis.check.evidence import (
    harmless_faults,
    is_certain,
    is_convincing,
    is_precise,
    is_sharp,
    is_telling,
)
from linreg_gui.diagnosis.check.faults import Fault
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.search import Search
from linreg_gui.diagnosis.check.setups import Setup
from linreg_gui.diagnosis.check.single_rows import single_row_account
from linreg_gui.diagnosis.check.still import is_still, still_account

_STRIDES = (10, 100, 1000, 5, 20, 50, 200, 500)
"""How many steps may lie between the rows of a log that does not number them, likeliest first."""
_MOST_THINNED_ROWS = 2001
"""A longer log is taken to have every step."""
_MOST_SUSPECTS = 2
"""With more equally good faults, none is singled out."""


def judge(search: Search) -> Account:
    record = search.record
    if is_still(record) and (still := still_account(search, lambda part: judge(search.of(part)))):
        return still
    # A start that the log does not show is zeros, if any loop can make sense of that.
    account = _best_account(search, any_start=False)
    hidden = record.thetas.width < search.problem.size or record.thetas[1:].constant.any()
    if hidden and account is None:
        account = _best_account(search, any_start=True)
    return account or _thinned(search) or unknown_account(search)


def _best_account(search: Search, *, any_start: bool) -> Account | None:
    """Try plain descent, then the faults, and then other right methods if they are still needed."""
    matches, setups = partial(search.matches, any_start=any_start), search.setups
    right = _best(matches(search.plain(setups)))
    if right is None:
        for setup in [] if any_start else setups:
            if account := single_row_account(setup, search.record, search.tick):
                return account
        right = _best(matches(search.plain(search.rare_setups)))
    if right:
        others = [] if is_precise(right) else [each for each in setups if each is not right.setup]
        setups = [right.setup, *others]

    faults = _faults(search, setups, right, any_start)
    if faults and is_certain(faults[0], search.record):
        setups = [faults[0].setup]
    if not (right and right.complete):
        varied = _best(matches(search.variations(setups)))
        if varied and (right is None or varied.complete):
            right = varied
            faults += matches(search.faulty([varied.setup], "update"), near=varied)
            faults.sort(key=_rank, reverse=True)

    if right and right.complete:
        return _beside_a_right_loop(search, right, faults)
    if faults and (faults[0].complete or not right):
        return _as_fault(search, faults)
    if right and is_telling(right):
        return account_of("other-costs", right, rivals=_named(faults))
    return None


def _faults(
    search: Search, setups: list[Setup], right: Match | None, any_start: bool
) -> list[Match]:
    """Those that reproduce the log, the best first."""
    places = ["update"]
    if not (right and right.complete):
        costs_in_doubt = right or not search.record.thetas.width
        places += ["cost"] if costs_in_doubt else ["history"]
    faults: list[Match] = []
    for setup in setups:
        for place in places:
            faults += search.matches(search.faulty([setup], place), any_start=any_start, near=right)
        faults.sort(key=_rank, reverse=True)
        if faults and is_precise(faults[0]):
            break
    return faults


def _beside_a_right_loop(search: Search, right: Match, faults: list[Match]) -> Account:
    """A right loop reproduces the whole log. It is believed unless a fault does so as simply."""
    record = search.record
    if rivals := [fault for fault in faults if fault.complete and not _outranks(right, fault)]:
        strained = (rivals[0].tight and not right.tight) or not _is_round(right)
        if strained and is_certain(rivals[0], record):
            return _as_fault(search, rivals)
        if _outranks(rivals[0], right) and is_telling(rivals[0]):
            equals = _named(fault for fault in rivals if _rank(fault) == _rank(rivals[0]))
            if len(equals) <= _MOST_SUSPECTS:
                return account_of("suspect", rivals[0], rivals=equals[1:])
        return account_of("rivals", right, rivals=_named(rivals))
    varied = bool(right.loop.extra) or right.loop.settings != {"method": "gd"}
    # Settings that nobody would choose may be bending a right loop to fit a wrong one.
    odd = not _is_round(right) or (record.alpha and not right.factor)
    if varied:
        trusted = is_certain(right, record) if odd else is_convincing(right, record)
    else:
        trusted = is_telling(right) and (not odd or is_sharp(right))
    if not trusted:
        return account_of("scant", right)
    if right.loop.doubt:
        return account_of("intent", right)
    return account_of("right", right, harmless=harmless_faults(right.setup, record))


def _as_fault(search: Search, faults: list[Match]) -> Account:
    """Name the first of the faults, or only suspect it if a right loop comes close."""
    match, record = faults[0], search.record
    equals = _named(fault for fault in faults if _rank(fault) == _rank(match))
    # The start was taken to be zeros, and a right loop from another may give the same costs.
    if not (record.thetas.width or match.hypothesis.free_start or is_certain(match, record)):
        others = search.matches(search.plain(search.setups), any_start=True)
        if next(others, None):
            return account_of("suspect", match, rivals=equals[1:])
    account = replace(account_of("suspect", match, rivals=equals[1:]), record=record)
    if not is_convincing(match, record):
        return account
    return replace(account, outcome="fault", departure=departure_of(match, record))


def _thinned(search: Search) -> Account | None:
    """A log that has only every so many steps, and does not say so."""
    record = search.record
    for stride in () if record.numbered or len(record) > _MOST_THINNED_ROWS else _STRIDES:
        numberings = [record.steps * stride]
        if not record.thetas.values[0].any():
            # The start may have been logged before a loop that logs when i % stride == 0.
            numberings.append(((record.steps - 1) * stride + 1).clip(0))
        for steps in numberings:
            other = search.of(replace(record, steps=steps))
            match = next(other.matches(other.plain(other.setups)), None)
            if match and is_telling(match) and (match.factor or not record.alpha):
                account = judge(other)
                clue = f"Your log seems to hold one step in {stride:,}, and is read that way."
                return replace(account, clues=(clue, *account.clues))
    return None


def _rank(match: Match) -> tuple[bool, ...]:
    """The allowances that a loop does without: other costs, precision, another α, another start."""
    return match.complete, match.tight, match.factor is not None, not match.start.any()


def _outranks(one: Match, other: Match) -> bool:
    """Whether it needs fewer allowances, and none that the other does without."""
    return _rank(one) != _rank(other) and all(map(ge, _rank(one), _rank(other)))


def _best(matches: Iterator[Match]) -> Match | None:
    """The highest in rank. The search ends early at a match that leaves nothing to wish for."""
    found = []
    for match in matches:
        found.append(match)
        stated = match.factor or not match.record.alpha
        if match.complete and stated and _is_round(match) and (match.tight or is_precise(match)):
            break
    return max(found, key=_rank, default=None)


def _named(matches: Iterable[Match]) -> tuple[Fault, ...]:
    return tuple(dict.fromkeys(match.fault for match in matches if match.fault))


def _is_round(match: Match) -> bool:
    """Whether anybody would have chosen its β. A leftover of 1 / m acts as momentum too."""
    return not match.beta or bool(np.round(match.beta, 2) == match.beta)
