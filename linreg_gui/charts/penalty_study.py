"""The exact solution at each strength of a penalty."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.rounding import significant
from linreg_gui.diagnosis.cross_validation import errors_along
from linreg_gui.model.problem import Problem

_SMALL = 50
"""With more parameters than this each solution is slow, so the path has fewer."""
_FEW_CELLS = 500_000
"""Likewise above this many, under a loss whose every solution takes passes over the rows."""


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """From the weakest penalty to the strongest. What has yet to be solved is NaN."""

    strengths: Floats
    weights: Floats
    """(strengths, terms), as the penalty sees them: of the scaled features."""
    errors: Floats
    """(strengths, 3): on the training rows, on the held-out rows, and cross-validated."""
    complete: bool

    @property
    def best(self) -> tuple[int, int] | None:
        """Where in `errors` the cross-validated error is lowest, or else the held-out error."""
        for column in (2, 1) if self.complete else ():
            if np.isfinite(self.errors[:, column]).any():
                return int(np.nanargmin(self.errors[:, column])), column
        return None


@dataclass(frozen=True)
class PenaltyStudy:
    penalty: str
    """The setting that varies: l1 or l2."""
    metric: str
    """One of `METRICS`."""
    folds: int | None

    @classmethod
    def of(cls, problem: Problem, folds: int | None) -> "PenaltyStudy":
        """The outliers that a robust loss ignores would rule its RMSE."""
        metric = "rmse" if problem.objective.loss.quadratic else "mae"
        return cls("l1" if problem.model.l1 else "l2", metric, folds)

    def __call__(self, problem: Problem) -> Iterator[PenaltyPath | None]:
        cells = 0 if problem.objective.loss.quadratic else problem.training.rows * problem.size
        count = 70 if problem.size <= _SMALL and cells <= _FEW_CELLS else 30
        spread = np.logspace(*problem.penalty_decades(self.penalty), count)
        strengths = np.array([significant(strength, 2) for strength in spread])
        weights = np.full((count, len(problem.dataset.terms)), np.nan)
        errors = np.full((count, 3), np.nan)
        for index, strength in enumerate(strengths.tolist()):
            # One that is too strong to compute leaves a gap.
            with suppress(InputError):
                solved = problem.varied(**{self.penalty: strength})
                weights[index] = solved.optimum[solved.scaling.weights]
                scores = solved.exact.metrics, solved.exact.holdout_metrics
                errors[index, :2] = [getattr(s, self.metric) if s else np.nan for s in scores]
            yield PenaltyPath(strengths, weights.copy(), errors.copy(), complete=False)
        if self.folds:
            rows = np.isfinite(errors[:, 0])
            with suppress(InputError):
                for found in errors_along(
                    problem,
                    self.folds,
                    self.penalty,
                    strengths[rows].tolist(),
                    absolute=self.metric == "mae",
                ):
                    errors[rows, 2] = np.nan if found is None else found
                    yield None
        yield PenaltyPath(strengths, weights, errors, complete=True)
