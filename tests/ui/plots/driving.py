"""Put a plot on screen, work it with the real mouse, and read its pixels."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from linreg_gui.ui.plots.slot import PlotSlot

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def settle(qtbot, workspace):
    qtbot.waitUntil(lambda: workspace.idle, timeout=30_000)


def ranges(view, index=0):
    viewport = view.drawing().charts[index].viewport
    return np.array([viewport.across, viewport.up])


def channels(image):
    """(rows, columns, 3): red, green and blue."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return pixels[..., :3].astype(int)


class OnScreen:
    """The slot called "fit", "surface" or "curve", alone, following a workspace."""

    def __init__(self, qtbot, workspace, name):
        self.qtbot, self.workspace = qtbot, workspace
        self.slot = PlotSlot(name, name, None if name == "fit" else f"{name}_plot", workspace)
        qtbot.addWidget(self.slot)
        self.slot.resize(600, 400)
        workspace.framed.connect(self.draw)
        self.draw(workspace.frame)
        self.view = self.slot.view
        self.slot.show()
        self.settle()

    @property
    def ranges(self):
        return ranges(self.view)

    def draw(self, frame):
        self.slot.draw(frame, names_runs=False)
        self.workspace.want(self.slot.studies(frame))

    def settle(self):
        settle(self.qtbot, self.workspace)

    def look(self, **changes):
        self.workspace.look(**changes)
        self.settle()

    def pixel(self, x, y):
        chart = self.view.drawing().charts[0]
        pixel = chart.viewport.pixels(np.array([x, y])) + chart.area[:2]
        return QPoint(*pixel.round().astype(int).tolist())

    def hover(self, x, y):
        self.qtbot.mouseMove(self.view.viewport(), self.pixel(x, y))

    def click(self, x, y, button=LEFT):
        self.qtbot.mouseClick(self.view.viewport(), button, pos=self.pixel(x, y))
        self.settle()

    def drag(self, *points, release=True):
        viewport, (first, *rest) = self.view.viewport(), [self.pixel(*p) for p in points]
        self.qtbot.mouseMove(viewport, first)
        self.qtbot.mousePress(viewport, LEFT, pos=first)
        for point in rest:
            self.qtbot.mouseMove(viewport, point)
            self.settle()
        if release:
            self.qtbot.mouseRelease(viewport, LEFT, pos=rest[-1])
            self.settle()

    def shows(self, colour, x, y):
        """Whether the screen has a colour within two pixels of a point."""
        at, pixels = self.pixel(x, y), channels(self.view.viewport().grab().toImage())
        around = pixels[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3]
        return bool((np.abs(around - colour.getRgb()[:3]).max(axis=-1) < 50).any())
