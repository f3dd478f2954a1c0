"""One run as the engine holds it: how far it has been computed, and what follows from that."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.trial import trials
from linreg_gui.diagnosis.verdict import Verdict, judge
from linreg_gui.experiment.clock import Clock
from linreg_gui.experiment.document import RunStyle
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.experiment.row_passes import has_many_rows
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.trace import Trace, Tracer
from linreg_gui.quadratic.stability import RateRanges, rate_ranges
from linreg_gui.solving import start_run

_PAGE_STEPS, _COSTLY_PAGE_STEPS = 100, 10


class RunProgress:
    def __init__(self, problem: Problem, run: Run) -> None:
        self.trajectory = start_run(problem, run)
        self.tracer = Tracer(self.trajectory)
        self._page: Trace | None = None
        self._page_ends = 0, 0
        self.remedy: Remedy | None = None

    @cached_property
    def ranges(self) -> RateRanges | None:
        return rate_ranges(self.trajectory.plan)

    @cached_property
    def outcome(self) -> tuple[Snapshot, Verdict]:
        final = self.trajectory.finish()
        return final, judge(self.trajectory.plan, final)

    @cached_property
    def _trials(self) -> Iterator[Remedy | None]:
        return trials(self.trajectory.plan, self.outcome[0])

    def seek_remedy(self, time_is_up: Callable[[], bool]) -> bool:
        """Go on trying remedies for a run that has ended, and say whether that is done."""
        for found in self._trials:
            self.remedy = found
            if time_is_up():
                return False
        return True

    def describe(
        self, index: int, style: RunStyle, label: str, clock: Clock, tick: int
    ) -> RunFrame:
        trajectory = self.trajectory
        step = clock.step_at(tick, trajectory.plan.batching)
        final, verdict = self.outcome if trajectory.ending else (None, None)
        now = final if final and step >= final.step else trajectory.snapshot(step)
        plan, trace = trajectory.plan, self.tracer.trace
        return RunFrame(
            index, plan.asked, style, plan, label, trace, now, final, verdict, self.remedy
        )

    def tick(self, clock: Clock) -> int:
        """How far the run has been computed."""
        return clock.tick_of(self.trajectory.reached, self.trajectory.plan.batching)

    def page(self, step: int) -> Trace:
        """Every step in the page of the Iterations tab that holds this one."""
        problem = self.trajectory.plan.problem
        costly = has_many_rows(problem) and not problem.objective.loss.quadratic
        length = _COSTLY_PAGE_STEPS if costly else _PAGE_STEPS
        first = step - step % length
        last = min(first + length, self.trajectory.reached)
        if self._page is None or self._page_ends != (first, last):
            self._page_ends = first, last
            steps, thetas = map(
                np.concatenate, zip(*self.trajectory.history(first, last), strict=True)
            )
            self._page = Trace.of(problem, steps, thetas)
        return self._page
