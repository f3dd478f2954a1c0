"""The result of a check in the product's own terms, with the runs that show it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.rounding import significant
from linreg_gui.basics.wording import Wording
from linreg_gui.data.table import Table
from linreg_gui.diagnosis.check.account import Account
from linreg_gui.diagnosis.check.faults import FAULTS
from linreg_gui.diagnosis.check.phrases import FinalStatus
from linreg_gui.diagnosis.check.sentences import wording
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.settings import MAX_STEPS, Run
from linreg_gui.optimize.theory import full_batch_limit
from linreg_gui.solving import start_run

_LARGEST_COST = 1e280
"""A cost beyond this is about to overflow, and cannot be shown."""


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """What a learner's log turned out to be."""

    correct: bool | None
    """None if that cannot be told."""
    finding: str
    """`correct`, `unexplained`, or the name of a fault."""
    rate: float | None
    """The α that reproduces the log under half MSE."""
    method: str | None
    batch_size: int | None
    momentum: float | None
    l2: float | None
    scale: str | None
    cost: str | None
    status: str | None
    first_wrong_step: int | None
    suspects: list[str]
    """Faults that reproduce the log too, and could not be proved or ruled out."""
    wording: Wording
    notices: list[str]
    """Of the table: the rows and columns that were left out or guessed."""

    table: Table
    model: Model
    """With `table`, the problem on which the log makes sense."""
    log: Log | None
    """The learner's path on that problem; None if the log does not say enough to draw one."""
    logged_run: Run | None
    right_run: Run
    marked_step: int | None
    """`first_wrong_step`, as `log` counts its steps."""

    @property
    def message(self) -> str:
        return str(self.wording)

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON report."""
        names = (
            *("correct", "finding", "rate", "method", "batch_size", "momentum", "l2", "scale"),
            *("cost", "status", "first_wrong_step"),
        )
        fields = {name: getattr(self, name) for name in names}
        return fields | {"suspects": list(self.suspects), "message": self.message}

    def __repr__(self) -> str:
        return self.message


def finding_of(account: Account, given_cost: str) -> Finding:
    setup, outcome, fault = account.setup, account.outcome, account.fault
    settings: dict[str, Any] = dict(account.settings)
    problem = setup.problem.varied(l2=settings.pop("l2")) if "l2" in settings else setup.problem
    run, log = Run(alpha=account.rate, **settings), _log(account)
    ending = _ending(account, problem, run, log)
    cost = _shown_cost(account, run) or given_cost
    right = _right_run(account, run, cost, log)
    departure = account.departure
    suspects = [fault] if fault and outcome == "suspect" else []
    verdict = {"right": "correct", "fault": fault.name if fault else ""}.get(outcome)
    return Finding(
        correct={"right": True, "fault": False}.get(outcome),
        finding=verdict or "unexplained",
        rate=account.rate,
        method=run.method if settings else None,
        batch_size=run.batch_size,
        momentum=run.momentum if "momentum" in settings else None,
        l2=problem.model.l2 if settings else None,
        scale=problem.model.scale if settings and not setup.rescaled else None,
        cost=account.form.convention if account.form else None,
        status=ending.status,
        first_wrong_step=account.step_of(departure.row) if departure else None,
        suspects=[each.name for each in (*suspects, *account.rivals)],
        wording=wording(account, ending),
        notices=list(problem.dataset.notices),
        table=problem.dataset.table,
        model=replace(problem.model, cost=cost),
        log=log,
        logged_run=replace(right, log=log, start=None, steps=None) if log else None,
        right_run=right,
        marked_step=int(_updates(account)[departure.row]) if departure else None,
    )


def _shown_cost(account: Account, run: Run) -> str | None:
    """The convention under which the window shows the learner's own costs, or else their own α."""
    if account.form and account.form.convention and not account.has_fault_in("cost"):
        return account.form.convention
    factor = account.factor.multiple if account.factor and not run.optimizer.adaptive else None
    return next(
        (key for key, c in CONVENTIONS.items() if c.factor(account.setup.rows) == factor), None
    )


def _right_run(account: Account, run: Run, cost: str, log: Log | None) -> Run:
    """From the learner's start, at their rate, for as many steps."""
    factor = 1 if run.optimizer.adaptive else CONVENTIONS[cost].factor(account.setup.rows)
    alpha = significant(account.rate / factor, 12) if account.rate else account.record.alpha
    start = account.start if log is None else log.thetas[0]
    chosen = tuple(start.tolist()) if start is not None and start.any() else None
    return replace(run, alpha=alpha, start=chosen, steps=min(int(_updates(account)[-1]), MAX_STEPS))


def _updates(account: Account) -> Indices:
    """How many lie between the start and each row."""
    steps = account.record.steps
    return np.asarray((steps - steps[0] + account.lead) * account.updates)


def _log(account: Account) -> Log | None:
    steps, thetas = _updates(account), account.path
    if thetas is None:
        return None
    if account.lead and account.start is not None:
        steps, thetas = np.append(0, steps), np.vstack([account.start, thetas])
    showable = np.logical_and.accumulate(account.setup.cost(thetas) < _LARGEST_COST)
    return Log(steps[showable], thetas[showable]) if showable[0] else None


def _ending(account: Account, problem: Problem, run: Run, log: Log | None) -> FinalStatus:
    steady = not (run.batch_size or run.optimizer.adaptive)
    # At the limit itself a run swings for ever, and does not diverge.
    limit = full_batch_limit(problem, run) * (1 + 1e-12) if steady else None
    too_fast = (
        limit and account.rate and account.rate > limit and not account.has_fault_in("update")
    )
    uphill = account.outcome == "fault" and account.fault is FAULTS["sign"]
    if too_fast or uphill:
        return FinalStatus("diverged", limit)
    if log is None:
        return FinalStatus(None if account.record.overflow is None else "diverged", limit)
    return FinalStatus(start_run(problem, replace(run, log=log)).finish().status, limit)
