"""At the edges there is a result or a refusal: never a warning, a NaN or another exception."""

import re

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.settings import SCALES
from linreg_gui.diagnosis.verdict import judge
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.optimize.settings import STOPS, Run
from linreg_gui.optimize.trace import Tracer
from linreg_gui.quadratic.stability import rate_ranges
from linreg_gui.solving import start_run
from tests.problems import finished, ordinary, parameters, posed, rational_fit

X, Y = ordinary(rows=12)


def assert_sound(problem, run):
    tracer = Tracer(descent := start_run(problem, run))
    while not descent.ending:
        tracer.extend()
    for snapshot in (descent.finish(), descent.snapshot(descent.reached // 2)):
        assert np.isfinite([snapshot.cost, snapshot.excess, *snapshot.theta]).all()
        assert snapshot.fit is None or not np.isnan(parameters(snapshot.fit)).any()
        assert not re.search("nan|inf|—", judge(descent.plan, snapshot).sentence)
    assert np.isfinite(tracer.trace.costs).all()
    if ranges := rate_ranges(descent.plan):
        assert 0 < ranges.fastest < ranges.limit < np.inf


def test_random_mixtures_of_edges_give_a_result_or_a_refusal():
    random, results = np.random.default_rng(0), 0

    def pick(*options):
        return options[random.integers(len(options))]

    for _ in range(400):
        rows = pick(1, 2, 3, 12, 12)
        x = pick(X, X, X[:, :1], X[:, [0, 0]], 0 * X + 3, X + 1e15)[:rows]
        x = x * pick(1, 1, 1, 1e150, 1e-150, 1e-320)
        y = pick(Y, Y, 0 * Y, 0 * Y + 2.5)[:rows] * pick(1, 1, 1, 1e150, 1e-150, 1e-320)
        model = {
            "scale": pick(*SCALES),
            "cost": pick(*CONVENTIONS),
            "intercept": pick(True, True, False),
        }
        model |= {"degree": pick(1, 1, 1, 15), "holdout": pick(0, 0, 0.3)}
        model |= {pick("l1", "l2"): pick(0, 0, 0, 0.1, 1e-300, 1e300)}
        try:
            problem = posed(x, y, **model)
            run = Run(
                alpha=pick(None, None, 1e-300, 1e300, problem.curvature.stability_limit),
                method="gd" if problem.model.l1 else pick(*METHODS),
                steps=pick(0, 1, 100),
                stop=pick(*STOPS),
                momentum=pick(0.9, 0),
                batch_size=pick(None, None, 1, 2),
                decay=pick("none", *DECAYS),
                start=pick(None, problem.optimum),
            )
            assert_sound(problem, run)
            results += 1
        except InputError:
            pass
    assert results > 200


@pytest.mark.parametrize("x_size", [1e-150, 1, 1e150])
@pytest.mark.parametrize("y_size", [1e-150, 1, 1e150])
def test_values_near_the_ends_of_the_range_are_fitted(x_size, y_size):
    x, y = X * x_size, Y * y_size
    _, last = finished(posed(x, y))
    assert last.status == "converged"
    np.testing.assert_allclose(parameters(last.fit), rational_fit(x, y), rtol=1e-7)


@pytest.mark.parametrize(
    ("x_size", "y_size", "model"),
    [(1, 1e200, {}), (1, 1e-200, {}), (1e200, 1, {"scale": "none"}), (1e30, 1, {"degree": 15})],
)
def test_values_whose_squares_are_out_of_range_are_refused(x_size, y_size, model):
    with pytest.raises(InputError, match="too large or too small"):
        posed(X * x_size, Y * y_size, **model)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        ([2], [5], [5]),
        ([1, 3], [2, 6], [0, 2]),
        ([4, 4, 4], [1, 2, 6], [3]),
        ([1, 2, 4], [7, 7, 7], [7, 0]),
        ([1, 2, 4], [0, 0, 0], [0, 0]),
    ],
    ids=["one row", "two rows", "all x equal", "constant target", "zero target"],
)
@pytest.mark.parametrize("scale", SCALES)
def test_a_degenerate_table_has_the_obvious_fit(x, y, expected, scale):
    problem = posed(x, y, scale=scale)
    assert parameters(problem.exact) == pytest.approx(expected)
    _, last = finished(problem)
    assert last.status == "converged"
    assert parameters(last.fit) == pytest.approx(
        expected, abs=1e-7 * max(expected) / 50 or 1e-9, rel=1e-7
    )
    assert (last.fit.metrics.r2 is None) == (len(set(y)) == 1)


def test_zero_steps_leave_the_start_whatever_the_rate():
    _, last = finished(posed(X, Y), alpha=1e300, steps=0, start=(1, 2, 3))
    assert (last.step, last.status, last.theta.tolist()) == (0, "unfinished", [1, 2, 3])


@pytest.mark.parametrize("method", METHODS)
def test_a_start_at_the_optimum_has_converged_at_step_zero(method):
    problem = posed(X, Y)
    _, last = finished(problem, method=method, start=problem.optimum)
    assert (last.step, last.status) == (0, "converged")


def test_a_rate_exactly_at_the_limit_neither_converges_nor_diverges():
    problem = posed(X, Y)
    plan, last = finished(problem, alpha=problem.curvature.stability_limit)
    assert (last.status, last.ending) == ("unfinished", "budget")
    assert last.cost < plan.first_cost


def test_a_start_or_a_gradient_too_large_to_square_is_refused():
    with pytest.raises(InputError, match="start"):
        finished(posed(X, Y), start=(1e200, 0, 0))
    with pytest.raises(InputError, match="too large for Adam"):
        finished(posed(X * 1e100, Y * 1e100, scale="none"), method="adam")
