"""What the window asks of the worker, and what it gets back. Neither changes once sent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.verdict import Verdict
from linreg_gui.experiment.clock import Clock
from linreg_gui.experiment.document import Experiment, RunStyle
from linreg_gui.experiment.view import View
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.trace import Trace
from linreg_gui.quadratic.stability import RateRanges

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")


class Study(Protocol[Result_co]):
    """Work that a plot needs done on a problem: a frozen dataclass, since equal studies are shared.

    It yields its result so far, or None, every few milliseconds. The last result is final.
    """

    def __call__(self, problem: Problem) -> Iterator[Result_co | None]: ...


@dataclass(frozen=True)
class StudyOf:
    """A study of a given problem. Any other is done on the selected run's."""

    study: Study[Any]
    problem: Problem

    def __call__(self, problem: Problem) -> Iterator[Any]:
        return self.study(self.problem)


@dataclass(frozen=True, eq=False)
class Request:
    experiment: Experiment
    view: View
    studies: tuple[Study[Any], ...] = ()
    dragging: bool = False
    """Whether the latest edit is part of a drag that has not ended."""
    built: Problem | None = None
    """A problem already built for this experiment, to save building it again."""


@dataclass(frozen=True, eq=False)
class RunFrame:
    index: int
    run: Run
    """As the user set it; `plan.run` has the automatic values."""
    style: RunStyle
    plan: Plan
    label: str
    trace: Trace
    """The whole path so far, past the cursor too. It is the same object until it grows."""
    now: Snapshot
    """At the cursor, or at the run's last step if that is sooner."""
    final: Snapshot | None
    """None until the worker has reached the run's end."""
    verdict: Verdict | None
    remedy: Remedy | None
    """None until one has been tried and seen to help."""
    cut: bool = False
    """Whether all that comes after the cursor has been taken away, to hide the answers."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything that the window shows at one moment."""

    request: Request
    problem: Problem
    """The selected run's. It is the same object until the table or that model changes."""
    runs: tuple[RunFrame, ...]
    step: int
    """The tick of `clock` that is shown. It trails the cursor while the worker catches up."""
    last_step: int
    """The longest run's last step, or its budget until that is known."""
    settled: bool
    """Whether the worker has nothing left to compute."""
    ranges: RateRanges | None
    """For the selected run, where theory holds."""
    nearby: Trace | None
    """The selected run's every step in a page around the cursor."""
    results: Mapping[Study[Any], Any]
    clock: Clock
    rescaled: RunFrame | None = None
    """The selected run under the other scaling, raw or z-score, when the view compares them."""
    rescaled_problem: Problem | None = None
    hides: bool = False
    """Whether answers are being hidden: the view asks for it, and a run has yet to get there."""
    open_ended: bool = False
    """Whether `last_step` is only a round number ahead of the cursor, to hide the true one."""
    uncut: "Frame | None" = None

    @property
    def whole(self) -> "Frame":
        """With nothing hidden. It is for playing, marking and exporting, and never for drawing."""
        return self.uncut or self

    def hides_solution(self, problem: Problem | None = None) -> bool:
        """Whether the exact solution is not to be shown, since no run has reached it yet."""
        own = (run for run in self.runs if run.plan.problem is (problem or self.problem))
        return self.hides and not any(run.now.status == "converged" for run in own)

    @cached_property
    def twin(self) -> "Frame | None":
        """This frame as it would be under the other scaling."""
        if self.rescaled_problem is None:
            return None
        runs = (self.rescaled,) if self.rescaled else ()
        return replace(self, problem=self.rescaled_problem, runs=runs, rescaled_problem=None)

    @property
    def experiment(self) -> Experiment:
        return self.request.experiment

    @property
    def view(self) -> View:
        return self.request.view

    @property
    def selected(self) -> RunFrame | None:
        return self.runs[min(self.view.selected, len(self.runs) - 1)] if self.runs else None

    @property
    def visible(self) -> tuple[RunFrame, ...]:
        return tuple(each for each in self.runs if not each.style.hidden)

    @property
    def caught_up(self) -> bool:
        return self.step == min(self.view.step, self.last_step)

    def result(self, study: Study[Result]) -> Result | None:
        own = StudyOf(study, self.problem)
        return self.results.get(own if own in self.results else study)
