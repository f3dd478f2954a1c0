"""Turn requests into frames, a slice of work at a time. It knows nothing of threads."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.core.comparisons import labels
from linreg_gui.core.descent import Descent
from linreg_gui.core.errors import InputError, Progress, unwatched
from linreg_gui.core.experiment import Experiment
from linreg_gui.core.problem import Problem, pose
from linreg_gui.core.remedies import Remedy
from linreg_gui.core.settings import Run
from linreg_gui.core.snapshot import Snapshot
from linreg_gui.core.theory import RateRanges, rate_ranges
from linreg_gui.core.trace import Trace, Tracer
from linreg_gui.core.trial import trials
from linreg_gui.core.verdict import Verdict, judge
from linreg_gui.workspace.frame import Frame, Request, RunFrame, Study

PAGE_STEPS = 100


class _Course:
    """One run's computation, and what has been derived from it."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.descent = Descent(problem, run)
        self.tracer = Tracer(self.descent)
        self._page: Trace | None = None
        self.remedy: Remedy | None = None

    @cached_property
    def ranges(self) -> RateRanges | None:
        return rate_ranges(self.descent.plan)

    @cached_property
    def outcome(self) -> tuple[Snapshot, Verdict]:
        final = self.descent.finish()
        return final, judge(self.descent.plan, final)

    @cached_property
    def _trials(self) -> Iterator[Remedy | None]:
        return trials(self.descent.plan, self.outcome[0])

    def seek_remedy(self, time_is_up: Callable[[], bool]) -> bool:
        """Go on trying remedies for a run that has ended, and say whether that is done."""
        for found in self._trials:
            self.remedy = found
            if time_is_up():
                return False
        return True

    def describe(self, index: int, run: Run, label: str, step: int) -> RunFrame:
        descent = self.descent
        final, verdict = self.outcome if descent.ending else (None, None)
        now = final if final and step >= final.step else descent.snapshot(step)
        trace = self.tracer.trace
        return RunFrame(index, run, descent.plan, label, trace, now, final, verdict, self.remedy)

    def page(self, step: int) -> Trace:
        first = step - step % PAGE_STEPS
        last = min(first + PAGE_STEPS, self.descent.reached)
        if self._page is None or tuple(self._page.steps[[0, -1]]) != (first, last):
            steps, thetas = map(
                np.concatenate, zip(*self.descent.history(first, last), strict=True)
            )
            problem = self.descent.plan.problem
            with np.errstate(all="ignore"):
                self._page = Trace(
                    steps, thetas, problem.objective.cost(thetas), problem.excess(thetas)
                )
        return self._page


class Engine:
    """Keeps whatever an edit leaves valid: the reduction, the problem, other runs, studies."""

    def __init__(self, advises: bool = False) -> None:
        self._advises = advises
        """Whether to find the selected run's remedy, which takes runs of its own."""
        self._experiment: Experiment | None = None
        self._problem: Problem | None = None
        self._courses: dict[Run, _Course] = {}
        self._in_order: list[_Course] = []
        self._labels: list[str] = []
        self._studying: dict[Study[Any], Iterator[Any]] = {}
        self._results: dict[Study[Any], Any] = {}
        self._twin: Engine | None = None

    def frame(
        self, request: Request, time_is_up: Callable[[], bool], progress: Progress = unwatched
    ) -> Frame:
        """Work until done or out of time, and describe what is known by then."""
        problem = self._prepare(request, progress)
        self._advance(time_is_up)
        self._study(problem, request.studies, time_is_up)
        twin = self._twin_frame(request, problem, time_is_up)
        advised = self._advise(request, time_is_up)

        descents = [course.descent for course in self._in_order]
        ends = [d.reached if d.ending else d.plan.last_step for d in descents]
        last_step = max([*ends, twin.last_step if twin else 0])
        # Runs advance together, and a snapshot needs the step after its own.
        step = min(request.view.step, last_step, *(d.reached - 1 for d in descents if not d.ending))
        described = zip(self._in_order, request.experiment.runs, self._labels, strict=True)
        runs = tuple(c.describe(i, run, label, step) for i, (c, run, label) in enumerate(described))
        settled = all(d.ending for d in descents) and advised and not self._studying
        ranges = nearby = None
        if runs:
            index = min(request.view.selected, len(runs) - 1)
            course = self._in_order[index]
            ranges, nearby = course.ranges, course.page(runs[index].now.step)
        return Frame(
            request,
            problem,
            runs,
            step,
            last_step,
            settled and (twin is None or twin.settled),
            ranges,
            nearby,
            dict(self._results),
            twin,
        )

    def complete(self, request: Request) -> Frame:
        """Do all of the work, however long it takes."""
        return self.frame(request, lambda: False)

    def _prepare(self, request: Request, progress: Progress) -> Problem:
        experiment = request.experiment
        if self._problem and experiment is self._experiment:
            return self._problem
        problem = pose(experiment.table, experiment.model, request.posed or self._problem, progress)
        # The contours mark the unpenalized minimum, and the GUI thread must not be left to find it.
        _ = problem.unpenalized
        known = self._courses if problem is self._problem else {}
        recipes = [replace(run, colour=0, hidden=False) for run in experiment.runs]
        # Nothing is kept until every run has been accepted.
        self._courses = {r: known.get(r) or _Course(problem, r) for r in dict.fromkeys(recipes)}
        if problem is not self._problem:
            self._studying, self._results = {}, {}
        self._experiment, self._problem = experiment, problem
        self._in_order = [self._courses[recipe] for recipe in recipes]
        self._labels = labels([course.descent.plan for course in self._in_order])
        return problem

    def _advance(self, time_is_up: Callable[[], bool]) -> None:
        worked = False
        while going := [c for c in self._courses.values() if not c.descent.ending]:
            behind = min(going, key=lambda course: course.descent.reached)
            if worked and behind.descent.reached and time_is_up():
                return
            behind.tracer.extend()
            worked = True

    def _advise(self, request: Request, time_is_up: Callable[[], bool]) -> bool:
        """Try remedies for the selected run once all else is done, and say whether that is."""
        selected = self._in_order[: request.view.selected + 1][-1:]
        if request.dragging or not (self._advises and selected):
            return True
        ended = all(course.descent.ending for course in self._in_order)
        return ended and not time_is_up() and selected[0].seek_remedy(time_is_up)

    def _study(
        self, problem: Problem, wanted: tuple[Study[Any], ...], time_is_up: Callable[[], bool]
    ) -> None:
        self._results = {s: result for s, result in self._results.items() if s in wanted}
        self._studying = {s: work for s, work in self._studying.items() if s in wanted}
        for study in wanted:
            if study not in self._results:
                self._results[study], self._studying[study] = None, study(problem)
        for study, work in list(self._studying.items()):
            for result in work:
                if result is not None:
                    self._results[study] = result
                if time_is_up():
                    break
            else:
                del self._studying[study]

    def _twin_frame(
        self, request: Request, problem: Problem, time_is_up: Callable[[], bool]
    ) -> Frame | None:
        if request.view.surface_plot != "scalings":
            self._twin = None
            return None
        self._twin = twin = self._twin or Engine()
        # A rate that suits one scaling says nothing of the other, so the twin chooses its own.
        scale = "zscore" if problem.model.scale == "none" else "none"
        chosen = request.experiment.runs[: request.view.selected + 1][-1:]
        other = replace(request.experiment, runs=chosen).with_model(scale=scale)
        other = other.with_run(None, alpha=None, branches=(), half_life=None, tolerance=None)
        if twin._experiment is not None and other == twin._experiment:
            other = twin._experiment
        view = replace(request.view, surface_plot="contours", selected=0)
        try:
            return twin.frame(Request(other, view, (), request.dragging, problem), time_is_up)
        except InputError:
            return None  # Some data can be fitted only when normalized.
