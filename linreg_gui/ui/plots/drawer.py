"""Draw marks of any chart with a QPainter, on screen or into a figure.

pyqtgraph builds the paths and draws the long lines. Its items for points and text are not used:
they take three and ten times as long, and its points ignore a figure's enlargement.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPainterPath, QPixmap

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.charts.colours import Colour, Pen
from linreg_gui.charts.marks import (
    Image,
    Layer,
    Lines,
    Mark,
    PathSoFar,
    Points,
    Polygons,
    Text,
)
from linreg_gui.charts.viewport import Box
from linreg_gui.ui.icons import dot_path
from linreg_gui.ui.plots.pictures import Pictures, transparent
from linreg_gui.ui.theme import Theme

_SMOOTH = QPainter.RenderHint.Antialiasing
_NO_BRUSH, _NO_PEN = Qt.BrushStyle.NoBrush, Qt.PenStyle.NoPen
_FEW = 40
"""Up to this many points or segments are drawn soonest one by one."""
_PART = 400
"""So many points or shapes are drawn into a figure between pauses."""
_ALIGNMENTS = {
    "left": Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
    "centre": Qt.AlignmentFlag.AlignCenter,
    "right": Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
}


class Drawer:
    """On screen it keeps pictures from one frame to the next. A figure stays sharp at any size."""

    def __init__(self, theme: Theme, on_screen: bool) -> None:
        self._theme, self._on_screen = theme, on_screen
        self._pictures = Pictures(self._draw_all)
        self._curve = pg.PlotCurveItem()
        self._curve.setSegmentedLineMode("on")

    def draw(
        self, painter: QPainter, marks: Iterable[Mark], room: Box, forget: bool = True
    ) -> None:
        """Draw one frame, and `forget` any picture that it does not use."""
        self._draw_all(painter, marks, room)
        if forget:
            self._pictures.forget_unused()

    def prepare(self, marks: Iterable[Mark], room: Box, ratio: float) -> Iterator[None]:
        """Make the pictures that drawing these marks will need, with a pause after each."""
        for mark in marks:
            if isinstance(mark, PathSoFar):
                self._pictures.of_path(mark.path, mark.step, room, ratio)
                yield
            elif isinstance(mark, Layer) and not mark.static:
                yield from self.prepare(mark.marks, _room_in(mark, room), ratio)
            elif isinstance(mark, Layer) and mark.marks:
                self._pictures.of_layer(mark, _room_in(mark, room), ratio)
                yield

    def draw_in_parts(
        self, painter: QPainter, marks: Iterable[Mark], room: Box
    ) -> Generator[None, None, None]:
        """Draw a figure, with a pause after each small part of it."""
        for mark in marks:
            if not isinstance(mark, Layer):
                for part in _parts(mark):
                    self._draw_all(painter, [part], room)
                    yield
            elif mark.marks:
                with _within(painter, mark, room) as inner:
                    yield from self.draw_in_parts(painter, mark.marks, inner)

    def _draw_all(self, painter: QPainter, marks: Iterable[Mark], room: Box) -> None:
        for mark in marks:
            match mark:
                case Layer():
                    self._draw_layer(painter, mark, room)
                case PathSoFar():
                    self._draw_path(painter, mark, room)
                case Lines():
                    self._draw_lines(painter, mark)
                case Points():
                    self._draw_points(painter, mark)
                case Polygons():
                    self._draw_polygons(painter, mark)
                case Text():
                    self._draw_text(painter, mark)
                case Image():
                    self._draw_image(painter, mark)

    def _draw_layer(self, painter: QPainter, layer: Layer, room: Box) -> None:
        if not layer.marks:
            return
        with _within(painter, layer, room) as inner:
            if layer.static and self._on_screen:
                picture = self._pictures.of_layer(
                    layer, inner, painter.device().devicePixelRatioF()
                )
                painter.drawImage(picture.corner, picture.image)
            else:
                self._draw_all(painter, layer.marks, inner)

    def _draw_path(self, painter: QPainter, mark: PathSoFar, room: Box) -> None:
        drawn = -1
        if self._on_screen:
            ratio = painter.device().devicePixelRatioF()
            picture = self._pictures.of_path(mark.path, mark.step, room, ratio)
            painter.drawImage(picture.corner, picture.image)
            drawn = picture.step
        if drawn < mark.step:
            self._draw_all(painter, mark.path.between(drawn, mark.step), room)

    def _draw_lines(self, painter: QPainter, mark: Lines) -> None:
        if not len(segments := mark.segments):
            return
        pen, smooth = self._theme.qt_pen(mark.pen), not (mark.crisp and self._on_screen)
        if mark.pen.dashes:
            pen.setDashOffset(mark.dash_offset / pen.widthF())
        painter.setRenderHint(_SMOOTH, smooth)
        if mark.joined and len(segments) > 1:
            painter.strokePath(_joined(segments), pen)
        elif len(segments) <= _FEW:
            painter.setPen(pen)
            painter.drawLines([QLineF(*ends) for ends in segments.reshape(-1, 4).tolist()])
        else:
            x, y = segments.reshape(-1, 2).T
            self._curve.setData(
                x, y, connect="pairs", pen=pen, antialias=smooth, skipFiniteCheck=True
            )
            self._curve.paint(painter, None, None)

    def _draw_points(self, painter: QPainter, mark: Points) -> None:
        radius = mark.radius * self._theme.zoom
        crowd = mark.snapped and len(mark.centres) > _FEW
        if crowd and _is_raster(painter) and not painter.transform().isScaling():
            self._stamp_points(painter, mark)
        elif len(mark.centres):
            self._set_pen_and_brush(painter, mark.fill, mark.outline)
            path = dot_path(mark.shape, radius) if mark.shape else None
            for x, y in mark.centres.tolist():
                if path:
                    painter.drawPath(path.translated(x, y))
                else:
                    painter.drawEllipse(QPointF(x, y), radius, radius)

    def _stamp_points(self, painter: QPainter, mark: Points) -> None:
        """Draw one point, and copy its pixels to every place."""
        ratio, zoom = painter.device().devicePixelRatioF(), self._theme.zoom
        outline = mark.outline.width if mark.outline else 0.4 * mark.radius
        side = round((2 * mark.radius + outline) * zoom * ratio + 2)
        image, middle = transparent(side, side), np.full((1, 2), side / 2 / ratio)
        with QPainter(image) as stamper:
            stamper.scale(ratio, ratio)
            self._draw_points(stamper, Points(middle, mark.radius, mark.fill, mark.outline))
        stamp = QPixmap.fromImage(image)
        painter.save()
        painter.scale(1 / ratio, 1 / ratio)
        draw = painter.drawPixmap  # Looking the method up takes as long as calling it.
        for x, y in zip(
            *(mark.centres.T * ratio - side / 2).round().astype(int).tolist(), strict=True
        ):
            draw(x, y, stamp)
        painter.restore()

    def _draw_polygons(self, painter: QPainter, mark: Polygons) -> None:
        if not len(mark.shapes):
            return
        outline = mark.outline
        # A vector viewer smooths edges regardless, so there neighbours must overlap.
        if mark.crisp and mark.fill and mark.fill.opacity == 1 and not _is_raster(painter):
            outline = outline or Pen(mark.fill, 0)
        self._set_pen_and_brush(painter, mark.fill, outline, smooth=not mark.crisp)
        corners = np.concatenate(mark.shapes)
        connected = np.ones(len(corners), dtype=bool)
        connected[np.cumsum([len(shape) for shape in mark.shapes]) - 1] = False
        for polygon in _path(corners, connected).toSubpathPolygons():
            painter.drawPolygon(polygon)

    def _draw_text(self, painter: QPainter, mark: Text) -> None:
        box = QRectF(*mark.box)
        painter.save()
        if mark.angle:
            painter.translate(box.center())
            painter.rotate(mark.angle)
            box.translate(-box.center())
        if mark.backing:
            self._set_pen_and_brush(painter, mark.backing, None)
            painter.drawRoundedRect(box, mark.corner_radius, mark.corner_radius)
        painter.setFont(self._theme.font(*mark.font))
        painter.setPen(self._theme.colour(mark.colour))
        breaking = Qt.TextFlag.TextWordWrap if mark.wrapped else Qt.TextFlag.TextSingleLine
        flags = _ALIGNMENTS[mark.align] | breaking | Qt.TextFlag.TextDontClip
        painter.drawText(box, flags, mark.text)
        painter.restore()

    def _draw_image(self, painter: QPainter, mark: Image) -> None:
        rgb = self._theme.colour(mark.colour).rgb() & 0xFFFFFF
        pixels = np.ascontiguousarray((255 * mark.opacities).astype(np.uint32) << 24 | rgb)
        rows, columns = pixels.shape
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32).copy()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(*mark.box), image)

    def _set_pen_and_brush(
        self, painter: QPainter, fill: Colour | None, outline: Pen | None, smooth: bool = True
    ) -> None:
        painter.setRenderHint(_SMOOTH, smooth)
        painter.setBrush(self._theme.brush(fill) if fill else _NO_BRUSH)
        painter.setPen(self._theme.qt_pen(outline) if outline else _NO_PEN)


@contextmanager
def _within(painter: QPainter, layer: Layer, room: Box) -> Iterator[Box]:
    """Move to a layer's origin and clip to it. Give the room in the layer's own pixels."""
    painter.save()
    painter.translate(*layer.origin)
    if layer.clip:
        painter.setRenderHint(_SMOOTH, False)
        painter.setClipRect(QRectF(*layer.clip), Qt.ClipOperation.IntersectClip)
    try:
        yield _room_in(layer, room)
    finally:
        painter.restore()


def _room_in(layer: Layer, room: Box) -> Box:
    return layer.clip or room.moved(-layer.origin[0], -layer.origin[1])


def _parts(mark: Mark) -> Iterator[Mark]:
    match mark:
        case PathSoFar():
            for each in mark.path.between(-1, mark.step):
                yield from _parts(each)
        case Points(centres=many):
            yield from (replace(mark, centres=many[part]) for part in _slices(len(many)))
        case Polygons(shapes=shapes):
            yield from (replace(mark, shapes=shapes[part]) for part in _slices(len(shapes)))
        case Lines(segments=many, joined=False):
            yield from (replace(mark, segments=many[part]) for part in _slices(len(many)))
        case _:
            yield mark


def _slices(count: int) -> Iterator[slice]:
    return (slice(first, first + _PART) for first in range(0, count, _PART))


def _is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def _joined(segments: Floats) -> QPainterPath:
    """A path that breaks only where a segment does not start at the last one's end."""
    kept = np.ones((len(segments), 2), dtype=bool)
    kept[1:, 0] = (segments[1:, 0] != segments[:-1, 1]).any(axis=1)
    connected = np.ones_like(kept)
    connected[:-1, 1] = ~kept[1:, 0]
    return _path(segments[kept], connected[kept])


def _path(pixels: Floats, connected: Mask) -> QPainterPath:
    """`connected` says whether each pixel is joined to the next."""
    connect = "all" if connected[:-1].all() else connected
    path: QPainterPath = pg.arrayToQPath(*pixels.T, connect=connect, finiteCheck=False)
    return path
