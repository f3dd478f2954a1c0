"""Run an experiment as far as a question needs, and read a number from it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import counted
from linreg_gui.experiment.document import Experiment
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.solving import start_run


class RunFailedError(InputError):
    """The run diverges or never arrives, and so has no such number."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A place in an experiment. Asking for what is not there raises `InputError`."""

    experiment: Experiment
    problems: Sequence[Problem]
    """One for each of the experiment's models."""
    index: int
    progress: Progress = unwatched
    step: int | None = None
    element: int = 0
    exact: bool = False

    def at(self, run: int | None = None, parameter: int = 0, **place: Any) -> "Subject":
        return replace(self, index=self.index if run is None else run, element=parameter, **place)

    @property
    def problem(self) -> Problem:
        return self.problems[self._among(self.problems)]

    @property
    def run(self) -> Run:
        return self.experiment.runs[self._among(self.experiment.runs)]

    def _among(self, runs: Sequence[object]) -> int:
        if self.index >= len(runs):
            raise InputError(f"There is no run {self.index + 1} to measure; add it.")
        return self.index

    @cached_property
    def snapshot(self) -> Snapshot:
        trajectory = start_run(self.problem, self.run)
        last = trajectory.plan.last_step if self.step is None else self.step
        at = trajectory.snapshot(last, self.progress)
        if self.step and at.ending and at.step < self.step and at.status == "unfinished":
            raise InputError(f"The run stops before step {self.step:,}; give it more steps.")
        return at

    @property
    def theta(self) -> Floats:
        return self.problem.optimum if self.exact else self.snapshot.theta

    @property
    def fit(self) -> Fit:
        if (fit := self.problem.exact if self.exact else self.snapshot.fit) is None:
            raise RunFailedError("The run diverges, so it has no fit; lower α.")
        return fit

    def cost(self) -> float:
        return self.problem.minimum if self.exact else self.snapshot.cost

    def excess(self) -> float:
        return self.snapshot.excess

    def parameter(self) -> float:
        return self._element_of(self.theta)

    def coefficient(self) -> float:
        intercept = [self.fit.intercept] * self.problem.model.intercept
        return self._element_of(np.append(intercept, self.fit.coefficients))

    def slope(self) -> float:
        """The one that the next step follows, which may be a batch's."""
        update = self.snapshot.departure
        whole = self.problem.objective
        return self._element_of(update.gradient if update else whole.gradient(self.theta))

    def _element_of(self, values: Floats) -> float:
        if self.element >= len(values):
            has = counted(len(values), "parameter")
            raise InputError(f"The model has only {has}; measure one of those.")
        return float(values[self.element])

    def rate(self) -> float:
        if (update := self.snapshot.departure or self.snapshot.arrival) is None:
            raise InputError("This run computes no step, so it has no α; measure another.")
        if not self.run.optimizer.takes_rate:
            return update.objective.line_search(update.before[0], update.gradient)
        return update.rate

    def limit(self) -> float:
        if (limit := Plan(self.problem, self.run).limit) is None:
            raise InputError("Theory gives no limit of α for this run; use plain descent.")
        return limit

    def steps_to_converge(self) -> float:
        """Whatever the run's own length and stopping rule."""
        if self.run.log:
            raise InputError("A log cannot be run until it converges; measure another run.")
        run = replace(self.run, stop="converged", steps=None, epochs=None)
        end = start_run(self.problem, run).finish(self.progress)
        if end.status == "diverged":
            raise RunFailedError("The run diverges, so it never converges.")
        if end.status != "converged":
            raise RunFailedError(f"The run has not converged after {counted(end.step, 'step')}.")
        return end.step

    def holdout_rmse(self) -> float:
        if (metrics := self.fit.holdout_metrics) is None:
            raise InputError("No rows are held out; set a hold-out.")
        return metrics.rmse

    def zeros(self) -> float:
        return int(np.count_nonzero(self.fit.coefficients == 0))

    def fault(self) -> str:
        from linreg_gui.experiment.checked import check_run

        if not self.run.log:
            raise InputError("This run has no log to find a fault in; select one that has.")
        table, model = self.experiment.table, self.problem.model
        finding = check_run(table, model, self.run, self.progress).finding
        if finding == "unexplained":
            raise InputError("The check cannot tell what is wrong with this log; use another.")
        return finding

    def run_with_least(self, find: Callable[["Subject"], float]) -> int:
        """Of those that have such a number."""
        found = []
        for index in range(len(self.experiment.runs)):
            with suppress(RunFailedError):
                if np.isfinite(value := find(replace(self, index=index))):
                    found.append((value, index))
        found.sort()
        if not found or (len(found) > 1 and found[0][0] == found[1][0]):
            raise InputError("No one run is best by that measure; change the runs or the step.")
        return found[0][1]
