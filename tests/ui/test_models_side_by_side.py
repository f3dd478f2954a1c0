"""Comparing models in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import READOUTS, Scene
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.workspace.column_edits import choose_features, choose_target
from tests.charts.charting import table
from tests.ui.test_derived_in_the_window import answer, open_table

X = np.linspace(-1, 1, 30)
Y = np.sin(3 * X) + np.random.default_rng(0).normal(0, 0.2, 30)
WAVE = Experiment(table(x=X, z=np.cos(7 * X), y=Y), Model("y", ("x",)))


def opened(open_driver, runs=1):
    app = open_driver(Scene(replace(WAVE, runs=(Run(),) * runs)))
    app.click("More")
    app.click("Explore overfitting")
    return app


def has_errors_tab(app):
    return app.window.readouts.isTabVisible(list(READOUTS).index("errors"))


def of_each_model(app, name):
    return [getattr(model, name) for model in app.workspace.experiment.models]


def test_one_click_compares_degrees_and_one_undo_takes_it_back(open_driver):
    app = opened(open_driver)
    assert not has_errors_tab(app)
    assert not app.find("share_model").isVisible()
    app.click("Compare degrees")
    dataset = app.frame.problem.dataset
    used, held = dataset.training.indices, dataset.holdout.indices
    for degree, (name, *errors) in zip((1, 3, 12), app.cells("Errors"), strict=True):
        misses = np.polyval(np.polyfit(X[used], Y[used], degree), X) - Y
        expected = [np.sqrt(np.mean(misses[rows] ** 2)) for rows in (used, held)]
        assert name == f"degree {degree}"
        assert list(map(float, errors)) == pytest.approx(expected, rel=1e-4)
    assert app.workspace.view.curve_plot == "degrees"
    app.trigger("undo")
    assert app.workspace.experiment == WAVE
    assert not has_errors_tab(app)
    assert app.find("runs").isVisible()


def test_the_box_says_where_an_edit_of_the_model_goes(open_driver):
    app = opened(open_driver, runs=2)
    app.type("l2", "0.5")
    assert of_each_model(app, "l2") == [0.5, 0.5]
    app.click("Runs share one model")
    app.type("l2", "2")
    assert of_each_model(app, "l2") == [2, 0.5]
    app.trigger("next_run")
    assert app.find("l2").text() == "0.5"
    app.click("Runs share one model")
    assert of_each_model(app, "l2") == [0.5, 0.5]
    app.trigger("undo")
    assert not app.find("share_model", QCheckBox).isChecked()


def test_each_run_keeps_its_own_features_when_the_target_changes(open_driver):
    app = opened(open_driver, runs=2)
    app.click("Runs share one model")
    choose_features(app.workspace, ["x", "z"], "y")
    app.settle()
    assert of_each_model(app, "features") == [("x", "z"), ("x",)]
    choose_target(app.workspace, WAVE.table.column("x"))
    app.settle()
    assert of_each_model(app, "features") == [("z",), ("y",)]


def test_a_remedy_changes_only_its_own_runs_model(open_driver):
    experiment = replace(WAVE, runs=(Run(), Run())).with_model(degree=3).with_model(0, degree=15)
    app = open_driver(Scene(experiment))
    app.click("Use orthogonal powers")
    assert of_each_model(app, "powers") == ["orthogonal", "auto"]


def test_folds_give_a_column_and_too_many_are_refused(open_driver):
    app = opened(open_driver)
    app.click("Test on unseen rows")
    app.type("folds", "31")
    assert app.workspace.experiment.folds is None
    app.type("folds", "30")
    misses = [
        np.polyval(np.polyfit(np.delete(X, i), np.delete(Y, i), 1), x) - Y[i]
        for i, x in enumerate(X)
    ]
    ((*_, folded),) = app.cells("Errors")
    assert float(folded) == pytest.approx(np.sqrt(np.mean(np.square(misses))), rel=1e-4)


def test_runs_can_be_selected_in_turn_when_only_one_has_a_cost_convention(open_driver):
    app = open_driver(Scene(WAVE.with_model(cost="rss")))
    app.trigger("compare_losses")
    for cost in ("half-mse", "half-mse", "rss"):
        app.trigger("next_run")
        assert app.frame.problem.model.cost == cost
        assert "leave the cost unset" not in app.text("message")


def test_copied_parameters_carry_each_runs_loss(open_driver):
    app = opened(open_driver)
    app.trigger("compare_losses")
    app.trigger("next_run")
    report = app.report()
    assert [run["model"]["loss"] for run in report["runs"]] == ["squared", "absolute", "huber"]
    assert report["settings"]["loss"] == "squared"


def test_a_renamed_column_is_followed_in_every_runs_features(open_driver):
    app = open_driver(Scene(WAVE.adding([Run()]).with_model(1, features=("z", "x*z"))))
    view = open_table(app)
    view.setCurrentIndex(view.model().index(0, 1))
    app.click("Rename the column…")
    answer(app, "size")
    assert of_each_model(app, "features") == [("size",), ("z", "size*z")]
