"""A model that works, for a table whose default columns cannot be fitted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.choices import worth_adding
from linreg_gui.data.column_facts import facts
from linreg_gui.data.columns import default_features, default_target, likely_targets
from linreg_gui.data.parsing import column_for
from linreg_gui.data.table import Column, Table
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem

_MOST_FEATURES = 10
_MOST_TARGETS = 3


def fallback_problem(table: Table, model: Model, progress: Progress) -> Problem | None:
    """Pose ever smaller models until one works. A target that the user named is kept."""
    for source, target, features in _attempts(table, model):
        # A target that is still the default one is still a guess.
        guessed = model.target is None and target is default_target(source, features)
        names = tuple(column.name for column in features)
        smaller = replace(model, target=None if guessed else target.name, features=names)
        with suppress(InputError):
            return build_problem(source, smaller, progress=progress)
    return None


def _attempts(table: Table, model: Model) -> Iterator[tuple[Table, Column, list[Column]]]:
    """For each likely target: a few default features, any one column, then the row's number."""
    targets = likely_targets(table) if model.target is None else [column_for(table, model.target)]
    for target in targets[:_MOST_TARGETS]:
        usual = sorted(default_features(table, target), key=lambda c: -facts(c).filled)
        if few := worth_adding(table, target, (), usual)[:_MOST_FEATURES]:
            yield table, target, [c for c in table.columns if c in few]
        singles = (worth_adding(table, target, (), [c]) for c in table.columns if c is not target)
        for alone in islice(filter(None, singles), _MOST_FEATURES):
            yield table, target, alone
        name = "Row number"
        while name in table.names:
            name += "′"
        counter = Column(name, np.arange(1.0, table.rows + 1))
        yield replace(table, columns=(counter, *table.columns)), target, [counter]
