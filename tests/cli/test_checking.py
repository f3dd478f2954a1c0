"""`linreg-gui check`, and the manual's examples of it."""

import io
import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

from linreg_gui.cli import main
from linreg_gui.diagnosis.check.faults import FAULTS
from tests.learners import FAULTY, RIGHT, UNPROVABLE, run
from tests.problems import ordinary

X, Y = ordinary(features=2)
PAGE = (Path(__file__).parents[2] / "docs" / "check.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("houses.csv", np.c_[X, Y], delimiter=",", header="area,age,price", comments="")


def save(loop, name="log.csv", x=X):
    thetas, costs = run(loop, x, Y, 0.01, 30)
    np.savetxt(name, np.c_[thetas, costs], delimiter=",")


@pytest.mark.parametrize(
    ("loop", "status", "finding"),
    [
        (RIGHT["mse"], 0, "correct"),
        (FAULTY["stale"], 1, "stale"),
        (UNPROVABLE["shuffled batches"], 3, "unexplained"),
    ],
)
def test_the_exit_status_says_what_was_found(loop, status, finding, capsys):
    save(loop)
    assert main(["check", "houses.csv", "log.csv", "--alpha", "0.01", "--format", "json"]) == status
    report = json.loads(capsys.readouterr().out)
    assert report["finding"] == finding
    assert [key for key in report if f"`{key}`" not in PAGE] == []


@pytest.mark.parametrize("options", ["", "--scale minmax --cost mse --method momentum --l2 0.1"])
def test_the_history_that_fit_writes_is_correct(options, capsys):
    main(f"fit houses.csv --alpha 0.1 --steps 40 --history log.csv {options}".split())
    capsys.readouterr()
    assert main(["check", "houses.csv", "log.csv", *options.split()[6:]]) == 0
    assert capsys.readouterr().out.startswith("Correct")


def test_lines_that_the_loop_left_out_may_be_named():
    np.savetxt("log.csv", run(RIGHT["plain"], X[2:], Y[2:], 0.01, 30)[0], delimiter=",")
    assert main(["check", "houses.csv", "log.csv"]) == 3
    assert main(["check", "houses.csv", "log.csv", "--leave-out", "2", "3"]) == 0


def test_printed_lines_may_be_piped_in(monkeypatch, capsys):
    thetas, _ = run(FAULTY["sequential"], X[:, 0], Y, 0.01, 30)
    lines = "".join(f"step {k}: w = {w:.6f}, b = {b:.6f}\n" for k, (b, w) in enumerate(thetas))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert main(["check", "houses.csv", "-", "--features", "area"]) == 1
    assert "It changes b before it computes the slope for w" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("houses.csv", "required: LOG"),
        ("houses.csv nothing.csv", "no file"),
        ("houses.csv .", "cannot be read"),
        ("- -", "Only one"),
        ("log.csv houses.csv", "table first"),
        ("houses.csv log.csv --alpha fast", "alpha must be"),
        ("houses.csv log.csv --degree 3", "choose the features"),
    ],
)
def test_bad_input(arguments, words, capsys):
    Path("log.csv").write_text("step,theta0,theta1,theta2\n0,0,0,0\n1,1,2,3\n", encoding="utf-8")
    assert main(["check", *arguments.split()]) == 2
    assert words in capsys.readouterr().err


def test_the_examples_of_the_manual_run_and_print_what_it_shows(capsys):
    def blocks(language):
        return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)

    exec("".join(blocks("python")), {})
    assert capsys.readouterr().out == blocks("text")[0]
    save(RIGHT["plain"])
    save(RIGHT["plain"], "printed.txt", X[:, 0])
    assert {main(shlex.split(line)[1:]) for line in "".join(blocks("sh")).splitlines()} == {0}
    assert [name for name in FAULTS if f"| `{name}` |" not in PAGE] == []
