"""Where the rows lie on the fit plot: against a column, or by their predictions."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, frozen
from linreg_gui.charts.section import is_category, variables
from linreg_gui.data.dataset import Dataset, Rows
from linreg_gui.data.table import Column
from linreg_gui.experiment.view import View
from linreg_gui.model.predictions import design_matrix
from linreg_gui.model.problem import Problem

MOST_POINTS = 5000
"""A larger table is drawn as a density, with a sample of this size for whatever moves."""
_GOLDEN = (5**0.5 - 1) / 2


class Projection(NamedTuple):
    """The target against a column; else predicted against actual, or residual against fitted."""

    across: Column | None
    residuals: bool = False


def needs_a_column(dataset: Dataset) -> bool:
    """Whether the model is so simple that predicted against actual would add nothing."""
    return len(dataset.features) == 1 or len(variables(dataset)) == 1


def projection_of(dataset: Dataset, view: View) -> Projection:
    if view.residuals == "fitted":
        return Projection(None, residuals=True)
    offered = variables(dataset)
    default = next(iter(offered.values())) if needs_a_column(dataset) else None
    return Projection(
        default if view.fit_feature is None else offered.get(view.fit_feature, default)
    )


class PlottedRows:
    """Some rows. Their points, `xy`, are the data or else the exact fit's predictions."""

    def __init__(
        self, problem: Problem, projection: Projection, rows: Rows, chosen: Indices | slice
    ) -> None:
        self._problem, self._projection = problem, projection
        self._rows, self._chosen = rows, chosen
        self.indices, self.actual = rows.indices[chosen], rows.y[chosen]
        self._design: Floats | None = None
        if across := projection.across:
            self._x = across.values[self.indices]
            if is_category(across):
                # Its rows are spread sideways, each always to the same place, so that all show.
                self._x = self._x + 0.5 * (self.indices * _GOLDEN % 1 - 0.5)
            self.xy = np.column_stack([self._x, self.actual])
        else:
            self._x = self.actual
            self.xy = self.predicted(problem.optimum)
            # A wide table's design is large, and runs are drawn from only its first rows.
            self._design = None

    @np.errstate(all="ignore")
    def predicted(self, theta: Floats, most: int | None = None) -> Floats:
        """(k, 2): where θ's prediction lies for each row, or for the first so many."""
        if self._design is None or len(self._design) < len(self.actual[:most]):
            terms = np.array([term[self._chosen] for term in self._rows.x])
            terms = terms.reshape(-1, len(self.actual)).T
            self._design = design_matrix(self._problem.scaling, terms[:most])
        # A matrix product would wait for BLAS's threads, which the worker may be using.
        fitted = np.einsum("kn,n", self._design[:most], theta)
        if self._projection.residuals:
            return np.column_stack([fitted, self.actual[:most] - fitted])
        return np.column_stack([self._x[:most], fitted])


@lru_cache(maxsize=8)
def sample(count: int, most: int) -> Indices:
    """Up to `most` rows in a fixed shuffled order, so that any first few are a sample too."""
    # NumPy's own generator would add its import to every launch.
    return frozen(np.array(Random(0).sample(range(count), min(count, most)), dtype=np.intp))
