import math

import numpy as np
import pytest
from scipy.special import huber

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


DESIGN = np.column_stack([np.ones(len(X)), X])
ROBUST = {
    "absolute": (np.abs, np.sign),
    "huber": (lambda r: huber(1, r), lambda r: r.clip(-1, 1)),
}


@pytest.mark.parametrize("loss", ROBUST)
def test_under_a_robust_loss_a_rate_arrives_only_if_it_stays(loss):
    model = {"scale": "none", "loss": loss, "delta": 1.0 if loss == "huber" else None}
    chart = rate_map(runs=[{"steps": 1}], model=model)
    found, lowest, (value, slope) = chart.plot.map, chart.frame.problem.minimum, ROBUST[loss]
    thetas, excess = np.zeros((len(found.rates), 2)), []
    for _ in range(found.budget * 5 // 4 + 6):
        residuals = thetas @ DESIGN.T - Y
        excess.append(value(residuals).mean(axis=1) - lowest)
        thetas -= found.rates[:, None] * slope(residuals) @ DESIGN / len(Y)
    met, arrived = np.array(excess) <= found.goal * excess[0], np.isfinite(found.steps)
    assert arrived.sum() >= 4
    for steps, each in zip(found.steps[arrived].astype(int), met.T[arrived], strict=True):
        assert not each[steps - 1]
        assert each[steps : 2 * steps].all()
    assert not met[found.budget :, ~arrived].all(axis=0).any()
    assert 10 ** chart.points("map")[:, 1] == pytest.approx(found.steps[arrived])
    assert "to stay" in chart.chart.axes["left"].name


def test_hubers_limit_comes_from_the_rows_within_delta_and_absolute_loss_has_none():
    chart = rate_map(model={"scale": "none", "loss": "huber", "delta": 1.0})
    inside = DESIGN[np.abs(DESIGN @ chart.frame.problem.optimum - Y) < 1]
    limit = 2 / np.linalg.eigvalsh(inside.T @ inside / len(Y))[-1]
    (band,) = chart.marks("map", Polygons)
    assert 10 ** chart.viewport.points(band.shapes[0][0])[0] == pytest.approx(limit)
    chart = rate_map(runs=[{}], model={"loss": "absolute"})
    assert not chart.marks("map", Polygons)
    assert "α decays" in chart.key


def test_line_search_is_a_level_line_across_the_map_of_plain_descent():
    chart = rate_map(runs=[{"method": "line-search"}])
    steps = chart.frame.runs[0].final.step
    assert 10 ** chart.segments("runs without a rate")[0, :, 1] == pytest.approx([steps] * 2)
    assert chart.texts("runs without a rate") == [f"Line search: {steps} steps"]
    assert not chart.layer("runs").marks
    assert chart.texts("map") == rate_map().texts("map")
    chart.click(-2, chart.ranges[1].mean())
    assert chart.experiment.runs[1] == Run(alpha=0.01)


def test_newton_leaves_one_less_alpha_of_the_error_at_each_step():
    chart = rate_map(runs=[{"method": "newton"}])
    assert chart.texts("map") == ["fastest: α 1, 1 step", "limit 2"]
    for rate, steps in 10 ** chart.points("map"):
        left = (1 - rate) ** (2 * (round(steps) - np.array([0, 1])))
        assert left[0] <= chart.plot.map.goal < left[1]


def test_by_epochs_each_run_is_placed_by_the_rows_that_it_has_seen():
    runs = [{"alpha": 0.01, "batch_size": size, "steps": 3000} for size in (1, 4)]
    steps, epochs = (rate_map(runs=runs, step_scale=scale) for scale in ("auto", "epochs"))
    assert epochs.chart.axes["left"].name.startswith("epochs to")
    for layer, colour, size in (("map", INK, 1), ("runs", Colour(0), 1), ("runs", Colour(1), 4)):
        expected = 10 ** steps.points(layer, colour)[:, 1] * size / len(Y)
        assert len(expected)
        assert 10 ** epochs.points(layer, colour)[:, 1] == pytest.approx(expected)


def test_a_noisy_trial_that_happens_to_end_low_has_not_arrived():
    found = rate_map(runs=[{"batch_size": 1, "steps": 1}], model={"loss": "absolute"}).plot.map
    rates = found.rates[np.isfinite(found.steps)]
    assert len(rates) >= 2
    problem = rate_map(runs=[{"steps": 1}], model={"loss": "absolute"}).frame.problem
    for rate in rates[-3:]:
        steps = round(found.steps_at(rate))
        run = start_run(problem, Run(alpha=float(rate), batch_size=1, steps=3000))
        later = [run.snapshot(k).excess for k in range(steps, steps + steps // 4, 7)]
        assert max(later) <= found.goal * run.snapshot(0).excess
