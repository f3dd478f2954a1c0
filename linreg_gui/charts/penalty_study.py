"""The exact solution at each strength of a penalty."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.model.problem import Problem

_SMALL = 50
"""With more parameters than this each solution is slow, so the path has fewer."""


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """From the weakest penalty to the strongest. What has yet to be solved is NaN."""

    strengths: Floats
    weights: Floats
    """(strengths, terms), as the penalty sees them: of the scaled features."""
    errors: Floats
    """(strengths, 2): the RMSE on the training rows and on the held-out rows."""
    complete: bool


@dataclass(frozen=True)
class PenaltyStudy:
    penalty: str
    """The setting that varies: l1 or l2."""

    @classmethod
    def of(cls, problem: Problem) -> "PenaltyStudy":
        return cls("l1" if problem.model.l1 else "l2")

    def __call__(self, problem: Problem) -> Iterator[PenaltyPath]:
        count = 70 if problem.size <= _SMALL else 30
        strengths = np.logspace(*problem.penalty_decades(self.penalty), count)
        weights = np.full((count, len(problem.dataset.terms)), np.nan)
        errors = np.full((count, 2), np.nan)
        for index, strength in enumerate(strengths.tolist()):
            try:
                solved = problem.varied(**{self.penalty: strength})
            except InputError:
                pass  # Too strong to compute, which leaves a gap.
            else:
                weights[index] = solved.optimum[solved.scaling.weights]
                held = solved.exact.holdout_metrics
                errors[index] = solved.exact.metrics.rmse, held.rmse if held else np.nan
            yield PenaltyPath(strengths, weights.copy(), errors.copy(), index == count - 1)
