import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from linreg_gui.model.distributions import f_tail, t_95, t_tails
from tests.problems import ordinary, posed


@pytest.mark.parametrize("freedom", [1, 2, 3, 7, 30, 196, 10**4, 10**6, 3 * 10**7])
def test_the_distributions_are_scipys(freedom):
    close = 1e-10 if freedom <= 10**4 else 1e-6
    assert t_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=close)
    for t in (0, 1e-3, 0.7, 1.7, 2, 6, 30, np.inf):
        assert_allclose(t_tails(t, freedom), 2 * stats.t.sf(t, freedom), rtol=close)
        assert_allclose(f_tail(t, 5, freedom), stats.f.sf(t, 5, freedom), rtol=close)


@pytest.mark.parametrize("scale", ["zscore", "minmax", "none"])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("shift", "model"),
    [
        (0, {}),
        (0, {"holdout": 0.3}),
        (0, {"degree": 3, "powers": "orthogonal"}),
        (30, {"degree": 2}),
    ],
)
def test_errors_intervals_and_band_are_the_textbook_ones(scale, intercept, shift, model):
    x, y = ordinary()
    x += shift
    problem = posed(x, y, scale=scale, intercept=intercept, **model)

    def design(x):
        powers = [c**k for c in x.T for k in range(1, model.get("degree", 1) + 1)]
        return np.column_stack([np.ones(len(x))] * intercept + powers)

    used = problem.dataset.training.indices
    inverse = np.linalg.pinv(design(x[used]))
    line, freedom = inverse @ y[used], len(used) - len(inverse)
    noise = np.linalg.norm(design(x[used]) @ line - y[used]) / np.sqrt(freedom)
    errors, found = noise * np.linalg.norm(inverse, axis=1), problem.uncertainty
    assert_allclose(found.standard_errors, errors, rtol=1e-7)
    assert_allclose(found.intervals.T, stats.t.interval(0.95, freedom, line, errors), rtol=1e-6)
    new = x[:5] + 1.5
    mean, spread = design(new) @ line, noise * np.linalg.norm(design(new) @ inverse, axis=1)
    expected = [mean, *stats.t.interval(0.95, freedom, mean, spread)]
    assert_allclose(found.band(list(new.T)), expected, rtol=1e-7)


def test_powers_about_an_origin_have_the_errors_of_the_shifted_feature():
    years, y = np.arange(1990.0, 2020), ordinary(30)[1]
    problem = posed(years, y, degree=6)
    origin = problem.dataset.terms[0].origin
    assert origin
    expected = posed(years - origin, y, degree=6).uncertainty.standard_errors
    assert_allclose(problem.uncertainty.standard_errors, expected, rtol=1e-8)


def test_a_constant_feature_leaves_the_standard_error_of_the_mean():
    y = ordinary()[1]
    found = posed(np.ones(40), y).uncertainty
    assert_allclose(found.standard_errors, [stats.sem(y)])
    assert_allclose(found.band([np.ones(2)]).high, [found.intervals[0, 1]] * 2)


def test_there_are_none_where_the_formulas_do_not_hold():
    x, y = ordinary()
    for model in ({"l2": 0.1}, {"l1": 0.1}, {"loss": "huber"}, {"loss": "absolute"}):
        assert posed(x, y, **model).uncertainty is None
    assert posed(np.c_[x, 2 * x[:, 0]], y).uncertainty is None
    assert posed(x[:3], y[:3]).uncertainty is None
