"""Paint a slide, enlarged to fill an image or a page."""

import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from linreg_gui.charts.figure_settings import Figure
from linreg_gui.charts.figures import with_studies
from linreg_gui.charts.slide import Slide
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.export.equations import equation_caption
from linreg_gui.ui.figures.turns import Turns, on_thread
from linreg_gui.ui.plots.drawer import Drawer
from linreg_gui.ui.theme import Theme

_TURN_SECONDS = 0.008
_PIXELS_A_TURN = 1_000_000


class SlidePainter:
    """For the GUI thread. Have it `take` each frame, the first too, before it paints."""

    def __init__(
        self, frame: Frame, figure: Figure, dark: bool = False, first: Frame | None = None
    ) -> None:
        self._theme = Theme(dark, for_figure=True)
        self._drawer = Drawer(self._theme, on_screen=False)
        self._results = frame.results
        self.slide = Slide(frame, figure, self._theme.chart_style, equation_caption, first)

    def take(self, frame: Frame, done: float) -> Turns[None]:
        """Do the studies that the frame needs, unless an earlier one has had them done."""
        yield done
        self.slide.update(frame := replace(frame, results=self._results))
        while missing := self.slide.missing_studies():
            frame = yield from on_thread(partial(with_studies, frame, missing), done, done)
            self.slide.update(frame)
        self._results = frame.results
        yield done

    def image(self, width: int, first: float, last: float) -> Turns[QImage]:
        paper = self.slide.paper
        height = round(width * paper.height / paper.width)
        image = QImage(width, height, QImage.Format.Format_RGB32)
        band = 1 + _PIXELS_A_TURN // width
        with QPainter(image) as painter:
            for top in range(0, height, band):
                painter.fillRect(0, top, width, band, self._theme.paper)
                yield first
        yield from self.paint(image, first, last)
        return image

    def paint(self, device: QPaintDevice, first: float, last: float) -> Turns[None]:
        page, resumed, turns = self.slide.page, time.perf_counter(), 0
        with QPainter(device) as painter:
            painter.scale(scale := device.width() / page.width, scale)
            if not isinstance(device, QImage):
                painter.fillRect(QRectF(*page), self._theme.paper)
            with closing(self._drawer.draw_in_parts(painter, self.slide.marks(), page)) as parts:
                for _ in parts:
                    if time.perf_counter() - resumed > _TURN_SECONDS:
                        # How many turns it will take is not known, so the end is only approached.
                        turns += 1
                        yield first + (last - first) * turns / (turns + 10)
                        resumed = time.perf_counter()
