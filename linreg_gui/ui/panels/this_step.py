"""The update that led to the cursor, with its numbers; and the steps around it, as a table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollArea, QWidget

from linreg_gui.basics.notation import number
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.step_account import MAX_ELEMENTS, listed_symbols, step_account
from linreg_gui.files.export.clipboard import as_tab_separated
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import BuiltWhenShown, Panel
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class ThisStep(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._title = plain_label(role="heading", wrap=True)
        self._rule = plain_label(role="muted", wrap=True)
        self._rule.setObjectName("step_rule")
        self._cost = plain_label(wrap=True)
        self._cost.setObjectName("step_cost")
        self._numbers = plain_label(wrap=True)
        self._numbers.setObjectName("step_numbers")
        self._numbers.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._numbers.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("The update in numbers")
        scroller.setWidget(self._numbers)
        self._opener = button("", self._toggle_shares, flat=True)
        self._opener.setObjectName("open_shares")
        self._shares = BuiltWhenShown(self._make_shares)
        self._shares.hide()
        heading = row(self._title, self._opener)
        heading.setStretch(0, 1)
        parts = heading, self._cost, self._rule, scroller, self._shares
        self.setLayout(column(*parts, margins=(10, 6)))

    def draw(self, frame: Frame) -> None:
        each = frame.selected
        labels = self._title, self._rule, self._numbers, self._cost
        for label, text in zip(labels, step_account(frame), strict=True):
            label.setText(text)
        opened = frame.view.shares and each is not None
        self._opener.setVisible(each is not None)
        self._opener.setText("The update" if opened else "Each row’s share")
        for widget in (self._cost, self._rule, self._scroller):
            widget.setVisible(not opened)
        self._shares.setVisible(opened)

    def _toggle_shares(self) -> None:
        self.workspace.look(shares=not self.workspace.view.shares)

    def _make_shares(self) -> QWidget:
        from linreg_gui.ui.panels.shares import SharesPanel

        return SharesPanel(self.workspace, self.theme)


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
