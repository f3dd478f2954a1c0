"""A figure for the command line, where there may be no display."""

import os
import sys
from pathlib import Path

from linreg_gui.charts.figure_settings import Figure
from linreg_gui.charts.figures import view_for
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene
from linreg_gui.model.problem import Problem
from linreg_gui.ui.display import check_display
from linreg_gui.ui.figures.turns import finish

_USUAL = Figure()


def save_figure_headless(
    scene: Scene, path: Path, built: Problem | None = None, figure: Figure = _USUAL
) -> None:
    """`built` is the scene's problem, if that has been built already."""
    _start_qt()

    from linreg_gui.ui.figures.animation import animation_turns
    from linreg_gui.ui.figures.stills import still_turns

    if path.suffix.lower() == ".gif":
        finish(animation_turns(scene, figure, path, built=built))
    else:
        view = view_for(scene.view, figure.plot)
        frame = Engine().complete(Request(scene.experiment, view, built=built))
        finish(still_turns(frame, view, figure, path))


def _start_qt() -> None:
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets and widgets.QApplication.instance():
        return
    if sys.platform == "linux":
        # A desktop's theme would go looking for the desktop.
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QPA_PLATFORMTHEME="")
    else:
        # Windows and macOS always have a display, and offscreen Qt may find none of their fonts.
        os.environ.pop("QT_QPA_PLATFORM", None)
    check_display()

    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    # Remarks on the locale or the session are of no concern to a picture.
    qInstallMessageHandler(lambda *_: None)
    QApplication(["linreg-gui"])
    qInstallMessageHandler(None)
