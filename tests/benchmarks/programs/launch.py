"""Start the command on a CSV, take one step, paint it, print θ₁ and leave at once."""

import os
import sys

from linreg_gui.cli import loading, main

load = loading.load


def load_and_watch(name):
    """The command does its own importing, since the order and the manner are part of its speed."""
    module = load(name)
    if name == "linreg_gui.ui.app":
        open_window = module.open_window
        module.open_window = lambda *arguments: step(open_window(*arguments))
    return module


def step(window):
    from PySide6.QtCore import QTimer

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


loading.load = load_and_watch
sys.exit(main([sys.argv[1], "--alpha", "0.4", "--scale", "zscore-pop"]))
