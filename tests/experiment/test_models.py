"""Runs with models of their own: the document, the engine, the labels and the saved file."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.comparisons import with_degrees
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.experiments.scene_settings import (
    automatic_choices,
    scene_from_settings,
    with_choices,
)
from linreg_gui.files.read import ReadOptions
from linreg_gui.files.scenes import read_scene
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import build_problem
from tests.charts.charting import X, Y, Z, table

ROWS = table(x=X, z=Z, y=Y)
TWO = Experiment(ROWS, Model("y", ("x",)), (Run(), Run()))


def frame_of(experiment, engine=None, **view):
    return (engine or Engine()).complete(Request(experiment, View(**view)))


def test_each_run_descends_to_its_own_models_solution():
    frame = frame_of(TWO.with_model(1, degree=2, powers="orthogonal"), selected=1)
    for degree, run in enumerate(frame.runs, 1):
        fit = run.final.fit
        assert [fit.intercept, *fit.coefficients] == pytest.approx(
            np.polyfit(X, Y, degree)[::-1], rel=1e-5
        )
    assert frame.problem is frame.runs[1].plan.problem


def test_selecting_or_editing_one_run_leaves_the_others_work_alone():
    engine, experiment = Engine(), TWO.with_model(1, l2=1.0)
    before = frame_of(experiment, engine)
    after = frame_of(experiment.with_model(0, l2=0.5), engine, selected=1)
    assert after.runs[1].trace is before.runs[1].trace
    assert after.runs[0].plan.problem.dataset is before.problem.dataset


def test_models_that_agree_again_are_one_model():
    apart = TWO.with_model(0, degree=3)
    assert [model.degree for model in apart.models] == [3, 1]
    assert apart.with_model(1, degree=3) == TWO.with_model(degree=3) == apart.with_one_model(0)
    assert apart.without_run(0) == TWO.without_run(0)


def test_what_keeps_a_comparison_fair_goes_to_every_run():
    edited = with_model_edit(TWO, View(selected=1, own_models=True), holdout=0.25, l2=2)
    assert [(model.holdout, model.l2) for model in edited.models] == [(0.25, 0), (0.25, 2)]
    assert not with_model_edit(TWO, View(selected=1), l2=2).models_differ
    with pytest.raises(InputError, match="cannot have its own target"):
        scene_from_settings(ROWS, {"runs": [{}, {"model": {"target": "z"}}]})


def test_a_start_stays_with_the_models_that_it_suits():
    started = TWO.with_start(0, (1.0, 2.0))
    assert [run.start for run in started.with_model(1, degree=2).runs] == [(1, 2), None]
    three = TWO.adding([Run()]).with_model(1, l2=1).with_model(2, degree=2)
    assert [run.start for run in three.with_start(0, (1.0, 2.0)).runs] == [(1, 2), (1, 2), None]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"degree": 3}, ["degree 1", "degree 3"]),
        ({"l2": 0.5}, ["no ridge", "ridge 0.5"]),
        ({"loss": "huber"}, ["squared loss", "Huber loss"]),
        ({"features": ("x", "z")}, ["model without z", "model with z"]),
        ({"features": ("z",)}, ["model with x", "model with z"]),
    ],
)
def test_labels_name_what_differs(changes, expected):
    experiment = TWO.with_run(None, steps=2).with_model(1, **changes)
    assert [run.label for run in frame_of(experiment).runs] == expected


def test_runs_on_one_of_several_models_are_told_apart_by_their_rates():
    experiment = TWO.with_runs([Run(alpha=0.1), Run(alpha=0.2), Run()]).with_model(2, l2=1)
    labels = [run.label for run in frame_of(experiment).runs]
    assert labels == ["no ridge, α 0.1", "no ridge, α 0.2", "ridge 1"]


def test_the_degrees_compared_are_those_that_the_rows_can_support():
    def degrees(x, **model):
        experiment = Experiment(table(x=x, y=np.sin(np.arange(len(x)))), Model(**model))
        problem = build_problem(experiment.table, experiment.model)
        return [model.degree for model in with_degrees(experiment, Run(), problem).models]

    assert degrees(np.arange(40)) == [1, 3, 12]
    assert degrees(np.arange(40), degree=5) == [1, 3, 5, 12]
    assert degrees(np.arange(8)) == [1, 3, 6]
    assert degrees(np.arange(40) % 3) == [1, 2]
    with pytest.raises(InputError, match="no higher degree"):
        degrees(np.arange(40) % 2)


def test_a_saved_experiment_keeps_each_runs_model(tmp_path):
    experiment = TWO.with_model(cost="mse").with_model(1, loss="huber", features=("x", "z"))
    save_scene(Scene(experiment), path := tmp_path / "two.linreg")
    again = read_scene(path, ReadOptions())[0].experiment
    assert replace(again, table=ROWS) == experiment
    assert [model.cost for model in again.models] == ["mse", "half-mse"]


def test_an_automatic_value_that_was_saved_goes_back_to_its_own_run():
    experiment = TWO.with_model(1, loss="huber")
    saved = automatic_choices(experiment, [], lambda _: None)
    saved["models"][1]["delta"], saved["runs"][1]["alpha"] = 7.0, 0.0123
    reopened = with_choices(experiment, saved, [], lambda _: None)
    assert [model.delta for model in reopened.models] == [None, 7]
    assert [run.alpha for run in reopened.runs] == [None, 0.0123]
