"""Take the README's picture of the window: python scripts/make_picture.py"""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from linreg_gui.ui.app import open_window

PICTURE = Path(__file__).parents[1] / "docs" / "window.png"


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    app = QApplication(["linreg-gui"])
    app.setStyle("Fusion")
    window = open_window()
    window.showNormal()
    window.resize(1280, 720)
    workspace = window.workspace
    for act in (window.runs.compare_rates, lambda: workspace.look(step=12, selected=4)):
        act()
        while not workspace.idle:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    window.grab().save(str(PICTURE))
    window.close()


if __name__ == "__main__":
    # An empty home, so that nobody's own layout or theme is in the picture.
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINREG_GUI_HOME"] = home
        main()
