"""The exact solution at each strength of a penalty."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.quadratic.problem import Problem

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
class PenaltySurvey:
    penalty: str
    """The setting that varies: l1 or l2."""

    @classmethod
    def of(cls, problem: Problem) -> "PenaltySurvey":
        return cls("l1" if problem.model.l1 else "l2")

    def __call__(self, problem: Problem) -> Iterator[PenaltyPath]:
        count = 70 if problem.size <= _SMALL else 30
        strengths = np.logspace(*self._exponents(problem), count)
        weights = np.full((count, len(problem.dataset.terms)), np.nan)
        errors = np.full((count, 2), np.nan)
        for index, strength in enumerate(strengths.tolist()):
            try:
                solved = problem.varied(**{self.penalty: strength})
            except InputError:
                pass  # Too strong to compute, which leaves a gap.
            else:
                weights[index] = solved.optimum[solved.objective.weights]
                held = solved.exact.holdout_metrics
                errors[index] = solved.exact.metrics.rmse, held.rmse if held else np.nan
            yield PenaltyPath(strengths, weights.copy(), errors.copy(), index == count - 1)

    @np.errstate(all="ignore")
    def _exponents(self, problem: Problem) -> tuple[float, float]:
        """From a penalty too weak to matter to one that leaves nothing of the weights."""
        rest, misfit = problem.objective.weights, problem.training
        matrix, target = misfit.matrix[rest, rest], misfit.target[rest]
        if self.penalty == "l1":
            high = math.log10(np.abs(target @ matrix).max(initial=0) or problem.model.l1) + 0.3
            low = high - 4
        else:
            values = np.linalg.svd(matrix, compute_uv=False)
            values = values[values > 1e-6 * values.max(initial=0)]
            steep, flat = 2 * np.log10(values[[0, -1]]) if len(values) else (0, 0)
            low, high = flat - 2.5, steep + 2.5
        high = min(max(high, -290), 300)
        return max(min(low, high - 4), -300), high
