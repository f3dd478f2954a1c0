"""Standard errors, folds and the caution, alike in the command, its exports and the library."""

import csv
import json

import numpy as np
import pytest
from scipy import stats

import linreg_gui
from linreg_gui.cli import main
from tests.problems import ordinary

X, Y = ordinary(50, 1)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    typo = np.c_[X, Y]
    typo[9, 0] = 2574
    for name, cells in {"good.csv": np.c_[X, Y], "typo.csv": typo}.items():
        np.savetxt(name, cells, delimiter=",", header="intercept,y", comments="")
    return lambda line: (main(["fit", *line.split()]), *capsys.readouterr())


def test_every_export_and_the_library_give_the_same_errors(command):
    peer = stats.linregress(X[:, 0], Y)
    exact = json.loads(command("good.csv --folds 5 --format json")[1])["exact"]
    assert exact["standard_errors"] == pytest.approx([peer.intercept_stderr, peer.stderr])
    rmse, (low, high) = exact["cross_validation"]["rmse"], exact["intervals"][1]
    run, row = csv.DictReader(command("good.csv --folds 5 --format csv")[1].splitlines())
    assert float(row["standard_error(intercept)"]) == exact["standard_errors"][0]
    assert float(row["high_95(intercept (data))"]) == high
    assert (float(row["cross_validation_rmse"]), run["cross_validation_rmse"]) == (rmse, "")
    text = command("good.csv --folds 5")[1]
    assert all(f"{value:.7g}" in text for value in (peer.stderr, low, high, rmse))
    found = linreg_gui.fit("good.csv", folds=5).exact
    assert (found.standard_errors, found.intervals) == (
        exact["standard_errors"],
        exact["intervals"],
    )
    assert found.cross_validation.rmse == rmse
    assert np.ravel(found.band([0])[1:]) == pytest.approx(exact["intervals"][0])
    assert found.caution is exact["caution"] is None


def test_a_penalized_fit_has_no_intervals(command):
    exact = json.loads(command("good.csv --l2 1 --format json")[1])["exact"]
    assert exact["standard_errors"] is exact["intervals"] is exact["cross_validation"] is None
    with pytest.raises(linreg_gui.InputError, match="no penalty"):
        linreg_gui.fit(X, Y, l2=1).exact.band([0])


def test_the_caution_names_the_line_apart_from_the_verdict(command):
    status, out, err = command("typo.csv --format json")
    sentence = json.loads(out)["exact"]["caution"]["sentence"]
    assert status == 0 and "line 11" in sentence
    assert err.splitlines()[-1] == sentence == linreg_gui.fit("typo.csv").exact.caution.sentence
    assert sentence in command("typo.csv")[1] and sentence in command("typo.csv --format csv")[1]


def test_folds_are_saved_and_bad_ones_are_refused(command):
    first = command("good.csv --folds 4 --save a.linreg --format csv")[1]
    assert command("a.linreg --format csv")[1] == first
    assert [command(f"good.csv --folds {k}")[0] for k in (1, 2.5, 51, 50)] == [2, 2, 2, 0]
