"""Choose a positive value by clicking along a logarithmic axis, after a preview."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter, QPen

from linreg_gui.charts.viewport import Viewport
from linreg_gui.ui.plots.layer import Layer
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.theme import faded


class Picker(Layer):
    """Values are rounded to two digits, or to one of `magnets` if that is within reach."""

    def __init__(
        self, pane: Pane, describe: Callable[[float], str], choose: Callable[[float], None]
    ) -> None:
        super().__init__(pane, depth=30)
        self._describe, self._choose = describe, choose
        self.magnets: list[float] = []
        self._offered: float | None = None

    def render(self, painter: QPainter, window: Viewport) -> None:
        if self._offered:
            x = column_of(window, self._offered)
            painter.setPen(QPen(faded(self.theme.muted, 0.6), 1))
            painter.drawLine(QLineF(x, 0, x, window.height))

    def hoverEvent(self, event: Any) -> None:
        resting = not event.isExit() and event.buttons() == Qt.MouseButton.NoButton
        self._offered = self._value_at(event.pos().x()) if resting else None
        words = self._describe(self._offered) if self._offered else ""
        self.tip(event, words, Qt.CursorShape.PointingHandCursor)
        self.update()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            event.accept()
            self._choose(self._value_at(event.pos().x()))

    def _value_at(self, x: float) -> float:
        window = self.view
        gaps = {value: abs(column_of(window, value) - x) for value in self.magnets}
        if gaps and min(gaps.values()) <= 3 * self.theme.zoom:
            return min(gaps, key=gaps.__getitem__)
        exponent = window.points(np.array([x, 0]))[0].clip(-300, 300)
        return float(f"{10**exponent:.2g}")


def column_of(window: Viewport, value: float) -> float:
    """The pixel of a value on a logarithmic axis, kept within what Qt can draw."""
    return float(window.pixels(np.array([np.log10(value), 0]))[0].clip(-1e4, 1e4))
