"""What `check` works out, and what it says."""

import json

import numpy as np
import pytest

import linreg_gui
from linreg_gui import InputError
from linreg_gui.basics.errors import CancelledError
from linreg_gui.diagnosis.check.checker import check_log
from linreg_gui.experiment.checked import scene_of
from linreg_gui.files.read_log import log_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem, start_run
from tests.learners import FAULTY, RIGHT, UNPROVABLE, along, rounded, run
from tests.problems import ordinary, path_of, table_of
from tests.textbook import Textbook

X, Y = ordinary(rows=30, features=1)
WIDE, TARGET = ordinary(rows=30, features=3)
LIMIT = 2 / np.linalg.eigvalsh(Textbook(X, Y, scale="none").hessian()).max()
THETAS, COSTS = run(RIGHT["plain"], X, Y, 0.05, 300)


def check(loop, alpha=0.05, steps=40, **how):
    return linreg_gui.check(X, Y, run(loop, X, Y, alpha, steps, **how)[0], alpha=alpha)


def test_a_log_is_counted_in_steps_so_that_it_is_not_taken_for_the_table():
    assert "reproduces your 12 logged steps" in linreg_gui.check(X, Y, THETAS[:12]).message
    assert "your 12 logged costs" in linreg_gui.check(X, Y, costs=COSTS[:12]).message


def drawn(found):
    """The path of each run in the finding's scene."""
    experiment = scene_of(found).experiment
    problem = build_problem(experiment.table, experiment.model)
    return [path_of(start_run(problem, each)) for each in experiment.runs]


def test_a_sum_is_right_and_its_rate_is_held_against_the_limit():
    found = check(along(lambda w, t: w.m * w.slope(t)))
    assert (found.correct, found.rate, found.status) == (True, 1.5, "diverged")
    assert "your α of 0.05 acts as 1.5" in found.message
    assert f"limit of {LIMIT:.3g}" in found.message


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ({"scale": "zscore"}, {}),
        ({"scale": "minmax", "cost": "mse"}, {"start": [1, -2, 3, 0.5]}),
        ({"scale": "zscore-pop", "l2": 0.25}, {}),
        ({"scale": "none"}, {"method": "momentum", "momentum": 0.7}),
        ({"scale": "zscore"}, {"method": "nesterov", "momentum": 0.5}),
        ({"scale": "zscore"}, {"method": "rmsprop"}),
        ({"scale": "none", "intercept": False}, {}),
    ],
)
def test_the_settings_are_worked_out_and_the_right_run_repeats_the_log(model, options):
    book = Textbook(WIDE, TARGET, **model)
    path = book.descend(0.02, 30, **options)
    found = linreg_gui.check(WIDE, TARGET, path, [book.cost(t) for t in path], alpha=0.02)
    assert found.correct, found
    assert (found.scale, found.cost) == (model["scale"], model.get("cost", "half-mse"))
    assert (found.method, found.momentum) == (options.get("method", "gd"), options.get("momentum"))
    assert (found.l2, found.right_run.alpha) == (model.get("l2", 0), 0.02)
    for each in drawn(found):
        assert each == pytest.approx(path, abs=1e-9)


def test_a_lasso_is_checked_when_it_is_given():
    path = Textbook(WIDE, TARGET, l1=0.5).descend(0.1, 30)
    assert linreg_gui.check(WIDE, TARGET, path, l1=0.5).correct
    assert linreg_gui.check(WIDE, TARGET, path).correct is None


def test_theta_may_be_logged_in_the_units_of_the_data():
    book = Textbook(WIDE, TARGET)
    path = book.descend(0.1, 30)
    found = linreg_gui.check(WIDE, TARGET, [book.in_data_units(theta) for theta in path])
    assert (found.correct, found.scale, found.rate) == (True, "zscore", 0.1)
    assert found.log.thetas == pytest.approx(path)


def test_a_target_that_was_scaled_too_gets_a_table_of_its_own():
    x, y = ((v - v.mean()) / v.std() for v in (X, Y))
    thetas, _ = run(RIGHT["plain"], x, y, 0.1, 30, start=[0.3, -0.2])
    found = linreg_gui.check(X, Y, thetas)
    assert found.correct and "z-scored features and target" in found.message
    assert drawn(found)[1] == pytest.approx(thetas)


def test_a_fault_is_shown_at_its_first_wrong_step_beside_the_right_numbers():
    thetas, _ = run(FAULTY["accumulates"], X, Y, 0.05, 40)
    found = linreg_gui.check(X, Y, thetas[1:, ::-1], alpha=0.05)
    assert (found.finding, found.first_wrong_step) == ("accumulates", 2)
    shown = np.array([row[1:] for row in found.wording.table], dtype=float)
    assert shown == pytest.approx(np.array([thetas[2], THETAS[2]]).T, rel=1e-3)
    assert "zero_grad" in found.message and found.wording.mend
    yours, right = drawn(found)
    assert np.array_equal(yours, thetas) and right == pytest.approx(THETAS[:41])
    assert scene_of(found).view.step == 2


def test_costs_alone_give_the_path_only_from_a_known_start():
    thetas, costs = run(FAULTY["sequential"], X, Y, 0.05, 40)
    found = linreg_gui.check(X, Y, costs=costs[1:])
    assert found.finding == "sequential" and found.log.thetas == pytest.approx(thetas)
    found = linreg_gui.check(X, Y, costs=run(RIGHT["mse"], X, Y, 0.02, 40, [1, -3])[1], alpha=0.02)
    assert (found.correct, found.rate, found.log) == (True, 0.04, None)
    assert len(scene_of(found).experiment.runs) == 1


def test_a_log_that_overflows_is_cut_where_it_does():
    thetas, costs = run(RIGHT["plain"], X, Y, 1000.0, 200)
    found = linreg_gui.check(X, Y, thetas, costs)
    assert (found.correct, found.status) == (True, "diverged") and "NaN" in found.message
    assert 10 < len(found.log.steps) < 200 and np.isfinite(drawn(found)[0]).all()


def test_too_few_digits_neither_pass_nor_accuse():
    for loop in (RIGHT["plain"], FAULTY["sequential"]):
        found = linreg_gui.check(X, Y, run(loop, X, Y, 0.001, 20)[0].round(2))
        assert found.correct is None and "sequential" in found.suspects
        assert "with all its digits" in found.message


def test_one_wrong_row_in_a_long_log_is_not_passed():
    thetas = THETAS.round(6)
    thetas[137, 1] += 1e-4
    found = linreg_gui.check(X, Y, thetas)
    assert (found.correct, found.first_wrong_step) == (None, 137)


def test_a_thinned_log_need_not_say_so():
    found = linreg_gui.check(X, Y, THETAS[::10], alpha=0.05)
    assert (found.correct, found.rate, found.log.steps[-1]) == (True, 0.05, 300)


def test_a_fault_that_changes_no_number_is_mentioned():
    z = (X - X.mean()) / X.std()
    found = linreg_gui.check(z, Y, run(FAULTY["sequential"], z, Y, 0.1, 30)[0])
    assert found.correct and "cannot show" in found.message


def test_a_leftover_gradient_is_not_taken_for_momentum():
    assert check(along(lambda w, t: w.remember(1 / w.m, w.slope(t)))).finding == "accumulates"


def test_weights_that_are_aliased_beside_a_plain_intercept_are_not_called_frozen():
    pairs = [(THETAS[30, 1:], intercept) for intercept in THETAS[1:31, 0]]
    assert linreg_gui.check(X, Y, pairs).finding == "aliased"


def test_a_log_that_never_moves():
    zeros = np.zeros((50, 2))
    assert linreg_gui.check(X, Y, zeros, alpha=0.05).finding == "integer"
    assert linreg_gui.check(X, 100 * Y, zeros, alpha=0.05).finding == "frozen"
    assert linreg_gui.check(X, Y, zeros).correct is None
    assert linreg_gui.check(X, Y, [THETAS[20]] * 20).finding == "aliased"
    assert linreg_gui.check(X, Y, [np.polyfit(X[:, 0], Y, 1)] * 20).correct is None


@pytest.mark.parametrize(
    ("costs", "finding"),
    [
        (np.sqrt(2 * COSTS), "correct"),
        (COSTS[:-1], "correct"),
        (COSTS[1:], "correct"),
        (COSTS * len(Y) ** 2, "cost-formula"),
        ([np.abs(t[0] + t[1] * X[:, 0] - Y).mean() for t in THETAS], "cost-formula"),
        (Textbook(X[:9], Y[:9], scale="none").cost, "unexplained"),
    ],
)
def test_the_costs_are_checked_beside_theta(costs, finding):
    costs = [costs(theta) for theta in THETAS] if callable(costs) else costs
    assert linreg_gui.check(X, Y, THETAS, costs).finding == finding


def test_single_rows_are_found_in_any_order_and_so_are_their_faults():
    thetas, _ = run(RIGHT["single rows"], X, Y, 0.05, 900)
    found = linreg_gui.check(X, Y, rounded(thetas[1:], ".6f"))
    assert (found.correct, found.batch_size, found.rate) == (True, 1, 0.05)
    assert found.log.thetas == pytest.approx(thetas, abs=1e-6)
    short = along(lambda w, t: w.slope(t, [w.dice.integers(w.m - 1)]))
    assert check(short, steps=900).finding == "skips-row"
    uphill = along(lambda w, t: -w.slope(t, [w.dice.integers(w.m)]))
    assert check(uphill, 0.001).finding == "sign"


@pytest.mark.parametrize(
    ("name", "clue"),
    [
        ("shuffled batches", "does not make it wrong"),
        ("decay", "the rate changes, from 0.05"),
        ("a rate for each", "0.05 for θ₀ and 0.005 for θ₁"),
    ],
)
def test_what_cannot_be_told_gets_a_clue(name, clue):
    found = check(UNPROVABLE[name])
    assert (found.correct, found.finding) == (None, "unexplained") and clue in found.message
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["correct"] is None


def test_progress_rises_and_can_cancel():
    table, log, seen = table_of(X, Y), log_from_arrays(THETAS), []
    check_log(table, Model(), log, progress=seen.append)
    assert seen == sorted(seen) and len(seen) > 10 and seen[-1] == 1

    def cancel(fraction):
        if fraction:
            raise CancelledError

    with pytest.raises(CancelledError):
        check_log(table, Model(), log, progress=cancel)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({}, "no log"),
        ({"thetas": []}, "empty"),
        ({"thetas": 3.0}, "a list or an array"),
        ({"thetas": [[0, 0]]}, "fewer than two"),
        ({"thetas": [["a", "b"]] * 3}, "other than numbers"),
        ({"thetas": [[0, 0], [1, 2, 3]]}, "changes shape"),
        ({"thetas": np.ones((60, 5))}, "5 parameters at each step, and this model has 2"),
        ({"thetas": [[0, 0], [np.nan, np.nan]]}, "missing values"),
        ({"thetas": THETAS, "costs": COSTS[:9]}, "same steps"),
        ({"thetas": THETAS, "steps": [0, 1]}, "one a row"),
        ({"costs": [3, 2, 1], "steps": [0, 5, 2]}, "step 2 follows step 5"),
        ({"costs": [3, 2, 1], "steps": [0, 0.5, 1]}, "whole numbers"),
        ({"costs": THETAS}, "give one"),
        ({"costs": COSTS, "alpha": -1}, "alpha must be"),
        ({"costs": COSTS, "method": "adam"}, "works out method"),
        ({"costs": COSTS, "folds": 5}, "folds is an option of fit"),
        ({"thetas": "no such log.csv"}, "no file"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(given, words):
    with pytest.raises(InputError, match=words):
        linreg_gui.check(X, Y, **given)


def test_costs_given_for_thetas_are_suspected_of_being_costs():
    costs = run(RIGHT["plain"], WIDE, TARGET, 0.01, 100)[1]
    with pytest.raises(InputError, match="if that is the cost, call it cost"):
        linreg_gui.check(WIDE, TARGET, costs)


def test_a_loop_is_checked_without_the_rows_that_it_left_out():
    thetas, _ = run(RIGHT["plain"], np.delete(X, [3, 8], 0), np.delete(Y, [3, 8]), 0.05, 30)
    assert not linreg_gui.check(X, Y, thetas).correct
    found = linreg_gui.check(X, Y, thetas, leave_out=[4, 9])
    assert (found.correct, found.rate) == (True, pytest.approx(0.05))
