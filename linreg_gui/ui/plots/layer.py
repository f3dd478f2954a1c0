"""A sheet over a plot's axes that is painted in pixels, so that no zoom can upset Qt."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QToolTip

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.viewport import Viewport
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.text import as_markup
from linreg_gui.ui.theme import Theme

Painting = Callable[[QPainter, Viewport], None]


class Layer(pg.GraphicsWidget):  # type: ignore[misc]
    """Paints with `painting`, or with `render` in a subclass. Higher depths lie on top."""

    def __init__(self, pane: Pane, depth: float, painting: Painting | None = None) -> None:
        super().__init__()
        self.theme, self.workspace, self._box = pane.theme, pane.workspace, pane.vb
        self._painting = painting
        self._key: Hashable = None
        self._tipped = False
        self._kept: tuple[Hashable, QImage] | None = None
        self.setParentItem(pane.vb)
        self.setZValue(depth)
        pane.vb.sigResized.connect(self._follow)
        pane.vb.sigRangeChanged.connect(self._follow)
        self._follow()

    @property
    def view(self) -> Viewport:
        return window_of(self._box)

    def keep(self, key: Hashable) -> None:
        """Reuse the picture on screen for as long as this key and the axes stay the same."""
        if key != self._key:
            self._key = key
            self.update()

    def tip(self, event: Any, text: str, cursor: Qt.CursorShape) -> None:
        """Answer a hover with a tooltip and a cursor; no text takes both away."""
        if text:
            QToolTip.showText(event.screenPos().toPoint(), as_markup(text), self.getViewWidget())
            self.setCursor(cursor)
        elif self._tipped:
            QToolTip.hideText()
            self.unsetCursor()
        self._tipped = bool(text)

    def render(self, painter: QPainter, window: Viewport) -> None:
        if self._painting:
            self._painting(painter, window)

    def paint(self, painter: QPainter, _option: Any, widget: object = None) -> None:
        window = self.view
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Without a widget this is an export, which must stay sharp at any size.
        if widget is None or self._key is None:
            self.render(painter, window)
            return
        state = (self._key, window, ratio := painter.device().devicePixelRatioF())
        if self._kept is None or self._kept[0] != state:
            self._kept = state, blank(window, ratio)
            with painter_on(self._kept[1]) as keeper:
                self.render(keeper, window)
        painter.drawImage(0, 0, self._kept[1])

    def _follow(self, *_: object) -> None:
        self.resize(self._box.size())
        self.update()


def window_of(box: pg.ViewBox) -> Viewport:
    (left, right), (bottom, top) = box.state["viewRange"]
    return Viewport((left, right), (bottom, top), box.width(), box.height())


def blank(window: Viewport, ratio: float) -> QImage:
    width, height = (max(1, int(side * ratio) + 1) for side in (window.width, window.height))
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def painter_on(image: QImage) -> QPainter:
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def scalable(pen: QPen) -> QPen:
    """A layer's units are pixels already, so its pens should grow with an enlarged figure."""
    pen = QPen(pen)
    pen.setCosmetic(False)
    return pen


def fine_pen(colour: QColor, zoom: float) -> QPen:
    """Just over a pixel wide, since Qt draws a curve of exactly one pixel with ragged edges."""
    return QPen(colour, 1.02 * zoom, c=Qt.PenCapStyle.FlatCap)


def blend(under: QColor, over: QColor, share: float) -> QColor:
    """An opaque tint, which unlike a translucent one is no darker where a line crosses itself."""
    pairs = zip(under.getRgbF()[:3], over.getRgbF()[:3], strict=True)  # type: ignore[index]
    return QColor.fromRgbF(*(a + share * (b - a) for a, b in pairs))


def polygon(pixels: Floats) -> QPolygonF:
    shape: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(shape)[:] = pixels
    return shape


def draw_apart(painter: QPainter, segments: Floats) -> None:
    """Draw segments without joins, which is many times faster than one tangled line."""
    if len(segments) == 1:
        painter.drawLine(QLineF(*segments.ravel().tolist()))
    elif len(segments):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments.reshape(-1, 4)
        painter.drawLines(*lines.drawargs())


def draw_joined(painter: QPainter, segments: Floats) -> None:
    """Draw segments as lines that break only where one does not start at the last one's end."""
    if len(segments):
        breaks = np.flatnonzero((segments[1:, 0] != segments[:-1, 1]).any(axis=1)) + 1
        for piece in np.split(segments, breaks):
            painter.drawPolyline(polygon(np.concatenate([piece[:1, 0], piece[:, 1]])))


def draw_dots(painter: QPainter, pixels: Floats, colour: QColor, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    for x, y in pixels.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_ball(
    painter: QPainter, theme: Theme, pixel: Floats, colour: QColor, radius: float
) -> None:
    """A dot with a rim of paper, which lifts it off the lines beneath."""
    draw_dots(painter, pixel[None], theme.paper, (radius + 1.2) * theme.zoom)
    draw_dots(painter, pixel[None], colour, radius * theme.zoom)
