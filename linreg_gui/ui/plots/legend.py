"""The key above a plot. It has a strip of its own, so that it never hides the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from linreg_gui.experiment.frame import RunFrame
from linreg_gui.ui.theme import Theme


@dataclass(frozen=True)
class Entry:
    """Plain text after a stretch of line, a dot, both or neither."""

    text: str
    line: QPen | None = None
    dot: QColor | None = None
    hollow: bool = False
    reserve: str = ""
    """Room is kept for this text instead, so that a changing number moves nothing."""


def run_entry(theme: Theme, run: RunFrame) -> Entry:
    return Entry(run.label, theme.run_pen(run.style.colour))


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, theme: Theme, heading: bool = False) -> None:
        super().__init__()
        self.theme, self._heading = theme, heading
        self.entries: tuple[Entry, ...] = ()
        self._font = theme.font(12 if heading else 11)
        self._metrics = QFontMetricsF(self._font)
        self._line = round(self._metrics.height() + 3 * theme.zoom)
        self._boxes: list[QRectF] = []
        self._depth, self._width = 0, 0.0

    def lay_out(self, entries: Sequence[Entry], width: float) -> int:
        """Flow the entries into rows, and return their height. A heading has just one row."""
        if (tuple(entries), width) != (self.entries, self._width):
            self.entries, self._width, self._boxes = tuple(entries), width, []
            left, top = 0.0, 0
            for entry in entries:
                size = self._swatch(entry) + self._metrics.horizontalAdvance(
                    entry.reserve or entry.text
                )
                if left and left + size > width:
                    if self._heading:
                        break
                    left, top = 0, top + self._line
                self._boxes.append(QRectF(left, top, min(size + 2, width - left), self._line))
                left += size + 12 * self.theme.zoom
            self._depth = top + self._line if entries else 0
            self.resize(width, self._depth)
            self.update()
        return self._depth

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme = self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        for entry, box in zip(self.entries, self._boxes, strict=False):
            swatch, middle = self._swatch(entry), box.center().y()
            end = box.left() + swatch - 5 * theme.zoom
            if entry.line is not None:
                pen = QPen(entry.line)
                pen.setCosmetic(False)
                painter.setPen(pen)
                painter.drawLine(QPointF(box.left() + 1, middle), QPointF(end, middle))
            if entry.dot is not None:
                painter.setPen(QPen(entry.dot, 1.2 * theme.zoom))
                painter.setBrush(theme.paper if entry.hollow else entry.dot)
                radius = 2.8 * theme.zoom
                painter.drawEllipse(QPointF((box.left() + end) / 2, middle), radius, radius)
            words = box.adjusted(swatch, 0, 0, 0)
            painter.setPen(theme.ink if self._heading and swatch else theme.muted)
            painter.drawText(
                words,
                Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine,
                self._metrics.elidedText(entry.text, Qt.TextElideMode.ElideRight, words.width()),
            )

    def _swatch(self, entry: Entry) -> float:
        if entry.line is not None:
            return 28 * self.theme.zoom
        return 0 if entry.dot is None else 13 * self.theme.zoom
