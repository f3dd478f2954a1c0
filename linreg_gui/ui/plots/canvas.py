"""A sheet that holds one plot, or a small one for each run, with its legend."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent

from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.ui.plots.axis import name_height, write_name
from linreg_gui.ui.plots.catalogue import pane_types
from linreg_gui.ui.plots.legend import Entry, Legend, run_entry
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_SHAPE = 1.25
"""The width over the height that a small plot is happiest with."""
_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 1.25, _Key.Key_Equal: 1.25, _Key.Key_Minus: 0.8}


class _SharedName(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.name = theme, ""

    def put(self, name: str, box: QRectF) -> None:
        self.setGeometry(box)
        if name != self.name:
            self.name = name
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        write_name(painter, self.theme, self.rect(), self.name)


class Canvas(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """Call `show_plot`, have the `studies` done, then `draw`. All of a figure is in the scene."""

    zoomed = Signal()
    """The user has moved or reset the view, which may change the studies."""

    _frame: Frame | None = None

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__()
        self.theme, self.workspace = theme, workspace
        self.key, self.side_by_side, self.names_runs = "fit", False, True
        self.panes: list[Pane] = []
        self.headings: list[Legend] = []
        self._made: dict[tuple[str, bool], list[Pane]] = {}
        self.legend = Legend(theme)
        self._names = (_SharedName(theme), _SharedName(theme))
        for item in (self.legend, *self._names):
            item.setParentItem(self.ci)
        self.setBackground(theme.paper)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 90)

    def show_plot(self, key: str, side_by_side: bool = False, names_runs: bool = True) -> None:
        """`key` is one of `catalogue.PLOTS`; `names_runs` puts the runs in the legend."""
        self.key, self.side_by_side, self.names_runs = key, side_by_side, names_runs

    def studies(self, frame: Frame) -> list[Study[Any]]:
        return [study for pane in self._panes_for(frame) for study in pane.studies(frame)]

    def draw(self, frame: Frame) -> None:
        self._frame, panes = frame, self._panes_for(frame)
        # A pane frames itself by its size, and its axes' sizes follow from what it draws.
        if panes != self.panes:
            for pane in {*self.panes, *panes}:
                pane.setVisible(pane in panes)
            self.panes = panes
            self._arrange(frame)
        for pane, runs in zip(panes, self._shares(frame), strict=False):
            pane.draw(frame, runs)
        self._arrange(frame)

    def reframe(self) -> None:
        for pane in self.panes:
            pane.reframe()
        if self._frame:
            self.draw(self._frame)
        self.zoomed.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._frame and not self.closed:
            self._arrange(self._frame)
            self.draw(self._frame)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.reframe()

    def viewportEvent(self, event: QEvent) -> bool:
        # The scene has no tooltips of its own, and saying so would hide those of the layers.
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self.panes[0].steer(*_ARROWS[key])
        elif key in _ZOOMS:
            self.panes[0].magnify(_ZOOMS[key])
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, _exposed: QRectF) -> None:
        if self.hasFocus():
            painter.setPen(QPen(self.theme.accent, 1))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def _shares(self, frame: Frame) -> list[tuple[RunFrame, ...]]:
        if self.side_by_side and frame.visible:
            return [(run,) for run in frame.visible]
        return [frame.visible] * len(self.panes)

    def _panes_for(self, frame: Frame) -> list[Pane]:
        key = self.key
        kinds = pane_types(key)
        if self.side_by_side:
            kinds = kinds[:1] * max(1, len(frame.visible))
        made = self._made.setdefault((key, self.side_by_side), [])
        for kind in kinds[len(made) :]:
            made.append(pane := kind(self.theme, self.workspace))
            pane.setParentItem(self.ci)
            pane.hide()
            pane.vb.sigRangeChangedManually.connect(self._follow)
        return made[: len(kinds)]

    def _follow(self, axes: object) -> None:
        """Small plots share their axes, so they zoom together."""
        moved = self.sender()
        if self.signalsBlocked():
            return
        self.blockSignals(True)
        for pane in self.panes if self.side_by_side else ():
            if pane.vb is not moved:
                pane.vb.setRange(moved.viewRect(), padding=0)
                pane.vb.sigRangeChangedManually.emit(axes)
        self.blockSignals(False)
        self.zoomed.emit()

    def _arrange(self, frame: Frame) -> None:
        if not self.panes:
            return
        zoom = self.theme.zoom
        room = QRectF(self.rect()).adjusted(4 * zoom, 2, -12 * zoom, -3 * zoom)
        entries: list[Entry] = []
        if self.names_runs and self.panes[0].shows_every_run and not self.side_by_side:
            entries += [run_entry(self.theme, run) for run in frame.visible]
        entries += self.panes[0].key_entries(frame)
        indent = 6 if self.side_by_side or len(entries) > 3 else self.panes[0].vb.x()
        self.legend.setPos(room.left() + indent, room.top())
        room.setTop(room.top() + self.legend.lay_out(entries, room.width() - indent) + 4 * zoom)
        titled = frame.visible if self.side_by_side else ()
        while len(self.headings) < len(titled):
            self.headings.append(heading := Legend(self.theme, heading=True))
            heading.setParentItem(self.ci)
        for index, heading in enumerate(self.headings):
            heading.setVisible(index < len(titled))
        for name in self._names:
            name.setVisible(self.side_by_side)
        if self.side_by_side:
            self._tile(room, titled)
            return
        gap = 12 * zoom
        width = (room.width() + gap) // len(self.panes)
        for index, pane in enumerate(self.panes):
            _put(pane, QRectF(room.left() + index * width, room.top(), width - gap, room.height()))

    def _tile(self, room: QRectF, runs: tuple[RunFrame, ...]) -> None:
        count, depth, gap = len(self.panes), name_height(self.theme), 10 * self.theme.zoom
        room = room.adjusted(depth, 0, 0, -depth)
        columns = _columns(count, room)
        for index, pane in enumerate(self.panes):
            pane.getAxis("left").share(numbered=index % columns == 0)
            pane.getAxis("bottom").share(numbered=index + columns >= count)
        left, bottom = self.panes[0].getAxis("left"), self.panes[-1].getAxis("bottom")
        across, up = self._names
        across.put(bottom.title, QRectF(room.left(), room.bottom(), room.width(), depth))
        up.put(left.title, QRectF(room.left() - depth, room.top(), depth, room.height()))
        room.adjust(left.thickness, 0, gap, gap / 2 - bottom.thickness)
        width, height = room.width() // columns, room.height() // math.ceil(count / columns)
        for index, pane in enumerate(self.panes):
            row, column = divmod(index, columns)
            box = QRectF(room.left(), room.top(), width - gap, height - gap / 2)
            box.translate(column * width, row * height)
            if runs:
                heading = self.headings[index]
                heading.setPos(box.topLeft())
                box.setTop(box.top() + heading.lay_out(self._title(runs[index]), box.width()))
            margins = pane.getAxis("left").thickness, pane.getAxis("bottom").thickness
            _put(pane, box.adjusted(-margins[0], 0, 0, margins[1]))

    def _title(self, run: RunFrame) -> list[Entry]:
        status = run.now.status
        return [run_entry(self.theme, run), *([] if status == "unfinished" else [Entry(status)])]


def _columns(count: int, room: QRectF) -> int:
    """The number of columns that gives the largest plots; of equals, the fullest grid."""

    def merit(columns: int) -> tuple[float, int]:
        rows = math.ceil(count / columns)
        width, height = room.width() / columns, room.height() / rows
        return min(width / _SHAPE, height) * math.sqrt(count / (rows * columns)), -columns

    return max(range(1, count + 1), key=merit)


def _put(pane: Pane, box: QRectF) -> None:
    pane.setGeometry(QRectF(box.toRect()))
    pane.layout.activate()
