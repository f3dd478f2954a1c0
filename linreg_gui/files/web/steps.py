"""The steps that a page holds, and each run's numbers at them, written out as text."""

from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress
from linreg_gui.basics.notation import number
from linreg_gui.charts.colours import run_pen
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.experiment.summaries import outcome_sentence, run_cells
from linreg_gui.files.export.digits import DIGITS, digits_needed
from linreg_gui.files.export.equations import term_labels
from linreg_gui.files.web.detail import held_steps
from linreg_gui.files.web.parts import Parts, differences
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.trace import Trace
from linreg_gui.optimize.trajectory import Trajectory

_CELLS_A_NUMBER = 4000
"""Where a cost takes a pass over the rows, this many cells are worth one number."""
_BLOCK = 512

Written = dict[tuple[Plan, bytes], dict[str, Any]]
"""Runs' numbers at some steps. Those that the slider leaves alone are written out only once."""


def ticks_to_hold(frame: Frame, numbers: int, also: int) -> Indices:
    """As many as that many numbers allow, and the one asked for, and the end of each run."""
    runs, clock = frame.visible, frame.clock
    each = sum(_weight(run.plan.problem) for run in runs) or 1
    ends = [clock.tick_of(run.final.step, run.plan.batching) for run in runs if run.final]
    ticks = np.union1d(held_steps(frame.last_step, numbers // each), [also, *ends])
    return np.unique(ticks.clip(0, frame.last_step))


def _weight(problem: Problem) -> int:
    """What one step of a run costs, in numbers written."""
    cells = 0 if problem.objective.loss.quadratic else problem.training.rows * problem.size
    return 2 + problem.size * (1 + _is_scaled(problem)) + cells // _CELLS_A_NUMBER


def _is_scaled(problem: Problem) -> bool:
    """Whether θ differs from the fit in the data's units."""
    return problem.model.scale != "none" or bool(problem.dataset.basis.recurrences)


class HeldSteps:
    """For the runs of a settled frame. A run's samples go tick by tick until it has ended."""

    def __init__(self, engine: Engine, frame: Frame, ticks: Indices, progress: Progress) -> None:
        self.ticks, self._engine, self._frame, self._progress = ticks, engine, frame, progress
        self._traces: dict[object, Trace] = {}

    def trace(self, run: RunFrame) -> Trace:
        if run.plan not in self._traces:
            trajectory = self._engine.trajectory_of(run.plan)
            at = self._frame.clock.step_at
            steps = np.array([at(tick, run.plan.batching) for tick in self.ticks.tolist()])
            steps = steps[: steps.searchsorted(trajectory.reached) + 1].clip(0, trajectory.reached)
            if log := run.run.log:
                steps = log.steps[(log.steps.searchsorted(steps, side="right") - 1).clip(0)]
            thetas = self._thetas(trajectory, steps)
            blocks = []
            for first in range(0, len(steps), _BLOCK):
                self._progress(0)
                some = slice(first, first + _BLOCK)
                blocks.append(vars(Trace.of(run.plan.problem, steps[some], thetas[some])).values())
            self._traces[run.plan] = Trace(*map(np.concatenate, zip(*blocks, strict=True)))
        return self._traces[run.plan]

    def _thetas(self, trajectory: Trajectory, steps: Indices) -> Floats:
        found, done = [], 0
        while done < len(steps):
            self._progress(0)
            block, thetas = next(trajectory.history(int(steps[done])))
            until = int(steps.searchsorted(block[-1], side="right"))
            found.append(thetas[block.searchsorted(steps[done:until])])
            done = until
        return np.concatenate(found)

    def record(self, run: RunFrame, parts: Parts, written: Written) -> dict[str, Any]:
        """All that the page says of a run."""
        frame, problem, trace = self._frame, run.plan.problem, self.trace(run)
        if (key := (run.plan, trace.steps.tobytes())) not in written:
            rows = _rows(problem, trace, digits_needed(problem, problem.exact))
            written[key] = {"rows": parts.add(rows), "statuses": self._statuses(run, trace.steps)}
        return {
            "label": run.label,
            "converges": run_cells(run).converges,
            "verdict": outcome_sentence(frame, run),
            "colour": run.style.colour,
            "pen": parts.pen(run_pen(run.style.colour)),
            **exact_record(problem, frame.experiment.notation, parts),
            "steps": parts.add(differences(trace.steps)),
            **written[key],
        }

    def _statuses(self, run: RunFrame, steps: Indices) -> list[tuple[int, str]]:
        """Each place at which the status changes, found by bisection."""
        trajectory = self._engine.trajectory_of(run.plan)

        def status(place: int) -> str:
            self._progress(0)
            return trajectory.snapshot(int(steps[place])).status

        def changes(low: int, before: str, high: int, after: str) -> list[tuple[int, str]]:
            if before == after or high - low == 1:
                return [(high, after)] * (before != after)
            between = status(middle := (low + high) // 2)
            return changes(low, before, middle, between) + changes(middle, between, high, after)

        first, last = status(0), len(steps) - 1
        return [(0, first), *changes(0, first, last, status(last))]


def exact_record(problem: Problem, notation: str, parts: Parts) -> dict[str, Any]:
    """What the numbers of a row are called, and the exact solution's."""
    names = ["Intercept"] * problem.model.intercept + term_labels(problem.dataset)
    names += ["R²", "RMSE", *["Hold-out R²", "Hold-out RMSE"] * bool(problem.holdout)]
    exact = Trace.of(problem, np.arange(1), problem.optimum[None])
    return {
        "names": parts.add(names),
        "symbols": parts.add(problem.symbols(notation)),
        "scaled": _is_scaled(problem),
        "exact": parts.add(_rows(problem, exact, digits_needed(problem, problem.exact))[0]),
    }


@np.errstate(all="ignore")
def _rows(problem: Problem, trace: Trace, digits: int) -> list[str]:
    """The cost, the fit in the data's units, its errors, and θ if that differs from the fit."""
    lines = (trace.thetas @ problem.scaling.unscaling.T)[:, 1 - problem.model.intercept :]
    columns = [(trace.costs, DIGITS), *((column, digits) for column in lines.T)]
    for scorer in filter(None, (problem.training, problem.holdout)):
        rmse = np.sqrt(scorer.mse(trace.thetas))
        columns += [(1 - (rmse / np.float64(scorer.spread)) ** 2, 4), (rmse, 4)]
    if _is_scaled(problem):
        columns += [(column, DIGITS) for column in trace.thetas.T]
    texts = ([number(value, kept) for value in values.tolist()] for values, kept in columns)
    return list(map(" ".join, zip(*texts, strict=True)))
