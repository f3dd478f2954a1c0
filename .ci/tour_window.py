"""Open the installed window, visit every example, lesson and page, and print what was seen."""

import json
import os
import sys
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser

import linreg_gui
from linreg_gui.ui.main_window import MainWindow


def visit(window: MainWindow, action: QAction) -> str:
    """Run an example or a lesson to its end, draw it, and return what tells it from the others."""
    for command in (action, window.commands["finish"]):
        command.trigger()
        while not window.workspace.idle:
            QTest.qWait(5)
    window.grab()
    shown = window.workspace.frame.experiment
    return shown.lesson.title if shown.lesson else shown.table.name


def read(window: MainWindow, page: str) -> str:
    window.commands[page].trigger()
    return window.findChildren(QTextBrowser, "page")[-1].toPlainText()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["LINREG_GUI_HOME"] = str(Path.cwd() / "home")
    faults = []
    sys.excepthook = lambda *error: (faults.append(repr(error[1])), sys.__excepthook__(*error))
    QApplication([])
    qInstallMessageHandler(lambda _kind, _where, message: faults.append(message))
    window = linreg_gui.show([0, 1, 2, 3], [1, 2, 6, 7])
    seen = {
        menu: [visit(window, action) for action in window.commands.menus[menu].actions()]
        for menu in ("examples", "lessons")
    }
    pages = {page: read(window, page) for page in ("guide", "about")}
    has_icon = not window.windowIcon().pixmap(32).isNull()
    window.close()
    # The offscreen platform has no window manager to talk to, and says so.
    faults = [fault for fault in faults if "This plugin does not support" not in fault]
    print(json.dumps(seen | pages | {"icon": has_icon, "faults": faults}))


if __name__ == "__main__":
    main()
