"""An optimizer that is added in one place is right everywhere, even with docstrings stripped."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import linreg_gui
from tests.problems import ordinary
from tests.textbook import Textbook

ADDED = """
from linreg_gui.optimize.formulas import Function

u = Symbol("u", "largest")
size = Function("|{}|", "np.abs({})", (g,))
METHODS["adamax"] = Method(
    "Adamax",
    memory={
        m: beta1 * m + (1 - beta1) * g,
        u: Function("max({}, {})", "np.maximum({}, {})", (beta2 * u, size + epsilon)),
    },
    step=alpha * m_unbiased / u,
    reach=0.1,
    keeps_gradients=beta1,
    keeps_squares=beta2,
)
METHODS["nag"] = Method("NAG", memory={v: (t - 1) / (t + 2) * v + g}, step=alpha * v)
"""
IN_THE_WINDOW = """
import json, sys
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
import linreg_gui
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.export.report import Export

app = QApplication([])
window = linreg_gui.show("table.csv", method=sys.argv[1], alpha=0.05, steps=300)
window.workspace.look(step=7, readout="step")
numbers = window.findChild(QLabel, "step_numbers")
while not (window.workspace.idle and numbers.text()):
    QTest.qWait(5)
frame = window.workspace.frame
run = frame.selected
export = Export(Outcome(frame.problem, [(run.plan, run.final)]))
script = "".join(FORMATS["python"].render(export))
print(json.dumps([run.now.theta.tolist(), run.final.theta.tolist(), numbers.text(), script]))
window.close()
"""
X, Y = ordinary()


def adamax(gradient):
    theta, mean, largest = np.zeros((3, 3))
    for count in range(1, 301):
        g = gradient(theta)
        mean, largest = 0.9 * mean + 0.1 * g, np.maximum(0.999 * largest, np.abs(g) + 1e-8)
        theta = theta - 0.05 * mean / (1 - 0.9**count) / largest
        yield theta


def nag(gradient):
    theta, velocity = np.zeros((2, 3))
    for count in range(1, 301):
        velocity = (count - 1) / (count + 2) * velocity + gradient(theta)
        theta = theta - 0.05 * velocity
        yield theta


def worked_out(text):
    python = text.translate(str.maketrans({"−": "-", "×": "*", "^": "**"}))
    return eval(re.sub(r"\|(.*)\|", r"abs(\1)", python))


@pytest.mark.parametrize("loop", [adamax, nag])
def test_it_is_right_in_the_window_the_worked_step_and_the_script(loop, tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-OO", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    copy = shutil.copytree(Path(linreg_gui.__file__).parent, tmp_path / "linreg_gui")
    with (copy / "optimize" / "rules.py").open("a", encoding="utf-8") as rules:
        rules.write(ADDED)
    np.savetxt(tmp_path / "table.csv", np.column_stack([X, Y]), delimiter=",")
    seventh, last, worked, script = json.loads(python("-c", IN_THE_WINDOW, loop.__name__))

    textbook = Textbook(X, Y)
    path = list(loop(textbook.gradient))
    assert seventh == pytest.approx(path[6]) and last == pytest.approx(path[-1])
    lines = [line.partition(" ← ") for line in worked.splitlines() if line]
    shown = []
    for name, _, equation in lines:
        formula, result = map(worked_out, equation.split(" = "))
        assert formula == pytest.approx(result, rel=1e-3)
        shown += [result] * name.startswith("θ")
    assert shown == pytest.approx(path[6], rel=1e-4)
    printed = re.findall(r"= (\S+)", python("-c", script))
    assert [*map(float, printed)] == pytest.approx(np.append(*textbook.in_data_units(path[-1])))
