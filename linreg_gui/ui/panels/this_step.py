"""The update that led to the cursor, with its numbers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.step_account import step_account
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import BuiltWhenShown, Panel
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
