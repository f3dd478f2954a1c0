"""Take the manual's pictures of the window: python scripts/make_pictures.py"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageQt
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.basics.errors import unwatched
from linreg_gui.ui.app import open_window
from linreg_gui.ui.dialogs.check import CheckDialog
from linreg_gui.ui.dialogs.maths import MathsDialog
from linreg_gui.ui.figures.gif import GifWriter
from linreg_gui.ui.main_window import MainWindow
from linreg_gui.ui.panels.data import DataPanel
from linreg_gui.ui.panels.hyperparameters import Hyperparameters
from linreg_gui.ui.panels.message_bar import MessageBar
from linreg_gui.ui.panels.transport import Transport

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "docs" / "pictures"
BADGE = QColor("#c2185b")


@contextmanager
def new_window() -> Iterator[MainWindow]:
    """With an empty home, so that nobody's own layout or theme is in the picture."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINREG_GUI_HOME"] = home
        window = open_window()
        window.showNormal()
        window.resize(1280, 720)
        settle(window)
        yield window
        window.close_unasked()


def settle(window: MainWindow) -> None:
    QTest.qWait(50)
    while not window.workspace.idle:
        QTest.qWait(50)


def use(window: MainWindow, command: str) -> None:
    window.commands[command].trigger()
    settle(window)


def grab(window: MainWindow) -> QImage:
    settle(window)
    return window.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)


def save(picture: QImage, name: str) -> None:
    ImageQt.fromqimage(picture).save(PICTURES / name, optimize=True)


def film(window: MainWindow) -> Iterator[tuple[QImage, int]]:
    """Five rates together and then side by side: each picture, and its milliseconds."""
    use(window, "sweep")
    for steps in (
        [*range(13), 14, 16, 19, 22, 26, 31, 38, 47, 60, 80, 110, 150, 220, 300],
        [*range(9), 10, 12, 15, 19, 24, 31, 40, 55, 80, 120, 190, 300],
    ):
        for step in steps:
            window.workspace.look(step=step)
            yield grab(window), 1600 if step == steps[-1] else 450 if step < 4 else 200
        use(window, "side_by_side")


def animation(window: MainWindow) -> None:
    pictures, milliseconds = zip(*film(window), strict=True)
    writer = GifWriter()
    # The palette comes from the first two, so they are one from the middle of each half.
    for place in sorted(range(len(pictures)), key=lambda place: place not in (12, 37)):
        picture = pictures[place]
        pixels = np.frombuffer(picture.constBits(), np.uint32) & 0xFFFFFF
        writer.add(place, pixels.reshape(picture.height(), -1))
    with (PICTURES / "descent.gif").open("wb") as stream:
        writer.write(stream, list(milliseconds), unwatched)


def first_screen(window: MainWindow) -> None:
    """Its parts are numbered as in the guide's table."""
    window.workspace.look(step=3)
    picture, find = grab(window), window.findChild
    # Each part, and a clear place for its number, as shares of its width and height.
    places = [
        (find(DataPanel), 0.92, -0.14),
        (find(Hyperparameters), 0.92, -0.09),
        (window.plots.fit, 0.8, 0.66),
        (window.plots.surface, 0.3, 0.66),
        (window.plots.curve, 0.8, 0.45),
        (window.readouts, 0.5, 0.45),
        (find(MessageBar), 0.53, 0.5),
        (find(Transport), 0.35, 0.5),
    ]
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, (part, across, down) in enumerate(places, 1):
            place = QPointF(across * part.width(), down * part.height())
            draw_badge(painter, part.mapTo(window, place), number)
    save(picture, "first-screen.png")


def draw_badge(painter: QPainter, centre: QPointF, number: int) -> None:
    badge = QRectF(0, 0, 30, 30)
    badge.moveCenter(centre)
    font = painter.font()
    font.setPixelSize(18)
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(Qt.GlobalColor.white)
    painter.setBrush(BADGE)
    painter.drawEllipse(badge)
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))


def mathematics(window: MainWindow) -> None:
    window.workspace.look(step=1)
    use(window, "mathematics")
    QTest.qWait(1000)  # Formulas are typeset a few at a time.
    save(window.findChild(MathsDialog).grab().toImage(), "mathematics.png")


def lesson(window: MainWindow) -> None:
    window.commands.menus["lessons"].actions()[2].trigger()
    settle(window)
    use(window, "next_page")
    save(grab(window), "lesson.png")


def check(window: MainWindow) -> None:
    """A loop that changes b before it computes the slope for w."""
    x, y = np.loadtxt(ROOT / "resources/examples/study.csv", delimiter=",", skiprows=1).T
    b, w, log = 0.0, 0.0, ""
    for step in range(1, 31):
        b -= 0.2 * np.mean(w * x + b - y)
        w -= 0.2 * np.mean((w * x + b - y) * x)
        log += f"step {step}: b = {b:.6f}, w = {w:.6f}\n"
    window.files.check_wanted.emit(log)
    while window.findChild(CheckDialog).isVisible():
        settle(window)
    save(grab(window), "check.png")


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication(["linreg-gui"])
    app.setStyle("Fusion")
    for take in (first_screen, mathematics, lesson, check, animation):
        with new_window() as window:
            take(window)


if __name__ == "__main__":
    main()
