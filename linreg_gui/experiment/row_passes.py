"""Figures that take a pass over the rows, which on a large table is the worker's to make."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem

_MANY_CELLS = 200_000


def has_many_rows(problem: Problem) -> bool:
    """Whether a pass over them takes a noticeable part of a frame."""
    return problem.dataset.rows_used * problem.size > _MANY_CELLS


def mean_absolute_errors(fit: Fit) -> list[float]:
    """On the training rows, and then on any that are held out."""
    return [metrics.mae for metrics in (fit.metrics, fit.holdout_metrics) if metrics]


@dataclass(frozen=True)
class MaeStudy:
    """Finds `mean_absolute_errors` for some θ, or else for the exact solution."""

    theta: tuple[float, ...] | None = None

    def __call__(self, problem: Problem) -> Iterator[list[float]]:
        # It may be asked for just as an edit changes the number of parameters.
        if self.theta is None:
            yield mean_absolute_errors(problem.exact)
        elif len(self.theta) == problem.size:
            yield mean_absolute_errors(problem.fit(np.array(self.theta)))
