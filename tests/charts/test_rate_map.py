import math

import numpy as np
import pytest

from linreg_gui.charts.colours import INK, MUTED, Colour
from linreg_gui.charts.marks import Polygons
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.charts.charting import EXACT, Charted, X, Y, half_mse, scene


def rate_map(**settings):
    return Charted("rates", scene(**settings))


@pytest.mark.parametrize(("method", "within"), [("gd", 0.01), ("momentum", 0.25)])
def test_the_predicted_map_agrees_with_real_runs(method, within):
    chart = rate_map(runs=[{"method": method}])
    found, problem = chart.plot.map, chart.frame.problem
    for rate in (*(found.ranges.limit * np.array([0.01, 0.1, 0.5, 0.9])), found.fastest):
        real = start_run(problem, Run(alpha=float(rate), method=method)).finish()
        assert real.status == "converged"
        assert found.steps_at(rate) == pytest.approx(real.step, rel=within)
        assert chart.passes_through("map", *np.log10([rate, found.steps_at(rate)]), INK)
    beyond = 1.02 * found.ranges.limit
    assert math.isinf(found.steps_at(beyond))
    assert start_run(problem, Run(alpha=beyond, method=method)).finish().status == "diverged"


def test_the_measured_map_agrees_with_a_textbook_loop_and_shows_no_theory():
    chart = rate_map(runs=[{"decay": "inverse", "half_life": 500, "steps": 9}])
    found, design = chart.plot.map, np.column_stack([np.ones(len(X)), X])
    lowest = half_mse(np.polyfit(X, Y, 1)[::-1])
    goal = lowest + found.goal * (half_mse((0, 0)) - lowest)
    assert found.ranges is None
    assert f"{100 * (1 - found.goal):g}%" in chart.chart.axes["left"].name
    assert 8 < np.isfinite(found.steps).sum() < len(found.steps)
    for rate, steps in zip(found.rates, found.steps, strict=True):
        theta, step = np.zeros(2), 0
        while goal < half_mse(theta) < 1e15 and step < found.budget:
            theta -= rate / (1 + step / 500) * design.T @ (design @ theta - Y) / len(Y)
            step += 1
        assert steps == (step if half_mse(theta) <= goal else math.inf)
    arrived = np.column_stack([found.rates, found.steps])[np.isfinite(found.steps)]
    assert 10 ** chart.points("map") == pytest.approx(arrived)
    crosses = chart.segments("map", MUTED)[::2, :, 0].mean(axis=1)
    assert 10**crosses == pytest.approx(found.rates[np.isinf(found.steps)])


def test_a_click_on_the_map_adds_a_round_rate_or_selects_the_run_that_is_there():
    chart = rate_map(runs=[{"alpha": 0.01, "method": "nesterov"}])
    height = chart.ranges[1].mean()
    chart.click(math.log10(0.002), height)
    runs = chart.experiment.runs
    assert [(run.alpha, run.method) for run in runs] == [(0.01, "nesterov"), (0.002, "nesterov")]
    assert chart.view.selected == 1
    for run in chart.frame.runs:
        (ball,) = 10 ** chart.points("runs", Colour(run.style.colour))
        assert ball == pytest.approx([run.plan.alpha, run.final.step])
    chart.click(-2, height)
    assert (len(chart.experiment.runs), chart.view.selected) == (2, 0)


def test_the_bands_change_at_one_and_two_over_the_largest_eigenvalue():
    chart, design = rate_map(), np.column_stack([np.ones(len(X)), X])
    largest = np.linalg.eigvalsh(design.T @ design / len(X))[-1]
    lefts = [chart.viewport.points(band.shapes[0][0])[0] for band in chart.marks("map", Polygons)]
    assert 10 ** np.array(lefts[1:]) == pytest.approx([1 / largest, 2 / largest])
    assert f"limit {2 / largest:.3g}" in chart.texts("map")


def test_a_diverging_run_is_an_arrow_at_the_top():
    chart = rate_map(runs=[{"alpha": 0.2}])
    (arrow,) = chart.marks("runs", Polygons)
    assert arrow.shapes[0][0] == pytest.approx([chart.viewport.x_of(math.log10(0.2)), 1])


def test_a_start_at_the_minimum_has_words_in_place_of_a_curve():
    chart = rate_map(runs=[{"start": tuple(EXACT)}])
    assert chart.texts("notice") == ["The start is already at the minimum."]
