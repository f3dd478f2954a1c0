"""Check a log against a table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.table import Table
from linreg_gui.diagnosis.check.finding import Finding, finding_of
from linreg_gui.diagnosis.check.judging import judge
from linreg_gui.diagnosis.check.record import MAX_PARAMETERS, Record
from linreg_gui.diagnosis.check.search import Search
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem

_UNSETTLED = {"other-costs": 1, "still": 2, "unknown": 3}
"""The outcomes after which another reading of the log is tried, from the best to the worst."""


def check_log(
    table: Table,
    model: Model,
    readings: Iterable[Record],
    given: Iterable[str] = (),
    progress: Progress = unwatched,
) -> Finding:
    """Check a log, on any thread. Of several ways to read it, the first that makes sense is used.

    The model's scaling and intercept are worked out, unless `given` names them.
    """
    given, reached = frozenset(given), 0.0

    def advance(fraction: float) -> None:
        nonlocal reached
        progress(reached := max(reached, fraction))

    scale = model.scale if "scale" in given else "none"
    built = replace(model, cost="half-mse", scale=scale)
    problem = build_problem(table, built, progress=lambda _: advance(0.0))
    if problem.size > MAX_PARAMETERS:
        raise InputError(
            f"A loop with {problem.size} parameters is over the limit of {MAX_PARAMETERS} that can "
            "be checked; run it on fewer features."
        )
    if not problem.objective.loss.quadratic:
        raise InputError("Only descent on the squared error can be checked; leave the loss out.")
    records = list(readings)
    searches = [Search(problem, record, given, advance) for record in records]
    accounts = []
    with np.errstate(all="ignore"):
        for search in searches:
            if search.setups:
                accounts.append(judge(search))
                if accounts[-1].outcome not in _UNSETTLED:
                    break
        if not accounts:
            raise _wrong_width(problem, records[0])
        best = min(accounts, key=lambda account: _UNSETTLED.get(account.outcome, 0))
        finding = finding_of(best, model.cost)
    progress(1.0)
    return finding


def _wrong_width(problem: Problem, record: Record) -> InputError:
    logged = f" ({listed(record.names, 8)})" if record.names else ""
    terms = ["the intercept"] * problem.model.intercept + list(problem.dataset.term_names)
    remedy = "choose the features that your loop used"
    if record.thetas.width == 1 and not record.costs.width:
        remedy = f"if that is the cost, call it cost (costs= in Python), or else {remedy}"
    return InputError(
        f"The log has {counted(record.thetas.width, 'parameter')} at each step{logged}, and this "
        f"model has {problem.size}: {listed(terms, 8)}; {remedy}."
    )
