"""The real command, where the locale knows only ASCII."""

import json
import os
import subprocess
import sys

import pytest


# Left alone, Python takes the C locale for UTF-8.
@pytest.fixture(params=[{}, {"PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}], ids=["C", "ASCII"])
def python(tmp_path, request):
    (tmp_path / "données.csv").write_text("Größe,温度\n1,0\n3,1\n5,2\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C"} | request.param

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment)

    return run


pytestmark = pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="cannot name files")
FIT = ("-m", "linreg_gui", "fit", "données.csv", "--target", "Größe", "--format")


def test_files_and_columns_are_found_by_their_names(python):
    report = json.loads(python(*FIT, "json"))
    assert (report["data"]["table"], report["data"]["target"]) == ("données.csv", "Größe")
    assert report["exact"]["coefficients"] == {"温度": pytest.approx(2)}


def test_an_exported_script_prints_its_names_in_utf8(python):
    python(*FIT, "python", "--output", "é.py")
    name, coefficient = python("é.py").decode().splitlines()[-1].split(" = ")
    assert (name.strip(), float(coefficient)) == ("'温度'", pytest.approx(2))


def test_a_saved_experiment_opens_by_its_name(python):
    python(*FIT, "text", "--features", "温度", "--save", "é.linreg")
    report = json.loads(python("-m", "linreg_gui", "fit", "é.linreg", "--format", "json"))
    assert (report["data"]["table"], report["data"]["features"]) == ("données.csv", ["温度"])


IN_THE_WINDOW = r"""
import json
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog
from linreg_gui.ui.app import open_window
from linreg_gui.workspace.preferences import Preferences

app = QApplication([])
window = open_window()
QFileDialog.getOpenFileName = lambda *_: ("donn\xe9es.csv", "")
window.findChild(QAction, "open").trigger()
while window.workspace.jobs.running or not window.workspace.idle:
    app.processEvents()
print(json.dumps([window.windowTitle(), [p.exists() for p in Preferences().recent_files()]]))
"""


def test_the_window_opens_and_remembers_a_file_chosen_in_a_dialog(python):
    title, remembered = json.loads(python("-c", IN_THE_WINDOW))
    assert title.startswith("données.csv") and remembered == [True]
