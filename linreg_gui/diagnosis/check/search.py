"""Try loops on a log, and give each match the simplest settings that still reproduce it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import Progress
from linreg_gui.basics.rounding import significant
from linreg_gui.diagnosis.check.comparison import DOUBLE, EXTRA, LOG_RATE, START
from linreg_gui.diagnosis.check.evidence import is_harmless
from linreg_gui.diagnosis.check.faults import FAULTS, Fault
from linreg_gui.diagnosis.check.loops import Loop
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.matching import confirmed, match_loop, refitted, with_costs
from linreg_gui.diagnosis.check.record import Numbers, Record
from linreg_gui.diagnosis.check.right import plain, rate_factors, variations
from linreg_gui.diagnosis.check.setups import Setup, rare_setups, usual_setups
from linreg_gui.model.problem import Problem

Candidate = tuple[Setup, Loop, Fault | None]

_HALFWAY_TICKS = 200
_MOST_ROWS_FOR_SLOW_COSTS = 2000
"""On a longer table, a cost that visits every row is not searched for from costs alone."""
_NEAR_STATED = 3
"""In log α. A multiple of the stated α is tried if it is within about 20 times the fitted rate."""


class Search:
    """One log on one table. `given` names the model's settings that are not to be worked out."""

    def __init__(
        self, problem: Problem, record: Record, given: frozenset[str], progress: Progress
    ) -> None:
        self.problem, self.record, self.given = problem, record, given
        self._progress, self._ticks = progress, 0

    @cached_property
    def setups(self) -> list[Setup]:
        return usual_setups(self.problem, self.record, self.given)

    def of(self, record: Record) -> "Search":
        """Another reading of the same log."""
        other = Search(self.problem, record, self.given, lambda _: self.tick())
        if record.thetas.width == self.record.thetas.width:
            other.setups = self.setups
        return other

    def tick(self) -> None:
        # How many loops will be tried is not known beforehand.
        self._ticks += 1
        self._progress(self._ticks / (self._ticks + _HALFWAY_TICKS))

    @cached_property
    def rare_setups(self) -> list[Setup]:
        return list(rare_setups(self.setups, self.record, self.given, self.tick))

    def plain(self, setups: Iterable[Setup]) -> Iterator[Candidate]:
        return ((setup, plain(setup), None) for setup in setups)

    def variations(self, setups: Iterable[Setup]) -> Iterator[Candidate]:
        return (
            (setup, loop, None)
            for setup in setups
            if setup.intercept or self.record.thetas.width or "intercept" in self.given
            for loop in variations(setup)
        )

    def faulty(self, setups: Iterable[Setup], place: str) -> Iterator[Candidate]:
        for setup in setups:
            for fault in FAULTS.values():
                if fault.place == place:
                    loops = fault.loops(setup, self.record)
                    yield from (
                        (setup, loop, fault)
                        for loop in loops
                        if place != "update" or not is_harmless(setup, loop)
                    )

    def matches(
        self,
        candidates: Iterable[Candidate],
        *,
        any_start: bool = False,
        near: Match | None = None,
    ) -> Iterator[Match]:
        """Those that reproduce the log. `any_start` and `near` are as for `match_loop`."""
        for setup, loop, fault in candidates:
            self.tick()
            record = self._unaliased if fault and fault.place == "history" else self.record
            slow = loop.slow_cost and setup.rows > _MOST_ROWS_FOR_SLOW_COSTS
            if slow and not record.thetas.width:
                continue
            found = match_loop(
                record, setup, loop, self.tick, fault, any_start=any_start, near=near
            )
            if found is None:
                continue
            joint = with_costs(found)
            needs_costs = fault is not None and fault.place == "cost"
            for match in dict.fromkeys([joint, found]):
                if (match.complete or not needs_costs) and (sure := _settled(match)):
                    yield sure
                    break

    @cached_property
    def _unaliased(self) -> Record:
        """The log without the numbers that aliasing may have overwritten with the last ones."""
        thetas = self.record.thetas
        hidden = thetas[1:].constant & (thetas.values == thetas.values[-1])
        hidden[-1] = False
        values = np.where(hidden, np.nan, thetas.values)
        return replace(self.record, thetas=Numbers(values, thetas.rounding))


def _settled(match: Match) -> Match | None:
    """Confirm a match on the whole log, in its plainest form if that holds."""
    simple = plainest(match)
    if sure := confirmed(simple):
        moved = sure.guess is not simple.guess
        return plainest(sure, check=True) if moved else sure
    sure = confirmed(match)
    return sure and plainest(sure, check=True)


def plainest(match: Match, *, check: bool = False) -> Match:
    """Prefer double precision, a start at zero, the stated α and round numbers, where they fit.

    Each is tried on the sampled rows, or with `check` on the whole log.
    """
    match, varying = replace(match, factor=None), {"rate": True, "extra": True}

    def adopt(guess: Floats, fixed: str = "", **changes: object) -> bool:
        """Take this guess if it can be made to fit, and from then on hold the `fixed` unknown."""
        nonlocal match
        comparison = match.sampled.under(**changes)
        free = varying | ({fixed: False} if fixed else {})
        if (fit := refitted(comparison, guess, **free)) is None:
            return False
        simpler: Match | None = replace(match, hypothesis=comparison.hypothesis, guess=fit)
        if check and simpler:
            simpler = confirmed(simpler, **free)
        if simpler is None:
            return False
        match = simpler
        varying.update(free)
        return True

    def having(place: int | slice, value: float) -> Floats:
        guess = match.guess.copy()
        guess[place] = value
        return guess

    record, rows = match.record, match.setup.rows
    if not match.tight:
        adopt(match.guess, error=DOUBLE)
    if match.hypothesis.free_start or not match.loop.smooth:
        at_zero = (adopt(having(START, 0), lead=k, free_start=False) for k in record.leads)
        if not any(at_zero) and record.steps[0] == 1 and match.loop.smooth and record.thetas.width:
            adopt(match.guess, lead=1)
    if match.loop.extra:
        units = (1,) if match.beta else (1, 1 / rows, 2 / rows)
        any(adopt(having(EXTRA, value), "extra") for value in _round(match.extra, units))
    for factor in rate_factors(rows, match.beta) if record.alpha else []:
        rate = np.log(factor.multiple * (record.alpha or 0))
        near = abs(rate - match.guess[LOG_RATE]) < _NEAR_STATED
        if near and adopt(having(LOG_RATE, rate), "rate"):
            return replace(match, factor=factor)
    any(adopt(having(LOG_RATE, np.log(value)), "rate") for value in _round(match.rate, (1,)))
    return match


def _round(value: float, units: tuple[float, ...]) -> Iterator[float]:
    """Round numbers of each unit near this value, the roundest first."""
    near = (unit * significant(value / unit, digits) for digits in (1, 2, 3) for unit in units)
    return (each for each in dict.fromkeys(near) if 0 < each < np.inf)
