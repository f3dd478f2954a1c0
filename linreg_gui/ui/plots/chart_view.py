"""The widget that shows a `PlotLayout`, and passes the mouse and the keys to its plots."""

from collections.abc import Iterator

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from linreg_gui.charts.layout import Drawing, PlotLayout
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.plots.drawer import Drawer
from linreg_gui.ui.plots.mouse import MouseArea
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 1.25, _Key.Key_Equal: 1.25, _Key.Key_Minus: 0.8}
_NEED_THE_DRAWING = {
    QEvent.Type.Paint,
    QEvent.Type.Wheel,
    QEvent.Type.MouseMove,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.MouseButtonDblClick,
}


class ChartView(pg.GraphicsView):  # type: ignore[misc]
    zoomed = Signal()
    """The user has moved or reset the view, which may change the studies."""

    def __init__(self, theme: Theme, workspace: Workspace) -> None:
        super().__init__(background=theme.paper)
        self.content = PlotLayout(theme.chart_style, workspace.zooms)
        self._theme, self._workspace = theme, workspace
        self._drawer = Drawer(theme, on_screen=True)
        self._drawing: tuple[Box, Drawing] | None = None
        self._frame: Frame | None = None
        self._making: object = None
        """The drawing that is being made in parts, unless something has since changed."""
        self._taking: Iterator[None] = iter(())
        self._held: tuple[Box, Drawing] | None = None
        """The last frame's drawing, which stays on screen while the next is prepared."""
        self._seen = False
        """Whether the last frame was painted. In a minimized window none is worth preparing."""
        self._mouse_areas: list[MouseArea] = []
        # The scene's items draw nothing, so their changes need no repainting.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(120, 90)

    def take(self, frame: Frame) -> Iterator[None]:
        """Return the parts of the work that are left. Whatever needs the plots finishes them."""
        if frame is not self._frame:
            self._held, self._drawing = self._held or self._drawing, None
            self._frame, self._taking = frame, self.content.update_in_parts(frame)
        return self._taking

    def prepare(self) -> Iterator[None]:
        """Make the drawing and its pictures, so that little is left for the paint."""
        if not self._seen:
            return
        room = self._room
        self._making = making = self.content.draw_in_parts(room.width, room.height)
        for made in making:
            if made:
                self._keep(room, made)
            yield
            if self._making is not making:
                return
        yield from self._drawer.prepare(self.drawing().marks, self._room, self.devicePixelRatioF())

    def show_taken(self) -> None:
        self._finish_taking()
        self._held, self._seen = None, False
        self.viewport().update()

    def reframe(self) -> None:
        self._finish_taking()
        self.content.reframe()
        self._redraw()
        self.zoomed.emit()

    def drawing(self) -> Drawing:
        """It is made only when needed, so a frame or a size that is never seen costs little."""
        if self._drawing and self._drawing[0] == self._room:
            return self._drawing[1]
        self._finish_taking()
        self._making = None
        self._keep(self._room, made := self.content.draw(self.width(), self.height()))
        return made

    def viewportEvent(self, event: QEvent) -> bool:
        paints_held = event.type() == QEvent.Type.Paint and self._held
        if event.type() in _NEED_THE_DRAWING and self.content.plots and not paints_held:
            self.drawing()
        # The scene has no tooltips of its own, and saying so would hide those of the plots.
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def paintEvent(self, _event: QPaintEvent) -> None:
        """The scene's items draw nothing, so the scene is not painted."""
        self.scene().prepareForPaint()
        self._seen = True
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), self._theme.paper)
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        if shown := self._held or self._drawing:
            room, drawing = shown
            self._drawer.draw(painter, drawing.marks, room, forget=not self._held)
        if self.hasFocus():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(self._theme.accent, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def focusInEvent(self, _event: QEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, _event: QEvent) -> None:
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.reframe()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        self.drawing()
        if key in _ARROWS:
            self._mouse_areas[0].arrow_key(*_ARROWS[key])
        elif key in _ZOOMS:
            self._mouse_areas[0].magnify(_ZOOMS[key])
        else:
            event.ignore()

    @property
    def _room(self) -> Box:
        return Box(0, 0, self.width(), self.height())

    def _finish_taking(self) -> None:
        for _ in self._taking:
            pass

    def _keep(self, room: Box, drawing: Drawing) -> None:
        self._drawing, areas = (room, drawing), self._mouse_areas
        while len(areas) < len(drawing.charts):
            areas.append(area := MouseArea(self._workspace))
            area.zoomed.connect(self._zoom)
            area.pointed.connect(self._redraw)
            self.addItem(area)
        for area, plot, chart in zip(areas, self.content.plots, drawing.charts, strict=False):
            area.follow(plot, chart)
        for index, area in enumerate(areas):
            area.setVisible(index < len(drawing.charts))

    def _zoom(self, plot: Plot, ranges: Ranges) -> None:
        self.content.zoom(plot, ranges)
        self._redraw()
        self.zoomed.emit()

    def _redraw(self) -> None:
        self._drawing = self._making = None
        self.viewport().update()
