"""The floor and the three labelled edges of the box in which the 3D surface stands."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts import ticks
from linreg_gui.charts.relief import FLOOR, Camera
from linreg_gui.charts.viewport import Span, Viewport
from linreg_gui.ui.plots.axis import name_height, write_name
from linreg_gui.ui.plots.layer import blend, draw_apart, polygon
from linreg_gui.ui.plots.lettering import Letterer
from linreg_gui.ui.theme import Theme

Seeing = Callable[[Floats], Floats]
"""From places in the box to pixels."""


class SurfaceBox:
    def __init__(self, painter: QPainter, theme: Theme, window: Viewport, see: Seeing) -> None:
        self._painter, self._theme, self._window, self._see = painter, theme, window, see
        self._letterer = Letterer(painter, theme, window)

    def paint_floor(self) -> None:
        theme = self._theme
        self._painter.setPen(QPen(theme.rule, theme.zoom))
        self._painter.setBrush(blend(theme.paper, theme.panel, 0.6))
        self._painter.drawPolygon(polygon(self._see(FLOOR)))

    def paint_edges(self, camera: Camera, spans: Sequence[Span], names: Sequence[str]) -> None:
        """The floor's two nearer edges carry the parameters, and its leftmost corner the cost."""
        self._edge(self._see(camera.upright), np.array([-1.0, 0]), spans[2], names[2])
        middle, eye = self._see(np.zeros(3)), camera.axes[2]
        for axis in (0, 1):
            ends = np.zeros((2, 3))
            ends[:, axis], ends[:, 1 - axis] = (-1, 1), math.copysign(1, eye[1 - axis])
            first, last = self._see(ends)
            outward = (last - first)[::-1] * (1, -1) / max(np.hypot(*(last - first)), 1e-9)
            side = outward @ (first - middle + (0, 1e-6))
            self._edge(np.array([first, last]), outward * np.sign(side), spans[axis], names[axis])

    def _edge(self, ends: Floats, outward: Floats, span: Span, name: str) -> None:
        painter, theme, letterer = self._painter, self._theme, self._letterer
        stride = ends[1] - ends[0]
        length, line = float(np.hypot(*stride)), letterer.metrics.height()
        if length < 3 * line:
            return
        pen = QPen(blend(theme.paper, theme.muted, 0.6), theme.zoom)
        painter.setPen(pen)
        draw_apart(painter, ends[None])
        marks, depth = self._ticks(span, length, np.abs(stride) / length), 0.0
        for position, label in zip(marks.positions, marks.labels, strict=True):
            at = ends[0] + stride * ((position - span[0]) / (span[1] - span[0]))
            painter.setPen(pen)
            draw_apart(painter, np.array([[at, at + 3 * theme.zoom * outward]]))
            box = letterer.box(label, *at.tolist())
            extent = float(np.abs(outward) @ (box.width(), box.height()))
            box.translate(*(outward * (extent / 2 + 3 * theme.zoom)).tolist())
            depth = max(depth, extent)
            if letterer.free(box):
                letterer.write(label, box, theme.muted)
        centre = ends.mean(axis=0) + outward * (depth + name_height(theme) / 2 + theme.zoom)
        self._write_name(centre, stride, name, f"  ({marks.note})" if marks.note else "")

    def _write_name(self, centre: Floats, stride: Floats, name: str, note: str) -> None:
        """Along an edge; a parameter keeps just its symbol where the rest would not fit."""
        metrics, length = self._letterer.metrics, float(np.hypot(*stride))
        line, heading = metrics.height(), np.abs(stride) / length
        room = np.array([self._window.width, self._window.height])
        for title in (name + note, name.partition(":")[0] + note):
            width = 1.1 * metrics.horizontalAdvance(title)
            width = min(width, max(1.2 * length, 4 * line))
            reach = (heading * width + heading[::-1] * line) / 2
            placed = np.minimum(np.maximum(centre, reach), room - reach)
            if math.dist(placed, centre) < 0.6 * line:
                break
        painter, thickness = self._painter, name_height(self._theme)
        painter.save()
        painter.translate(*placed.tolist())
        painter.rotate((math.degrees(math.atan2(stride[1], stride[0])) + 90.001) % 180 - 90)
        box = QRectF(-(width + line) / 2, -thickness / 2, width + line, thickness)
        write_name(painter, self._theme, box, title)
        painter.restore()

    def _ticks(self, span: Span, length: float, heading: Floats) -> ticks.Ticks:
        metrics = self._letterer.metrics
        for choice in ticks.linear(*span):
            widest = max(map(metrics.horizontalAdvance, choice.labels), default=0)
            each = float(heading @ (widest, metrics.height())) + 0.6 * metrics.height()
            if len(choice.labels) <= min(6, max(2, length / each)):
                return choice
        return ticks.Ticks()
