import itertools
from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.data.settings import SCALES
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.optimize import descent as descent_module
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.quadratic.affine_scan import AffineScanStepper
from linreg_gui.quadratic.matrix_power import MatrixPowerStepper
from linreg_gui.solving import start_run
from tests.problems import FIRST_ORDER, finished, ordinary, parameters, path_of, posed
from tests.textbook import Textbook

X, Y = ordinary(rows=23)
PENALTIES = [{}, {"l2": 0.3}, {"l1": 0.4}, {"l1": 0.2, "l2": 0.1}]
LINEAR = [name for name, method in METHODS.items() if method.linear]


def assert_same_path(path, expected, digits=10):
    np.testing.assert_allclose(path, expected, rtol=0, atol=10**-digits * np.abs(expected).max())


@pytest.mark.parametrize("batch_size", [None, 1, 5])
@pytest.mark.parametrize("method", FIRST_ORDER)
def test_every_combination_of_settings_follows_the_textbook(method, batch_size):
    random = np.random.default_rng(1)
    penalties = PENALTIES if method == "gd" else PENALTIES[:2]
    for scale, cost, decay, penalty in itertools.product(SCALES, CONVENTIONS, DECAYS, penalties):
        intercept, held, branched, started = (bool(flag) for flag in random.integers(2, size=4))
        model = {"scale": scale, "cost": cost, "intercept": intercept, **penalty}
        problem = posed(X, Y, holdout=0.25 * held, **model)
        rows = problem.dataset.training.indices
        textbook = Textbook(X[rows], Y[rows], **model)
        run = {"method": method, "batch_size": batch_size, "decay": decay, "half_life": 9}
        alpha = Plan(problem, Run(**run)).alpha / 3
        run |= {
            "seed": 3,
            "branches": ((4, alpha / 2), (11, alpha * 1.5)) if branched else (),
            "start": random.normal(size=problem.size) if started else None,
        }
        descent = start_run(problem, Run(alpha=alpha, steps=20, **run))
        expected = textbook.descend(alpha, 20, **run)
        assert_same_path(path_of(descent), expected)
        last = descent.finish()
        assert last.cost == pytest.approx(textbook.cost(expected[-1]), rel=1e-9)
        assert_same_path(parameters(last.fit), np.append(*textbook.in_data_units(expected[-1])))


@pytest.mark.parametrize(
    "run",
    [
        {"method": "momentum", "momentum": 0.5},
        {"method": "nesterov", "momentum": 0.97},
        {"method": "adagrad", "epsilon": 0.1},
        {"method": "rmsprop", "rho": 0.8, "epsilon": 0.01},
        {"method": "adam", "beta1": 0.5, "beta2": 0.9, "epsilon": 0.01},
    ],
)
def test_a_method_uses_its_edited_coefficients(run):
    path = path_of(start_run(posed(X, Y), Run(alpha=0.02, steps=40, **run)))
    assert_same_path(path, Textbook(X, Y).descend(0.02, 40, **run))


@pytest.mark.parametrize("method", LINEAR)
@pytest.mark.parametrize(
    ("kind", "run"),
    [
        (MatrixPowerStepper, {}),
        (MatrixPowerStepper, {"branches": ((700, 1e-5), (1500, 2e-4))}),
        (AffineScanStepper, {"decay": "inverse", "half_life": 300, "branches": ((700, 1e-5),)}),
        (AffineScanStepper, {"batch_size": 1}),
        (AffineScanStepper, {"batch_size": 4, "decay": "exponential", "half_life": 900}),
    ],
)
def test_the_fast_steppers_equal_the_plain_loop(method, kind, run):
    problem = posed(X, 1e9 * Y, scale="none", l2=0.01)
    descent = start_run(problem, Run(alpha=1e-4, method=method, steps=3000, **run))
    assert type(descent.stepper) is kind
    stepped = Stepper(descent.plan).walk(0, descent.stepper.start, 3000)[:, 0]
    assert_same_path(path_of(descent), stepped, digits=12)


def test_the_scan_crosses_the_ends_of_long_epochs():
    x, y = ordinary(rows=8195, features=1)
    path = path_of(start_run(posed(x, y), Run(alpha=1e-3, batch_size=2, steps=9000)))
    assert_same_path(path, Textbook(x, y).descend(1e-3, 9000, batch_size=2))


def test_rows_gathered_ahead_serve_only_the_block_that_they_are_for():
    x, y = ordinary(rows=40_001, features=1)
    descent = start_run(posed(x, y), Run(alpha=1e-3, batch_size=16, steps=12_000))
    path = path_of(descent)
    assert descent.stepper.batches.are_scattered(2048)
    assert_same_path(path, Textbook(x, y).descend(1e-3, 12_000, batch_size=16))
    for step in (9000, 2600, 11_000, 5003):
        assert np.array_equal(descent.snapshot(step).theta, path[step])


def test_matrix_powers_with_many_features_follow_the_textbook():
    x, y = ordinary(rows=300, features=120)
    path = path_of(start_run(posed(x, y), Run(alpha=0.003, method="momentum", steps=700)))
    assert_same_path(path, Textbook(x, y).descend(0.003, 700, method="momentum"))


def test_a_tiny_rate_keeps_its_digits_over_millions_of_steps():
    _, last = finished(posed(X, Y), alpha=1e-30, steps=5_000_000)
    expected = -5e-24 * Textbook(X, Y).gradient(np.zeros(3))
    np.testing.assert_allclose(last.theta, expected, rtol=1e-12)


RUNS = [
    *({"method": method} for method in FIRST_ORDER),
    {"batch_size": 1},
    {"batch_size": 5, "method": "nesterov", "decay": "inverse"},
    {"batch_size": 5, "method": "adam"},
    {"decay": "exponential", "half_life": 500},
    {"branches": ((100, 1e-4), (1030, 1e-3))},
]


@pytest.mark.parametrize("thinned", [False, True])
@pytest.mark.parametrize("settings", RUNS, ids=str)
def test_a_step_is_the_same_to_the_bit_however_it_is_reached(settings, thinned, monkeypatch):
    if thinned:
        monkeypatch.setattr(descent_module, "_MAX_CHECKPOINTS", 2)
    problem, run = posed(X, Y), Run(alpha=3e-4, steps=2100, **settings)
    played = path_of(start_run(problem, run))
    seeker = start_run(problem, run)
    for step in [700, 699, 2100, 0, 1024, 1025, 128, 129]:
        assert np.array_equal(seeker.snapshot(step).theta, played[step])
    for step in [0, 1, 128, 513]:
        stopped = start_run(problem, replace(run, steps=step)).finish()
        assert stopped.step == step
        assert np.array_equal(stopped.theta, played[step])


def test_history_covers_just_the_steps_asked_for():
    descent = start_run(posed(X, Y), Run(alpha=1e-3, steps=3000))
    whole = path_of(descent)
    steps, thetas = map(np.concatenate, zip(*descent.history(500, 1100), strict=True))
    assert steps.tolist() == list(range(500, 1101))
    assert np.array_equal(thetas, whole[500:1101])


def test_an_update_shows_the_numbers_that_made_the_step():
    textbook, run = Textbook(X, Y, l2=0.2), {"batch_size": 5, "decay": "inverse", "half_life": 4}
    path = textbook.descend(0.1, 6, **run)
    rows = list(itertools.islice(textbook.batches(5, 0), 6))
    snapshot = start_run(posed(X, Y, l2=0.2), Run(alpha=0.1, steps=9, **run)).snapshot(5)
    for update, number in ((snapshot.arrival, 5), (snapshot.departure, 6)):
        before, batch = path[number - 1], rows[number - 1]
        assert (update.number, update.rows.tolist()) == (number, batch.tolist())
        assert update.rate == pytest.approx(0.1 / (1 + (number - 1) / 4))
        assert update.gradient == pytest.approx(textbook.gradient(before, batch))
        assert update.cost_before == pytest.approx(textbook.cost(before))
        assert update.cost_after == pytest.approx(textbook.cost(path[number]))


def test_a_batch_of_all_the_rows_is_batch_descent():
    problem = posed(X, Y)
    whole = finished(problem, alpha=0.1, steps=20)[1].theta
    for size in (23, 1000):
        assert np.array_equal(
            finished(problem, alpha=0.1, steps=20, batch_size=size)[1].theta, whole
        )


def test_lasso_steps_reach_exactly_zero():
    x, y = ordinary(features=1)
    x = np.column_stack([x, np.random.default_rng(5).normal(size=len(y))])
    _, last = finished(posed(x, y, l1=0.5), start=(0, 0, 1))
    assert last.status == "converged"
    assert last.theta[2] == 0 != last.theta[1]


@pytest.mark.parametrize("method", FIRST_ORDER[1:])
def test_lasso_is_refused_with_any_method_but_plain_descent(method):
    with pytest.raises(InputError, match="soft threshold"):
        start_run(posed(X, Y, l1=0.1), Run(method=method))


def test_a_start_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="2 values and this model needs 3"):
        start_run(posed(X, Y), Run(start=(1, 2)))


def test_a_cancelled_run_can_be_taken_up_again():
    def cancel(fraction):
        if fraction > 0.3:
            raise CancelledError

    problem, run = posed(X, Y), Run(method="adam", steps=1000)
    descent = start_run(problem, run)
    with pytest.raises(CancelledError):
        descent.finish(cancel)
    assert descent.reached < 1000
    assert np.array_equal(descent.finish().theta, start_run(problem, run).finish().theta)
