"""What the panels have in common."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.icons import glyph
from linreg_gui.ui.layouts import column
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

LABEL_WIDTH = 100


class Panel(QFrame):
    """Draws the latest frame whenever it is showing."""

    rest = 0.0
    """Seconds between redraws while frames stream in: nobody reads sixty numbers a second."""

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self.workspace, self.theme = workspace, theme
        self._drawn_at = 0.0
        self._late = QTimer(self, singleShot=True)
        self._late.timeout.connect(self.redraw)
        workspace.framed.connect(self._framed)

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self._late.stop()
        if self.isVisible():
            self._drawn_at = time.perf_counter()
            self.draw(self.workspace.frame)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    @property
    def streaming(self) -> bool:
        frame = self.workspace.frame
        return self.workspace.playing or frame.request.dragging or not frame.settled

    def _framed(self, frame: Frame) -> None:
        wait = self._drawn_at + self.rest - time.perf_counter()
        if self.streaming and wait > 0:
            self._late.start(round(1000 * wait))
        else:
            self.redraw()


class BuiltWhenShown(QWidget):
    """Holds a widget whose making would otherwise slow the launch."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            self.setLayout(layout := column(built := self._build()))
            built.show()
            layout.setGeometry(self.rect())


class FoldingSection(QWidget):
    """A heading that folds its content away."""

    def __init__(self, title: str, content: QWidget, open: bool = True) -> None:
        super().__init__()
        self._content = content
        self.heading = QToolButton()
        self.heading.setText(title)
        self.heading.setCheckable(True)
        self.heading.setObjectName(title.lower())
        self.heading.setProperty("role", "section")
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.toggled.connect(self.unfold)
        self.setLayout(column(self.heading, content, spacing=3))
        self.unfold(open)

    def unfold(self, open: bool) -> None:
        self.heading.setChecked(open)
        self.heading.setIcon(
            glyph("open" if open else "closed", Theme(dark=True).muted.darker(125))
        )
        self._content.setVisible(open)
