"""Which degrees a table can support, and the exact solution's errors at each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.data.dataset import Dataset, prepare
from linreg_gui.data.features import MAX_TERMS, expand
from linreg_gui.experiment.judging import FoldsStudy
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem

MAX_DEGREE = int(Model.declared()["degree"].high)
_MOST_CELLS = 40_000_000
"""A model that nobody asked for by name stays this small."""
_ROWS_LOOKED_AT = 10_000
_LONG_TAIL = 12
"""A range of so many standard deviations. A million normal values span ten."""


def highest_degree(dataset: Dataset, rows: int) -> int:
    """The last that adds anything, is quick to fit, and leaves one of so many rows to spare."""
    values = [x[:: 1 + rows // _ROWS_LOOKED_AT] for x in dataset.training.features]
    try:
        squared = expand(
            dataset.features, dataset.training.features, Model(degree=2, any_category=True)
        )
    except InputError:
        return 1
    # A feature with k different values has no new shape beyond its power k − 1.
    useful = [len(np.unique(values[term.source])) - 1 for term in squared if term.power == 2]
    if not useful:
        return 1
    spare = min(MAX_TERMS, rows - 2, _MOST_CELLS // max(1, rows)) - (len(squared) - len(useful))
    return max(1, min(MAX_DEGREE, max(useful), 1 + spare // len(useful)))


def highest_writable(dataset: Dataset, model: Model) -> int:
    """The model's degree, or less if a feature's long tail leaves no equation in such powers."""
    long_tails = (np.ptp(x) > _LONG_TAIL * x.std() for x in dataset.training.features)
    # Trying a large table takes a second, so it is tried only if it gives cause.
    if dataset.rows_used > _ROWS_LOOKED_AT and not any(long_tails):
        return model.degree
    for degree in range(model.degree, 1, -1):
        with suppress(InputError):
            prepare(dataset.table, replace(model, degree=degree))
            return degree
    return 1


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    errors: Floats
    """(degrees from 1, 3): the RMSE in training, held out, and over the folds; NaN if unknown."""
    complete: bool


@dataclass(frozen=True)
class DegreeStudy:
    """Solves the model at each degree from 1, with its other settings as they are."""

    folds: int | None = None

    def __call__(self, problem: Problem) -> Iterator[DegreeErrors | None]:
        highest = highest_degree(problem.dataset, problem.training.rows)
        errors = np.full((max(highest, problem.model.degree), 3), np.nan)
        for degree, row in enumerate(errors, 1):
            try:
                model = replace(problem.model, degree=degree)
                solved = build_problem(problem.dataset.table, model, problem)
                held = solved.exact.holdout_metrics
                row[:2] = solved.exact.metrics.rmse, held.rmse if held else np.nan
                for folded in FoldsStudy(self.folds)(solved) if self.folds else ():
                    row[2] = folded if isinstance(folded, float) else np.nan
                    yield None
            except InputError:
                pass  # It cannot be computed at this degree, which leaves a gap.
            yield DegreeErrors(errors.copy(), degree == len(errors))
