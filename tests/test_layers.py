"""The one rule of the layers that import-linter cannot state."""

import subprocess
import sys

IMPORT_THE_WORKSPACE = """
import importlib, pkgutil, sys, linreg_gui.workspace as workspace
for module in pkgutil.walk_packages(workspace.__path__, "linreg_gui.workspace."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


def test_the_workspace_loads_no_widgets():
    loaded = subprocess.check_output([sys.executable, "-c", IMPORT_THE_WORKSPACE], text=True)
    assert "linreg_gui.workspace" in loaded.split()
    assert "PySide6.QtWidgets" not in loaded.split()
