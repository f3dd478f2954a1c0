"""Reports and exports of runs whose models differ: every number belongs to its own run's terms."""

import csv
import io
import json

import numpy as np
import pytest

import linreg_gui
from linreg_gui.cli import main
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from tests.charts.charting import table

X = np.linspace(-1, 1, 30)
Y = np.sin(3 * X) + np.random.default_rng(0).normal(0, 0.2, 30)
Z = np.cos(7 * X)


@pytest.fixture
def fit(tmp_path, capsys):
    """Run the command on the wave, or on an experiment whose two runs use x and z."""
    rows = "".join(f"{x!r},{y!r}\n" for x, y in zip(X.tolist(), Y.tolist(), strict=True))
    (tmp_path / "wave.csv").write_text("x,y\n" + rows, encoding="utf-8")
    both = Experiment(table(x=X, z=Z, y=Y), Model("y", ("z",), holdout=0.3), (Run(), Run()))
    save_scene(Scene(both.with_model(1, features=("x",))), tmp_path / "two.linreg")

    def run(name, options="", status=0):
        assert main(["fit", str(tmp_path / name), *options.split()]) == status
        return capsys.readouterr()

    return run


def test_each_run_carries_its_own_model_and_exact_solution(fit):
    report = json.loads(fit("wave.csv", "--compare degrees --holdout 0 --format json").out)
    assert [run["model"]["degree"] for run in report["runs"]] == [1, 3, 12]
    for run in report["runs"]:
        expected = np.polyfit(X, Y, run["model"]["degree"])[::-1]
        for line in (run, run["exact"]):
            found = [line["intercept"], *line["coefficients"].values()]
            assert found == pytest.approx(expected, rel=1e-5)
    assert report["exact"] == report["runs"][0]["exact"]


def test_runs_that_share_a_model_do_not_repeat_it(fit):
    run = json.loads(fit("wave.csv", "--compare rates --format json").out)["runs"][0]
    assert not {"model", "exact", "data"} & run.keys()


def test_the_text_report_ends_with_the_errors(fit):
    *_, heading, line, _, _ = fit("wave.csv", "--compare degrees --folds 30").out.splitlines()
    assert heading.split() == ["Status", "Training", "RMSE", "Cross-validated", "RMSE"]
    assert line.startswith("Run 1 (degree 1)")
    rmse = np.std(np.polyval(np.polyfit(X, Y, 1), X) - Y)
    assert float(line.split()[-2]) == pytest.approx(rmse, rel=1e-6)


@pytest.mark.parametrize("format", ["csv", "history"])
def test_a_term_that_a_model_lacks_is_blank(fit, format):
    rows = list(csv.DictReader(io.StringIO(fit("two.linreg", f"--format {format}").out)))
    assert [bool(rows[0][name]) for name in "zx"] == [True, False]
    assert [bool(rows[-1][name]) for name in "zx"] == [False, True]
    alone = json.loads(fit("two.linreg", "--features x --format json").out)
    assert float(rows[-1]["x"]) == pytest.approx(alone["exact"]["coefficients"]["x"], rel=1e-6)


@pytest.mark.parametrize("format", ["equation", "latex", "formula", "python", "predictions"])
def test_a_format_for_one_model_has_the_best_on_unseen_rows(fit, format):
    both = fit("two.linreg", f"--format {format}")
    assert both.out == fit("two.linreg", f"--features x --alpha auto --format {format}").out
    assert "lowest RMSE on unseen rows: model with x." in both.err


def test_one_row_of_values_is_not_given_to_different_columns(fit):
    assert "different columns" in fit("two.linreg", "--predict 0.5", status=2).err


def test_an_option_that_the_comparison_replaces_is_named(fit):
    assert "settings: --alpha." in fit("wave.csv", "--compare losses --alpha 5 --steps 3").err


def test_in_the_library_each_run_predicts_with_its_own_model():
    result = linreg_gui.fit(X, Y, compare="degrees", holdout=0)
    for run in result.runs:
        expected = np.polyval(np.polyfit(X, Y, run.model["degree"]), [0.1, 0.5])
        assert run.predict([0.1, 0.5]) == pytest.approx(expected, abs=1e-5)
        assert run.exact.predict([0.1, 0.5]) == pytest.approx(expected)


def test_of_the_losses_only_the_squared_follows_an_outlier():
    y = 2 * X + 1 + 100 * (np.arange(30) == 29)
    runs = linreg_gui.fit(X, y + 0.01 * Z, compare="losses", steps=1).runs
    slopes = {run.model["loss"]: next(iter(run.exact.coefficients.values())) for run in runs}
    assert slopes["squared"] > 10
    assert [slopes["absolute"], slopes["huber"]] == pytest.approx([2, 2], abs=0.02)


@pytest.mark.parametrize("rows", [60, 12_000])
def test_a_long_tail_lowers_the_highest_degree_compared(rows):
    x = np.append(np.linspace(1, 30, rows), [900, 2000, 3000])
    settings = {"holdout": 0.1, "steps": 1}
    high = linreg_gui.fit(x, np.log(x), compare="degrees", **settings).runs[-1].model["degree"]
    assert 3 < high < 12
    with pytest.raises(linreg_gui.InputError, match=f"lower the degree to {high}"):
        linreg_gui.fit(x, np.log(x), degree=high + 1, powers="orthogonal", **settings)


def test_with_nothing_to_test_on_a_format_of_one_model_has_the_first(fit):
    said = fit("wave.csv", "--compare losses --format equation").err
    assert "so it has the first that gave a fit: squared loss." in said


def test_the_penalty_is_not_written_as_part_of_delta():
    convention = linreg_gui.fit(X, Y, loss="huber", delta=2, l2=0.1, steps=1).convention
    assert "beyond, plus (0.1 / 2) ‖w‖², with δ = 2;" in convention
