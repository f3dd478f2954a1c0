"""An axis that stays uncrowded, keeps its width, and writes its name as plain text."""

from itertools import pairwise
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from linreg_gui.charts import ticks
from linreg_gui.charts.ticks import Scale, Ticks
from linreg_gui.ui.theme import Theme

_GAP = 5


class Axis(pg.AxisItem):  # type: ignore[misc]
    _ready = False

    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(side)
        self.theme, self.upright = theme, side in ("left", "right")
        self.name = self.remark = ""
        self.ticks = Ticks()
        self._ruling: Scale = ticks.linear
        self._numbered = self._named = True
        self._font = theme.font(11)
        self._metrics = QFontMetricsF(self._font)
        self._widest = 0.0
        self._ticked_for: object = None
        self._ready = True
        self._retick()

    @property
    def title(self) -> str:
        return f"{self.name}  ({self.ticks.note})" if self.ticks.note else self.name

    @property
    def thickness(self) -> float:
        line = self._metrics.height()
        numbers = (self._widest + 3 if self.upright else line) + _GAP if self._numbered else 1
        return round(numbers + (name_height(self.theme) if self._named and self.title else 0))

    def set_name(self, name: str) -> None:
        if name != self.name:
            self.name, self._widest, self._ticked_for = name, 0, None
            self._retick()

    def set_remark(self, remark: str) -> None:
        """A few words at the far end of a level axis's name, where there is room."""
        if remark != self.remark:
            self.remark = remark
            self.update()

    def set_ruling(self, scale: Scale) -> None:
        self._ruling = scale
        self._retick()

    def share(self, numbered: bool) -> None:
        """Among small plots the name is written once for all, and only the outer ones count."""
        self._numbered, self._named = numbered, False
        self._retick()

    def places(self) -> list[float]:
        """How far each tick is from the left or the top, in pixels."""
        return self._pixels(self.ticks)

    def setRange(self, low: float, high: float) -> None:
        self.range = [float(low), float(high)]
        self._retick()

    def resizeEvent(self, _event: object = None) -> None:
        self._retick()

    def showEvent(self, _event: object) -> None:
        self._retick()

    def _updateWidth(self) -> None:
        if self._ready:
            self.setMinimumWidth(width := self.thickness if self.isVisible() else 0)
            self.setMaximumWidth(width)

    def _updateHeight(self) -> None:
        if self._ready:
            self.setMinimumHeight(height := self.thickness if self.isVisible() else 0)
            self.setMaximumHeight(height)

    def boundingRect(self) -> QRectF:
        reach = 30 * self.theme.zoom if self._ready else 0
        across, up = (0, reach / 3) if self.orientation in ("left", "right") else (reach, 0)
        return QRectF(self.rect()).adjusted(-across, -up, across, up)

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._retick()
        width, height, line = self.width(), self.height(), self._metrics.height()
        outward = -1 if self.orientation in ("left", "top") else 1
        edge = (width if self.upright else height) - 1 if outward < 0 else 0

        def at(along: float, out: float) -> QPointF:
            depth = edge + outward * out
            return QPointF(depth, along) if self.upright else QPointF(along, depth)

        painter.setPen(self.theme.rule)
        painter.drawLine(at(0, 0), at(self._length, 0))
        if self._numbered:
            places = self.places()
            for place in places:
                painter.drawLine(at(place, 0), at(place, 3))
            painter.setFont(self._font)
            painter.setPen(self.theme.muted)
            room = self.mapRectFromParent(self.parentItem().rect()).adjusted(0, 0, 9, 0)
            for place, label in zip(places, self.ticks.labels, strict=True):
                size, anchor = self._metrics.horizontalAdvance(label), at(place, _GAP)
                if self.upright:
                    left, top = anchor.x() - size * (outward < 0), place - line / 2
                else:
                    left = max(room.left(), min(place - size / 2, room.right() - size))
                    top = anchor.y() - line * (outward < 0) - outward
                painter.drawText(QPointF(left, top + self._metrics.ascent()), label)
        if self._named and self.title:
            depth = name_height(self.theme)
            near = 0 if outward < 0 else (width if self.upright else height) - depth
            box = QRectF(near, 0, depth, height) if self.upright else QRectF(0, near, width, depth)
            write_name(painter, self.theme, box, self.title)
            taken = sum(map(self._metrics.horizontalAdvance, (self.title, *[self.remark] * 2)))
            if self.remark and 1.1 * taken < width:
                align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(box, align, self.remark)

    @property
    def _length(self) -> float:
        return float(self.height() if self.upright else self.width())

    def _pixels(self, choice: Ticks) -> list[float]:
        (low, high), length = self.range, self._length
        shares = ((position - low) / (high - low) for position in choice.positions)
        return [length * (1 - share if self.upright else share) for share in shares]

    def _retick(self) -> None:
        if not self._ready:
            return
        scale = ticks.logarithmic if self.logMode else self._ruling
        state = (scale, self.range, self._length, self._numbered, self._named)
        if state == self._ticked_for:
            return
        self._ticked_for = state
        self.ticks = self._choose(scale)
        # Never narrowing keeps the plot from jittering as its labels change.
        widths = map(self._metrics.horizontalAdvance, ("000", *self.ticks.labels))
        self._widest = max(self._widest, *widths)
        self._adjustSize()
        self.update()

    def _choose(self, scale: Scale) -> Ticks:
        best = Ticks()
        if self.range[0] < self.range[1]:
            for choice in scale(*self.range):
                # Two close ticks say more than one, so long as they do not touch.
                if len(choice.labels) < 2 and best.labels:
                    break
                if self._fits(choice, spare=1):
                    return choice
                if self._fits(choice, spare=0.25):
                    best = choice
        return best

    def _fits(self, choice: Ticks, spare: float) -> bool:
        line = self._metrics.height()
        sizes = [
            line if self.upright else self._metrics.horizontalAdvance(t) for t in choice.labels
        ]
        gap = spare * line * (0.9 if self.upright else 2)
        neighbours = pairwise(zip(self._pixels(choice), sizes, strict=True))
        return all(abs(b - a) >= (one + other) / 2 + gap for (a, one), (b, other) in neighbours)


def name_height(theme: Theme) -> int:
    return round(18 * theme.zoom)


def write_name(painter: QPainter, theme: Theme, box: QRectF, name: str) -> None:
    """Centre an axis's name in a box, turned if that is tall, and shrunk a little before cut."""
    painter.save()
    painter.translate(box.center())
    length, depth = max(box.width(), box.height()), min(box.width(), box.height())
    if box.height() > box.width():
        painter.rotate(-90)
    for pixels in (12, 11, 10):
        metrics = QFontMetricsF(font := theme.font(pixels))
        if metrics.horizontalAdvance(name) <= length:
            break
    painter.setFont(font)
    painter.setPen(theme.ink)
    painter.drawText(
        QRectF(-length / 2, -depth / 2, length, depth),
        Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine,
        metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, length + 1),
    )
    painter.restore()
