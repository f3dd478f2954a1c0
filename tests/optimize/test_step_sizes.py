"""Line search, Newton's method and epochs."""

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import View
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import (
    by_rows,
    finished,
    ordinary,
    parameters,
    path_of,
    posed,
    rational_fit,
    table_of,
)
from tests.textbook import Textbook

X, Y = ordinary()


@pytest.mark.parametrize(
    "model", [{}, {"l2": 0.3, "cost": "rss"}, {"loss": "huber", "delta": 1}], ids=str
)
def test_line_search_goes_to_the_lowest_point_and_turns_a_right_angle(model):
    problem = posed(X, Y, scale="none", **model)
    path, objective = (
        path_of(start_run(problem, Run(method="line-search", steps=6))),
        by_rows(problem),
    )
    steps = np.diff(path, axis=0)
    for theta, step in zip(path, steps, strict=False):
        costs = objective.cost(theta + np.outer([0.999, 1, 1.001], step))
        gradient = objective.gradient(theta)
        assert costs.argmin() == 1
        assert -step / np.hypot.reduce(step) == pytest.approx(gradient / np.hypot.reduce(gradient))
    directions = steps / np.hypot.reduce(steps, axis=1)[:, None]
    assert np.vecdot(directions[1:], directions[:-1]) == pytest.approx(0, abs=1e-9)
    assert finished(problem, method="line-search")[1].status == "converged"


@pytest.mark.parametrize("scale", ["none", "zscore"])
@pytest.mark.parametrize("x", [X, X * [1e-3, 1e4] + [0, 1e6]])
def test_one_newton_step_is_the_normal_equation(x, scale):
    _, last = finished(posed(x, Y, scale=scale), method="newton")
    assert (last.step, last.status) == (1, "converged")
    assert parameters(last.fit) == pytest.approx(rational_fit(x, Y), rel=1e-7)


def test_newton_finds_the_shortest_fit_on_collinear_columns():
    problem = posed(np.column_stack([X, X.sum(axis=1)]), Y)
    assert finished(problem, method="newton")[1].theta == pytest.approx(problem.optimum)


def test_a_damped_newton_step_goes_that_share_of_the_way():
    problem = posed(X, Y, l2=0.2)
    _, last = finished(problem, method="newton", alpha=0.25, steps=2)
    assert last.theta == pytest.approx((1 - 0.75**2) * problem.optimum)
    assert finished(problem, method="newton", alpha=2.1, steps=2)[1].status == "diverged"


@pytest.mark.parametrize(
    ("model", "run", "reason"),
    [
        ({"loss": "huber"}, {"method": "newton"}, "curvature"),
        ({"loss": "absolute"}, {"method": "line-search"}, "kink"),
        ({}, {"method": "newton", "batch_size": 8}, "each batch"),
        ({}, {"method": "line-search", "batch_size": 8}, "each batch"),
        ({}, {"epochs": 2, "steps": 2}, "one of them"),
        ({}, {"epochs": 10**8, "batch_size": 1}, "at most 2,500,000 epochs"),
    ],
)
def test_what_cannot_be_done_rightly_is_refused_with_the_reason(model, run, reason):
    with pytest.raises(InputError, match=reason):
        start_run(posed(X, Y, **model), Run(**run))


@pytest.mark.parametrize(("batch_size", "steps"), [(None, 3), (1, 120), (16, 9)])
def test_an_epoch_is_one_pass_over_the_rows(batch_size, steps):
    _, last = finished(posed(X, Y), alpha=0.01, batch_size=batch_size, epochs=3)
    assert (last.step, last.ending) == (steps, "steps")


@pytest.mark.parametrize(
    ("tick", "steps"), [(0, [0, 0, 0]), (39, [0, 2, 39]), (40, [1, 3, 40]), (57, [1, 4, 57])]
)
def test_by_epochs_each_run_stands_at_the_rows_that_it_has_seen(tick, steps):
    sizes = (None, 16, 1)
    runs = tuple(Run(alpha=0.01, batch_size=size, epochs=5) for size in sizes)
    view = View(step=tick, step_scale="epochs")
    frame = Engine().complete(Request(Experiment(table_of(X, Y), runs=runs), view))
    assert frame.last_step == 200
    for each, size, step in zip(frame.runs, sizes, steps, strict=True):
        assert each.now.step == step
        assert each.now.theta == pytest.approx(
            Textbook(X, Y).descend(0.01, step, batch_size=size)[-1]
        )
