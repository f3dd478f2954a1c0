import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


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
