"""Paint a slide, enlarged to fill an image or a page."""

from collections.abc import Generator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from linreg_gui.charts.slide import Slide
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.plots.drawer import Drawer
from linreg_gui.ui.theme import Theme


class SlidePainter:
    """For the GUI thread."""

    def __init__(self, frame: Frame, figure: str, dark: bool = False) -> None:
        self._theme = Theme(dark, for_figure=True)
        self._drawer = Drawer(self._theme, on_screen=False)
        self.slide = Slide(frame, figure, self._theme.chart_style)

    def blank_image(self, width: int) -> QImage:
        page = self.slide.page
        return QImage(width, int(width * page.height // page.width), QImage.Format.Format_RGB32)

    def paint_in_turns(self, device: QPaintDevice) -> Generator[None, None, None]:
        """Pause after each part."""
        page = self.slide.page
        with QPainter(device) as painter:
            painter.scale(scale := device.width() / page.width, scale)
            painter.fillRect(QRectF(*page), self._theme.paper)
            for mark in self.slide.marks():
                self._drawer.draw(painter, [mark], page)
                yield

    def paint(self, device: QPaintDevice) -> None:
        list(self.paint_in_turns(device))
