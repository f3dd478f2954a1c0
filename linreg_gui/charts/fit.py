"""The fit plot: the rows, each run's line at the cursor, and the exact fit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, Colour
from linreg_gui.charts.fit_handles import REACH, LineHandles
from linreg_gui.charts.fit_lines import MOST_RESIDUALS, NO_ERROR_PEN, FitLines
from linreg_gui.charts.guessing import cell, nearest_row, typical_cells
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.plot import DragHandler, Editor, Hint, Plot
from linreg_gui.charts.row_marks import Scatter, captioned, scale_of
from linreg_gui.charts.scatter import Counts, Density, plotted_feature
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges
from linreg_gui.data.editing import with_cells, with_row, without_rows
from linreg_gui.data.table import Table
from linreg_gui.experiment.frame import Frame, RunFrame, Study


class FitPlot(Plot):
    controls = ("fit_feature", "residuals", "edit_points")
    follows_pointer = True
    drag_threshold = 0

    _scatter: Scatter

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._subject: object = None
        self._ranges: Ranges | None = None
        self._whole: Counts | None = None
        self._counts: Counts | None = None
        self._counted: object = None
        self._lines: FitLines | None = None

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        self._take_rows(frame)
        wanted = self._scatter.dense and self._counted != self._count_key()
        return [self._density()] if wanted else []

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        # The selected run is drawn last, on top, and is the one that can be handled.
        super().update(frame, sorted(runs, key=lambda run: run is frame.selected))
        self._take_rows(frame)
        counts = frame.result(self._density()) if self._scatter.dense else None
        if counts and counts is not self._counts:
            self._counts, self._counted = counts, self._count_key()
            self._whole = self._whole if self.zoomed_to else counts
        if not self._holds_still():
            self._ranges = self._scatter.framing(self._whole)

    def reframe(self) -> None:
        super().reframe()
        self._ranges = None

    def axes(self) -> dict[Side, Axis]:
        scatter, dataset = self._scatter, self._scatter.problem.dataset
        up = captioned(dataset.target)
        if scatter.feature is None:
            across, up = f"Actual {up}", f"Predicted {up}"
        else:
            others = ", other features at their means" * (len(dataset.features) > 1)
            across = captioned(scatter.column) + others
        return {"left": Axis(up), "bottom": Axis(across, scale_of(scatter.column))}

    def ranges(self, width: float, height: float) -> Ranges:
        return self._ranges or self._scatter.framing(self._whole)

    def layers(self) -> list[Layer]:
        scatter, viewport, counts, lines = self._scatter, self.viewport, self._counts, self._lines
        if lines is None or (lines.scatter, lines.viewport) != (scatter, viewport):
            self._lines = lines = FitLines(scatter, viewport, self.style.zoom)
        return [
            self.static_layer("rows", (scatter, counts), lambda: scatter.marks(viewport, counts)),
            Layer("residuals", list(self._residuals(lines))),
            Layer("runs", list(lines.runs(self.runs, len(self.frame.visible)))),
            Layer("batch", list(lines.batch(self.runs[-1])) if self.runs else []),
            Layer("exact fit", [lines.exact()]),
            Layer("handles", list(self._handle_marks())),
        ]

    def key(self) -> list[KeyEntry]:
        entries = [KeyEntry("exact fit", EXACT_PEN)]
        if self._scatter.feature is None:
            exact = KeyEntry("exact fit", dot=MUTED.faded(0.5))
            entries = [exact, KeyEntry("no error", NO_ERROR_PEN)]
        if self._scatter.held_out:
            entries.append(KeyEntry("held out", dot=INK, hollow=True))
        if self._editing:
            entries.append(KeyEntry("click to add, drag to move, right-click to delete"))
        for run in self.runs[-1:]:
            if run.plan.batching.stochastic:
                entries.append(KeyEntry("this step’s batch", dot=Colour(run.style.colour)))
            if self.frame.view.residuals == "squares":
                entries.append(self._squares_entry(run))
        return entries

    def hover(self, pixel: Floats) -> Hint | None:
        if self._editing:
            return Hint("cross" if self._scatter.dense or self._row_at(pixel) is None else "move")
        handles = self._handles()
        return Hint("move_up") if handles and handles.gripped(pixel) is not None else None

    def click(self, pixel: Floats, editor: Editor) -> None:
        if self._editing and self._row_at(pixel) is None:
            cells = typical_cells(self._scatter.problem) | self._cells(pixel)
            _edit_table(editor, lambda table: with_row(table, cells))

    def right_click(self, pixel: Floats, editor: Editor) -> None:
        if self._editing and editor.frame_is_fresh and (row := self._row_at(pixel)) is not None:
            _edit_table(editor, lambda table: without_rows(table, [row]))

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        # Rows are known by number, which an edit that is not yet drawn may have changed.
        if not editor.frame_is_fresh:
            return None
        if handles := self._handles():
            return handles.drag(pixel, editor)
        if not self._editing or (row := self._row_at(pixel)) is None:
            return None

        def move(to: Floats) -> None:
            cells = self._cells(to)
            _edit_table(editor, lambda table: with_cells(table, row, cells), dragging=True)

        return move

    @property
    def _handled(self) -> bool:
        """Whether the mouse can place a line or a point."""
        scatter = self._scatter
        return self.style.interactive and scatter.feature is not None and not scatter.categorical

    @property
    def _editing(self) -> bool:
        return self._handled and self.frame.view.edit_points

    def _take_rows(self, frame: Frame) -> None:
        problem, dataset = frame.problem, frame.problem.dataset
        feature = plotted_feature(dataset, frame.view.fit_feature)
        if self._subject and self._scatter.problem is problem and self._scatter.feature == feature:
            return
        self._scatter = scatter = Scatter(problem, feature)
        subject = (dataset.table.name, dataset.target.name, scatter.column.name)
        if subject != self._subject:
            self.reframe()
        if subject != self._subject or not scatter.dense:
            self._whole = self._counts = self._counted = None
        self._subject = subject

    def _holds_still(self) -> bool:
        """Under the hand, and between edits for as long as every point is in view."""
        dragging = self.frame.request.dragging
        if self._ranges is None or not (dragging or self.frame.view.edit_points):
            return False
        spans = zip(self._ranges, self._scatter.extent(self._whole), strict=True)
        return dragging or all(view[0] <= data[0] and data[1] <= view[1] for view, data in spans)

    def _density(self) -> Density:
        return Density(self._scatter.feature, self.zoomed_to)

    def _count_key(self) -> object:
        """What a count depends on; against a feature, scaling and penalties do not matter."""
        problem = self._scatter.problem
        return problem if self._scatter.feature is None else problem.dataset, self._density()

    def _residuals(self, lines: FitLines) -> Iterator[Mark]:
        kind = self.frame.view.residuals
        if self.runs and kind != "none" and (run := self.runs[-1]).now.status != "diverged":
            yield lines.squares(run) if kind == "squares" else lines.sticks(run)

    def _squares_entry(self, run: RunFrame) -> KeyEntry:
        rows, words = len(run.plan.problem.dataset.training), "the squares’ areas sum to the RSS"
        if rows > MOST_RESIDUALS:
            words = f"{MOST_RESIDUALS} of the {rows:,} squares whose areas sum to the RSS"
        if self.frame.view.side_by_side:
            return KeyEntry(words)
        fit = run.now.fit
        text = f"{words}, {number(fit.metrics.rss)}" if fit else "no squares: the run has diverged"
        return KeyEntry(text, reserve=f"{words}, 0.000e-000")

    def _handles(self) -> LineHandles | None:
        if not self.runs or not self._handled or self._editing:
            return None
        return LineHandles(self.runs[-1], self._scatter.feature or 0, self.viewport, self.style)

    def _handle_marks(self) -> Iterator[Mark]:
        hovered = self.pointer is not None
        wanted = self.runs and (hovered or self.runs[-1].now.step == 0)
        if wanted and (handles := self._handles()):
            yield from handles.marks(hovered)

    def _row_at(self, pixel: Floats) -> int | None:
        scatter, viewport = self._scatter, self.viewport
        reach = np.abs(viewport.pixel) * REACH * self.style.zoom
        at = viewport.points(pixel)
        return nearest_row(scatter.problem.dataset, scatter.feature or 0, at, reach)

    def _cells(self, pixel: Floats) -> dict[str, float]:
        columns = self._scatter.column, self._scatter.problem.dataset.target
        placed = zip(columns, self.viewport.points(pixel), np.abs(self.viewport.pixel), strict=True)
        return {column.name: cell(column, value, size) for column, value, size in placed}


def _edit_table(editor: Editor, change: Callable[[Table], Table], dragging: bool = False) -> None:
    editor.edit(lambda e: replace(e, table=change(e.table)), dragging)
