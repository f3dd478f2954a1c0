"""The steps around the cursor, as a table."""

from PySide6.QtGui import QGuiApplication

from linreg_gui.basics.notation import number
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.step_account import MAX_ELEMENTS, listed_symbols
from linreg_gui.files.export.clipboard import as_tab_separated
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class Iterations(Panel):
    rest = 0.25

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._drawn: object = None
        self._table = TextTable("Iterations", text_columns=())
        self._table.horizontalHeader().setMinimumSectionSize(94)
        self._table.currentCellChanged.connect(self._seek)
        self._caption = plain_label(role="muted")
        copy = button("Copy these rows", self._copy, flat=True)
        copy.setObjectName("copy_iterations")
        self.setLayout(
            column(self._table, row(self._caption, None, copy), spacing=2, margins=(6, 3))
        )

    def draw(self, frame: Frame) -> None:
        page, table = frame.nearby, self._table
        table.blockSignals(True)
        if (page, frame.experiment.notation) != self._drawn:
            self._drawn = (page, frame.experiment.notation)
            rows = _rows(page) if page else []
            shown = [
                [str(s), *(number(v, 6) for v in values[: MAX_ELEMENTS + 1])] for s, *values in rows
            ]
            table.fill(["Step", "Cost", *listed_symbols(frame)], shown)
            self._caption.setText(f"Steps {rows[0][0]:,} to {rows[-1][0]:,}" if rows else "")
        if page and frame.selected:
            table.setCurrentCell(int(page.steps.searchsorted(frame.selected.now.step)), 0)
        table.blockSignals(False)

    def _seek(self, index: int) -> None:
        if index >= 0:
            self.workspace.look(step=self.workspace.tick_of(int(self._table.texts[index][0])))

    def _copy(self) -> None:
        frame = self.workspace.frame
        if frame.nearby:
            headings = ["step", "cost", *frame.problem.symbols(frame.experiment.notation)]
            QGuiApplication.clipboard().setText(as_tab_separated([headings, *_rows(frame.nearby)]))
            self.workspace.announced.emit("Copied the rows, with every digit.")


def _rows(page: Trace) -> list[list[float]]:
    columns = page.steps.tolist(), page.costs.tolist(), page.thetas.tolist()
    return [[step, cost, *theta] for step, cost, theta in zip(*columns, strict=True)]
