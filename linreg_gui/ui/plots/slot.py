"""One place in the window for a plot: a header over a chart."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from linreg_gui.charts.catalogue import drawable
from linreg_gui.experiment.frame import Frame, Study
from linreg_gui.ui.layouts import column
from linreg_gui.ui.plots.chart_view import ChartView
from linreg_gui.ui.plots.header import Header
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class PlotSlot(QWidget):
    zoomed = Signal()

    def __init__(self, name: str, title: str, chooser: str | None, workspace: Workspace) -> None:
        """`name` is its value of `View.filling`; `chooser` is the setting that picks its plot."""
        super().__init__()
        self.setObjectName(f"{name}_place")
        self._name, self._title, self._chooser, self._workspace = name, title, chooser, workspace
        self._theme = Theme()
        self._view: ChartView | None = None
        self.header = Header(title, chooser, workspace)
        self.header.fill.clicked.connect(self._fill)
        self.header.reset.clicked.connect(self._reframe)
        self._column = column(self.header, spacing=0)
        self.setLayout(self._column)

    @property
    def view(self) -> ChartView:
        if self._view is None:
            self._view = ChartView(self._theme, self._workspace)
            self._view.setAccessibleName(self._title)
            self._view.zoomed.connect(self.zoomed)
            self._column.addWidget(self._view, stretch=1)
        return self._view

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.header.set_theme(theme)
        if self._view is not None:
            self._column.removeWidget(self._view)
            self._view.hide()
            self._view.deleteLater()
            self._view = None

    def prepare(self, frame: Frame, names_runs: bool, keeps_size: bool) -> Iterator[None]:
        """Do as much of `draw` as can be done beforehand."""
        yield from self._take(frame, names_runs)
        self._fill_header(frame)
        yield
        if keeps_size:
            yield from self.view.prepare()

    def draw(self, frame: Frame, names_runs: bool) -> None:
        self._take(frame, names_runs)
        self.view.show_taken()
        self._fill_header(frame)
        self.header.fill.setChecked(self._workspace.view.filling == self._name)

    def studies(self, frame: Frame) -> list[Study[Any]]:
        return self.view.content.studies(frame)

    def _key(self, frame: Frame) -> str:
        return getattr(frame.view, self._chooser) if self._chooser else self._name

    def _take(self, frame: Frame, names_runs: bool) -> Iterator[None]:
        self.view.content.choose(self._key(frame), self._chooser == "repeated", names_runs)
        return self.view.take(frame)

    def _fill_header(self, frame: Frame) -> None:
        controls = self.view.content.plots[0].controls
        self.header.present(frame, drawable(self._key(frame), frame), controls)

    def _fill(self, checked: bool) -> None:
        self._workspace.look(filling=self._name if checked else None)

    def _reframe(self) -> None:
        self.view.reframe()
