import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge

import linreg_gui
from linreg_gui.cli import main

_rng = np.random.default_rng(0)
X = _rng.normal(1, 2, (80, 3))
Y = 4 + X @ [2, -1, 0] + _rng.normal(size=80)
FRAME = pd.DataFrame({"size": X[:, 0], "region": _rng.choice(["east", "north", "west"], 80)})


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({}, LinearRegression()),
        ({"method": "adam", "scale": "minmax"}, LinearRegression()),
        ({"intercept": False}, LinearRegression(fit_intercept=False)),
        ({"l2": 0.5, "scale": "none"}, Ridge(alpha=0.5 * 80)),
        ({"l1": 0.5, "scale": "none"}, Lasso(alpha=0.5, tol=1e-13)),
    ],
)
def test_fit_agrees_with_scikit_learn(options, peer):
    result, peer = linreg_gui.fit(X, Y, **options), peer.fit(X, Y)
    assert result.status == "converged"
    for line in (result, result.runs[0], result.exact):
        assert line.intercept == pytest.approx(peer.intercept_)
        assert list(line.coefficients.values()) == pytest.approx(peer.coef_)
        assert line.metrics.r2 == pytest.approx(peer.score(X, Y))
        assert line.predict(X[:5]) == pytest.approx(peer.predict(X[:5]), abs=1e-5)


def test_frames_are_matched_by_name_and_arrays_by_position():
    result = linreg_gui.fit(FRAME, Y)
    dummies = pd.get_dummies(FRAME, drop_first=True)
    expected = LinearRegression().fit(dummies, Y).predict(dummies)
    assert list(result.coefficients) == ["size", "region=north", "region=west"]
    west = FRAME.region == "west"
    shuffled = FRAME.assign(extra=1)[["extra", "region", "size"]][west]
    assert result.exact.predict(shuffled) == pytest.approx(expected[west])
    assert result.exact.predict(FRAME.to_numpy()) == pytest.approx(expected)
    assert result.exact.predict(list(FRAME.iloc[0])) == pytest.approx(expected[:1])
    with pytest.raises(linreg_gui.InputError, match="no column “region”"):
        result.predict(FRAME[["size"]])
    with pytest.raises(linreg_gui.InputError, match="needs 2"):
        result.predict(X)


def test_an_array_predicts_as_it_was_fitted_when_some_columns_were_chosen():
    result = linreg_gui.fit(X, Y, features=[3, 1])
    expected = LinearRegression().fit(X[:, [2, 0]], Y).predict(X[:, [2, 0]])
    assert result.exact.predict(X) == pytest.approx(expected)
    swapped = linreg_gui.fit(X, Y, features=[3, 2, 1])
    assert swapped.exact.predict(X) == pytest.approx(LinearRegression().fit(X, Y).predict(X))


def test_one_row_is_predicted_by_its_names():
    frame = pd.DataFrame({"b": X[:, 0], "a": X[:, 1], "kind": np.where(X[:, 2] > 0, "p", "q")})
    result = linreg_gui.fit(frame, Y, features=["a", "b"])
    expected = LinearRegression().fit(X[:, :2], Y).predict(X[4:5, :2])
    for row in (frame.iloc[4], frame.iloc[4].to_dict()):
        assert result.exact.predict(row) == pytest.approx(expected)


def test_the_result_is_the_commands_report(tmp_path, capsys):
    FRAME.assign(y=Y).to_csv(path := tmp_path / "t.csv", index=False)
    options = "--alpha 0.01 0.03 --batch-size 1 --steps 160 --holdout 0.5 --predict 2 --format json"
    main(["fit", str(path), *options.split()])
    report = json.loads(capsys.readouterr().out)
    result = linreg_gui.fit(
        path, alpha=np.array([0.01, 0.03]), batch_size=1, steps=160, holdout=0.5, predict=2
    )
    assert result.to_dict() == report
    assert all(hasattr(result, key) for key in [*report, *report["runs"][0]])
    assert (result.runs[1].alpha, result.epochs, result.data.rows_held_out) == (0.03, 4, 40)
    assert "Run 2" in repr(result) and "alpha=0.03" in repr(result.runs)


def test_the_history_runs_from_the_start_to_the_result():
    result = linreg_gui.fit(X, Y, start=[1, 2, 3, 4], method="momentum")
    history = result.history
    assert history.step.tolist() == list(range(result.steps + 1))
    assert history.theta[0].tolist() == [1, 2, 3, 4]
    assert history.theta[-1].tolist() == result.theta
    residuals = history.intercept[:, None] + history.coefficients @ X.T - Y
    assert history.cost == pytest.approx((residuals**2).mean(axis=1) / 2)


def test_a_diverged_run_does_not_predict():
    result = linreg_gui.fit(X, Y, alpha=9)
    assert (result.status, result.intercept, result.metrics) == ("diverged", None, None)
    with pytest.raises(linreg_gui.InputError, match="diverged"):
        result.predict(X)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"batchsize": 1}, "did you mean batch_size"),
        ({"lr": 1}, "no option “lr”"),
        ({"iterations": 1}, "choose from .*steps"),
        ({"alpha": []}, "at least one"),
        ({"alpha": [0.1, -1]}, "above 0"),
        ({"branches": [1, 2]}, "pairs"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        linreg_gui.fit(X, Y, **options)


def test_show_opens_a_window_each_time_and_returns_it(qtbot):
    for alpha in (0.1, 0.3):
        window = linreg_gui.show(FRAME, Y, alpha=alpha)
        assert window.isVisible()
        assert [run.plan.alpha for run in window.workspace.frame.runs] == [alpha]
        assert window.close()


def test_fitting_loads_neither_qt_nor_pandas():
    program = (
        "import sys, linreg_gui; linreg_gui.fit([1, 2, 3], [2, 4, 7]);"
        "sys.exit('PySide6' in sys.modules or 'pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_too_long_a_history_is_refused_and_every_kth_step_is_offered():
    result = linreg_gui.fit([1, 2, 3], [2, 4, 7], alpha=1e-9, steps=10_000_001)
    with pytest.raises(linreg_gui.InputError, match=r"history_every\(5\)"):
        _ = result.history
    history = result.history_every(4_000_000)
    assert history.step.tolist() == [0, 4_000_000, 8_000_000, 10_000_001]
    assert history.intercept[-1] == pytest.approx(result.intercept)
    assert history.theta[:, 0] == pytest.approx(13 / 3 * -np.expm1(-1e-9 * history.step))


def test_a_remedy_is_options_for_another_fit():
    x, y, options = [1, 2, 3], [2, 4, 7], {"alpha": 9}
    result = linreg_gui.fit(x, y, **options)
    assert result.to_dict()["runs"][0]["remedy"] == vars(result.remedy)
    mended = linreg_gui.fit(x, y, **options | result.remedy.settings)
    assert (mended.status, mended.remedy) == ("converged", None)


def test_a_target_that_was_left_among_the_features_is_pointed_out():
    frame = FRAME.assign(price=Y)
    (notice,) = linreg_gui.fit(frame, frame["price"], steps=1).notices
    assert "“price” of X is y itself" in notice
    assert linreg_gui.fit(FRAME, frame["price"], steps=1).notices == []
    assert linreg_gui.fit(Y, Y, steps=1).notices == []


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "adam", "batch_size": 8, "decay": "inverse", "holdout": 0.2},
        {"method": "momentum", "degree": 2, "l2": 0.1, "features": ["size", "size*region"]},
        {"l1": 0.1, "folds": 3},
        {"compare": "losses"},
        {"compare": "methods"},
    ],
)
def test_a_result_can_be_pickled_as_a_pool_of_processes_does(options):
    result = linreg_gui.fit(FRAME, Y, steps=20, **options)
    before = pickle.dumps(result)
    report = result.to_dict()
    for restored in map(pickle.loads, (before, pickle.dumps(result))):
        assert restored.to_dict() == report
        assert restored.predict(FRAME).tolist() == result.predict(FRAME).tolist()
        assert restored.history.cost.tolist() == result.history.cost.tolist()
