from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.editing import with_cells, with_row, without_rows
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.comparisons import labels, with_batches, with_ladder, with_methods
from linreg_gui.experiment.document import MAX_RUNS, Experiment
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import build_problem, start_run
from tests.problems import ordinary, table_of

TABLE = table_of(*ordinary())


def plans_of(experiment):
    problem = build_problem(experiment.table, experiment.model)
    return [Plan(problem, run) for run in experiment.runs]


def laddered(experiment):
    plans = plans_of(experiment)
    return with_ladder(experiment, plans, plans[0])


def test_a_start_survives_only_edits_that_keep_the_meaning_of_theta():
    experiment = Experiment(TABLE, runs=(Run(start=(1, 2, 3)),))
    assert experiment.with_model(l2=1, cost="mse").runs[0].start == (1, 2, 3)
    assert experiment.with_model(scale="none").runs[0].start is None


def test_an_edit_changes_one_run_or_all_of_them():
    experiment = Experiment(TABLE).adding([Run()])
    assert [run.steps for run in experiment.with_run(1, steps=5).runs] == [None, 5]
    assert [run.steps for run in experiment.with_run(None, steps=5).runs] == [5, 5]


def test_runs_keep_their_colours_and_a_new_one_takes_the_first_that_is_free():
    experiment = Experiment(TABLE).with_runs([Run()] * 3).without_run(1).adding([Run(), Run()])
    assert [style.colour for style in experiment.styles] == [0, 2, 1, 3]


def test_a_thirteenth_run_is_refused():
    with pytest.raises(InputError, match="At most 12"):
        Experiment(TABLE).adding([Run()] * MAX_RUNS)


@pytest.mark.parametrize("scale", ["zscore", "none"])
@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov"])
def test_the_ladder_shows_too_slow_good_and_divergent(scale, method):
    experiment = laddered(Experiment(TABLE, Model(scale=scale), (Run(method=method),)))
    ends = [start_run(plan.problem, plan.run).finish() for plan in plans_of(experiment)]
    rates = [run.alpha for run in experiment.runs]
    assert rates == sorted(set(rates))
    assert [end.status for end in ends] == ["converged"] * (len(ends) - 1) + ["diverged"]
    assert method != "gd" or ends[0].step > 5 * min(end.step for end in ends[:-1])
    assert laddered(experiment) == experiment


def test_a_ladder_that_does_not_fit_is_refused():
    crowded = Experiment(TABLE).with_runs(Run(alpha=0.011 * k) for k in range(1, 11))
    with pytest.raises(InputError, match="remove some"):
        laddered(crowded)


def test_methods_are_compared_each_at_its_own_good_rate():
    experiment = with_methods(
        Experiment(TABLE), Run(alpha=99, steps=500), build_problem(TABLE, Model())
    )
    assert [run.method for run in experiment.runs] == list(METHODS)
    for plan in plans_of(experiment):
        assert start_run(plan.problem, plan.run).finish().excess < 0.05 * plan.first_cost


@pytest.mark.parametrize(
    ("rows", "sizes"), [(40, [None, 10, 1]), (999, [None, 32, 1]), (2, [None, 1])]
)
def test_batches_are_compared_at_sizes_that_suit_the_rows(rows, sizes):
    assert [r.batch_size for r in with_batches(Experiment(TABLE), Run(), rows).runs] == sizes


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([{}], ["α 0.1"]),
        ([{}, {"alpha": 0.3}], ["α 0.1", "α 0.3"]),
        ([{}, {"method": "adam"}, {"method": "adagrad"}], ["GD", "Adam", "AdaGrad"]),
        ([{}, {"batch_size": 8}, {"batch_size": 1}], ["full batch", "batch 8", "SGD"]),
        ([{"method": "momentum"}, {"method": "momentum", "momentum": 0.5}], ["β 0.9", "β 0.5"]),
        ([{}, {"branches": ((7, 0.3),)}], ["α 0.1", "α 0.1 → 0.3 at 7"]),
    ],
)
def test_labels_name_just_what_differs(runs, expected):
    experiment = Experiment(TABLE).with_runs(replace(Run(alpha=0.1), **run) for run in runs)
    assert labels(plans_of(experiment)) == expected


GAPPY = Table(
    "gappy",
    (Column("x", np.array([1, 2, np.nan]), strays={2: "?"}), Column("y", np.array([4.0, 5, 6]))),
    lines=range(2, 5),
)


def test_editing_a_cell_mends_it_and_leaves_the_old_table_alone():
    x, y = with_cells(GAPPY, 2, {"x": 9}).columns
    assert (x.values.tolist(), dict(x.strays)) == ([1, 2, 9], {})
    assert y is GAPPY.columns[1]
    assert np.isnan(GAPPY.columns[0].values[2])


def test_an_added_row_lacks_the_cells_that_were_not_given():
    x, y = with_row(GAPPY, {"x": 7}).columns
    assert x.values[3] == 7
    assert np.isnan(y.values[3])


def test_removing_rows_keeps_the_places_of_the_rest():
    table = without_rows(GAPPY, [0])
    assert table.columns[1].values.tolist() == [5, 6]
    assert (dict(table.columns[0].strays), table.place(1)) == ({1: "?"}, "line 4")
