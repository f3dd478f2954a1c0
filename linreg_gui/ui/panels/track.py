"""The sliders for time and for α, both logarithmic where that helps."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from linreg_gui.basics.notation import number
from linreg_gui.experiment.rate_limits import RateLimits, Tone
from linreg_gui.ui.theme import Theme, faded

_NOTCHES = 100_000
_MARGIN = 9
_NUDGES = {Qt.Key.Key_Up: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_Left: -1}
_Word = tuple[float, str, Tone]
"""The fraction of the way along at which it stands, its text and its tone."""


class Track(QAbstractSlider):
    """A handle at a fraction of the way along. It reports drags, and moves only when told to."""

    dragged = Signal(float)
    released = Signal()
    nudged = Signal(int)

    def __init__(self, name: str, theme: Theme, height: int, level: int) -> None:
        super().__init__()
        self._height, self._level = height, level
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(0, _NOTCHES)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.theme = theme

    @property
    def theme(self) -> Theme:
        return self._theme

    @theme.setter
    def theme(self, theme: Theme) -> None:
        self._theme = theme
        self.setMinimumSize(80, round(self._height * theme.zoom))

    @property
    def _length(self) -> float:
        """The width before the theme's zoom, which is how it is painted."""
        return self.width() / self.theme.zoom

    def x_at(self, fraction: float) -> float:
        return _MARGIN + min(max(fraction, 0), 1) * (self._length - 2 * _MARGIN)

    def place(self, fraction: float) -> None:
        self.setValue(round(min(max(fraction, 0), 1) * _NOTCHES))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            x = event.position().x() / self.theme.zoom
            fraction = (x - _MARGIN) / (self._length - 2 * _MARGIN)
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
            painter.scale(self.theme.zoom, self.theme.zoom)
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
    """Four decades of α, marked with what theory says of each."""

    _DECADES, _ABOVE = 4.0, 1.1

    def __init__(self, theme: Theme) -> None:
        super().__init__("Learning rate slider", theme, 50, 24)
        self.setObjectName("rate_slider")
        self._lowest = 0.0
        self.limits = RateLimits()

    def show_rate(self, rate: float, boundary: float, limits: RateLimits) -> None:
        """`boundary` is about where rates become too large."""
        lowest = min(max(math.log10(boundary) + self._ABOVE - self._DECADES, -305), 300)
        if (lowest, limits) != (self._lowest, self.limits):
            self._lowest, self.limits = lowest, limits
            self.setToolTip(limits.description)
            self.update()
        self.place(self.fraction_of(rate))

    def fraction_of(self, rate: float) -> float:
        return (math.log10(max(rate, 1e-320)) - self._lowest) / self._DECADES

    def rate_at(self, fraction: float) -> float:
        return float(f"{10 ** (self._lowest + fraction * self._DECADES):.2g}")

    def decorate(self, painter: QPainter) -> None:
        theme, limits = self.theme, self.limits
        painter.setFont(Theme().font(11))
        bands = {"good": faded(theme.good, 0.8), "bad": faded(theme.bad, 0.85)}
        words: list[_Word] = []
        for zone in limits.zones:
            low, high = (min(max(self.fraction_of(r), 0), 1) for r in (zone.low, zone.high))
            self.stroke(painter, low, high, bands.get(zone.tone, QColor("#f0b429")))
            if high > 0.1 and low < 1:
                words.append((1 if high == 1 else (low + high) / 2, zone.word, zone.tone))
        if not limits.zones:
            decades = range(math.ceil(self._lowest), math.floor(self._lowest + self._DECADES) + 1)
            for rate in (10.0**decade for decade in decades):
                self._mark(painter, rate, 30, theme.muted)
                words.append((self.fraction_of(rate), number(rate), "plain"))
        self._write(painter, 33 if limits.zones else 35, words)
        marks = [mark for mark in limits.marks if 0 <= self.fraction_of(mark.rate) <= 1]
        for mark in marks:
            self._mark(painter, mark.rate, 15, self._colour(mark.tone, theme.ink))
        words = [(self.fraction_of(mark.rate), mark.text, mark.tone) for mark in marks]
        self._write(painter, 0, words or [(0.5, limits.caption, "caution")])

    def _colour(self, tone: Tone, plain: QColor) -> QColor:
        theme = self.theme
        return {"good": theme.good, "caution": theme.caution, "bad": theme.bad}.get(tone, plain)

    def _mark(self, painter: QPainter, rate: float, top: float, colour: QColor) -> None:
        x = self.x_at(self.fraction_of(rate))
        painter.setPen(QPen(colour, 1))
        painter.drawLine(QLineF(x, top, x, top + 5))

    def _write(self, painter: QPainter, top: float, words: Sequence[_Word]) -> None:
        """The words keep their order and their distance however near their places are."""
        right = self._length
        for fraction, text, tone in reversed(words):
            width = painter.fontMetrics().horizontalAdvance(text) + 2
            left = max(min(self.x_at(fraction) - width / 2, right - width), 0)
            painter.setPen(self._colour(tone, self.theme.muted))
            painter.drawText(QRectF(left, top, width, 15), Qt.AlignmentFlag.AlignCenter, text)
            right = left - 4
