"""What a log turned out to be, and how sure that is: the facts, before they are put in words."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.diagnosis.check.comparison import FORM, WITHIN, Comparison
from linreg_gui.diagnosis.check.faults import Fault
from linreg_gui.diagnosis.check.match import Match
from linreg_gui.diagnosis.check.matching import as_plain_descent
from linreg_gui.diagnosis.check.record import Record
from linreg_gui.diagnosis.check.right import CostForm, RateFactor
from linreg_gui.diagnosis.check.setups import Setup

Conclusion = Literal[
    "right",
    "fault",
    "rivals",  # A right loop reproduces it, and so does a faulty one.
    "suspect",  # A faulty loop reproduces it, but a right one comes too close.
    "intent",  # It is right only if it was meant.
    "scant",  # There are too few digits or rows to trust the match.
    "other-costs",  # θ is right, and no formula gives the costs.
    "still",  # Nothing in it changes.
    "unknown",  # No known loop reproduces it.
]
_EARLY_ROWS = 64
"""Most logs go wrong within these, which saves comparing the rest."""


@dataclass(frozen=True, eq=False)
class Departure:
    """The first row at which a log leaves the right path."""

    row: int
    logged: Floats
    right: Floats
    """Each is θ in the problem's order, NaN where it was not logged, and then the cost or NaN."""
    rate: float


@dataclass(frozen=True, eq=False)
class Account:
    outcome: Conclusion
    record: Record
    setup: Setup
    rate: float | None = None
    factor: RateFactor | None = None
    """How the stated α accounts for the rate, if it does."""
    settings: dict[str, str | float] = field(default_factory=dict)
    """Those of the run and of the model that were worked out, apart from the scaling."""
    fault: Fault | None = None
    detail: str = ""
    """This and `doubt` are the `Loop`'s."""
    doubt: str = ""
    form: CostForm | None = None
    shift: int = 0
    """One of `COST_SHIFTS`."""
    single: bool = False
    """Whether the loop computed in single precision."""
    lead: int = 0
    """How many updates came before the first row."""
    start: Floats | None = None
    """θ before those updates; None if it cannot be told."""
    path: Floats | None = None
    """θ at each row, as the loop had it; None if it cannot be told."""
    updates: int = 1
    """How many one step of the log stands for: more than 1 if it is an epoch of batches."""
    departure: Departure | None = None
    rivals: tuple[Fault, ...] = ()
    """Other faults that reproduce the log."""
    harmless: tuple[Fault, ...] = ()
    """Faults that would change no number on this data."""
    clues: tuple[str, ...] = ()
    """Sentences about a log that no loop reproduces, or about how it was read."""

    def has_fault_in(self, place: str) -> bool:
        return self.fault is not None and self.fault.place == place

    def step_of(self, row: int) -> int:
        """The number of updates behind a row, as far as that can be told."""
        before = self.record.steps[0] if self.start is None or not self.anchored else self.lead
        return int(self.record.steps[row] - self.record.steps[0] + before)

    @property
    def anchored(self) -> bool:
        """Whether `start` is where the loop began, and not just the first row of a late log."""
        return self.lead in self.record.leads


@np.errstate(all="ignore")
def account_of(outcome: Conclusion, match: Match, **more: Any) -> Account:
    hypothesis, record, loop = match.hypothesis, match.record, match.loop
    settings: dict[str, str | float] = dict(loop.settings) or {"method": "gd"}
    if loop.extra:
        settings[loop.extra.setting] = match.extra
    whole = Comparison(hypothesis, record)
    path = logged_path(match.setup, record)
    known = bool(record.thetas.width) or not hypothesis.free_start
    if path is None and known:
        path = match.path(whole.steps)
    return Account(
        outcome,
        record,
        match.setup,
        rate=match.rate,
        factor=match.factor,
        settings=settings,
        fault=match.fault,
        detail=loop.detail,
        doubt=loop.doubt,
        form=match.form,
        shift=hypothesis.shift,
        single=not match.tight,
        lead=hypothesis.lead,
        start=match.start if known else None,
        path=path,
        updates=loop.updates,
        **more,
    )


def logged_path(setup: Setup, record: Record) -> Floats | None:
    """The log's own θ in the problem's order and units, if it holds all of it."""
    if not record.thetas.width or not (thetas := setup.arranged(record.thetas)).seen.all():
        return None
    return setup.from_logged(thetas.values)


def departure_of(match: Match, record: Record) -> Departure | None:
    """Where `record` leaves plain descent from the match's start and at its rate."""
    supposed = as_plain_descent(match.hypothesis)
    for count in (_EARLY_ROWS, len(record)):
        comparison = Comparison(supposed, record.rows(slice(count)))
        wrong = comparison.rows[np.abs(comparison.residuals(match.guess[None])[0]) > WITHIN]
        if len(wrong):
            return _at(comparison, match, int(wrong.min()))
    return None


def _at(comparison: Comparison, match: Match, row: int) -> Departure:
    hypothesis, setup, guess = comparison.hypothesis, match.setup, match.guess[None]
    logged, right = np.full((2, setup.size + 1), np.nan)
    step = comparison.steps[row : row + 1]
    if comparison.thetas:
        logged[:-1] = comparison.thetas.values[row]
        right[:-1] = setup.as_logged(hypothesis.path(guess, step))[0, 0]
    if comparison.costed[row]:
        costs = hypothesis.costs(guess, hypothesis.path(guess, step + hypothesis.shift))
        logged[-1] = comparison.record.costs.values[row, 0]
        right[-1] = comparison.in_form(costs, guess[:, FORM])[0, 0]
    return Departure(row, logged, right, match.rate)
