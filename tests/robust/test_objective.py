import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import huber

from linreg_gui.basics.errors import InputError
from linreg_gui.model.losses import LOSSES, HuberLoss
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import by_rows, ordinary, posed
from tests.robust.answers import KINDS, awkward

ROBUST = pytest.mark.parametrize("loss", ["absolute", "huber"])


def test_hubers_loss_is_scipys():
    residuals = np.linspace(-4, 4, 33)
    assert_allclose(HuberLoss(1.5).value(residuals), huber(1.5, residuals))


@pytest.mark.parametrize("kind", LOSSES.values())
def test_a_loss_declares_its_slope_truly(kind):
    loss, errors = kind(), np.array([-np.inf, -3, -0.5, 0, 1e-9, 2, np.inf])
    assert eval(loss.slope_code, {"np": np, "errors": errors}).tolist() == [*loss.slope(errors)]
    assert loss.slope(errors).max() == loss.steepest_slope
    assert loss.slope(errors)[3] == 0
    assert loss.smooth == (loss.slope(errors)[4] < 1e-6)


@ROBUST
@pytest.mark.parametrize(("settings", "reason"), [({"cost": "rss"}, "mean"), ({"l1": 1}, "lasso")])
def test_what_belongs_to_the_squared_loss_is_refused(loss, settings, reason):
    with pytest.raises(InputError, match=reason):
        Model(loss=loss, **settings)


@ROBUST
@pytest.mark.parametrize("kind", KINDS)
def test_derivatives_match_finite_differences(loss, kind):
    for seed, scale in enumerate(("zscore", "none", "minmax")):
        problem = posed(
            *awkward(kind, seed), loss=loss, scale=scale, l2=seed / 4, intercept=seed < 2
        )
        objective, steps = problem.objective, 1e-7 * np.eye(problem.size)
        theta = problem.optimum + np.random.default_rng(seed).normal(size=problem.size)
        assert objective.cost(theta) == pytest.approx(by_rows(problem).cost(theta), rel=1e-11)
        rises = objective.cost(theta + steps) - objective.cost(theta - steps)
        assert_allclose(objective.gradient(theta), rises / 2e-7, atol=1e-5)
        if objective.loss.smooth:
            turns = objective.gradient(theta + steps) - objective.gradient(theta - steps)
            assert_allclose(objective.hessian(theta), turns / 2e-7, atol=1e-5)


@ROBUST
@pytest.mark.parametrize("settings", [{}, {"l2": 0.2, "scale": "none"}, {"intercept": False}])
def test_skipping_rows_near_the_optimum_changes_no_number(loss, settings):
    x, y = ordinary(100_000, 3)
    problem = posed(np.c_[x, x[:, 0] - x[:, 1]], y, loss=loss, **settings)
    plain, objective = by_rows(problem), problem.objective
    directions = np.random.default_rng(0).normal(size=(12, problem.size))
    thetas = problem.optimum + directions * np.logspace(1, -5, 12)[:, None]
    assert objective.everywhere.smallest_holding(1e-4).targets.size < 30_000
    for theta in (*thetas, thetas.reshape(3, 4, -1)[2:], thetas):
        flat = theta.reshape(-1, problem.size)
        assert_allclose(objective.cost(theta), plain.cost(theta), rtol=1e-11)
        assert_allclose(
            objective.gradient(theta).reshape(flat.shape), plain.gradient(flat), atol=1e-11
        )


def test_a_row_that_the_line_passes_through_does_not_pull():
    problem = posed([0.1, 0.7, 2.3], [0.1, 0.0, 5], loss="absolute", scale="none")
    assert_allclose(problem.objective.gradient(np.array([0.0, 1])), [0, (0.7 - 2.3) / 3])
    assert_allclose(problem.objective.gradient(np.zeros(2)), [-2 / 3, -2.4 / 3])


def test_the_excess_keeps_its_digits_beside_a_huge_cost():
    x, y = ordinary(41, 1)
    y[0] = 1e12
    problem, error = posed(x, y, loss="huber"), np.array([1e-7, 2e-7])
    expected = error @ by_rows(problem).hessian(problem.optimum) @ error / 2
    assert problem.excess(problem.optimum + error) == pytest.approx(expected, rel=1e-6, abs=0)


def delta_of(x, y, **settings):
    return posed(x, y, loss="huber", **settings).objective.loss.delta


@pytest.mark.parametrize("rows", [1000, 20_000])
def test_automatic_delta_is_hubers_multiple_of_the_noise(rows):
    assert delta_of(*ordinary(rows, 2, noise=3.0)) == pytest.approx(1.345 * 3, rel=0.1)


@pytest.mark.parametrize("noise", [0.0, 1.0])
@pytest.mark.parametrize("rows", [5, 40])
def test_one_far_outlier_cannot_inflate_delta(noise, rows):
    x, y = ordinary(rows, 1, noise=noise)
    moved = np.arange(rows) == np.argsort(x[:, 0])[rows // 2]
    assert 0 < delta_of(x, y + 1e12 * moved) == delta_of(x, y + 1e3 * moved) < 5


def test_delta_is_as_given_or_else_the_same_under_any_ridge_and_scaling():
    x, y = ordinary()
    assert delta_of(x, y, delta=0.123456) == 0.123456
    assert delta_of(x, y) == delta_of(x, y, l2=100, scale="none")


@pytest.mark.filterwarnings("error")
def test_a_table_long_enough_for_two_threads_gives_the_same_numbers():
    x, y = ordinary(300_000, 2)
    problem = posed(x, y + np.random.default_rng(1).standard_t(2, len(y)), loss="huber", l2=0.01)
    plain, objective, theta = by_rows(problem), problem.objective, problem.optimum + 2
    assert_allclose(plain.gradient(problem.optimum), 0, atol=1e-11)
    assert_allclose(objective.gradient(theta), plain.gradient(theta), rtol=1e-11)
    assert_allclose(objective.cost(theta), plain.cost(theta), rtol=1e-11)
    assert not np.isfinite(objective.cost(np.full(3, 1e308)))


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_a_flat_cost_is_looked_for_when_an_epoch_outlasts_a_block_of_steps(loss):
    problem = posed(*ordinary(3000, 1), loss=loss)
    assert start_run(problem, Run(batch_size=1, stop="cost")).snapshot(2000).step == 2000
