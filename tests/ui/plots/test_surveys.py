import math

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.ui.plots.old_driving import Plot, X, Y, half_mse, scene, table

Z = np.array([2.0, -1, 4, 0, 3, 1, -2, 5])


@pytest.fixture
def show(qtbot, open_workspace):
    return lambda *rows, **settings: Plot(qtbot, open_workspace(scene(*rows, **settings)), "curve")


@pytest.mark.parametrize(("method", "within"), [("gd", 0.01), ("momentum", 0.25)])
def test_the_predicted_map_agrees_with_real_runs(show, method, within):
    plot = show(runs=[{"method": method}], curve_plot="rates")
    found, problem = plot.pane.map, plot.workspace.frame.problem
    for rate in (*(found.ranges.limit * np.array([0.01, 0.1, 0.5, 0.9])), found.fastest):
        real = start_run(problem, Run(alpha=float(rate), method=method)).finish()
        assert real.status == "converged"
        assert found.steps_at(rate) == pytest.approx(real.step, rel=within)
    beyond = 1.02 * found.ranges.limit
    assert math.isinf(found.steps_at(beyond))
    assert start_run(problem, Run(alpha=beyond, method=method)).finish().status == "diverged"


def test_the_measured_map_agrees_with_a_textbook_loop_and_shows_no_theory(show):
    plot = show(runs=[{"decay": "inverse", "half_life": 500, "steps": 9}], curve_plot="rates")
    found, design = plot.pane.map, np.column_stack([np.ones(len(X)), X])
    lowest = half_mse(np.polyfit(X, Y, 1)[::-1])
    goal = lowest + found.goal * (half_mse((0, 0)) - lowest)
    assert found.ranges is None
    assert f"{100 * (1 - found.goal):g}%" in plot.pane.getAxis("left").name
    assert 8 < np.isfinite(found.steps).sum() < len(found.steps)
    for rate, steps in zip(found.rates, found.steps, strict=True):
        theta, step = np.zeros(2), 0
        while goal < half_mse(theta) < 1e15 and step < found.budget:
            theta -= rate / (1 + step / 500) * design.T @ (design @ theta - Y) / len(Y)
            step += 1
        assert steps == (step if half_mse(theta) <= goal else math.inf)


def test_a_click_on_the_map_adds_a_round_rate_or_selects_the_run_that_is_there(show):
    plot = show(runs=[{"alpha": 0.01, "method": "nesterov"}], curve_plot="rates")
    height = plot.range[1].mean()
    plot.click(math.log10(0.002), height)
    runs = plot.workspace.experiment.runs
    assert [(run.alpha, run.method) for run in runs] == [(0.01, "nesterov"), (0.002, "nesterov")]
    assert plot.workspace.view.selected == 1
    assert [steps for _, steps, _ in plot.pane.marks] == [
        run.final.step for run in plot.workspace.frame.runs
    ]
    plot.click(-2, height)
    assert (len(plot.workspace.experiment.runs), plot.workspace.view.selected) == (2, 0)


def test_a_map_from_a_chosen_start_does_not_block_a_change_of_model(show):
    plot = show(runs=[{"start": (1, 1), "steps": 5}], curve_plot="rates")
    plot.workspace.edit(lambda e: e.with_model(degree=2))
    plot.settle()
    assert plot.workspace.frame.problem.size == 3
    assert plot.pane.map.ranges.limit == plot.workspace.frame.problem.curvature.stability_limit


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_penalty_path_is_scikit_learns(show, penalty):
    model = {"scale": "none", "holdout": 0.25, penalty: 0.5}
    plot = show(table(x=X, z=Z, y=Y), [{"steps": 1}], model, curve_plot="penalty")
    path, dataset = plot.pane.path, plot.workspace.frame.problem.dataset
    parts = [(np.column_stack(rows.x), rows.y) for rows in (dataset.training, dataset.holdout)]
    for index in range(0, len(path.strengths), 7):
        strength = path.strengths[index]
        lasso = Lasso(strength, tol=1e-12, max_iter=10**5)
        peer = (lasso if penalty == "l1" else Ridge(strength * len(dataset.training))).fit(
            *parts[0]
        )
        errors = [np.sqrt(np.mean((peer.predict(x) - y) ** 2)) for x, y in parts]
        assert path.weights[index] == pytest.approx(peer.coef_, abs=1e-6)
        assert path.errors[index] == pytest.approx(errors, abs=1e-6)
    assert np.abs(path.weights[-1]).max() < 0.01 * np.abs(path.weights[0]).max()


def test_a_click_sets_the_penalty_and_keeps_the_path_until_the_rows_change(show):
    plot = show(curve_plot="penalty")
    path = plot.pane.path
    plot.click(math.log10(2), 0.5)
    assert plot.workspace.experiment.model.l2 == pytest.approx(2, abs=0.11)
    assert plot.pane.path is path
    plot.workspace.edit(lambda e: e.with_model(holdout=0.25))
    plot.settle()
    assert np.isfinite(plot.pane.path.errors).all()
