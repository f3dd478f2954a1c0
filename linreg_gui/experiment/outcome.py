"""Take an experiment's runs to their end, and say what they came to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.diagnosis.caution import Caution, find_caution
from linreg_gui.diagnosis.cross_validation import CrossValidation, check_folds, cross_validate
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.diagnosis.verdict import Verdict, judge
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.models import build_problems
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.trajectory import finish_together
from linreg_gui.solving import start_run

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Outcome:
    """One step of each run. With no runs, it stands for the exact solution."""

    problem: Problem
    """The first run's. Where others have their own, see `by_model`."""
    runs: Sequence[tuple[Plan, Snapshot]] = ()
    folds: int | None = None
    _found: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [judge(plan, at) for plan, at in self.runs]

    @cached_property
    def by_model(self) -> list["Outcome"]:
        """One for each problem, with the runs that are on it."""
        problems = dict.fromkeys(plan.problem for plan, _ in self.runs)
        if len(problems) < 2:
            return [self]
        return [
            Outcome(problem, [run for run in self.runs if run[0].problem is problem], self.folds)
            for problem in problems
        ]

    def place_of(self, index: int) -> tuple[int, int]:
        """Which of `by_model` holds a run, and where among its runs."""
        problems = [plan.problem for plan, _ in self.runs]
        own = problems[index]
        return list(dict.fromkeys(problems)).index(own), problems[:index].count(own)

    def remedy(self, index: int, progress: Progress = unwatched) -> Remedy | None:
        """What would help a run. Finding it takes trial runs."""
        return self._once(("remedy", index), lambda: tried_remedy(*self.runs[index], progress))

    def caution(self, progress: Progress = unwatched) -> Caution | None:
        """Why the exact solution is not to be trusted, if it is not."""
        return self._once("caution", lambda: find_caution(self.problem, progress))

    def cross_validation(self, progress: Progress = unwatched) -> CrossValidation | None:
        if not (folds := self.folds):
            return None
        return self._once("folds", lambda: cross_validate(self.problem, folds, progress))

    def _once(self, key: object, find: Callable[[], T]) -> T:
        """What is slow to find is found on request, and kept."""
        if key not in self._found:
            self._found[key] = find()
        found: T = self._found[key]
        return found

    @property
    def best(self) -> int:
        """The index of the first run that converged, or else of the one with the lowest cost.

        Costs do not compare models, so of those it is the one that does best on unseen rows.
        """
        if len(self.by_model) > 1:
            chosen = min(self.by_model, key=lambda part: (part.diverged, part.unseen_error or 0))
            return self.runs.index(chosen.runs[chosen.best])
        return min(range(len(self.runs)), key=lambda index: _shortfall(self.runs[index][1]))

    @property
    def unseen_error(self) -> float | None:
        """The RMSE over the folds, or else the best run's on the hold-out."""
        if folded := self.cross_validation():
            return folded.rmse
        fit = self.runs[self.best][1].fit
        return fit.holdout_metrics.rmse if fit and fit.holdout_metrics else None

    def require_fit(self) -> Fit:
        """The best run's line, or the exact one if there are no runs."""
        fit = self.runs[self.best][1].fit if self.runs else self.problem.exact
        if fit is None:
            raise InputError("A diverged run has no fit; lower α, or choose another run.")
        return fit

    @property
    def diverged(self) -> bool:
        """There are runs, and every one diverged."""
        return bool(self.runs) and not any(at.fit for _, at in self.runs)


def carry_out(
    experiment: Experiment,
    check_problems: Callable[[Sequence[Problem]], None] = lambda _: None,
    check_steps: Callable[[Problem, Sequence[int]], None] = lambda *_: None,
) -> Outcome:
    """Take every run to its last step.

    The checks let a caller refuse before a long wait: `check_problems` is called before any run
    starts, and `check_steps` with the largest problem and each run's last step once that is known.
    """
    problems = build_problems(experiment.table, experiment.models)
    check_problems(problems)
    if experiment.folds:
        for problem in problems:
            check_folds(problem, experiment.folds)
    descents = list(map(start_run, problems, experiment.runs))
    largest = max(problems, key=lambda problem: problem.size)
    if all(run.stopping_rule == "steps" for run in experiment.runs):
        check_steps(largest, [descent.plan.last_step for descent in descents])
    ends = finish_together(descents)
    runs = [(descent.plan, at) for descent, at in zip(descents, ends, strict=True)]
    check_steps(largest, [at.step for _, at in runs])
    return Outcome(problems[0], runs, experiment.folds)


def _shortfall(at: Snapshot) -> float:
    return {"converged": -math.inf, "diverged": math.inf}.get(at.status, at.excess)
