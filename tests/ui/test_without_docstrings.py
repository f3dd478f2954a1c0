import subprocess
import sys

from linreg_gui.files.lessons import lessons

OPEN_EVERY_LESSON = """
from PySide6.QtWidgets import QApplication, QMenu
from linreg_gui.ui.app import open_window

app = QApplication([])
window = open_window()
workspace = window.workspace
for action in window.findChild(QMenu, "lessons").actions():
    action.trigger()
    for changes in ({}, {"step": 1, "readout": "step"}):
        workspace.look(**changes)
        while workspace.jobs.running or not workspace.idle:
            app.processEvents()
        window.grab()
    print(workspace.frame.experiment.lesson.title)
"""


def test_every_lesson_opens_when_python_strips_docstrings():
    command = [sys.executable, "-OO", "-X", "utf8", "-c", OPEN_EVERY_LESSON]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True)
    assert "Traceback" not in done.stderr
    assert done.stdout.splitlines() == [lesson.title for lesson in lessons()]
