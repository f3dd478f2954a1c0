import itertools

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LinearRegression, Ridge

from linreg_gui.basics.errors import CancelledError
from linreg_gui.data.settings import SCALES
from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.problems import finished, ordinary, parameters, posed, rational_fit, table_of
from tests.textbook import Textbook

X, Y = ordinary(rows=60, features=4)


@pytest.mark.parametrize(("scale", "cost"), list(itertools.product(SCALES, CONVENTIONS)))
@pytest.mark.parametrize("intercept", [True, False])
def test_cost_gradient_and_curvature_match_the_rows(scale, cost, intercept):
    model = {"scale": scale, "cost": cost, "intercept": intercept, "l2": 0.2}
    problem, textbook = posed(X, Y, l1=0.3, **model), Textbook(X, Y, l1=0.3, **model)
    theta = np.random.default_rng(2).normal(size=problem.size)
    nudges = 1e-5 * np.eye(problem.size)
    slopes = [(textbook.cost(theta + h) - textbook.cost(theta - h)) / 2e-5 for h in nudges]
    assert problem.objective.cost(theta) == pytest.approx(textbook.cost(theta), rel=1e-12)
    assert problem.objective.shortest_subgradient(theta) == pytest.approx(slopes, rel=1e-6)
    assert problem.objective.gradient(theta) == pytest.approx(textbook.gradient(theta))
    assert problem.excess(theta) == pytest.approx(
        textbook.cost(theta) - textbook.cost(problem.optimum)
    )
    flat, *_, steep = np.linalg.eigvalsh(textbook.hessian())
    assert problem.curvature.stability_limit == pytest.approx(2 / steep)
    assert problem.curvature.condition_number == pytest.approx(steep / flat)


@pytest.mark.parametrize("intercept", [True, False])
def test_fit_and_metrics_match_scikit_learn_on_training_and_held_out_rows(intercept):
    problem = posed(X, Y, holdout=0.3, intercept=intercept)
    used, held = problem.dataset.training.indices, problem.dataset.holdout.indices
    peer = LinearRegression(fit_intercept=intercept).fit(X[used], Y[used])
    assert parameters(problem.exact) == pytest.approx([peer.intercept_, *peer.coef_])
    for metrics, rows in ((problem.exact.metrics, used), (problem.exact.holdout_metrics, held)):
        rss = np.sum((peer.predict(X[rows]) - Y[rows]) ** 2)
        expected = rss, np.sqrt(rss / len(rows)), peer.score(X[rows], Y[rows])
        assert (metrics.rss, metrics.rmse, metrics.r2) == pytest.approx(expected)


@pytest.mark.parametrize(("l1", "l2"), [(0, 0.5), (0.3, 0), (2.5, 0), (0.2, 0.6)])
@pytest.mark.parametrize("cost", CONVENTIONS)
def test_penalized_fits_match_scikit_learn(l1, l2, cost):
    peer = Ridge(alpha=l2 * len(Y))
    if l1:
        peer = ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=100_000)
    peer.fit((X - X.mean(axis=0)) / X.std(axis=0), Y)
    problem = posed(X, Y, scale="zscore-pop", cost=cost, l1=l1, l2=l2)
    expected = np.append(peer.intercept_, peer.coef_)
    np.testing.assert_allclose(problem.optimum, expected, rtol=1e-9)
    np.testing.assert_allclose(finished(problem)[1].theta, expected, rtol=1e-6)


@pytest.mark.parametrize(("low", "high", "degree"), [(-9, -3, 10), (0, 20, 8), (-1, 1, 15)])
@pytest.mark.parametrize("scale", ["zscore", "none"])
def test_an_ill_conditioned_polynomial_has_twelve_digits(low, high, degree, scale):
    random = np.random.default_rng(degree)
    x = random.uniform(low, high, 40)
    y = np.sin(x) + 0.1 * random.normal(size=40)
    exact = posed(x, y, degree=degree, scale=scale).exact
    np.testing.assert_allclose(parameters(exact), rational_fit(x, y, degree), rtol=1e-12)


def long_table(kind):
    x, y = ordinary(rows=4000, features=3, noise=0.0 if kind == "perfect" else 1.0)
    if kind == "offset":
        return x + 1e7, y - 1e7
    if kind == "correlated":
        x[:, 2] = x[:, 0] + 1e-4 * x[:, 2]
    if kind == "rare":
        x[:, 2] = np.arange(4000) == 1001
    if kind == "outlier":
        x[1001] = 1e5
    return x * {"huge": 1e140, "tiny": 1e-140}.get(kind, 1), y


@pytest.mark.parametrize(
    "kind", ["plain", "perfect", "offset", "correlated", "rare", "outlier", "huge", "tiny"]
)
def test_a_table_too_long_to_refine_still_has_ten_digits(kind):
    x, y = long_table(kind)
    exact = posed(x, y).exact
    np.testing.assert_allclose(parameters(exact), rational_fit(x, y), rtol=1e-10)
    assert kind != "perfect" or exact.metrics.rmse < 1e-13


def test_a_table_of_many_blocks_matches_scikit_learn():
    x, y = ordinary(rows=130_001, features=3)
    for target in (y, np.full(len(y), 7.0)):
        peer = LinearRegression().fit(x, target)
        expected = [peer.intercept_, *peer.coef_]
        assert parameters(posed(x, target, target="y").exact) == pytest.approx(expected, rel=1e-10)


def shortest_fit(x, y, scale):
    textbook = Textbook(x, y, scale=scale)
    z = textbook.design[:, 1:] - textbook.design[:, 1:].mean(axis=0)
    return np.linalg.pinv(z, rcond=1e-11) @ (y - y.mean())


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("rows", [3, 60, 5000])
def test_dependent_features_give_the_shortest_weights(scale, rows):
    x, y = ordinary(rows=rows, features=4)
    x = np.column_stack([x, 2 * x[:, 0] - x[:, 1] + 5])
    problem = posed(x, y, scale=scale)
    assert problem.curvature.condition_number is None
    assert problem.optimum[1:] == pytest.approx(shortest_fit(x, y, scale))
    cause = (
        "more parameters (6) than rows (3)" if rows == 3 else "“x1”, “x2” and “x5” are collinear"
    )
    assert cause in fit_notices(problem)[-1]


@pytest.mark.parametrize("unit", [1e-12, 1e-6, 1e6, 1e12])
def test_a_column_outside_a_dependence_keeps_its_coefficient_whatever_its_unit(unit):
    x = np.column_stack([X[:, 0], 3 * X[:, 0], unit * X[:, 1]])
    intercept, shared, own = rational_fit(x[:, ::2], Y)
    expected = [intercept, 0.1 * shared, 0.3 * shared, own]
    np.testing.assert_allclose(parameters(posed(x, Y, scale="none").exact), expected, rtol=1e-9)


@pytest.mark.parametrize("factor", [1e-9, 1e-4, 1e4, 1e9])
def test_one_measure_in_two_very_different_units_shares_its_weight_by_their_squares(factor):
    intercept, slope = rational_fit(X[:, 0], Y)
    exact = posed(np.column_stack([X[:, 0], factor * X[:, 0]]), Y, scale="none").exact
    expected = [intercept, *(slope / (1 + factor**2) * np.array([1, factor]))]
    np.testing.assert_allclose(parameters(exact), expected, rtol=1e-10)


@pytest.mark.parametrize("rows", [30, 5000])
def test_a_dependence_that_holds_only_in_decimal_is_found(rows):
    x, y = ordinary(rows=rows)
    celsius = np.round(x[:, 0] + 1000, 1)
    x = np.column_stack([celsius, np.round(1.8 * celsius + 32, 2), x[:, 1]])
    problem = posed(x, y)
    assert problem.singular
    assert problem.optimum[1:] == pytest.approx(shortest_fit(x, y, "zscore"))


def test_several_dependences_among_wildly_different_units_leave_the_fitted_values_right():
    random = np.random.default_rng(0)
    intercept, *coefficients = rational_fit(X, Y)
    dependent = np.column_stack([X, X[:, 0], X[:, 1] + X[:, 2], X[:, 3]])
    for units in 10.0 ** random.integers(-6, 7, size=(60, 7)):
        exact = posed(dependent * units, Y, scale="none").exact
        fitted = exact.intercept + (dependent * units) @ exact.coefficients
        np.testing.assert_allclose(fitted, intercept + X @ coefficients, atol=1e-9)


def hard_lasso(kind, seed):
    x, y = ordinary(
        rows=12 if kind == "wide" else 40, features=30 if kind == "wide" else 4, seed=seed
    )
    if kind == "collinear":
        x = np.column_stack([x, x[:, 0], -2 * x[:, 1], x[:, 2] + x[:, 3]])
    if kind == "units":
        x = x * [1e-4, 1, 1e3, 1e5]
    return (x[:, :1] ** np.arange(1, 16) if kind == "powers" else x), y


@pytest.mark.parametrize("kind", ["collinear", "wide", "powers", "units"])
@pytest.mark.parametrize("l1", [1e-5, 1e-2, 0.5, 100])
@pytest.mark.parametrize("l2", [0, 1e-3])
def test_the_lasso_meets_its_optimality_conditions(kind, l1, l2):
    for seed in range(4):
        x, y = hard_lasso(kind, seed)
        model = {"l1": l1, "l2": l2, "scale": "none" if kind == "units" else "zscore"}
        theta, textbook = posed(x, y, **model).optimum, Textbook(x, y, **model)
        slopes, active = textbook.gradient(theta)[1:], theta[1:] != 0
        rounding = 1e-13 * np.abs(textbook.design).max(axis=0)[1:] * np.abs(theta).max()
        slack = np.where(active, np.abs(slopes + l1 * np.sign(theta[1:])), np.abs(slopes) - l1)
        assert np.all(slack <= 1e-7 * l1 + rounding)


def test_a_problem_is_reused_as_far_as_it_still_holds():
    table = table_of(X, Y)
    first = build_problem(table, Model())
    assert build_problem(table, Model(), first) is first
    ridge = build_problem(table, Model(l2=1, scale="none"), first)
    assert ridge.reduced is first.reduced
    assert np.array_equal(ridge.optimum, posed(X, Y, l2=1, scale="none").optimum)
    assert ridge.unpenalized.exact.coefficients == pytest.approx(first.exact.coefficients)
    assert build_problem(table, Model(degree=2), first).size == 9


def test_reducing_can_be_cancelled():
    def cancel(_fraction):
        raise CancelledError

    with pytest.raises(CancelledError):
        build_problem(table_of(X, Y), Model(), progress=cancel)
