"""The mathematics in a window of its own, large enough for a class to read."""

from PySide6.QtWidgets import QDialog, QWidget

from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.maths import MathsPanel
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_WIDTH, _HEIGHT, _TEXT_PIXELS = 1120, 660, 18


class MathsDialog(QDialog):
    """Its type grows with its width."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("The Mathematics")
        self.setObjectName("larger_maths")
        self.setLayout(column(MathsPanel(workspace, Theme(), columns=2)))
        self.setMinimumSize(_WIDTH // 2, _HEIGHT // 3)
        self.resize(_WIDTH, _HEIGHT)

    def resizeEvent(self, event: object) -> None:
        sheet = f"QLabel {{ font-size: {max(13, _TEXT_PIXELS * self.width() // _WIDTH)}px; }}"
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
