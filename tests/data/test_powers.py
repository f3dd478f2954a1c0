import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.guessing import through
from linreg_gui.charts.section import Section
from linreg_gui.data.settings import SCALES
from linreg_gui.experiment.history import history_blocks
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.problems import finished, parameters, posed, rational_fit, table_of
from tests.textbook import Textbook

YEAR = np.arange(1990.0, 2024)
SALES = np.round(np.sin((YEAR - 1990) / 9) * 40 + 100 + np.cos(YEAR**2), 1)
FORMS = ["auto", "orthogonal"]


def predicted(problem, fit, *features):
    return problem.dataset.predict(fit.intercept, fit.coefficients, features)


@pytest.mark.parametrize("powers", FORMS)
def test_a_cubic_in_the_year_converges_on_its_plain_coefficients(powers):
    problem = posed(YEAR, SALES, degree=3, powers=powers)
    assert problem.dataset.term_names == ("x1", "x1^2", "x1^3")
    expected = rational_fit(YEAR, SALES, 3)
    np.testing.assert_allclose(parameters(problem.exact), expected, rtol=1e-14)
    plan, last = finished(problem)
    assert last.status == "converged"
    np.testing.assert_allclose(parameters(last.fit), expected, rtol=1e-7)
    *_, block = history_blocks(plan, last.step)
    assert [block.intercept[-1], *block.coefficients[-1]] == pytest.approx(expected, rel=1e-7)


def test_a_cubic_in_only_five_years_is_still_reported_in_plain_powers():
    problem = posed(YEAR[-5:], SALES[-5:], degree=3)
    assert problem.dataset.term_names[-1] == "x1^3"
    peer = np.polynomial.Polynomial.fit(YEAR[-5:], SALES[-5:], 3)(YEAR[-5:])
    np.testing.assert_allclose(predicted(problem, problem.exact, YEAR[-5:]), peer, rtol=1e-7)


@pytest.mark.parametrize("powers", FORMS)
@pytest.mark.parametrize(("sign", "name"), [(1, "(x1-2006)"), (-1, "(x1+2006)")])
def test_powers_that_would_cancel_are_reported_about_a_round_origin(powers, sign, name):
    problem = posed(sign * YEAR, SALES, degree=6, powers=powers)
    assert problem.dataset.term_names[:2] == (name, f"{name}^2")
    expected = rational_fit(sign * (YEAR - 2006), SALES, 6)
    np.testing.assert_allclose(parameters(problem.exact), expected, rtol=1e-13)


@pytest.mark.parametrize("powers", FORMS)
@pytest.mark.parametrize("seed", range(25))
def test_the_reported_form_repeats_the_fit_at_any_offset(powers, seed):
    random = np.random.default_rng(seed)
    rows, degree = random.choice([40, 3000]), int(random.integers(2, 10))
    z = random.uniform(-1, 1, rows)
    x = (z + 10.0 ** random.integers(0, 9)) * 10.0 ** random.integers(-6, 7)
    y = np.sin(4 * z) + 0.2 * random.normal(size=rows)
    problem = posed(x, y, degree=degree, powers=powers, holdout=0.2)
    used, held = problem.dataset.training.indices, problem.dataset.holdout.indices
    peer = np.polynomial.Legendre.fit(x[used] - x[0], y[used], degree)(x - x[0])
    for fit in (problem.exact, problem.fit(problem.optimum)):
        np.testing.assert_allclose(predicted(problem, fit, x), peer, atol=1e-6)
    (design,) = Section(problem, problem.dataset.features[0]).design(x)
    np.testing.assert_allclose(design @ problem.optimum, peer, atol=1e-6)
    rmse = np.sqrt(np.mean((peer - y)[held] ** 2))
    assert problem.exact.holdout_metrics.rmse == pytest.approx(rmse)


@pytest.mark.parametrize(
    ("x", "model"),
    [
        (YEAR - 1920, {}),
        (YEAR, {"powers": "plain"}),
        (YEAR, {"scale": "none"}),
        (YEAR, {"intercept": False}),
    ],
)
def test_other_powers_reach_descent_as_they_are(x, model):
    dataset = posed(x, SALES, degree=3, **model).dataset
    np.testing.assert_array_equal(dataset.training.x, [x, x**2, x**3])


def test_a_penalty_acts_on_the_centred_powers_of_the_far_feature_alone():
    near = np.cos(YEAR)
    problem = posed(np.column_stack([near, YEAR]), SALES, degree=2, l2=0.3)
    centred = YEAR - YEAR.mean()
    textbook = Textbook(np.column_stack([near, near**2, centred, centred**2]), SALES, l2=0.3)
    np.testing.assert_allclose(textbook.gradient(problem.optimum), 0, atol=1e-11)
    fitted = predicted(problem, problem.exact, near, YEAR)
    np.testing.assert_allclose(fitted, textbook.design @ problem.optimum)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", SCALES)
def test_orthogonal_powers_are_orthonormal_and_fit_the_same_model(intercept, scale):
    x = (YEAR - 1985) / 10
    problem = posed(x, SALES, degree=7, powers="orthogonal", intercept=intercept, scale=scale)
    columns = np.array([np.ones(len(x))] * intercept + list(problem.dataset.training.x))
    np.testing.assert_allclose(columns @ columns.T / len(x), np.eye(len(columns)), atol=1e-12)
    plain = posed(x, SALES, degree=7, powers="plain", intercept=intercept)
    np.testing.assert_allclose(parameters(problem.exact), parameters(plain.exact), rtol=1e-13)
    last = finished(problem)[1]
    assert last.status == "converged"
    np.testing.assert_allclose(predicted(problem, last.fit, x), predicted(plain, plain.exact, x))


@pytest.mark.parametrize(
    ("values", "model", "degree"),
    [
        ([2019, 2020], {}, 1),
        ([2019, 2020, 2021], {}, 2),
        ([0.3, 0.1 + 0.2, 1, 2], {"powers": "orthogonal"}, 2),
        ([0, 1, 3], {"powers": "orthogonal", "intercept": False}, 2),
    ],
)
def test_powers_stop_where_the_different_values_run_out(values, model, degree):
    x = np.repeat(values, 600).astype(float)
    y = np.sin(x)
    problem = posed(x, y, degree=5, **model)
    assert len(problem.dataset.terms) == degree
    assert problem.dataset.notices == (
        f"“x1” has too few different values for powers above {degree}.",
    )
    np.testing.assert_allclose(predicted(problem, problem.exact, x), y, atol=1e-8)


def test_a_fit_that_no_equation_could_repeat_is_refused():
    with pytest.raises(InputError, match="lower the degree to 5, or fit an intercept"):
        posed(YEAR, SALES, degree=9, powers="orthogonal", intercept=False)


@pytest.mark.parametrize(("first", "second"), [("none", "zscore"), ("minmax", "none")])
def test_a_change_of_scale_gives_what_a_fresh_start_would(first, second):
    table = table_of(YEAR, SALES)
    earlier, fresh = (
        build_problem(table, Model(degree=2, scale=scale)) for scale in (first, second)
    )
    for problem in (earlier.varied(scale=second), build_problem(table, fresh.model, earlier)):
        np.testing.assert_array_equal(problem.optimum, fresh.optimum)
    normalized = build_problem(table, Model(degree=2))
    assert earlier.eigenvalues_if_normalized() == pytest.approx(normalized.curvature.eigenvalues)


@pytest.mark.parametrize("powers", FORMS)
def test_a_line_drawn_by_hand_is_straight_and_passes_through_its_handles(powers):
    problem = posed(YEAR, SALES, degree=5, powers=powers)
    section = Section(problem, problem.dataset.features[0])
    theta = through(section, np.zeros(6), np.array([1990.0, 2020]), np.array([10.0, 70]))
    line = predicted(problem, problem.fit(theta), YEAR)
    np.testing.assert_allclose(line, 10 + 2 * (YEAR - 1990))
