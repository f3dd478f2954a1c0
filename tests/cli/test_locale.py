"""The real command, where the locale knows only ASCII."""

import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def python(tmp_path):
    (tmp_path / "données.csv").write_text("Größe,温度\n1,0\n3,1\n5,2\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment)

    return run


pytestmark = pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="cannot name files")
FIT = ("-m", "linreg_gui", "fit", "données.csv", "--target", "Größe", "--format")


def test_files_and_columns_are_found_by_their_names(python):
    report = json.loads(python(*FIT, "json"))
    assert (report["data"]["table"], report["data"]["target"]) == ("données.csv", "Größe")
    assert report["exact"]["coefficients"] == {"温度": pytest.approx(2)}


def test_an_exported_script_prints_names_that_the_terminal_lacks(python):
    python(*FIT, "python", "--output", "é.py")
    name, coefficient = python("é.py").splitlines()[-1].split(b" = ")
    assert (name.strip(), float(coefficient)) == (rb"'\u6e29\u5ea6'", pytest.approx(2))
