"""The cost surface in three dimensions, with the paths on it. Dragging turns it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.bounds import chosen_axes
from linreg_gui.charts.relief import FLOOR, HEIGHT, Camera, Relief
from linreg_gui.charts.viewport import Span, Viewport
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.plots.landmarks import draw_star, draw_start
from linreg_gui.ui.plots.layer import Layer, blend, draw_apart, draw_joined, fine_pen, polygon
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.lettering import parameter_name
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.paths import Paths, Route
from linreg_gui.ui.plots.slice_pane import SlicePane, held_note
from linreg_gui.ui.plots.surface_box import SurfaceBox
from linreg_gui.ui.theme import Theme, faded
from linreg_gui.workspace.workspace import Workspace

_DEGREES_A_PIXEL = 0.45
_DEGREES_A_KEY = 5
_WIDEST = 1.9
"""How much the picture may be stretched sideways to use its room."""
_LIGHT = np.array([-0.45, 0.7, 0.55])


class _Turntable(Layer):
    def __init__(self, pane: Pane) -> None:
        super().__init__(pane, depth=2)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseDragEvent(self, event: Any) -> None:
        if self.workspace and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            _turn(self.workspace, *pg.Point((event.pos() - event.lastPos()) * _DEGREES_A_PIXEL))


def _turn(workspace: Workspace, right: float, down: float) -> None:
    view = workspace.view
    workspace.look(
        azimuth=round((view.azimuth - right + 180) % 360 - 180, 2),
        elevation=round(min(max(view.elevation + down, 0.0), 90.0), 2),
    )


class SurfacePane(SlicePane):
    controls = ("across", "up")

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.paths = Paths(self)
        self.relief: Relief | None = None
        self._camera = Camera(0, 0)
        self._names: tuple[str, ...] = ()
        self._starts = np.zeros((0, 2))
        self._sheet = Layer(self, 1, self._paint_sheet)
        self._marks = Layer(self, 15, self._paint_marks)
        self._turntable = _Turntable(self)
        self.vb.sigResized.connect(self._fit)

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        axes = list(chosen_axes(frame.view, frame.problem))
        cut, shown = self.survey(frame, tuple(axes))
        if self.relief is None or (self.relief.cut, self.relief.shown) != (cut, shown):
            self.relief = Relief(cut, shown)
        relief, camera = self.relief, Camera(frame.view.azimuth, frame.view.elevation)
        self._camera = camera
        self._names = (*(parameter_name(frame, index) for index in axes), "cost J")
        self._fit()

        def place(trace: Trace) -> tuple[Floats, Floats]:
            points = camera.project(relief.lift(trace.thetas[:, axes]))
            return points[:, 0], points[:, 1]

        self.paths.draw(frame, [Route(run, place, (relief, camera)) for run in runs])
        self._starts = np.reshape([run.plan.start[axes] for run in runs], (-1, 2))
        self._sheet.keep((relief, camera, self._names))
        self._marks.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        return held_note(frame)

    def steer(self, across: int, up: int) -> None:
        if self.workspace:
            _turn(self.workspace, _DEGREES_A_KEY * across, -_DEGREES_A_KEY * up)

    def _fit(self) -> None:
        if self.relief:
            places = np.vstack([self.relief.rim[:, 0], FLOOR, self._camera.upright])
            size = self.vb.width(), self.vb.height()
            self.hold_view(*_spans(self._camera.project(places), *size, self.theme.zoom))

    def _paint_sheet(self, painter: QPainter, window: Viewport) -> None:
        if (relief := self.relief) is None:
            return
        theme, camera = self.theme, self._camera

        def see(places: Floats) -> Floats:
            return window.pixels(camera.project(places)).clip(-3e4, 3e4)

        box = SurfaceBox(painter, theme, window, see)
        box.paint_floor()
        painter.setPen(QPen(theme.rule, 1))
        draw_apart(painter, see(relief.contours * (1, 1, 0)))
        self._paint_tiles(painter, relief, see(relief.tiles))
        painter.setPen(fine_pen(blend(theme.paper, theme.muted, 0.62), 1))
        draw_apart(painter, see(relief.contours))
        painter.setPen(QPen(theme.muted, 1.2 * theme.zoom))
        draw_joined(painter, see(relief.rim))
        minimum = relief.cut.problem.minimum
        spans = [*relief.shown.spans, (minimum, minimum + relief.top)]
        box.paint_edges(camera, spans, self._names)

    def _paint_tiles(self, painter: QPainter, relief: Relief, pixels: Floats) -> None:
        """On a convex sheet only the underside can hide anything, so it is glass, and goes last."""
        theme, facing = self.theme, relief.normals @ self._camera.axes.T
        inside = facing[:, 2] > 0
        depths = 1 - np.sqrt(relief.tiles[..., 2].mean(axis=1) / HEIGHT).clip(0, 1)
        unlit = (1 - facing @ _LIGHT).clip(0, 1)
        shares = 0.05 + 0.24 * depths + 0.16 * (1 - unlit if theme.dark else unlit)
        tint = blend(theme.muted, theme.accent, 0.55)
        paper, full = (np.array(colour.getRgb())[:3] for colour in (theme.paper, tint))
        colours = (paper + shares[:, None] * (full - paper)).round().astype(int)
        # Smoothed edges would leave seams between the tiles.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        corners = polygon(pixels.reshape(-1, 2))
        # A vector viewer smooths them regardless, so there each tile overlaps its neighbours.
        overlapping = painter.paintEngine().type() != QPaintEngine.Type.Raster
        for index in np.flatnonzero(inside).tolist():
            painter.setBrush(colour := QColor(*colours[index].tolist()))
            if overlapping:
                painter.setPen(colour)
            painter.drawConvexPolygon(corners.sliced(4 * index, 4))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(tint, 0.24))
        for index in np.flatnonzero(~inside).tolist():
            painter.drawConvexPolygon(corners.sliced(4 * index, 4))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _paint_marks(self, painter: QPainter, window: Viewport) -> None:
        if self.relief:
            with np.errstate(all="ignore"):
                places = self.relief.lift(np.vstack([self._starts, self.relief.cut.base]))
                pixels = window.pixels(self._camera.project(places))
            for index in np.flatnonzero(window.holds(pixels)).tolist():
                draw = draw_start if index < len(self._starts) else draw_star
                draw(painter, self.theme, pixels[index])


def _spans(seen: Floats, width: float, height: float, zoom: float) -> tuple[Span, Span]:
    """Room for these projected points, and for the words around them."""
    low, high, radius = float(seen[:, 1].min()), float(seen[:, 1].max()), math.sqrt(2)
    left, right, below, above = 54 * zoom, 12 * zoom, 26 * zoom, 8 * zoom
    width, height = max(width - left - right, 20), max(height - below - above, 20)
    up = min(height / (high - low), 1.3 * width / 2 / radius)
    across = min(width / 2 / radius, _WIDEST * up)
    middle = (low + high) / 2
    return (
        (-(width / 2 + left) / across, (width / 2 + right) / across),
        (middle - (height / 2 + below) / up, middle + (height / 2 + above) / up),
    )
