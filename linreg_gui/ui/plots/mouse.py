"""The mouse over one plot. Whatever the plot does not take for itself zooms and pans."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsSceneMouseEvent, QToolTip

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.chart import Chart
from linreg_gui.charts.plot import Cursor, DragHandler, Hint, Plot
from linreg_gui.ui.text import as_markup
from linreg_gui.workspace.workspace import Workspace

_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_FURTHEST = 1e305
"""Short enough of the largest float that one more spin of the wheel cannot overflow."""
_CURSORS: dict[Cursor, Qt.CursorShape] = {
    "arrow": Qt.CursorShape.ArrowCursor,
    "point": Qt.CursorShape.PointingHandCursor,
    "move": Qt.CursorShape.SizeAllCursor,
    "move_across": Qt.CursorShape.SizeHorCursor,
    "move_up": Qt.CursorShape.SizeVerCursor,
    "cross": Qt.CursorShape.CrossCursor,
    "grab": Qt.CursorShape.OpenHandCursor,
}


class MouseArea(pg.ViewBox):  # type: ignore[misc]
    """It lies over a chart's area, and draws nothing."""

    zoomed = Signal(object, object)
    """The plot, and the ranges that the user has chosen for it."""
    pointed = Signal()
    """The mouse has moved over a plot whose marks follow it."""

    plot: Plot

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(enableMenu=False)
        self._workspace = workspace
        self._followed: object = None
        self._hint = Hint()
        self._drag: DragHandler | None = None
        self._pressed_at: Floats | None = None
        """Until a press has turned into a drag."""
        self._double = False
        self.disableAutoRange()
        self.setLimits(xMin=-_FURTHEST, xMax=_FURTHEST, yMin=-_FURTHEST, yMax=_FURTHEST)
        self.sigRangeChangedManually.connect(self._announce_zoom)

    def follow(self, plot: Plot, chart: Chart) -> None:
        self.plot, viewport = plot, chart.viewport
        if (state := (plot, plot.equal_axes, chart.area, viewport)) != self._followed:
            self._followed = state
            self.setGeometry(QRectF(*chart.area))
            self.setMouseEnabled(y=plot.zooms_up)
            self.setAspectLocked(plot.equal_axes)
            self.setRange(xRange=viewport.across, yRange=viewport.up, padding=0)

    def arrow_key(self, across: int, up: int) -> None:
        if not self.plot.arrow_key(across, up, self._workspace):
            (left, right), (bottom, top) = self.viewRange()
            self.translateBy(x=across * (right - left) / 10, y=up * (top - bottom) / 10)
            self._announce_zoom()

    def magnify(self, factor: float) -> None:
        self.scaleBy((1 / factor, 1 / factor))
        self._announce_zoom()

    def hoverEvent(self, event: Any) -> None:
        self.plot.pointer = pixel = None if event.isExit() else _pixel(event.pos())
        if pixel is None:
            self._show(Hint())
        elif event.buttons() == Qt.MouseButton.NoButton:
            self._show(self.plot.hover(pixel) or Hint())
        else:
            self._show(Hint(self._hint.cursor if self._drag else "arrow"))
        if self.plot.follows_pointer:
            self.pointed.emit()

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.button() != _LEFT:
            event.setAccepted(self._drag is not None)
            return
        self._pressed_at = _pixel(event.pos())
        self._double = event.type() == QEvent.Type.GraphicsSceneMouseDoubleClick
        self._drag = self.plot.drag(self._pressed_at, self._workspace)
        # A press that is ignored comes back from pyqtgraph, as a click or a pan.
        event.setAccepted(self._drag is not None)

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        pixel, pressed = _pixel(event.pos()), self._pressed_at
        moving = pressed is None or np.hypot(*(pixel - pressed)) >= self.plot.drag_threshold
        if self._drag and moving:
            self._pressed_at = None
            self._drag(pixel)

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.button() == _LEFT:
            self._drag = None
            if self._pressed_at is None:
                self._workspace.release()
            elif not self._double:
                self.plot.click(self._pressed_at, self._workspace)

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.button() == _RIGHT:
            self.plot.right_click(_pixel(event.pos()), self._workspace)
        elif event.button() == _LEFT and not event.double():
            self.plot.click(_pixel(event.pos()), self._workspace)

    def _show(self, hint: Hint) -> None:
        view = self.getViewWidget()
        if hint.tooltip and self.plot.pointer is not None:
            at = view.mapFromScene(self.mapToScene(*self.plot.pointer.tolist()))
            QToolTip.showText(view.viewport().mapToGlobal(at), as_markup(hint.tooltip), view)
        elif self._hint.tooltip:
            QToolTip.hideText()
        if hint.row is not None and self._workspace.view.shows_shares:
            self._workspace.look(marked_row=hint.row)
        if hint.cursor != self._hint.cursor:
            self.setCursor(_CURSORS[hint.cursor])
        self._hint = hint

    def _announce_zoom(self, *_: object) -> None:
        self._followed = None
        self.zoomed.emit(self.plot, tuple(map(tuple, self.viewRange())))


def _pixel(position: QPointF) -> Floats:
    return np.array([position.x(), position.y()])
