"""What the mouse does on the fit plot: drag a line, and add, move, delete or leave out rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import INK, PAPER, Pen
from linreg_gui.charts.fit_handles import LineHandles
from linreg_gui.charts.guessing import can_place_points, cell, typical_cells
from linreg_gui.charts.marks import Mark, Points
from linreg_gui.charts.plot import DragHandler, Editor, Hint
from linreg_gui.charts.row_plot import RowPlot
from linreg_gui.data.editing import with_cells, with_row, with_row_toggled, without_rows
from linreg_gui.data.table import Table
from linreg_gui.model.problem import Problem


class EditablePlot(RowPlot):
    follows_pointer = True
    drag_threshold = 3

    @property
    def editing(self) -> bool:
        possible = can_place_points(self.scatter.problem.dataset, self.scatter.projection.across)
        return self.style.interactive and self.frame.view.edit_points and possible

    @property
    def toggles(self) -> bool:
        """Whether a click leaves a row out. On the first screen a stray one changes nothing."""
        return self.editing or (self.style.interactive and self.scatter.projection.residuals)

    @property
    def leading_problem(self) -> Problem:
        return self.runs[-1].plan.problem if self.runs else self.scatter.problem

    def hover(self, pixel: Floats) -> Hint | None:
        found, handles = self.row_at(pixel), self._handles()
        words, row = (self.describe(found[0]), found[0]) if found else ("", None)
        if found and self.toggles:
            out = found[0] in self.scatter.problem.dataset.table.left_out
            words += "\nClick to bring it back" if out else "\nClick to leave it out"
            return Hint("move" if self.editing else "point", words, row)
        if handles and handles.gripped(pixel) is not None:
            return Hint("move_up", words, row)
        return Hint("cross" if self.editing else "arrow", words, row)

    def click(self, pixel: Floats, editor: Editor) -> None:
        if found := self.row_at(pixel):
            # Rows are known by number, which an edit that is not yet drawn may have changed.
            if self.toggles and editor.frame_is_fresh:
                _edit_table(editor, lambda table: with_row_toggled(table, found[0]))
        elif self.editing and (placed := self._cells(pixel)):
            cells = typical_cells(self.scatter.problem.dataset) | placed
            _edit_table(editor, lambda table: with_row(table, cells))

    def right_click(self, pixel: Floats, editor: Editor) -> None:
        if self.editing and editor.frame_is_fresh and (found := self.row_at(pixel)):
            _edit_table(editor, lambda table: without_rows(table, [found[0]]))

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        if not editor.frame_is_fresh:
            return None
        if handles := self._handles():
            return handles.drag(pixel, editor)
        if not self.editing or not (found := self.row_at(pixel)):
            return None

        def move(to: Floats) -> None:
            if cells := self._cells(to):
                _edit_table(editor, lambda table: with_cells(table, found[0], cells), dragging=True)

        return move

    def pointed_row(self) -> Iterator[Mark]:
        if self.toggles and self.pointer is not None and (found := self.row_at(self.pointer)):
            yield Points(found[1][None], self.scatter.radius + 3.5, PAPER.faded(0), Pen(INK, 1.2))

    def handle_marks(self) -> Iterator[Mark]:
        hovered = self.pointer is not None
        wanted = self.runs and (hovered or self.runs[-1].now.step == 0)
        if wanted and (handles := self._handles()):
            yield from handles.marks(hovered, not self.frame.hides_solution())

    def _handles(self) -> LineHandles | None:
        if not self.runs or not self.style.interactive or self.editing or self.scatter.categorical:
            return None
        section = self.scatters[self.leading_problem].section
        run = self.runs[-1]
        if run.run.log or not section:
            return None
        return LineHandles(run, section, self.viewport, self.style)

    def _cells(self, pixel: Floats) -> dict[str, float]:
        """What puts a row's point at this pixel; empty if nothing does."""
        columns = self.scatter.projection.across, self.scatter.problem.dataset.target
        placed = zip(columns, self.viewport.points(pixel), np.abs(self.viewport.pixel), strict=True)
        cells = dict(cell(column, value, size) for column, value, size in placed if column)
        return cells if np.isfinite(list(cells.values())).all() else {}


def _edit_table(editor: Editor, change: Callable[[Table], Table], dragging: bool = False) -> None:
    editor.edit(lambda e: replace(e, table=change(e.table)), dragging)
