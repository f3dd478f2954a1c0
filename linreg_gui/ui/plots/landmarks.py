"""The marks on a cost surface: the minimum, the start that can be dragged, and a step's arrow."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.polyline import clipped
from linreg_gui.charts.viewport import Viewport
from linreg_gui.ui.plots.layer import Layer, draw_apart, polygon
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.paths import Paths
from linreg_gui.ui.theme import Theme

START_RADIUS = 7.5


class StartHandle(Layer):
    """Dragging any start gives every run that start. It is drawn by the pane."""

    def __init__(self, pane: Pane, paths: Paths) -> None:
        super().__init__(pane, depth=30)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self._paths = paths
        self._axes: list[int] = []
        self._starts: Sequence[Floats] = ()
        self._points = np.zeros((0, 2))
        self._held: tuple[Floats, Floats] | None = None

    def put(self, starts: Sequence[Floats], axes: Sequence[int], points: Floats) -> None:
        """Each start stands at a point, whose first coordinates are these elements of it."""
        self._starts, self._axes, self._points = starts, list(axes), points

    def hoverEvent(self, event: Any) -> None:
        over = not event.isExit() and self._start_at(event.pos()) is not None
        if over:
            event.acceptDrags(Qt.MouseButton.LeftButton)
        self._paths.quiet = over
        resting = over and event.buttons() == Qt.MouseButton.NoButton
        self.tip(event, "Drag to move the start" if resting else "", Qt.CursorShape.SizeAllCursor)

    def mouseDragEvent(self, event: Any) -> None:
        if self.workspace is None or event.button() != Qt.MouseButton.LeftButton:
            return
        window = self.view
        if event.isStart():
            self._held = None
            if (index := self._start_at(event.buttonDownPos())) is not None:
                grip = window.pixels(self._points[index]) - tuple(event.buttonDownPos())
                self._held = self._starts[index], grip
        if self._held is None:
            return
        event.accept()
        start, grip = self._held[0].copy(), self._held[1]
        pixel = (grip + tuple(event.pos())).clip(0, (window.width, window.height))
        # No more digits than the mouse can tell apart.
        places = zip(self._axes, window.points(pixel).tolist(), window.pixel, strict=False)
        for axis, value, grain in places:
            start[axis] = round(value, -math.floor(math.log10(abs(grain))))
        moved = tuple(start.tolist())
        self.workspace.edit(lambda e: e.with_run(None, start=moved), dragging=True)
        if event.isFinish():
            self.workspace.release()

    def _start_at(self, position: Any) -> int | None:
        gaps = np.hypot(*(self.view.pixels(self._points) - tuple(position)).T)
        near = self.workspace is not None and (gaps <= (START_RADIUS + 4) * self.theme.zoom).any()
        return int(gaps.argmin()) if near else None


def draw_start(painter: QPainter, theme: Theme, pixel: Floats) -> None:
    painter.setPen(QPen(theme.ink, 1.4 * theme.zoom))
    painter.setBrush(theme.paper)
    radius = START_RADIUS * theme.zoom
    painter.drawEllipse(QPointF(*pixel.tolist()), radius, radius)


def draw_star(painter: QPainter, theme: Theme, pixel: Floats, hollow: bool = False) -> None:
    turns = np.arange(10) * np.pi / 5
    radii = np.tile([8.0, 3.4], 5)[:, None] * theme.zoom
    painter.setPen(QPen(theme.ink, theme.zoom) if hollow else Qt.PenStyle.NoPen)
    painter.setBrush(theme.paper if hollow else theme.ink)
    painter.drawPolygon(polygon(pixel + radii * np.column_stack([np.sin(turns), -np.cos(turns)])))


def draw_arrow(
    painter: QPainter, theme: Theme, window: Viewport, tail: Floats, stride: Floats, colour: QColor
) -> None:
    """The tail and the stride are in pixels."""
    heading, tip = stride / np.hypot(*stride) * theme.zoom, tail + stride
    painter.setPen(QPen(colour, 1.5 * theme.zoom))
    draw_apart(painter, clipped(np.array([[tail, tip - 6 * heading]]), window)[0])
    if window.holds(tip):
        side = 3.6 * heading[::-1] * (1, -1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        neck = tip - 9 * heading
        painter.drawPolygon(polygon(np.array([tip, neck + side, neck - side])))
