"""One place in the window for a plot: a header over a canvas."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from linreg_gui.charts.catalogue import PLOTS, drawable
from linreg_gui.experiment.frame import Frame, Study
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.plots.chart_view import ChartView
from linreg_gui.ui.plots.header import Header
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class Place(QWidget):
    zoomed = Signal()

    def __init__(self, name: str, title: str, chooser: str | None, workspace: Workspace) -> None:
        """`name` is its value of `View.filling`; `chooser` is the setting that picks its plot."""
        super().__init__()
        self.setObjectName(f"{name}_place")
        self._name, self._title, self._chooser, self._workspace = name, title, chooser, workspace
        self._theme = Theme()
        self._view: ChartView | None = None
        self._canvas: Canvas | None = None
        self._charted = False
        self.header = Header(title, chooser, workspace)
        self.header.fill.clicked.connect(self._fill)
        self.header.reset.clicked.connect(self._reframe)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.header)

    @property
    def _widgets(self) -> list[QWidget]:
        return [each for each in (self._view, self._canvas) if each is not None]

    @property
    def view(self) -> ChartView:
        if self._view is None:
            self._view = ChartView(self._theme, self._workspace)
            self._view.setAccessibleName(self._title)
            self._view.zoomed.connect(self.zoomed)
            self._column.addWidget(self._view, stretch=1)
        return self._view

    @property
    def canvas(self) -> Canvas:
        if self._canvas is None:
            self._canvas = Canvas(self._theme, self._workspace)
            self._canvas.setAccessibleName(self._title)
            self._canvas.zoomed.connect(self.zoomed)
            self._column.addWidget(self._canvas, stretch=1)
        return self._canvas

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.header.set_theme(theme)
        for old in self._widgets:
            self._column.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._view = self._canvas = None

    def draw(self, frame: Frame, names_runs: bool) -> None:
        key = getattr(frame.view, self._chooser) if self._chooser else self._name
        key = drawable(key, frame)
        self._charted = key in PLOTS
        if self._charted:
            self.view.content.choose(key, self._chooser == "repeated", names_runs)
            self.view.show_frame(frame)
            controls = self.view.content.plots[0].controls
        else:
            self.canvas.show_plot(key, self._chooser == "repeated", names_runs)
            self.canvas.draw(frame)
            controls = self.canvas.panes[0].controls
        for widget in self._widgets:
            widget.setVisible((widget is self._view) == self._charted)
        self.header.present(frame, key, controls)
        self.header.fill.setChecked(self._workspace.view.filling == self._name)

    def studies(self, frame: Frame) -> list[Study[Any]]:
        return (self.view.content if self._charted else self.canvas).studies(frame)

    def _fill(self, checked: bool) -> None:
        self._workspace.look(filling=self._name if checked else None)

    def _reframe(self) -> None:
        (self.view if self._charted else self.canvas).reframe()
