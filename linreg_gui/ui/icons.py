"""Small pictures, drawn so that they are sharp at any size and need no font."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap

from linreg_gui.charts.colours import run_shape
from linreg_gui.ui.theme import Theme

Shape = tuple[tuple[float, float], ...]

_DETAIL = 4
_STROKE = 1.3


def _bar(left: float, width: float = 2) -> Shape:
    return (left, 3), (left + width, 3), (left + width, 13), (left, 13)


def _arrow(base: float, tip: float) -> Shape:
    return (base, 3), (tip, 8), (base, 13)


_GLYPHS: dict[str, tuple[Shape, ...]] = {
    "play": (_arrow(4.5, 13.5),),
    "pause": (_bar(4, 3), _bar(9, 3)),
    "step": (_bar(3), _arrow(6.5, 13.5)),
    "step_back": (_bar(11), _arrow(9.5, 2.5)),
    "restart": (_bar(1), _arrow(9, 3), _arrow(15, 9)),
    "finish": (_bar(13), _arrow(7, 13), _arrow(1, 7)),
    "closed": (((6, 4.5), (11, 8), (6, 11.5)),),
    "open": (((4.5, 6), (11.5, 6), (8, 11)),),
}


def _painted(width: int, paint: Callable[[QPainter], None]) -> QIcon:
    picture = QPixmap(width * _DETAIL, 16 * _DETAIL)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_DETAIL, _DETAIL)
        paint(painter)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


def glyph(name: str, colour: QColor) -> QIcon:
    def paint(painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for shape in _GLYPHS[name]:
            painter.drawPolygon([QPointF(*point) for point in shape])

    return _painted(16, paint)


@lru_cache(maxsize=128)
def dot_path(shape: Shape, radius: float) -> QPainterPath:
    """Around the origin. It is shared, so must not be changed."""
    path = QPainterPath()
    if shape:
        path.addPolygon([QPointF(x, y) * radius for x, y in (*shape, shape[0])])
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path


def swatch(theme: Theme, colour: int) -> QIcon:
    """A stretch of a run's line and one of its dots, 28 by 16."""

    def paint(painter: QPainter) -> None:
        pen = theme.run_pen(colour)
        pen.setCosmetic(False)
        pen.setWidthF(2.2)
        painter.setPen(pen)
        painter.drawLine(QLineF(2, 8, 26, 8))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawPath(dot_path(run_shape(colour), 3.4).translated(22, 8))

    return _painted(28, paint)


def lens(colour: QColor) -> QIcon:
    """A magnifying glass with a minus in it."""

    def paint(painter: QPainter) -> None:
        painter.setPen(QPen(colour, _STROKE))
        painter.drawEllipse(QPointF(6.7, 6.7), 4.3, 4.3)
        painter.drawLines([QLineF(4.7, 6.7, 8.7, 6.7), QLineF(10, 10, 13.7, 13.7)])

    return _painted(16, paint)


def corners(colour: QColor) -> QIcon:
    def paint(painter: QPainter) -> None:
        painter.setPen(QPen(colour, _STROKE))
        painter.translate(8, 8)
        for _ in range(4):
            painter.drawPolyline([QPointF(5.3, 2), QPointF(5.3, 5.3), QPointF(2, 5.3)])
            painter.rotate(90)

    return _painted(16, paint)
