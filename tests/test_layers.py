"""The rules of the layers that import-linter cannot state."""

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


def test_fitting_a_table_loads_neither_lessons_nor_checks():
    program = "import sys, linreg_gui.cli.fitting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "linreg_gui.solving" in loaded
    assert not {"linreg_gui.experiment.lesson", "linreg_gui.diagnosis.check"} & set(loaded)
