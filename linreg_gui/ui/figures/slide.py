"""Lay plots out on a 16:9 slide, under a title, the step and the runs' names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem

from linreg_gui.basics.notation import counted, listed
from linreg_gui.charts.catalogue import PLOTS, drawable, plot_types
from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.marks import Layer
from linreg_gui.charts.viewport import Box
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.ui.figures.contents import FIGURES, plots_in
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.plots.catalogue import pane_types
from linreg_gui.ui.plots.drawer import Drawer
from linreg_gui.ui.plots.legend import Entry, Legend, run_entry
from linreg_gui.ui.theme import Theme

# In the window's pixels. A slide is these enlarged, so that a lone plot gets the larger type.
_LONE = QSize(720, 405)
_SEVERAL = QSize(896, 504)
_MARGIN, _TITLE, _CAPTION = 16, 26, 18
_MOST_NAMED = 3


class Slide:
    """A context on the GUI thread. Give it frames whose view is `view_for` the same key."""

    def __init__(self, frame: Frame, key: str, theme: Theme) -> None:
        self.theme = Theme(theme.dark, for_figure=True)
        self.size = _SEVERAL if key == "all" else _LONE
        self.title = _title(frame, key)
        self._frame, self._key = frame, key
        self._plots = [drawable(plot, frame) for plot in plots_in(frame.view, key)]
        self._canvases: dict[str, Canvas] = {}
        self._layouts = {p: PlotLayout(self.theme.chart_style) for p in self._plots if p in PLOTS}
        self._legend = Legend(self.theme)
        self._boxes = self._lay_out()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for canvas in self._canvases.values():
            canvas.hide()
            canvas.deleteLater()
        self._legend.deleteLater()

    def draw(self, frame: Frame) -> Iterator[None]:
        """Bring the plots up to a frame, pausing after each."""
        self._frame = frame
        for plot, box in zip(self._plots, self._boxes, strict=True):
            if layout := self._layouts.get(plot):
                layout.choose(plot, frame.view.side_by_side, names_runs=False)
                layout.update(frame)
                yield
                continue
            if plot not in self._canvases:
                self._canvases[plot] = canvas = self._canvas(plot, box.size())
                yield
                # Asking makes a pane, and a dozen made at once would stall the window.
                for count in range(len(frame.runs) if frame.view.side_by_side else 1):
                    canvas.studies(replace(frame, runs=frame.runs[: count + 1]))
                    yield
            self._canvases[plot].draw(frame)
            yield

    def lacking(self) -> list[Study[Any]]:
        """The studies that the plots want and the frame last drawn does not have."""
        parts: list[Canvas | PlotLayout] = [*self._canvases.values(), *self._layouts.values()]
        wanted = (study for part in parts for study in part.studies(self._frame))
        return [study for study in dict.fromkeys(wanted) if study not in self._frame.results]

    def blank(self, width: int) -> QImage:
        height = width * self.size.height() // self.size.width()
        return QImage(width, height, QImage.Format.Format_RGB32)

    def paint(self, painter: QPainter) -> Iterator[None]:
        """Fill the painter's device, pausing after each part."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scale = painter.device().width() / self.size.width()
        painter.scale(scale, scale)
        painter.fillRect(0, 0, self.size.width(), self.size.height(), self.theme.paper)
        self._paint_words(painter)
        drawer = Drawer(self.theme, on_screen=False)
        for plot, box in zip(self._plots, self._boxes, strict=True):
            if layout := self._layouts.get(plot):
                room = Box(0, 0, box.width(), box.height())
                for mark in layout.draw(room.width, room.height).marks:
                    drawer.draw(painter, [Layer(plot, [mark], (box.left(), box.top()), room)], room)
                    yield
                continue
            canvas = self._canvases[plot]
            # The scene could paint itself, but only all at once, and with wrong clipping in SVG.
            for item in canvas.scene().items(Qt.SortOrder.AscendingOrder):
                if item.isVisible() and not item.flags() & item.GraphicsItemFlag.ItemHasNoContents:
                    _paint_item(painter, item, box)
                    yield

    def _canvas(self, plot: str, size: QSize) -> Canvas:
        canvas = Canvas(self.theme, None)
        canvas.show_plot(plot, self._frame.view.side_by_side, names_runs=False)
        # Only a widget that has been shown lays itself out.
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        canvas.setUpdatesEnabled(False)
        canvas.resize(size)
        canvas.show()
        return canvas

    @property
    def _room(self) -> QRect:
        page = QRect(0, 0, self.size.width(), self.size.height())
        return page.adjusted(_MARGIN, _MARGIN - 4, -_MARGIN, 4 - _MARGIN)

    def _lay_out(self) -> list[QRect]:
        room = self._room
        legend = self._legend.lay_out(self._entries(), room.width())
        # A canvas has margins of its own.
        room.adjust(-4, _TITLE + legend + 2, 10, 0)
        if len(self._plots) == 1:
            return [room]
        room.setTop(room.top() + 4)
        share = 0.38 if "scalings" in self._plots else 0.47
        left, half = round(share * room.width()), (room.height() - 6) // 2
        boxes = (
            QRect(room.left(), room.top(), left, half),
            room.adjusted(left + 10, 0, 0, 0),
            QRect(room.left(), room.top() + room.height() - half, left, half),
        )
        return [box.adjusted(0, _CAPTION, 0, 0) for box in boxes]

    def _entries(self) -> list[Entry]:
        frame = self._frame
        if frame.view.side_by_side or not any(
            (plot_types(plot) if plot in PLOTS else pane_types(plot))[0].shows_every_run
            for plot in self._plots
        ):
            return []
        return [self._entry(run) for run in frame.visible]

    def _entry(self, run: RunFrame) -> Entry:
        entry, longer = run_entry(self.theme, run), f"{run.label}, diverged"
        if run.now.status == "diverged":
            return replace(entry, text=longer)
        # An animation's legend must not shuffle when a run diverges.
        doomed = run.final and run.final.status == "diverged"
        return replace(entry, reserve=longer) if doomed else entry

    def _paint_words(self, painter: QPainter) -> None:
        frame, theme, room = self._frame, self.theme, self._room
        strip = QRectF(room.left(), room.top(), room.width(), _TITLE)
        if frame.visible and self._key != "penalty":
            font, last = theme.font(14), f"{frame.last_step:,}"
            step = f"Step {frame.step:,}" + f" of {last}" * frame.settled
            _write(painter, strip, step, font, theme.muted, Qt.AlignmentFlag.AlignRight)
            strip.adjust(0, 0, -QFontMetricsF(font).horizontalAdvance(f"Step {last} of {last}"), 0)
        _write(painter, strip.adjusted(0, 0, -12, 0), self.title, theme.font(17, True), theme.ink)
        for plot, box in zip(self._plots, self._boxes, strict=True):
            if len(self._plots) > 1:
                above = QRectF(box.left() + 4, box.top() - _CAPTION, box.width(), _CAPTION)
                _write(painter, above, FIGURES[plot], theme.font(13, True), theme.ink)
        self._legend.lay_out(self._entries(), room.width())
        painter.save()
        painter.translate(room.left(), room.top() + _TITLE)
        self._legend.paint(painter)
        painter.restore()


def _paint_item(painter: QPainter, item: QGraphicsItem, box: QRect) -> None:
    placing = item.sceneTransform()
    painter.save()
    painter.translate(box.topLeft())
    clip = QRectF(0, 0, box.width(), box.height())
    if item.isClipped():
        clip &= placing.mapRect(item.clipPath().boundingRect())
    painter.setClipRect(clip)
    painter.setTransform(placing, combine=True)
    painter.setOpacity(item.effectiveOpacity())
    item.paint(painter, QStyleOptionGraphicsItem(), None)
    painter.restore()


def _title(frame: Frame, key: str) -> str:
    dataset, plots = frame.problem.dataset, plots_in(frame.view, key)
    names = [feature.name for feature in dataset.features]
    features = listed(names) if len(names) <= _MOST_NAMED else counted(len(names), "feature")
    subject = FIGURES[drawable(plots[0], frame)] if len(plots) == 1 else "Gradient descent"
    return f"{subject}: {dataset.target.name} on {features}"


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    font: QFont,
    colour: QColor,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    fitted = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)
