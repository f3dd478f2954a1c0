"""The exact solution's residuals and leverages, from which its cautions are drawn."""

from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import Progress
from linreg_gui.data.dataset import Rows
from linreg_gui.model.predictions import predictions
from linreg_gui.model.problem import Problem
from linreg_gui.robust.design import sample_of
from linreg_gui.solving import build_problem

SAMPLE_ROWS = 2000
"""A pattern that matters is plain in this many rows, so a longer table is sampled."""
_BLOCK_ROWS = 16_384


class Residuals:
    """Actual less predicted, in units of the target's spread so that they can be squared."""

    def __init__(self, problem: Problem, progress: Progress) -> None:
        self.problem, self.rows, self.progress = problem, problem.dataset.training, progress
        self.unit = problem.training.spread
        self.squared = problem.objective.loss.quadratic
        self.training = self.on(self.rows)
        self.sample = sample_of(len(self.rows), SAMPLE_ROWS)
        linear = problem
        if not self.squared:
            # Least squares stands in, with a ridge that pulls as hard against a typical residual.
            typical = self.unit * (self.size(self.training) or 1.0)
            l2 = problem.model.l2 * typical / float(problem.objective.loss.slope(np.array(typical)))
            model = replace(problem.model, loss="squared", delta=None, l2=l2)
            linear = build_problem(problem.dataset.table, model, problem)
        assert linear.leverage
        self._leverage = linear.leverage
        self.parameters = self._leverage.whitening.shape[1] + problem.model.intercept
        """Not counting those that are redundant, or that the lasso drops."""

    def on(self, rows: Rows) -> Floats:
        scaling, theta = self.problem.scaling, self.problem.optimum
        residuals = np.empty(len(rows))
        for first in range(0, len(rows), _BLOCK_ROWS):
            self.progress(first / len(rows))
            block = slice(first, first + _BLOCK_ROWS)
            y = rows.y[block]
            fitted = predictions(scaling, theta, [column[block] for column in rows.x], len(y))
            residuals[block] = (y - fitted) / self.unit
        return residuals

    def leverages(self, places: Indices) -> Floats:
        return self._leverage.at([column[places] for column in self.rows.x])

    def size(self, errors: Floats) -> float:
        """The RMSE; or the MAE under a robust loss, whose outliers are meant to be missed."""
        return float(np.sqrt(np.mean(errors**2)) if self.squared else np.abs(errors).mean())
