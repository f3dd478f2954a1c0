"""One run's line in one window. It remembers its ink, so playing paints only what is new."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPen

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.polyline import Polyline, clipped
from linreg_gui.charts.viewport import Viewport
from linreg_gui.ui.plots.layer import (
    blank,
    blend,
    draw_apart,
    draw_dots,
    draw_joined,
    painter_on,
    scalable,
)
from linreg_gui.ui.theme import Theme

_DOT_SPACING = 7
_MOST_DOTS = 150


class Stroke:
    def __init__(
        self, points: Floats, steps: Indices, window: Viewport, pen: QPen, theme: Theme
    ) -> None:
        self.steps, self.window, self._theme = steps, window, theme
        self.line = line = Polyline(points, window)
        self._pen = scalable(pen)
        if line.tangled:
            # Dashes mean nothing in a scribble, and a fine line shows more of it.
            self._pen = QPen(pen.color(), 1)
        else:
            self._pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self._dots = self._spaced_steps()
        self._ink: QImage | None = None
        self._inked = 0

    def paint_ahead(self, painter: QPainter, dashed: bool) -> None:
        """The whole line, faintly. Its own dashes are slower, and are kept for figures."""
        tint = blend(self._theme.paper, self._pen.color(), 0.3 if self.line.tangled else 0.62)
        pen = QPen(tint, 1 if self.line.tangled else 1.15 * self._theme.zoom)
        if dashed := dashed and self._pen.style() != Qt.PenStyle.SolidLine:
            pen.setDashPattern(self._pen.dashPattern())
        painter.setPen(pen)
        (draw_joined if dashed else draw_apart)(painter, self.line.segments)
        draw_dots(painter, self.line.pixels[self._dots], tint, 1.6 * self._theme.zoom)

    def paint_behind(self, painter: QPainter, step: int, cursor: Floats, remember: bool) -> None:
        """The line as far as a step, whose pixel is `cursor`."""
        line, passed = self.line, int(self.steps.searchsorted(step, side="right"))
        if not step:
            return
        if remember:
            painter.drawImage(0, 0, self._inked_to(passed, painter.device().devicePixelRatioF()))
        else:
            self._paint_samples(painter, 0, passed)
        corner = line.corners[line.corners.searchsorted(passed) - 1]
        if self.steps[corner] < step and math.dist(line.pixels[corner], cursor) > 1:
            self._take_pen(painter, int(line.ends.searchsorted(passed)))
            draw_apart(painter, clipped(np.array([[line.pixels[corner], cursor]]), self.window)[0])

    def _inked_to(self, passed: int, ratio: float) -> QImage:
        if self._ink is None or passed < self._inked or self._ink.devicePixelRatio() != ratio:
            self._ink, self._inked = blank(self.window, ratio), 0
        if passed > self._inked:
            with painter_on(self._ink) as painter:
                self._paint_samples(painter, self._inked, passed)
            self._inked = passed
        return self._ink

    def _paint_samples(self, painter: QPainter, first: int, end: int) -> None:
        line = self.line
        begin, stop = line.ends.searchsorted([first, end])
        self._take_pen(painter, begin)
        (draw_apart if line.tangled else draw_joined)(painter, line.segments[begin:stop])
        dots = self._dots[slice(*self._dots.searchsorted([first, end]))]
        draw_dots(painter, line.pixels[dots], self._pen.color(), 2.4 * self._theme.zoom)

    def _take_pen(self, painter: QPainter, segment: int) -> None:
        """Dashes carry on from where the segments before left off."""
        pen = QPen(self._pen)
        if pen.style() != Qt.PenStyle.SolidLine:
            pen.setDashOffset(self.line.travelled[segment] / pen.widthF())
        painter.setPen(pen)

    def _spaced_steps(self) -> Indices:
        """The samples that are single steps, clear of those just before and after."""
        pixels, room = self.line.pixels, _DOT_SPACING * self._theme.zoom
        pixels = pixels[: np.count_nonzero(self.steps == np.arange(len(self.steps)))]
        clear = self.window.holds(pixels)
        clear[1:] &= np.hypot(*(pixels[1:] - pixels[:-1]).T) >= room
        # A zigzag's steps are far from their neighbours, and may still pile up on either side.
        clear[2:] &= np.hypot(*(pixels[2:] - pixels[:-2]).T) >= room
        spaced = np.flatnonzero(clear)
        return spaced if len(spaced) <= _MOST_DOTS else spaced[:0]
