"""With the answers hidden, a picture depends on nothing that comes after the cursor."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

import linreg_gui
from linreg_gui.charts.catalogue import PLOTS
from linreg_gui.charts.marks import Points, Polygons, Text
from linreg_gui.experiment.checked import scene_of
from linreg_gui.experiment.view import View
from linreg_gui.optimize.log import Log
from tests.charts.charting import (
    EXACT,
    Charted,
    X,
    Y,
    Z,
    descend,
    flattened,
    half_mse,
    scene,
    table,
)

ENDINGS = (0.05, 1e-4, 0.2)
"""Rates to go on with: one converges, one crawls and one diverges."""
VIEWS = [
    *((name, {}) for name in PLOTS if name != "scalings"),
    *((name, {"side_by_side": True}) for name in ("fit", "contours", "cost")),
    ("scalings", {"surface_plot": "scalings"}),
    ("fit", {"band": True, "residuals": "squares"}),
    ("fit", {"residuals": "fitted"}),
    *(("cost", {"cost_scale": scale}) for scale in ("log", "excess")),
    ("cost", {"step_scale": "epochs"}),
]


def plain(value):
    """Marks as nested lists, which can be compared."""
    if is_dataclass(value):
        return [plain(getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, np.ndarray):
        return value.round(6).tolist()
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def all_that_shows(plot):
    """The marks, and what the mouse is told all over the plot."""
    pixels = np.mgrid[0:600:20, 0:400:20].reshape(2, -1).T.astype(float)
    hints = [plot.plot.hover(pixel) for pixel in pixels]
    return plain(list(flattened(plot.drawing.marks))), hints


def words(plot):
    return " | ".join(m.text for m in flattened(plot.drawing.marks) if isinstance(m, Text))


@pytest.fixture
def unnamed(monkeypatch):
    """A run's name tells its later rates, which are settings and no outcome."""
    monkeypatch.setattr("linreg_gui.experiment.engine.labels", lambda plans: ["run"] * len(plans))


@pytest.mark.usefixtures("unnamed")
@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_runs_that_agree_so_far_look_the_same_however_they_end(name, view):
    def picture(rate, **more):
        runs = [{"alpha": 0.01, "branches": ((6, rate),)}]
        return all_that_shows(Charted(name, scene(runs=runs, step=6, **view, **more)))

    first, *others = (picture(rate, hide_answers=True) for rate in ENDINGS)
    assert others == [first, first]
    if name in ("contours", "bowl", "surface", "scalings", "cost", "parameters"):
        assert picture(ENDINGS[0]) != picture(ENDINGS[2])


@pytest.mark.parametrize(
    ("name", "view"),
    [
        ("cost", {}),
        ("cost", {"cost_scale": "log"}),
        ("cost", {"cost_scale": "excess"}),
        ("parameters", {}),
        ("fit", {}),
        ("fit", {"residuals": "fitted"}),
    ],
)
def test_problems_that_start_alike_look_the_same_whatever_their_solutions(name, view):
    def picture(x):
        rows = table(x=x, z=Z, y=Y)
        return all_that_shows(Charted(name, scene(rows, hide_answers=True, **view)))

    assert picture(X) == picture(np.roll(X, 3))


def test_the_fit_has_no_exact_line_or_band_and_the_contours_no_minimum():
    fit = Charted("fit", scene(hide_answers=True, band=True, step=3))
    assert not (fit.layer("exact fit").marks or fit.layer("band").marks or fit.key)
    for name, layer in [("contours", "landmarks"), ("bowl", "landmarks"), ("surface", "minimum")]:
        plot = Charted(name, scene(hide_answers=True, step=3))
        assert not plot.marks(layer, Polygons)
        assert "minimum" not in words(plot)
        assert "best" not in words(plot)


def test_the_edges_of_the_contours_do_not_follow_the_minimum():
    tables = [table(x=X, y=Y * factor) for factor in np.linspace(1, 1.1, 12)]
    plots = [Charted("contours", scene(rows, hide_answers=True)) for rows in tables]
    assert len({plot.ranges.tobytes() for plot in plots}) <= 3


@pytest.mark.parametrize("name", ["rates", "penalty", "degrees"])
def test_a_plot_that_is_all_answer_gives_way_to_a_notice_and_takes_no_click(name):
    plot = Charted(name, scene(hide_answers=True))
    before = plot.experiment
    plot.click(0.5, 0.5)
    assert plot.experiment is before
    assert words(plot) == "This plot would give the answer away, so it is hidden for now."
    plot.look(hide_answers=False)
    assert "hidden" not in words(plot)


def test_the_minimum_shows_once_one_run_is_there_and_the_other_still_keeps_its_future():
    runs = [{"alpha": 0.05}, {"alpha": 0.001}]
    plot = Charted("contours", scene(runs=runs, hide_answers=True))
    arrival = plot.frame.whole.runs[0].final.step
    plot.look(step=arrival - 1)
    assert "minimum" not in words(plot)
    plot.look(step=arrival)
    assert "minimum" in words(plot)
    assert plot.frame.runs[0].verdict and not plot.frame.runs[1].verdict
    assert not plot.layer("paths ahead").marks


@pytest.mark.parametrize("name", PLOTS)
def test_at_the_end_nothing_is_hidden(name):
    shown = scene(runs=[{"alpha": 0.01, "steps": 30}], step=30)
    hidden = replace(shown, view=replace(shown.view, hide_answers=True))
    assert words(Charted(name, hidden)) == words(Charted(name, shown))


def test_a_run_is_called_diverged_only_once_its_cost_shows_it():
    plot = Charted("cost", scene(runs=[{"alpha": 0.078}], hide_answers=True))
    costs = [np.mean((a + b * X - Y) ** 2) for a, b in descend(40, 0.078)]
    plain_at = int(np.argmax(np.array(costs) > 4 * costs[0]))
    assert plain_at > 5
    plot.look(step=plain_at - 1)
    assert plot.frame.whole.selected.now.status == "diverged"
    assert plot.frame.selected.now.status == "unfinished"
    assert plot.frame.selected.now.fit
    assert plot.marks("diverged", Polygons)
    plot.look(step=plain_at)
    assert plot.frame.selected.verdict.kind == "diverged"


@pytest.mark.parametrize(
    ("name", "most"), [("fit", 0), ("contours", 0), ("bowl", 0), ("surface", 0), ("cost", 2)]
)
def test_plots_hold_still_in_play(name, most):
    runs = [{"alpha": alpha} for alpha in (0.01, 0.07, 0.078)]
    plot, ranges = Charted(name, scene(runs=runs, hide_answers=True)), set()
    for step in [*range(25), *range(25, 900, 60)]:
        plot.look(step=step)
        ranges.add(plot.ranges.tobytes())
    assert len(ranges) == 1 + most


def test_the_parameters_stay_in_view_as_they_grow_and_a_restart_forgets_how_far_they_went():
    plot = Charted("parameters", scene(hide_answers=True))
    at_first, ranges = plot.ranges, set()
    for step in range(60):
        plot.look(step=step)
        assert len(plot.marks("paths", Points)) >= 4
        assert plot.ranges[1, 0] < plot.frame.selected.now.theta.min()
        assert plot.ranges[1, 1] > plot.frame.selected.now.theta.max()
        ranges.add(plot.ranges[1].tobytes())
    assert len(ranges) <= 4
    plot.look(step=0)
    assert plot.ranges == pytest.approx(at_first)


def test_the_cost_axis_rises_with_a_learner_s_log_as_far_as_it_has_gone():
    log = Log(np.arange(31), descend(30, -0.001))
    plot = Charted("cost", scene(runs=[{"log": log}], hide_answers=True))
    assert plot.ranges[1, 1] < half_mse(log.thetas[12])
    plot.look(step=12)
    assert plot.frame.hides
    assert plot.ranges[1, 1] > half_mse(log.thetas[12])


def test_a_click_where_the_path_will_go_does_nothing():
    plot = Charted("contours", scene(hide_answers=True, step=2))
    plot.click(*EXACT)
    assert plot.view.step == 2
    plot.look(hide_answers=False)
    plot.click(*EXACT)
    assert plot.view.step > 100


def test_a_guess_is_not_told_the_best_cost_while_that_is_hidden():
    hidden, shown = (
        words(Charted("fit", scene(runs=[{"start": (1, 1)}], hide_answers=hide)))
        for hide in (True, False)
    )
    assert "cost " in hidden and "best" not in hidden and "best" in shown


@pytest.mark.parametrize("name", ["fit", "contours", "cost"])
def test_a_logs_first_wrong_step_is_hidden_with_its_finding(name):
    checked = scene_of(linreg_gui.check(X, Y, thetas=descend(8, -0.001)))
    hidden, shown = (
        words(Charted(name, replace(checked, view=View(step=8, hide_answers=hide))))
        for hide in (True, False)
    )
    assert "wrong step" in shown and "wrong step" not in hidden
