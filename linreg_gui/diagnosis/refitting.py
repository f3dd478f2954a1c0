"""Solve a problem afresh without some of its training rows."""

from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.data.table import Column
from linreg_gui.model.problem import Problem
from linreg_gui.solving import build_problem


def without_rows(problem: Problem, places: Indices, progress: Progress = unwatched) -> Problem:
    """`places` count among the training rows. The terms, scaling and δ are all chosen again."""
    dataset, model = problem.dataset, problem.model
    table, rows, name = dataset.table, dataset.training, dataset.target.name
    # A row with no target is skipped, so no other column need be copied.
    targets = np.full(table.rows, np.nan)
    targets[rows.indices] = rows.y
    targets[rows.indices[places]] = np.nan
    columns = {column.name: column for column in table.columns} | {name: Column(name, targets)}
    features = model.features or tuple(column.name for column in dataset.chosen)
    model = replace(model, target=name, features=features, holdout=0.0, any_category=True)
    return build_problem(replace(table, columns=tuple(columns.values())), model, None, progress)


def features_at(problem: Problem, rows: Indices) -> list[Floats]:
    """At rows of the table. A refit that lacks a category may have fewer features."""
    return [column.values[rows] for column in problem.dataset.features]
