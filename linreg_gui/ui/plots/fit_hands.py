"""The mouse on the fit plot: drag the line to guess a fit, or add, move and delete points."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsSceneMouseEvent

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.guessing import cell, freedoms, nearest_row, through, typical_cells
from linreg_gui.charts.scatter import section
from linreg_gui.charts.viewport import Viewport
from linreg_gui.data.editing import with_cells, with_row, without_rows
from linreg_gui.data.table import Table
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.ui.plots.cloud import Cloud
from linreg_gui.ui.plots.layer import Layer
from linreg_gui.ui.plots.marks import draw_points, draw_tag
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.workspace.workspace import Workspace

Drag = Callable[[QPointF], None]

_REACH = 8
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class FitHands(Layer):
    def __init__(self, pane: Pane, workspace: Workspace) -> None:
        super().__init__(pane, depth=30)
        self._workspace = workspace
        self._frame: Frame | None = None
        self._run: RunFrame | None = None
        self._drag: Drag | None = None
        self._hovered = False
        self.setAcceptedMouseButtons(_LEFT | _RIGHT)

    def follow(self, frame: Frame, cloud: Cloud, run: RunFrame | None) -> None:
        """`run` is the one whose line can be dragged."""
        self._frame, self._cloud, self._run = frame, cloud, run
        self.setVisible(cloud.feature is not None and not cloud.categorical)
        self._feature = cloud.feature or 0

    def handles(self) -> tuple[Floats, Floats]:
        """One for each way that the line can move, in the data's units, kept within the view."""
        cloud = self._cloud
        if not self._run or not self._frame or self._frame.view.edit_points:
            return np.empty(0), np.empty(0)
        count, inset = freedoms(cloud.problem, self._feature).shape[1], 7 * self.theme.zoom
        view = self.view
        corners = [(0.15 * view.width, inset), (0.85 * view.width, view.height - inset)]
        x, (top, bottom) = view.points(np.array(corners)).T
        x = np.sort(x[np.argsort(-np.abs(x))[:count]])
        return x, np.clip(np.nan_to_num(self._heights(x)), bottom, top)

    def hoverEvent(self, event: Any) -> None:
        hovered, shape = not event.isExit(), None
        if hovered and self._frame:
            if not self._frame.view.edit_points:
                shape = Qt.CursorShape.SizeVerCursor if self._grip(event.pos()) else None
            elif self._cloud.dense or self._row_at(event.pos()) is None:
                shape = Qt.CursorShape.CrossCursor
            else:
                shape = Qt.CursorShape.SizeAllCursor
        if shape is None:
            self.unsetCursor()
        else:
            self.setCursor(shape)
        if hovered != self._hovered:
            self._hovered = hovered
            self.update()

    def mousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        event.ignore()
        # Rows are known by number, which an edit that is not yet drawn may have changed.
        if not self._frame or not self._workspace.frame_is_fresh or self._drag:
            return
        if not self._frame.view.edit_points:
            self._drag = self._grip(event.pos()) if event.button() == _LEFT else None
            event.setAccepted(self._drag is not None)
        elif (row := self._row_at(event.pos())) is not None:
            event.accept()
            if event.button() == _RIGHT:
                self._edit_table(lambda table: without_rows(table, [row]))
            else:
                self._drag = lambda at: self._move_point(row, at)

    def mouseMoveEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if self._drag:
            self._drag(event.pos())

    def mouseReleaseEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.button() == _LEFT:
            self._drag = None
            self._workspace.release()

    def mouseClickEvent(self, event: Any) -> None:
        """A press on no point that did not turn into a pan."""
        adding = self._frame and self._frame.view.edit_points and not event.double()
        if adding and event.button() == _LEFT:
            event.accept()
            cells = typical_cells(self._cloud.problem) | self._cells(event.pos())
            self._edit_table(lambda table: with_row(table, cells))

    def _heights(self, x: Floats) -> Floats:
        assert self._run
        with np.errstate(all="ignore"):
            return section(self._cloud.problem, self._feature, x) @ self._run.now.theta

    def _grip(self, at: QPointF) -> Drag | None:
        """What dragging from here does: a handle swings the line, and the rest of it lifts it."""
        x, y = self.handles()
        if not len(x) or not self._run:
            return None
        reach, view = _REACH * self.theme.zoom, self.view
        across, down = view.pixels(np.column_stack([x, y])).T
        moving = np.hypot(across - at.x(), down - at.y()) <= reach + 2
        if not moving.any():
            beside = self._point(at)[0] + view.pixel[0] * np.array([-reach, 0, reach]) / 2
            gaps = view.pixels(np.column_stack([beside, self._heights(beside)]))[:, 1] - at.y()
            if not (gaps.min() < reach / 2 + 1 and gaps.max() > -reach / 2 - 1):
                return None
            moving[:] = True
        problem, theta = self._cloud.problem, self._run.now.theta
        if self._run.now.status == "diverged":
            theta = np.zeros(problem.size)

        def drag(to: QPointF) -> None:
            heights = y + moving * (to.y() - at.y()) * view.pixel[1]
            start = tuple(through(problem, self._feature, theta, x, heights).tolist())
            self._workspace.look(step=0)
            self._workspace.edit(lambda e: e.with_run(None, start=start), dragging=True)

        return drag

    def _row_at(self, at: QPointF) -> int | None:
        reach = np.abs(self.view.pixel) * _REACH * self.theme.zoom
        return nearest_row(self._cloud.problem.dataset, self._feature, self._point(at), reach)

    def _point(self, at: QPointF) -> Floats:
        return self.view.points(np.array([at.x(), at.y()]))

    def _cells(self, at: QPointF) -> dict[str, float]:
        columns = self._cloud.column, self._cloud.problem.dataset.target
        placed = zip(columns, self._point(at), np.abs(self.view.pixel), strict=True)
        return {column.name: cell(column, value, pixel) for column, value, pixel in placed}

    def _move_point(self, row: int, at: QPointF) -> None:
        cells = self._cells(at)
        self._edit_table(lambda table: with_cells(table, row, cells), dragging=True)

    def _edit_table(self, change: Callable[[Table], Table], dragging: bool = False) -> None:
        self._workspace.edit(lambda e: replace(e, table=change(e.table)), dragging)

    def render(self, painter: QPainter, window: Viewport) -> None:
        run, theme = self._run, self.theme
        if not run or not (self._hovered or run.now.step == 0):
            return
        handles = np.column_stack(self.handles())
        colour = theme.run_colour(run.style.colour)
        draw_points(painter, window, handles, 5 * theme.zoom, theme.paper, colour)
        if len(handles) and run.now.step == 0 and (self._hovered or run.run.start):
            x, y = window.pixels(handles[-1]).tolist()
            words = f"cost {number(run.now.cost)}, best {number(run.plan.problem.minimum)}"
            # On the side of the line that is away from the data, if there is room.
            best = (
                section(self._cloud.problem, self._feature, handles[-1:, 0])
                @ run.plan.problem.optimum
            )
            gap = 20 * theme.zoom * (1 if handles[-1, 1] < best[0] else -1)
            at = QPointF(x, y + (gap if 0 < y + 1.4 * gap < window.height else -gap))
            draw_tag(
                painter, window, theme, words if run.run.start else "drag to guess", at, theme.ink
            )
