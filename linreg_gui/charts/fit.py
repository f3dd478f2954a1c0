"""The fit plot: the rows, each run's line at the cursor, and the exact fit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts import fit_answers as answers
from linreg_gui.charts import wrong_step
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, PAPER, Colour, Pen
from linreg_gui.charts.fit_handles import LineHandles
from linreg_gui.charts.fit_lines import MOST_RESIDUALS, FitLines
from linreg_gui.charts.guessing import can_place_points, cell, typical_cells
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark, Points, Text
from linreg_gui.charts.other_fits import FRESH_SAMPLES, FreshFits, OtherLosses
from linreg_gui.charts.plot import DragHandler, Editor, Hint
from linreg_gui.charts.row_plot import RowPlot
from linreg_gui.charts.scatter import MOST_POINTS
from linreg_gui.charts.style import Style
from linreg_gui.data.editing import with_cells, with_row, with_row_toggled, without_rows
from linreg_gui.data.synthetic import GeneratedTable
from linreg_gui.data.table import Table
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem

_MOST_PREDICTIONS = 1200


class FitPlot(RowPlot):
    controls = ("fit_feature", "residuals", "colour_by", "band", "truth", "edit_points")
    follows_pointer = True
    drag_threshold = 3

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._lines: dict[Problem, FitLines] = {}
        self._lined: object = None

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        counts = super().studies(frame)
        fresh = [FreshFits()] if self._truth(frame) else []
        return [*([OtherLosses()] if self.loss_colours else []), *counts, *fresh]

    def layers(self) -> list[Layer]:
        scatter, viewport, counts, zoom = self.scatter, self.viewport, self.counts, self.style.zoom
        main, leading = self._lay_out_lines(), self.runs[-1:]
        rows = self.static_layer("rows", (scatter, counts), lambda: scatter.marks(viewport, counts))
        fresh = self.frame.result(FreshFits()) if self._truth(self.frame) else None
        optima = self.frame.result(OtherLosses()) or {}
        banded = tuple(self._lines[problem] for problem in self._banded())
        return [
            self.static_layer("band", banded, lambda: (m for b in banded for m in answers.band(b))),
            self.static_layer("fresh fits", (main, fresh), lambda: answers.fresh_fits(main, fresh)),
            rows if self.shows_rows else Layer("rows", []),
            Layer("residuals", list(self._residuals())),
            Layer("true line", list(self._true_line(main))),
            Layer("other losses", list(answers.other_losses(main, optima, self._loss_colours()))),
            Layer("wrong step", list(self._wrong_steps())),
            Layer("runs", list(self._runs())),
            Layer("batch", [m for r in leading for m in self._lines[r.plan.problem].batch(r)]),
            Layer("exact fit", list(self._exact_fits())),
            Layer("no error", [] if scatter.section else [answers.no_error(main)]),
            Layer("left out", list(scatter.crosses(viewport, zoom)) * self.shows_rows),
            Layer("levels", self._level_labels()),
            Layer("marked row", [m for r in leading for m in self._marked_row(r)]),
            Layer("pointer", list(self._pointed_row())),
            Layer("handles", list(self._handle_marks())),
        ]

    def key(self) -> list[KeyEntry]:
        scatter, entries = self.scatter, list(self._answer_entries())
        for run in self.runs:
            entries += wrong_step.fit_key(run, as_line=bool(scatter.section))
        if scatter.held_out:
            entries.append(KeyEntry("held out", dot=INK, hollow=True))
        if scatter.left_out:
            entries.append(KeyEntry("✕ left out"))
        if scatter.colours:
            entries += scatter.colours.key()
        if self._editing:
            entries.append(KeyEntry("click to add, drag to move, right-click to delete"))
        elif self._toggles:
            entries.append(KeyEntry("click a point to leave it out"))
        for run in self.runs[-1:]:
            if run.plan.batching.stochastic:
                entries.append(KeyEntry("this step’s batch", dot=Colour(run.style.colour)))
            if self.frame.view.residuals == "squares":
                entries.append(self._squares_entry(run))
        return entries

    def hover(self, pixel: Floats) -> Hint | None:
        found, handles = self.row_at(pixel), self._handles()
        words, row = (self.describe(found[0]), found[0]) if found else ("", None)
        if found and self._toggles:
            out = found[0] in self.scatter.problem.dataset.table.left_out
            words += "\nClick to bring it back" if out else "\nClick to leave it out"
            return Hint("move" if self._editing else "point", words, row)
        if handles and handles.gripped(pixel) is not None:
            return Hint("move_up", words, row)
        return Hint("cross" if self._editing else "arrow", words, row)

    def click(self, pixel: Floats, editor: Editor) -> None:
        if found := self.row_at(pixel):
            # Rows are known by number, which an edit that is not yet drawn may have changed.
            if self._toggles and editor.frame_is_fresh:
                _edit_table(editor, lambda table: with_row_toggled(table, found[0]))
        elif self._editing and (placed := self._cells(pixel)):
            cells = typical_cells(self.scatter.problem.dataset) | placed
            _edit_table(editor, lambda table: with_row(table, cells))

    def right_click(self, pixel: Floats, editor: Editor) -> None:
        if self._editing and editor.frame_is_fresh and (found := self.row_at(pixel)):
            _edit_table(editor, lambda table: without_rows(table, [found[0]]))

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        if not editor.frame_is_fresh:
            return None
        if handles := self._handles():
            return handles.drag(pixel, editor)
        if not self._editing or not (found := self.row_at(pixel)):
            return None

        def move(to: Floats) -> None:
            if cells := self._cells(to):
                _edit_table(editor, lambda table: with_cells(table, found[0], cells), dragging=True)

        return move

    @property
    def _editing(self) -> bool:
        possible = can_place_points(self.scatter.problem.dataset, self.scatter.projection.across)
        return self.style.interactive and self.frame.view.edit_points and possible

    @property
    def _toggles(self) -> bool:
        """Whether a click leaves a row out. On the first screen a stray one changes nothing."""
        return self._editing or (self.style.interactive and self.scatter.projection.residuals)

    @property
    def _leading_problem(self) -> Problem:
        return self.runs[-1].plan.problem if self.runs else self.scatter.problem

    def _truth(self, frame: Frame) -> GeneratedTable | None:
        across, wanted = (
            self.scatter.projection.across,
            frame.view.truth and not frame.hides_solution(),
        )
        return answers.truth_along(frame.problem.dataset, across) if wanted else None

    def _banded(self) -> list[Problem]:
        problems = list(dict.fromkeys(run.plan.problem for run in self.runs) or self.scatters)
        wanted = self.frame.view.band and self.scatter.section
        return [
            p for p in problems if wanted and p.uncertainty and not self.frame.hides_solution(p)
        ]

    def _loss_colours(self) -> dict[str, Colour]:
        """Without the losses under which a run has the same model, and so its own exact fit."""
        if self.frame.hides_solution():
            return {}
        but_loss = {"loss": None, "delta": None}
        own, models = vars(self.scatter.problem.model) | but_loss, (p.model for p in self.scatters)
        run = {model.loss for model in models if vars(model) | but_loss == own}
        return {name: colour for name, colour in self.loss_colours.items() if name not in run}

    def _lay_out_lines(self) -> FitLines:
        scatters, section = self.scatters | {self.frame.problem: self.scatter}, self.scatter.section
        fine = self.frame.view.truth or self.frame.view.band or bool(section and section.group)
        if self._lined != (lined := (self.viewport, fine, *scatters.values())):
            self._lined = lined
            self._lines = {
                problem: FitLines(scatter, self.viewport, self.style.zoom, fine)
                for problem, scatter in scatters.items()
            }
        return self._lines[self.frame.problem]

    def _runs(self) -> Iterator[Mark]:
        # The runs on screen share the time for drawing points.
        budget = MOST_POINTS if self.scatter.projection.residuals else _MOST_PREDICTIONS
        most, in_order = (
            budget // max(1, len(self.frame.visible)),
            sorted(r.index for r in self.runs),
        )
        for run in self.runs:
            place = in_order.index(run.index) - (len(self.runs) - 1) / 2
            yield from self._lines[run.plan.problem].run(run, place, most, run is self.runs[-1])

    def _wrong_steps(self) -> Iterator[Mark]:
        for run in self.runs:
            yield from wrong_step.fit_at_wrong_step(run, self._lines[run.plan.problem])

    def _exact_fits(self) -> Iterator[Mark]:
        several = len(self.scatters) > 1
        colours = {r.plan.problem: Colour(r.style.colour) for r in reversed(self.runs)}
        for problem in colours or self.scatters:
            # By predictions, the frame's own exact fit is the rows themselves.
            is_rows = not self.scatter.section and problem is self.scatter.problem
            if not (is_rows or self.frame.hides_solution(problem)):
                yield answers.exact_fit(self._lines[problem], colours[problem] if several else None)

    def _level_labels(self) -> list[Text]:
        """On the exact lines or, while they are hidden, on the leading run's."""
        problem = self._leading_problem
        hidden = self.frame.hides_solution(problem)
        thetas = [run.now.theta for run in self.runs[-1:]] if hidden else [problem.optimum]
        return [
            t
            for theta in thetas
            for t in answers.level_labels(self._lines[problem], theta, self.style)
        ]

    def _true_line(self, lines: FitLines) -> Iterator[Mark]:
        if (table := self._truth(self.frame)) and (across := self.scatter.projection.across):
            yield answers.true_line(lines, table, across)

    def _residuals(self) -> Iterator[Mark]:
        kind = self.frame.view.residuals
        for run in self.runs[-1:] if kind in ("sticks", "squares") else ():
            if run.now.status != "diverged":
                lines = self._lines[run.plan.problem]
                yield lines.squares(run) if kind == "squares" else lines.sticks(run)

    def _answer_entries(self) -> Iterator[KeyEntry]:
        words, others = "exact fit", self._loss_colours()
        if len(self.scatters) > 1:
            words = "each run’s exact fit"
        elif others:
            words = f"exact fit, {next(iter(self.scatters)).objective.loss.name} loss"
        solved = not all(map(self.frame.hides_solution, self.scatters))
        if not self.scatter.section:
            yield from [KeyEntry(words, dot=MUTED.faded(0.5))] * solved
            yield KeyEntry("no error", answers.NO_ERROR_PEN)
            return
        yield from [KeyEntry(words, EXACT_PEN)] * solved
        if self._banded():
            yield KeyEntry("95% band", Pen(answers.BAND_FILL, 8, flat_ends=True))
        for name, colour in others.items():
            yield KeyEntry(f"{LOSSES[name].name} loss", answers.exact_pen(colour))
        if self._truth(self.frame):
            yield KeyEntry("true line", answers.TRUTH_PEN)
            yield KeyEntry(f"fits to {FRESH_SAMPLES} fresh samples", answers.FRESH_PEN)
            yield KeyEntry("their mean", answers.MEAN_PEN)

    def _squares_entry(self, run: RunFrame) -> KeyEntry:
        problem = run.plan.problem
        rows, words = len(problem.dataset.training), "the squares’ areas sum to the RSS"
        if rows > MOST_RESIDUALS:
            words = f"{MOST_RESIDUALS} of the {rows:,} squares whose areas sum to the RSS"
        if not problem.objective.loss.quadratic:
            return KeyEntry(
                f"squared errors, not the cost under {problem.objective.loss.name} loss"
            )
        if self.frame.view.side_by_side:
            return KeyEntry(words)
        fit = run.now.fit
        text = f"{words}, {number(fit.metrics.rss)}" if fit else "no squares: the run has diverged"
        return KeyEntry(text, reserve=f"{words}, 0.000e-000")

    def _pointed_row(self) -> Iterator[Mark]:
        if self._toggles and self.pointer is not None and (found := self.row_at(self.pointer)):
            yield Points(found[1][None], self.scatter.radius + 3.5, PAPER.faded(0), Pen(INK, 1.2))

    def _marked_row(self, run: RunFrame) -> Iterator[Mark]:
        view = self.frame.view
        if view.shows_shares and view.marked_row is not None and run is self.frame.selected:
            yield from self._lines[run.plan.problem].ring(run, view.marked_row)

    def _handles(self) -> LineHandles | None:
        if not self.runs or not self.style.interactive or self._editing or self.scatter.categorical:
            return None
        section = self.scatters[self._leading_problem].section
        run = self.runs[-1]
        if run.run.log or not section:
            return None
        return LineHandles(run, section, self.viewport, self.style)

    def _handle_marks(self) -> Iterator[Mark]:
        hovered = self.pointer is not None
        wanted = self.runs and (hovered or self.runs[-1].now.step == 0)
        if wanted and (handles := self._handles()):
            yield from handles.marks(hovered, not self.frame.hides_solution())

    def _cells(self, pixel: Floats) -> dict[str, float]:
        """What puts a row's point at this pixel; empty if nothing does."""
        columns = self.scatter.projection.across, self.scatter.problem.dataset.target
        placed = zip(columns, self.viewport.points(pixel), np.abs(self.viewport.pixel), strict=True)
        cells = dict(cell(column, value, size) for column, value, size in placed if column)
        return cells if np.isfinite(list(cells.values())).all() else {}


def _edit_table(editor: Editor, change: Callable[[Table], Table], dragging: bool = False) -> None:
    editor.edit(lambda e: replace(e, table=change(e.table)), dragging)
