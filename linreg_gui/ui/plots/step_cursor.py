"""The upright line at the step being looked at. A click or a drag moves it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from linreg_gui.charts.polyline import Window
from linreg_gui.ui.plots.layer import Layer
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.theme import faded

_REACH = 7


class StepCursor(Layer):
    def __init__(self, pane: Pane, seek: Callable[[float], None]) -> None:
        """`seek` is given a place on the step axis."""
        super().__init__(pane, depth=2)
        self._seek = seek
        self.place = 0.0
        self.grabs_every_drag = True
        """Until the plot is zoomed there is nothing to pan to."""

    def put(self, place: float) -> None:
        if place != self.place:
            self.place = place
            self.update()

    def hoverEvent(self, event: Any) -> None:
        if not event.isExit() and self._beside(event.pos()):
            self.setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.unsetCursor()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._seek_to(event.pos())

    def mouseDragEvent(self, event: Any) -> None:
        grabbed = (
            not event.isStart() or self.grabs_every_drag or self._beside(event.buttonDownPos())
        )
        if grabbed and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._seek_to(event.pos())

    def render(self, painter: QPainter, window: Window) -> None:
        x, theme = self._pixel, self.theme
        if 0 <= x <= window.width:
            painter.setPen(QPen(faded(theme.muted, 0.5), theme.zoom))
            painter.drawLine(QLineF(x, 0, x, window.height))

    @property
    def _pixel(self) -> float:
        return float((self.place - self.view.across[0]) / self.view.pixel[0])

    def _beside(self, at: QPointF) -> bool:
        return abs(self._pixel - at.x()) <= _REACH * self.theme.zoom

    def _seek_to(self, at: QPointF) -> None:
        self._seek(float(self.view.across[0] + at.x() * self.view.pixel[0]))
