"""Start the command on a CSV, take one step, paint it, print θ₁ and leave at once."""

import os
import sys

from PySide6.QtCore import QTimer

from linreg_gui.cli import main
from linreg_gui.ui import app

open_window = app.open_window


def open_and_step(*arguments):
    window = open_window(*arguments)
    workspace = window.workspace

    def follow(frame):
        # A large file is read behind the first example.
        if workspace.document.source is None or not workspace.frame_is_fresh:
            return
        if frame.step:
            QTimer.singleShot(0, leave)
        elif not workspace.view.step:
            window.commands["step"].trigger()

    def leave():
        window.repaint()
        print(workspace.frame.runs[0].now.theta[1], flush=True)
        os._exit(0)

    workspace.framed.connect(follow)
    workspace.refused.connect(lambda _: os._exit(2))
    follow(workspace.frame)
    return window


app.open_window = open_and_step
sys.exit(main([sys.argv[1], "--alpha", "0.4", "--scale", "zscore-pop"]))
