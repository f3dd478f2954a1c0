"""Say when the exact solution is not to be trusted, however well a run has reached it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.diagnosis.curving import curving
from linreg_gui.diagnosis.influence import far_feature, far_target
from linreg_gui.diagnosis.overfitting import overfitting
from linreg_gui.diagnosis.residuals import Residuals
from linreg_gui.model.problem import Problem


@dataclass(frozen=True)
class Caution:
    kind: Literal["one row", "overfits", "curves"]
    sentence: str
    row: int | None = None
    """The table's row that the sentence names, counted from 0."""


@np.errstate(all="ignore")
def find_caution(problem: Problem, progress: Progress = unwatched) -> Caution | None:
    """The first fault that applies, since one fault can bring on the signs of another."""
    if not (problem.training.spread and problem.dataset.terms and problem.training.rows > 2):
        return None
    try:
        residuals = Residuals(problem, progress)
    except InputError:
        return None  # A robust fit can be sound where its squares are out of range.
    decided = far_feature(residuals)
    # The end of a steep curve looks like an outlier.
    if not decided and (curve := curving(residuals)):
        return Caution("curves", curve)
    if decided := decided or far_target(residuals):
        return Caution("one row", decided[1], decided[0])
    if overfit := overfitting(residuals):
        row, sentence = overfit
        return Caution("overfits" if row is None else "one row", sentence, row)
    return None
