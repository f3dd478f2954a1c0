"""Why the fit is not to be trusted. It stands below the sidebar, where it moves no plot."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from linreg_gui.data.editing import with_left_out
from linreg_gui.diagnosis.caution import Caution
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.judging import CautionStudy
from linreg_gui.experiment.row_passes import has_many_rows
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import paragraph
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.deferred_study import DeferredStudy
from linreg_gui.workspace.workspace import Workspace


class CautionPanel(Panel):
    """It has no height while there is nothing to say."""

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._study: DeferredStudy[list[Caution]] = DeferredStudy(workspace, "caution")
        self._row: int | None = None
        self._text = paragraph("caution", selectable=True)
        self._leave_out = button("", self._leave_row_out, flat=True)
        self._leave_out.setObjectName("leave_out_row")
        self._card = QFrame()
        self._card.setObjectName("caution_card")
        parts = self._text, row(self._leave_out, None)
        self._card.setLayout(column(*parts, spacing=2, margins=(8, 6)))
        self._card.hide()
        self.setLayout(column(self._card))

    def draw(self, frame: Frame) -> None:
        # It judges the exact solution.
        found = [] if frame.hides_solution() else self._study.of(frame, CautionStudy())
        self._row = found[0].row if found else None
        # The last sentence stands until the next is known, greyed if that may take a while.
        slow = frame.request.dragging or has_many_rows(frame.problem)
        self._card.setEnabled(found is not None or not slow)
        if found is None:
            return
        self._text.setText(found[0].sentence if found else "")
        if self._row is not None:
            self._leave_out.setText(f"Leave out {frame.experiment.table.place(self._row)}")
        self._leave_out.setVisible(self._row is not None)
        self._card.setVisible(bool(found))

    def _leave_row_out(self) -> None:
        workspace, table = self.workspace, self.workspace.experiment.table
        if self._row is None or not workspace.frame_is_fresh:
            return
        edited = with_left_out(table, [*table.left_out, self._row])
        news = f"Left out {table.place(self._row)}. Undo, or Table…, brings it back."
        workspace.edit(lambda experiment: replace(experiment, table=edited))
        workspace.announced.emit(news)
