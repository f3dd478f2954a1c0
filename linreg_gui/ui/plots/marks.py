"""Crowds of points, and a few words, on a layer."""

from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPixmap

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.viewport import Viewport
from linreg_gui.ui.plots.layer import painter_on
from linreg_gui.ui.theme import Theme

_FEW = 40
_RIM = 0.4
"""Of the radius."""


def draw_points(
    painter: QPainter,
    window: Viewport,
    points: Floats,
    radius: float,
    fill: QColor,
    rim: QColor | None = None,
) -> None:
    """`points` is (k, 2), in the axes' coordinates."""
    pixels = window.pixels(points)
    pixels = pixels[window.holds(pixels)]
    raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    if len(pixels) <= _FEW or not raster or painter.transform().isScaling():
        _draw_circles(painter, pixels.tolist(), radius, fill, rim)
        return
    # Stamping is many times faster than drawing each circle.
    ratio = painter.device().devicePixelRatioF()
    stamp = _stamp(radius * ratio, fill, rim)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    # After the centre come the source rectangle, the scales, the rotation and the opacity.
    fragments.ndarray()[:, :2] = pixels
    fragments.ndarray()[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]


def draw_tag(
    painter: QPainter, window: Viewport, theme: Theme, text: str, at: QPointF, colour: QColor
) -> None:
    """Write a few words, centred on a pixel as nearly as the plot's edges allow."""
    metrics = QFontMetricsF(font := theme.font(11))
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height() + 1)
    box.moveLeft(max(0, min(at.x() - box.width() / 2, window.width - box.width())))
    box.moveTop(max(0, min(at.y() - box.height() / 2, window.height - box.height())))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.paper)
    painter.drawRoundedRect(box, 3, 3)
    painter.setFont(font)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_arrowhead(
    painter: QPainter, window: Viewport, theme: Theme, x: float, above: bool, colour: QColor
) -> None:
    """Point past the top or the bottom edge, at something that is out of the picture."""
    size = 5 * theme.zoom
    tip, inward = (1, 1.4) if above else (window.height - 1, -1.4)
    base = tip + inward * size
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([QPointF(x, tip), QPointF(x - size, base), QPointF(x + size, base)])


def _draw_circles(
    painter: QPainter, centres: list[list[float]], radius: float, fill: QColor, rim: QColor | None
) -> None:
    painter.setPen(Qt.PenStyle.NoPen if rim is None else QPen(rim, _RIM * radius))
    painter.setBrush(fill)
    for x, y in centres:
        painter.drawEllipse(QPointF(x, y), radius, radius)


def _stamp(radius: float, fill: QColor, rim: QColor | None) -> QPixmap:
    side = round((2 + _RIM) * radius + 2)
    stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    stamp.fill(0)
    with painter_on(stamp) as painter:
        _draw_circles(painter, [[side / 2, side / 2]], radius, fill, rim)
    return QPixmap.fromImage(stamp)
