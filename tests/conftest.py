import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from linreg_gui.ui.display import check_display

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if sys.platform == "win32":
    # Offscreen, Qt knows none of Windows' fonts. The typesetter brings DejaVu Sans, as Linux has.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(find_spec("ziafont").origin).parent / "fonts"))
    check_display()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep the user's own preferences and recovery files out of every test."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LINREG_GUI_HOME", str(home))
    return home


@pytest.fixture
def open_workspace(qtbot):
    """Make workspaces from scenes, each settled, and stop their threads afterwards."""
    from linreg_gui.workspace.workspace import Workspace

    opened = []

    def make(scene):
        opened.append(workspace := Workspace(scene))
        qtbot.waitUntil(lambda: workspace.idle, timeout=30_000)
        return workspace

    yield make
    for workspace in opened:
        workspace.close()


@pytest.fixture
def open_driver(qtbot):
    """Open real windows, and see that closing each leaves no thread behind."""
    from PySide6.QtCore import QEvent, QThread
    from PySide6.QtWidgets import QApplication

    from linreg_gui.ui.app import open_window
    from tests.driver import Driver

    windows = []

    def make(scene=None, opening=None):
        windows.append(window := open_window(scene, opening))
        window.destroyed.connect(lambda: windows.remove(window))
        return Driver(qtbot, window)

    yield make
    for window in windows:
        window.close_unasked()
        assert not any(thread.isRunning() for thread in window.workspace.findChildren(QThread))
        assert not window.workspace.jobs.running
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def app(open_driver):
    """The window as it first opens."""
    return open_driver()


@pytest.fixture
def choose_file(monkeypatch):
    """Stand in for the person at the system's file dialog."""
    from PySide6.QtWidgets import QFileDialog

    def choose(path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_, **__: (str(path), ""))
        return path

    return choose
