import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_gui.basics.errors import CancelledError
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.problems import by_rows, ordinary, parameters, posed, table_of
from tests.robust.answers import KINDS, awkward, least_absolute, least_cost

LOSSES = ("absolute", "huber")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_minimum_is_the_one_that_scipy_finds(kind, loss, l2, intercept):
    for seed, scale in enumerate(("zscore", "none", "minmax")):
        x, y = awkward(kind, seed)
        problem = posed(x[:60], y[:60], loss=loss, l2=l2, intercept=intercept, scale=scale)
        expected = pytest.approx(least_cost(problem), rel=1e-7, abs=1e-11)
        assert problem.minimum == expected
        assert by_rows(problem).cost(problem.optimum) == expected
        assert problem.converged(problem.optimum)
        assert np.isfinite(problem.exact.coefficients).all()


def test_a_unique_absolute_fit_is_the_linear_programs():
    x, y = ordinary(201, 4)
    problem = posed(x, y, loss="absolute", scale="none")
    expected, _ = least_absolute(by_rows(problem).design, y)
    assert not problem.singular
    assert_allclose(parameters(problem.exact), expected, rtol=1e-9)


@pytest.mark.parametrize("kind", ["plain", "ties", "repeats", "groups", "perfect"])
def test_singular_says_whether_a_linear_program_can_move_the_fit_at_no_cost(kind):
    for seed in range(12):
        problem = posed(*awkward(kind, seed), loss="absolute", scale="none")
        plain = by_rows(problem)
        if np.linalg.matrix_rank(plain.design) < problem.size:
            assert problem.singular
            continue
        tilt = 1e-3 * np.random.default_rng(seed).normal(size=problem.size)
        one, other = (least_absolute(plain.design, plain.targets, s * tilt)[0] for s in (1, -1))
        assert problem.singular == (np.abs(one - other).max() > 1e-6)


def test_any_fit_on_a_level_floor_has_converged():
    x, y = [0, 0, 1, 1], [0, 4, 1, 7]
    for settings in ({"loss": "absolute"}, {"loss": "huber", "delta": 0.5}):
        problem = posed(x, y, scale="none", **settings)
        assert problem.singular and not problem.collinear
        assert problem.converged(np.array([[1.0, 1], [3, 2], [4.01, 0]])).tolist() == [1, 1, 0]
    assert not posed(x, y, loss="huber", delta=3.5).singular


@pytest.mark.parametrize("loss", LOSSES)
def test_a_unique_fit_needs_seven_digits_however_far_an_outlier_is(loss):
    x, y = ordinary(41, 2)
    y[0] = 1e12
    problem = posed(x, y, loss=loss)
    assert problem.converged(problem.optimum * (1 + 1e-9))
    assert not problem.converged(problem.optimum * [1, 1, 1 + 1e-6])
    y[0] = 1e3
    assert_allclose(problem.optimum, posed(x, y, loss=loss).optimum, rtol=1e-12)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("scale", ["zscore", "none"])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_offsets_of_a_billion_change_only_the_intercept(loss, scale, l2):
    x, y = (np.round(values * 1024) / 1024 for values in ordinary(51, 3))
    near, far = (posed(x + k, y + k, loss=loss, scale=scale, l2=l2) for k in (0, 1e9))
    assert_allclose(far.exact.coefficients, near.exact.coefficients, rtol=1e-9)
    assert far.minimum == pytest.approx(near.minimum, rel=1e-9)
    moved = near.exact.intercept + 1e9 * (1 - near.exact.coefficients.sum())
    assert far.exact.intercept == pytest.approx(moved, rel=1e-9)


@pytest.mark.parametrize("loss", LOSSES)
def test_collinear_columns_share_the_smallest_weights(loss):
    x, y = ordinary(31, 1)
    alone, both = (posed(z, y, loss=loss, scale="none") for z in (x, np.c_[x, 2 * x]))
    assert both.singular and both.collinear == (0, 1)
    assert_allclose(both.exact.coefficients, alone.exact.coefficients * [0.2, 0.4], rtol=1e-10)


def test_a_target_that_is_mostly_zero_has_a_fit_of_exactly_zero():
    x, y = ordinary(60, 2)
    y[6:] = 0
    assert not posed(x, y, loss="absolute").optimum.any()


def large(kind, rows=12_000):
    random = np.random.default_rng(0)
    x, y = ordinary(rows, 3, noise=0.0)
    noise = random.standard_t(2, rows)
    if kind == "rare":
        return np.c_[x, np.arange(rows) < 3], y + noise + 500 * (np.arange(rows) < 3)
    return (1.0 * (x > 0), 1.0 * (noise > 0)) if kind == "binary" else (x, y + noise)


@pytest.mark.parametrize("kind", ["plain", "rare", "binary"])
@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize(("loss", "delta"), [("absolute", None), ("huber", 1), ("huber", 1e-3)])
def test_many_rows_are_solved_as_exactly_as_few(kind, l2, loss, delta, monkeypatch):
    settings = {"loss": loss, "delta": delta, "l2": l2}
    problem = posed(*large(kind), **settings)
    monkeypatch.setattr("linreg_gui.robust.exact._FEW_ROWS", np.inf)
    direct = posed(*large(kind), **settings)
    assert by_rows(problem).cost(problem.optimum) == pytest.approx(direct.minimum, rel=1e-11)
    assert problem.singular == direct.singular
    assert direct.converged(problem.optimum)


@pytest.mark.parametrize("loss", LOSSES)
def test_solving_reports_progress_and_can_be_cancelled(loss):
    table, seen = table_of(*large("plain")), []
    build_problem(table, Model(loss=loss), progress=seen.append)
    assert len(seen) > 10 and min(seen) >= 0 and 0.6 < max(seen) <= 1

    def cancel(done):
        if done > 0.6:
            raise CancelledError

    with pytest.raises(CancelledError):
        build_problem(table, Model(loss=loss), progress=cancel)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_ridge_decades_run_from_no_effect_to_no_weights(loss, unit):
    x, y = ordinary(41, 2)
    problem = posed(x, y * unit, loss=loss, l2=1)
    weak, strong = (problem.varied(l2=10**decade) for decade in problem.penalty_decades("l2"))
    free = problem.unpenalized.exact.coefficients
    assert_allclose(weak.exact.coefficients, free, rtol=0.02)
    assert np.abs(strong.exact.coefficients).max() < 0.02 * np.abs(free).max()
    assert_allclose(weak.optimum, build_problem(table_of(x, y * unit), weak.model).optimum)


def test_an_earlier_problem_of_any_loss_does_not_change_the_next():
    table, problem = table_of(*ordinary()), None
    for settings in (
        {"loss": "huber"},
        {"loss": "huber", "delta": 0.2},
        {"loss": "huber", "scale": "none"},
        {},
        {"loss": "absolute"},
        {"loss": "absolute", "degree": 2},
    ):
        problem = build_problem(table, Model(**settings), problem)
        assert_allclose(problem.optimum, build_problem(table, Model(**settings)).optimum)
