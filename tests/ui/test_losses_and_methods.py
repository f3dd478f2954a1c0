"""Absolute and Huber loss, line search and Newton, as the window's panels present them."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.fit import Metrics
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run

_rng = np.random.default_rng(3)
X = _rng.uniform(0, 4, 40)
Y = 3 + 2 * X + _rng.standard_t(2, 40)
DESIGN = np.column_stack([np.ones(40), X])
GROUPS = ["Choose when to stop", "Resist outliers", "Explore overfitting"]
GROUPS += ["Test on unseen rows", "Match my course"]


@pytest.fixture
def opened(open_driver):
    def make(run=None, **model):
        table = table_from_arrays({"x": X}, Y)
        app = open_driver(Scene(Experiment(table, Model(scale="none", **model), (run or Run(),))))
        app.click("More")
        return app

    return make


def test_each_group_under_more_fits_the_window(app, qtbot):
    app.window.showNormal()
    app.window.resize(1280, 720)
    app.click("More")
    for title in [*GROUPS, "Try another method"]:
        app.click(title.lower())
        qtbot.waitUntil(lambda: app.window.sidebar.verticalScrollBar().maximum() == 0)
    assert app.find("method").isVisible() and not app.find("loss").isVisible()


def test_settings_that_a_choice_brings_scroll_into_view(app, qtbot):
    app.window.showNormal()
    app.window.resize(1280, 720)
    app.click("More")
    app.type("batch_size", "4")
    app.find("method").setFocus()
    app.choose("method", "Adam")
    last = app.find("match my course")
    qtbot.waitUntil(app.find("beta2").isVisible)
    qtbot.waitUntil(lambda: last.visibleRegion().boundingRect() == last.rect())
    assert app.window.sidebar.verticalScrollBar().maximum() > 0


def test_a_cost_convention_gives_way_to_another_loss(opened):
    app = opened(cost="rss")
    app.click("resist outliers")
    app.choose("loss", "Huber")
    assert "no longer RSS" in app.text("message")
    report = app.report()
    assert report["settings"]["loss"] == "huber" and report["runs"][0]["steps"] == 0
    assert app.find("delta").placeholderText() == f"{report['settings']['delta']} (automatic)"
    assert app.find("resist outliers").text().endswith("1 set")
    app.trigger("undo")
    assert app.frame.experiment.model.cost == "rss" and not app.find("delta").isVisible()


@pytest.mark.parametrize(
    ("run", "model", "name", "choice", "says"),
    [
        (Run(), {"l1": 0.1}, "loss", "Absolute", "lasso"),
        (Run(method="newton"), {}, "loss", "Huber", "curvature"),
        (Run(), {"loss": "absolute"}, "method", "Line search", "kink"),
        (Run(batch_size=4), {}, "method", "Newton", "each batch"),
    ],
)
def test_a_real_clash_gives_its_reason_and_changes_nothing(opened, run, model, name, choice, says):
    app = opened(run, **model)
    if name == "loss":
        app.click("resist outliers")
    before, shown = app.workspace.experiment, app.find(name).currentText()
    app.choose(name, choice)
    assert says in app.text("message")
    assert app.workspace.experiment == before and app.find(name).currentText() == shown


def test_newton_takes_no_rate_over_and_its_step_is_the_normal_equation(opened):
    app = opened(Run(alpha=0.01, decay="inverse", branches=((3, 0.001),)))
    app.choose("method", "Newton")
    app.trigger("finish")
    (run,) = app.report()["runs"]
    assert run["steps"] == 1 and run["theta"] == pytest.approx(np.linalg.lstsq(DESIGN, Y)[0])
    app.tab("This step")
    assert "one step at α = 1 is the normal equation" in app.text("step_rule")
    assert app.text("step_numbers").endswith(f"= {run['theta'][1]:.5g}")
    assert [mark.rate for mark in app.find("rate_slider").limits.marks] == [1, 2]


def test_line_search_shows_the_rate_that_it_found_and_offers_none_to_set(opened):
    app = opened(Run(alpha=0.01))
    app.choose("method", "Line search")
    assert not any(app.find(n).isVisible() for n in ("alpha", "rate_slider", "sweep_button"))
    assert app.cells("Runs")[0][1] == "—"
    assert Qt.ItemFlag.ItemIsEditable not in app.find("runs").item(0, 1).flags()
    before = app.workspace.experiment
    for command in ("raise_rate", "branch", "sweep"):
        app.trigger(command)
        assert "finds its own α" in app.text("message") and app.workspace.experiment is before
    assert not app.window.findChild(QInputDialog)
    app.tab("This step")
    gradient = -DESIGN.T @ Y / 40
    rate = gradient @ gradient / np.mean((DESIGN @ gradient) ** 2)
    assert app.text("step_numbers").splitlines()[0].endswith(f"α = {rate:.5g}")
    app.trigger("add_run")
    assert [run.method for run in app.frame.experiment.runs] == ["line-search", "gd"]


def test_the_slider_shows_the_limits_that_hold_for_huber(opened):
    app = opened(loss="huber", delta=0.5)
    limits = app.find("rate_slider").limits
    assert [zone.word for zone in limits.zones] == ["converges", "cannot settle"]
    near = DESIGN[np.abs(DESIGN @ app.frame.problem.optimum - Y) <= 0.5]
    expected = [2 / np.linalg.eigvalsh(rows.T @ rows / 40)[-1] for rows in (DESIGN, near)]
    assert [mark.rate for mark in limits.marks] == pytest.approx(expected)
    for rate, status in [(0.95 * expected[0], "converged"), (1.05 * expected[1], "unfinished")]:
        app.window.runs.change(alpha=rate, steps=3000)
        app.settle()
        assert app.frame.selected.final.status == status
    app.tab("This step")
    assert app.text("step_cost").startswith("J (mean Huber loss, δ = 0.5)")


def test_the_slider_shows_no_limit_for_absolute_loss(opened):
    limits = opened(loss="absolute").find("rate_slider").limits
    assert not limits.zones and not limits.marks and "never settles" in limits.caption


@pytest.mark.parametrize("rows", [50, 150_000])
def test_mae_is_shown_and_copied_and_a_long_pass_is_not_the_gui_threads(
    open_driver, qtbot, monkeypatch, rows
):
    threads, find = set(), Metrics.mae.func
    watched = property(lambda self: threads.add(threading.current_thread()) or find(self))
    monkeypatch.setattr(Metrics, "mae", watched)
    x = np.linspace(0, 1, rows)
    y = np.sin(9 * x)
    app = open_driver(Scene(Experiment(table_from_arrays({"x": x}, y)), View(step=3)))

    def shown():
        return next(row[1:3] for row in app.cells("Parameters") if row[0] == "MAE")

    qtbot.waitUntil(lambda: "…" not in shown())
    report = app.report()
    for text, fit in zip(shown(), (report["runs"][0], report["exact"]), strict=True):
        expected = np.abs(fit["intercept"] + fit["coefficients"]["x"] * x - y).mean()
        assert [float(text), fit["metrics"]["mae"]] == pytest.approx([expected] * 2, rel=1e-6)
    assert (threading.main_thread() in threads) == (rows == 50)
