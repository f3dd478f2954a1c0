import csv
import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from linreg_gui.cli import main
from linreg_gui.files.overrides import NAMES

COMMAND = [sys.executable, "-m", "linreg_gui"]
posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no /dev/stdout")

_rng = np.random.default_rng(0)
X = _rng.normal(3, 2, (60, 2))
Y = 4 + X @ [2, -1] + _rng.normal(size=60)
LINE = np.linalg.lstsq(np.column_stack([np.ones(60), X]), Y)[0]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt(
        "t.csv", np.c_[X, Y], delimiter=",", header="größe,b,y", comments="", encoding="utf8"
    )
    return tmp_path / "t.csv"


@pytest.fixture
def command(capsys):
    return lambda line: (main(["fit", *line.split()]), *capsys.readouterr())


@pytest.fixture
def report(command):
    return lambda line: json.loads(command(f"{line} --format json")[1])


def test_the_report_goes_to_stdout_and_the_verdict_to_stderr(command):
    status, out, err = command("t.csv")
    assert status == 0
    assert err.startswith("Converges in")
    (row,) = [line.split() for line in out.splitlines() if line.startswith("größe")]
    assert [float(cell) for cell in row[1:]] == pytest.approx([LINE[1]] * 2, rel=1e-6)


def test_names_that_look_like_negative_numbers_arrive_as_typed(command):
    Path("-1.csv").write_text("x,-1e3 K\n1,2\n2,4\n3,7\n", encoding="utf-8")
    assert main(["fit", "-1.csv", "--target", "-1e3 K", "--output", "-2.json"]) == 0
    data = json.loads(Path("-2.json").read_text(encoding="utf-8"))["data"]
    assert (data["table"], data["target"]) == ("-1.csv", "-1e3 K")
    assert "arguments: -1e-3;" in command("t.csv -1e-3")[2]
    assert "'-1e-3'" in command("t.csv --format -1e-3")[2]


def test_options_reach_the_runs_in_order_and_negative_numbers_parse(report):
    runs = report("t.csv --alpha 0.3 1e-2 --start -1e-3 -.5 -2E1 --steps 0 --predict -1e0 2")[
        "runs"
    ]
    assert [run["alpha"] for run in runs] == [0.3, 0.01]
    assert runs[1]["theta"] == [-0.001, -0.5, -20]
    settings = report("t.csv --no-intercept --target 1 --steps 1e3 --branch 5 .01 --branch 9 .02")
    assert settings["data"]["target"] == "größe" and settings["exact"]["intercept"] == 0
    assert settings["runs"][0]["settings"]["branches"] == [[5, 0.01], [9, 0.02]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--alpha 9", 3),
        ("--alpha 9 --steps 3", 3),
        ("--alpha 9 0.1", 0),
        ("--alpha 1e-12", 3),
        ("--alpha 1e-12 --steps 5", 0),
        ("--stop converged --steps 5", 3),
        ("--stop gradient --tolerance 0.1", 0),
        ("--batch-size 30", 0),
    ],
)
def test_the_exit_status_says_whether_a_run_did_what_was_asked(command, options, expected):
    status, out, _ = command(f"t.csv {options}")
    assert status == expected
    assert "Exact" in out


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("", "FILE"),
        ("gone.csv", "no file"),
        ("gone.linreg", "no file"),
        ("t.csv --alpha fast", "alpha"),
        ("t.csv --alpha nan", "alpha"),
        ("t.csv --steps 1.5", "whole number"),
        ("t.csv --method simplex", "adam"),
        ("t.csv --rate 1", "--rate"),
        ("t.csv --predict 1", "needs 2"),
        ("t.csv --output t.csv", "input itself"),
        ("t.csv --history ./t.csv", "input itself"),
        ("t.csv --output a --history a", "same file"),
        ("t.csv --save a.csv", ".linreg"),
        ("t.csv --figure a.jpg", ".png"),
        ("t.csv --format csv --output a.XLSX", "ends in .csv"),
        ("t.csv --format json --output a.csv", "ends in .json"),
        ("t.csv --output a.pdf", "ends in .txt"),
        ("t.csv --history a.json", "ends in .csv"),
        ("t.csv --history a.csv --history-every 0", "at least 1"),
        ("t.csv --history a.csv --method adam --steps 1e8", "--history-every 50,"),
        ("t.csv --history a.csv --output b --alpha 1e-12", "--history-every 5,"),
        ("t.csv --format history --alpha 1e-12 1e-13 --history-every 2", "--history-every 10,"),
        ("t.csv --branch 1 .1 --branch 2", "--branch"),
        ("t.csv --branch 1 .1 --branch 2 fast", "alpha"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(command, table, line, word):
    before = table.read_bytes()
    status, out, err = command(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert word in err
    assert list(table.parent.iterdir()) == [table] and table.read_bytes() == before


def test_ready_made_comparisons_differ_in_one_respect(report):
    rates, methods, batches = (
        report(f"t.csv --steps 200 --compare {respect}")["runs"]
        for respect in ("rates", "methods", "batches")
    )
    assert {run["status"] for run in rates} == {"unfinished", "converged", "diverged"}
    assert len({run["settings"]["method"] for run in methods}) == 8
    assert [run["settings"]["batch_size"] for run in batches] == [None, 10, 1]


def test_an_option_without_effect_is_named(command):
    assert "--momentum" in command("t.csv --momentum 0.5")[2]
    assert "--momentum" not in command("t.csv --momentum 0.5 --method nesterov")[2]


def test_a_saved_experiment_outlives_its_table_and_options_override_it(command, report, table):
    before = report("t.csv --alpha 0.1 0.3 --method adam --stop cost --l2 1 --save a.linreg")
    table.unlink()
    assert report("a.linreg") == before
    (run,) = report("a.linreg --alpha 0.2 --steps 5000 --save a.linreg")["runs"]
    assert (run["alpha"], run["steps"], run["settings"]["method"]) == (0.2, 5000, "adam")
    assert report("a.linreg")["runs"] == [run]


def test_history_and_predictions_are_written_as_csv(command):
    Path("new.csv").write_text("b,größe\n1,10\n", encoding="utf-8")
    status, out, _ = command(
        "t.csv --alpha .1 .9 --steps 40 --history h.csv --predict-table new.csv"
    )
    assert status == 0
    assert float(next(csv.DictReader(out.splitlines()))["predicted"]) == pytest.approx(
        LINE @ [1, 10, 1]
    )
    history = np.loadtxt("h.csv", delimiter=",", skiprows=1, encoding="utf-8")
    assert history[:, :2].tolist() == [[run, step] for run in (1, 2) for step in range(41)]


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.json", "{"), ("a.csv", "holds,"), ("a.tex", "\\text"), ("a.log", "y from")],
)
def test_the_name_of_the_output_chooses_its_format(command, name, start):
    assert command(f"t.csv --output {name}")[0] == 0
    assert Path(name).read_text("utf-8").startswith(start)


def test_a_history_has_every_kth_step_and_the_last(command):
    line = "t.csv --alpha .001 --steps 2500 --format history"
    header, *whole = command(line)[1].splitlines()
    thinned = command(f"{line} --history-every 1000")[1].splitlines()
    assert thinned == [header, *(whole[step] for step in (0, 1000, 2000, 2500))]


def test_a_second_table_is_read_as_the_first_was_and_every_row_is_answered(command):
    Path("a.csv").write_text("# Missing: -999\nw;y\n1.000,5 kg;1\n2.000,5 kg;2\n3.000,5 kg;3\n")
    Path("b.csv").write_text("name;w\na;1.500\nb;22 lb\nc;-999\nd;2.000\nTotal;3.500\n")
    rows = list(csv.DictReader(command("a.csv --predict-table b.csv")[1].splitlines()))
    predicted = [row["predicted"] and round(float(row["predicted"]), 4) for row in rows]
    assert predicted == [1.4995, "", "", 1.9995, 3.4995]
    assert "22 lb" in rows[1]["note"] and "missing" in rows[2]["note"]


def test_thousands_of_branches_reach_the_run_in_order(report):
    many = " ".join(f"--branch {step} 0.01" for step in range(1, 3000))
    (run,) = report(f"--alpha 0.1 {many} t.csv --branch 7 0.02 --steps 3")["runs"]
    assert run["settings"]["branches"] == [[s, 0.02 if s == 7 else 0.01] for s in range(1, 3000)]


def test_help_lists_every_option(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["fit", "--help"])
    text = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')}" in text for name in set(NAMES) - {"branches"})
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"linreg-gui {version('linreg-gui')}\n"


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_piped_table_is_fitted_in_an_ascii_locale_without_qt_or_pandas(table, format):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [*COMMAND, "fit", "-", "--format", format],
        input=table.read_bytes(),
        capture_output=True,
        check=True,
        env=os.environ | ascii_only | {"PYTHONPROFILEIMPORTTIME": "1"},
    )
    assert "größe".encode() in done.stdout
    assert b"numpy" in done.stderr
    assert b"PySide6" not in done.stderr and b"pandas" not in done.stderr


def test_a_figure_needs_no_display():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in unset}
    subprocess.run([*COMMAND, "fit", "t.csv", "--figure", "f.png"], env=bare, check=True)
    assert Path("f.png").read_bytes().startswith(b"\x89PNG")


@posix
def test_output_to_dev_stdout_follows_what_the_shell_redirected(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"earlier\n")
    with log.open("ab") as out:
        subprocess.run(
            [*COMMAND, "fit", "t.csv", "--output", "/dev/stdout"], stdout=out, check=True
        )
    assert log.read_bytes().startswith(b"earlier\ny from")
