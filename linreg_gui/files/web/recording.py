"""Play a scene through the engine and the charts, and keep what the page needs to show it again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from linreg_gui.basics.errors import Progress
from linreg_gui.charts.catalogue import drawable
from linreg_gui.charts.figure_settings import FIGURES
from linreg_gui.charts.figures import plots_in, settled_frame, view_for, with_studies
from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.zooms import Zooms
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request, Study
from linreg_gui.experiment.step_account import step_account
from linreg_gui.experiment.summaries import outcome_sentence, run_cells
from linreg_gui.experiment.view import Scene
from linreg_gui.files.web.detail import Detail, pictured_steps
from linreg_gui.files.web.lettering import STYLE
from linreg_gui.files.web.parts import Parts, differences
from linreg_gui.files.web.plot_recorder import PlotRecorder
from linreg_gui.files.web.steps import HeldSteps, Written, exact_record, ticks_to_hold
from linreg_gui.model.problem import Problem

# In the window's pixels. The page scales them, type and all.
_SMALL, _LARGE, _WIDE, _TALL = (402, 268), (816, 400), (816, 290), (402, 440)
_CELLS_A_PICTURE, _FEWEST_PICTURES = 5000, 6
"""Once a picture reads more values than the first, there are fewer, but never below the second."""
_CELLS_A_PARAMETER = 8
"""Least squares reads no rows, and a parameter costs about as much as these values."""


class Recorder:
    """Plots last from one experiment to the next, so that they hold still as the slider moves."""

    def __init__(
        self, scene: Scene, parts: Parts, engine: Engine, built: Problem | None, progress: Progress
    ) -> None:
        self._parts, self._engine, self._built, self._progress = parts, engine, built, progress
        self._view = replace(
            view_for(scene.view, "all"), hide_answers=False, readout="runs", marked_row=None
        )
        self._explains = scene.view.readout in ("step", "maths")
        self._written: Written = {}
        self._results: dict[tuple[Problem, Study[Any]], Any] = {}
        self.frame = self.settle(scene.experiment)
        """The scene's own, at its end, with nothing hidden."""
        self.start = min(scene.view.step, self.frame.last_step)
        self._names = plots_in(self.frame, "all")
        self._plots = self._new_plots()

    @property
    def titles(self) -> list[str]:
        return [FIGURES[drawable(name, self.frame)] for name in self._names]

    def settle(self, experiment: Experiment) -> Frame:
        request = Request(experiment, replace(self._view, step=MAX_TICK), built=self._built)
        return settled_frame(self._engine, request, lambda _: self._progress(0))

    def playback(self, experiment: Experiment, detail: Detail) -> dict[str, Any]:
        """Every held step's numbers and plots."""
        frame, parts = self.settle(experiment), self._parts
        ticks = ticks_to_hold(frame, detail.numbers, self.start)
        held = HeldSteps(self._engine, frame, ticks, self._progress)
        panels = list(chain(*self._plots))
        for panel in panels:
            panel.start()
        most = _affordable(frame, detail.pictures)
        start = min(self.start, frame.last_step)
        drawn = [frame.last_step, start, *ticks[: max(min(detail.early, most), 2)].tolist()]
        self._draw(frame, drawn, panels)
        unfilled = [panel for panel in panels if not panel.fill_in(held)]
        if unfilled:
            self._draw(frame, pictured_steps(ticks, most, start), unfilled)
        clock, runs = frame.clock, frame.visible
        record = {
            "ticks": parts.add(differences(ticks)),
            "epochs": parts.add(list(map(clock.reading, ticks.tolist()))) if clock.finest else None,
            "runs": [held.record(run, parts, self._written) for run in runs],
            "solution": exact_record(frame.problem, experiment.notation, parts),
            "selected": runs.index(frame.selected) if frame.selected in runs else 0,
            "accounts": {t: step_account(self._at(frame, t)) for t in drawn if self._explains},
            "panels": [[panel.record(held) for panel in sizes] for sizes in self._plots],
        }
        parts.forget_marks()
        return record

    def hidden(self, experiment: Experiment, detail: Detail) -> dict[str, Any]:
        """What stands in for the playback while answers are hidden, until the runs get there."""
        whole = self.settle(experiment)
        hiding = replace(self._view, hide_answers=True)
        whole = replace(whole, request=replace(whole.request, view=hiding))
        ticks = ticks_to_hold(whole, detail.numbers, self.start)
        steps = pictured_steps(ticks, _affordable(whole, detail.pictures * 2 // 3), self.start)
        plots, moments = self._new_plots(), []
        for step in steps:
            frame = self._at(whole, step)
            moments.append(_moment(frame) | {"account": self._explains and step_account(frame)})
            if not frame.hides:
                break
            self._draw_frame(frame, list(chain(*plots)))
        drawn = moments[0]["hides"]
        panels = [[panel.record() for panel in sizes] for sizes in plots] if drawn else []
        return {"moments": moments, "panels": panels}

    def _new_plots(self) -> list[list[PlotRecorder]]:
        """For each plot, a *panel* at each of its sizes, from the widest down."""
        view, plots = self._view, []
        for place, name in enumerate(self._names):
            repeated = view.side_by_side and place == 0
            sizes = [_SMALL]
            if repeated:
                few = len(self.frame.visible) <= 3 and len(self._names) > 1
                sizes = [_WIDE if few else _LARGE, _TALL]
            elif len(self._names) == 1:
                sizes = [_LARGE, _SMALL]
            plots.append(
                [PlotRecorder(self._layout(name, repeated), s, self._parts) for s in sizes]
            )
        return plots

    def _layout(self, name: str, repeated: bool) -> PlotLayout:
        layout = PlotLayout(STYLE, Zooms(self._view.zooms))
        layout.choose(name, repeated, names_runs=False)
        return layout

    def _at(self, frame: Frame, step: int) -> Frame:
        self._progress(0)
        return self._engine.complete(replace(frame.request, view=replace(frame.view, step=step)))

    def _draw(self, frame: Frame, steps: Iterable[int], panels: Sequence[PlotRecorder]) -> None:
        for step in dict.fromkeys(steps):
            self._draw_frame(self._at(frame, step), panels)

    def _draw_frame(self, frame: Frame, panels: Sequence[PlotRecorder]) -> None:
        for panel in panels:
            wanted = panel.layout.studies(frame)
            missing = [study for study in wanted if (frame.problem, study) not in self._results]
            found = with_studies(frame, missing, lambda _: self._progress(0)).results
            self._results |= {(frame.problem, study): found[study] for study in missing}
            known = {s: found for (of, s), found in self._results.items() if of is frame.problem}
            panel.draw(replace(frame, results=known))


def _affordable(frame: Frame, pictures: int) -> int:
    """Fewer, where each takes passes over many rows or many parameters."""
    problems = [run.plan.problem for run in frame.visible]
    cells = sum(
        p.size * (_CELLS_A_PARAMETER if p.objective.loss.quadratic else p.training.rows)
        for p in problems
    )
    return min(pictures, max(_FEWEST_PICTURES, pictures * _CELLS_A_PICTURE // max(cells, 1)))


def _moment(frame: Frame) -> dict[str, Any]:
    """What may be said at a step while the answers are hidden."""
    runs = [
        {
            "cut": run.cut,
            "converges": run_cells(run).converges,
            "verdict": outcome_sentence(frame, run),
            "solved": not frame.hides_solution(run.plan.problem),
        }
        for run in frame.visible
    ]
    said = {"last": frame.last_step, "endless": frame.open_ended}
    return {"tick": frame.step, "hides": frame.hides, "runs": runs, **said}
