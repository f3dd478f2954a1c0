"""Words written on a plot itself, beside what they name."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.theme import Theme, faded

_SIDES = ((0, -1), (0, 1), (1, 0), (-1, 0), (0.8, -0.8), (-0.8, -0.8), (0.8, 0.8), (-0.8, 0.8))
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Letterer:
    """Writes labels that stay in the window, and keep off each other and some pixels."""

    def __init__(
        self, painter: QPainter, theme: Theme, window: Viewport, avoided: Floats | None = None
    ) -> None:
        self._painter = painter
        self._room = QRectF(0, 0, window.width, window.height)
        self._avoided = np.zeros((0, 2)) if avoided is None else avoided
        self._font = theme.font(11)
        self.metrics = QFontMetricsF(self._font)
        self.taken: list[QRectF] = []
        self.backing = faded(theme.paper, 0.7)

    def box(self, text: str, x: float, y: float) -> QRectF:
        width, height = self.metrics.horizontalAdvance(text) + 4, self.metrics.height()
        return QRectF(x - width / 2, y - height / 2, width, height)

    def free(self, box: QRectF) -> bool:
        return self._room.contains(box) and not any(map(box.intersects, self.taken))

    def write(self, text: str, box: QRectF, colour: QColor, backed: bool = False) -> None:
        painter = self._painter
        if backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.backing)
            painter.drawRoundedRect(box, 3, 3)
        painter.setFont(self._font)
        painter.setPen(colour)
        painter.drawText(box, _CENTRED, text)
        self.taken.append(box)

    def reserve(self, pixels: Floats, radius: float) -> None:
        self.taken += [QRectF(x - radius, y - radius, 2 * radius, 2 * radius) for x, y in pixels]

    def beside(self, text: str, pixel: Floats, gap: float, colour: QColor) -> None:
        """Write on the emptiest side of a pixel, or not at all if there is no room."""
        centred = self.box(text, *pixel.tolist())
        across, up = centred.width() / 2 + gap, centred.height() / 2 + gap
        boxes = [centred.translated(QPointF(x * across, y * up)) for x, y in _SIDES]
        if boxes := [box for box in boxes if self.free(box)]:
            centres = np.array([(box.center().x(), box.center().y()) for box in boxes])
            reach = centred.width() / 2 + 4, centred.height() / 2 + 4
            covered = (np.abs(self._avoided - centres[:, None]) < reach).all(axis=2).sum(axis=1)
            self.write(text, boxes[covered.argmin()], colour, backed=True)


def symbol_of(frame: Frame, index: int) -> str:
    return frame.problem.symbols(frame.experiment.notation)[index]


def parameter_name(frame: Frame, index: int) -> str:
    """An element of θ, for an axis."""
    model, basis = frame.problem.model, frame.problem.dataset.basis
    scaled = "" if model.scale == "none" else "scaled "
    weights = [scaled + name for name in basis.names]
    bias = "intercept after scaling" if scaled or basis.recurrences else "intercept"
    return f"{symbol_of(frame, index)}: {([bias] * model.intercept + weights)[index]}"
