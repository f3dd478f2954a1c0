"""The sliders for time and for α, both logarithmic where that helps."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from linreg_gui.basics.notation import number
from linreg_gui.quadratic.stability import RateRanges
from linreg_gui.ui.theme import Theme, faded

_NOTCHES = 100_000
_MARGIN = 9
_NUDGES = {Qt.Key.Key_Up: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_Left: -1}


class Track(QAbstractSlider):
    """A handle at a fraction of the way along. It reports drags, and moves only when told to."""

    dragged = Signal(float)
    released = Signal()
    nudged = Signal(int)

    def __init__(self, name: str, theme: Theme, height: int, level: int) -> None:
        super().__init__()
        self.theme, self._level = theme, level
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(0, _NOTCHES)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(80, height)

    def x_at(self, fraction: float) -> float:
        return _MARGIN + min(max(fraction, 0), 1) * (self.width() - 2 * _MARGIN)

    def place(self, fraction: float) -> None:
        self.setValue(round(min(max(fraction, 0), 1) * _NOTCHES))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            fraction = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
            self.dragged.emit(min(max(fraction, 0), 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _NUDGES.get(Qt.Key(event.key())):
            self.nudged.emit(direction)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.stroke(painter, 0, 1, self.theme.rule)
            self.decorate(painter)
            painter.setPen(QPen(self.theme.ink if self.hasFocus() else self.theme.accent, 2.5))
            painter.setBrush(self.theme.paper)
            painter.drawEllipse(QPointF(self.x_at(self.value() / _NOTCHES), self._level), 6, 6)

    def decorate(self, painter: QPainter) -> None:
        self.stroke(painter, 0, self.value() / _NOTCHES, self.theme.accent)

    def stroke(self, painter: QPainter, start: float, end: float, colour: QColor) -> None:
        left, right = self.x_at(start), self.x_at(end)
        painter.fillRect(QRectF(left, self._level - 2.5, right - left, 5), colour)


class Timeline(Track):
    """Linear over the first steps and logarithmic after, so that all of a long run is in reach."""

    _KNEE = 30

    def __init__(self, theme: Theme) -> None:
        super().__init__("Timeline", theme, 24, 12)
        self.setObjectName("timeline")
        self._span = 0.0

    def show_step(self, step: int, last: int) -> None:
        self._span = math.log1p(last / self._KNEE)
        self.place(math.log1p(step / self._KNEE) / self._span if last else 0)

    def step_at(self, fraction: float) -> int:
        return round(self._KNEE * math.expm1(fraction * self._span))


class RateSlider(Track):
    """Five decades of α, marked with what theory says of each."""

    _DECADES, _ABOVE = 4.0, 1.1

    def __init__(self, theme: Theme) -> None:
        super().__init__("Learning rate slider", theme, 50, 24)
        self.setObjectName("rate_slider")
        self._lowest = 0.0
        self._ranges: RateRanges | None = None

    def show_rate(self, rate: float, boundary: float, ranges: RateRanges | None) -> None:
        """`boundary` is about where rates become too large."""
        lowest = min(max(math.log10(boundary) + self._ABOVE - self._DECADES, -305), 300)
        if (lowest, ranges) != (self._lowest, self._ranges):
            self._lowest, self._ranges = lowest, ranges
            self.setToolTip(_describe(ranges))
            self.update()
        self.place(self.fraction_of(rate))

    def fraction_of(self, rate: float) -> float:
        return (math.log10(max(rate, 1e-320)) - self._lowest) / self._DECADES

    def rate_at(self, fraction: float) -> float:
        return float(f"{10 ** (self._lowest + fraction * self._DECADES):.2g}")

    def decorate(self, painter: QPainter) -> None:
        theme, ranges = self.theme, self._ranges
        painter.setFont(Theme().font(11))
        if ranges is None:
            for decade in range(
                math.ceil(self._lowest), math.floor(self._lowest + self._DECADES) + 1
            ):
                self._mark(painter, 10.0**decade, 30, theme.muted)
                self._write(
                    painter,
                    self.x_at(self.fraction_of(10.0**decade)),
                    35,
                    number(10.0**decade),
                    theme.muted,
                )
            return
        smooth, limit = self.fraction_of(ranges.smooth), self.fraction_of(ranges.limit)
        self.stroke(painter, 0, smooth, faded(theme.good, 0.8))
        self.stroke(painter, smooth, limit, QColor("#f0b429"))
        self.stroke(painter, limit, 1, faded(theme.bad, 0.85))
        width = painter.fontMetrics().horizontalAdvance
        # The words keep their order and their distance however narrow a range is.
        diverges = self.width() - width("diverges") / 2 - 2
        oscillates = min(
            self.x_at((smooth + limit) / 2), diverges - width("diverges  oscillates") / 2
        )
        calm = min(self.x_at(smooth / 2), oscillates - width("oscillates  smooth") / 2)
        self._write(painter, diverges, 33, "diverges", theme.bad)
        self._write(painter, oscillates, 33, "oscillates", theme.caution)
        if smooth > 0.1:
            self._write(painter, calm, 33, "smooth", theme.good)
        self._mark(painter, ranges.fastest, 15, theme.ink)
        self._mark(painter, ranges.limit, 15, theme.bad)
        fastest, edge = f"fastest {number(ranges.fastest, 3)}", f"limit {number(ranges.limit, 3)}"
        if fastest.split()[1] == edge.split()[1]:
            fastest = "fastest just under the"
        right = min(self.x_at(limit) + width(edge) / 2 + 1, self.width() - width(edge) / 2)
        left = min(
            self.x_at(self.fraction_of(ranges.fastest)), right - width(f"{fastest}  {edge}") / 2
        )
        self._write(painter, left, 0, fastest, theme.muted)
        self._write(painter, right, 0, edge, theme.bad)

    def _mark(self, painter: QPainter, rate: float, top: float, colour: QColor) -> None:
        x = self.x_at(self.fraction_of(rate))
        painter.setPen(QPen(colour, 1))
        painter.drawLine(QLineF(x, top, x, top + 5))

    def _write(
        self, painter: QPainter, centre: float, top: float, text: str, colour: QColor
    ) -> None:
        width = painter.fontMetrics().horizontalAdvance(text) + 2
        painter.setPen(colour)
        left = min(max(centre - width / 2, 0), self.width() - width)
        painter.drawText(QRectF(left, top, width, 15), Qt.AlignmentFlag.AlignCenter, text)


def _describe(ranges: RateRanges | None) -> str:
    if ranges is None:
        return "Theory gives exact ranges only for full-batch descent at a constant rate"
    return (
        f"Smooth up to {number(ranges.smooth, 3)}, oscillating up to {number(ranges.limit, 3)}, "
        f"divergent beyond. Fastest at {number(ranges.fastest, 3)}."
    )
