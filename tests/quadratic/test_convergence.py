import numpy as np
import pytest

from linreg_gui.optimize.rules import METHODS
from tests.problems import finished, ordinary, parameters, posed, rational_fit

X, Y = ordinary(rows=25)


def assert_converges_on_the_rational_answer(x, y, run, **model):
    _, last = finished(posed(x, y, **model), **run)
    assert last.status == "converged"
    np.testing.assert_allclose(parameters(last.fit), rational_fit(x, y), rtol=1e-7)


@pytest.mark.parametrize("size", [1e-15, 1e-7, 1, 1e12, 1e30])
@pytest.mark.parametrize("method", sorted(set(METHODS) - {"rmsprop"}))
@pytest.mark.parametrize("scale", ["zscore", "minmax", "none"])
def test_a_converged_run_has_seven_digits_whatever_the_targets_scale(size, method, scale):
    assert_converges_on_the_rational_answer(X, size * Y, {"method": method}, scale=scale)


@pytest.mark.parametrize("offset", [1e3, 1e6, -1e9, 1e12])
@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov"])
@pytest.mark.parametrize(("in_x", "in_y"), [(1, 0), (0, 1), (1, 1)])
def test_a_converged_run_has_seven_digits_whatever_the_offsets(offset, method, in_x, in_y):
    assert_converges_on_the_rational_answer(
        X + in_x * offset, Y + in_y * offset, {"method": method}
    )


@pytest.mark.parametrize("scale", ["minmax", "none"])
@pytest.mark.parametrize("offset", [1e3, 1e6])
def test_an_offset_target_converges_on_features_that_are_not_centred(scale, offset):
    assert_converges_on_the_rational_answer(X, Y + offset, {}, scale=scale)


@pytest.mark.parametrize("scale", ["zscore", "minmax", "none"])
@pytest.mark.parametrize("run", [{}, {"method": "adam"}, {"batch_size": 1}], ids=str)
def test_parameters_that_are_truly_zero_do_not_hold_convergence_up(scale, run):
    _, last = finished(posed(X, 3 * X[:, 0], scale=scale), **run)
    assert last.status == "converged"
    np.testing.assert_allclose(parameters(last.fit), [0, 3, 0], rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("which", range(3))
def test_one_parameter_wrong_in_its_seventh_digit_is_not_converged(which):
    problem = posed(X, Y + 1e6)
    for error, expected in ((1e-8, True), (2e-7, False)):
        values = rational_fit(X, Y + 1e6)
        values[which] *= 1 + error
        scaling = problem.scaling
        theta = np.append(values[0] + values[1:] @ scaling.centres, values[1:] * scaling.units)
        assert problem.converged(theta) == expected


def test_collinear_features_are_judged_by_their_fitted_values():
    x = np.column_stack([X, X.sum(axis=1)])
    problem = posed(x, Y)
    _, last = finished(problem, start=(0, 9, -4, 7))
    assert last.status == "converged"
    assert np.abs(last.theta - problem.optimum).max() > 1
    intercept, *coefficients = rational_fit(X, Y)
    fitted = last.fit.intercept + x @ last.fit.coefficients
    np.testing.assert_allclose(fitted, intercept + X @ coefficients, atol=1e-7)


def test_a_lasso_with_the_right_predictions_and_a_larger_penalty_is_not_converged():
    problem = posed(np.column_stack([X[:, 0], X[:, 0]]), Y, l1=0.1)
    assert problem.converged(problem.optimum)
    assert not problem.converged(problem.optimum + np.array([0, 50, -50]))
