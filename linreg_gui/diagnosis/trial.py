"""Try each remedy that a verdict suggests, and offer the first that really helps."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.diagnosis.remedies import DEFAULTS, Remedy
from linreg_gui.diagnosis.verdict import judge
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.trajectory import Trajectory
from linreg_gui.solving import build_problem, start_run

_MOST_TRIALS = 3


def tried_remedy(plan: Plan, at: Snapshot, progress: Progress = unwatched) -> Remedy | None:
    """The remedy for a run that ended at this snapshot."""
    for found in trials(plan, at):
        if found:
            return found
        progress(0.0)
    return None


def trials(plan: Plan, at: Snapshot) -> Iterator[Remedy | None]:
    """Yield None after each block of steps, and at last a cure, or else a remedy that helps."""
    if not at.ending or plan.run.log:
        return
    problem, run = plan.problem, plan.asked
    tried, partial = [(problem.model, run)], None
    verdict = judge(plan, at)
    for remedy in verdict.suggestions:
        try:
            model, changed = replace(problem.model, **remedy.model), replace(run, **remedy.run)
            if (model, changed) in tried or (len(tried) > _MOST_TRIALS and remedy is not DEFAULTS):
                continue
            tried.append((model, changed))
            descent = start_run(build_problem(problem.dataset.table, model, problem), changed)
        except InputError:
            continue
        after = yield from _finish(descent)
        if not _helps(plan, at, descent.plan, after):
            continue
        dropped = ", without its branches" * (changed.branches != run.branches)
        remedy = replace(remedy, label=remedy.label + dropped)
        if judge(descent.plan, after).succeeded:
            yield remedy
            return
        if not verdict.succeeded:  # A success is never traded for a failure.
            partial = partial or remedy
    yield partial


def _finish(descent: Trajectory) -> Generator[None, None, Snapshot]:
    while not descent.ending:
        descent.extend()
        yield None
    return descent.finish()


def _helps(plan: Plan, before: Snapshot, changed: Plan, after: Snapshot) -> bool:
    """Each test asks for a clear gain, so remedies that follow one another never go round."""
    if after.fit is None:
        return False
    # With a penalty, another scaling has another optimum, which may be a worse fit.
    if (changed.problem.exact.metrics.r2 or 0) < (plan.problem.exact.metrics.r2 or 0) - 0.01:
        return False
    if before.status == "converged":
        return after.status == "converged" and after.step < 0.75 * before.step
    if after.status == "converged":
        return True
    if before.fit is None:
        return after.cost < changed.first_cost
    return after.excess < before.excess / 2 and after.cost <= changed.first_cost
