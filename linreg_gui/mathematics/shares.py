"""Each row's share of the gradient. Only the rows that are asked for are visited."""

from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.mathematics.subject import StepSubject


class RowShares(NamedTuple):
    rows: Indices
    """Where they stand in the table."""
    residuals: Floats
    slopes: Floats
    """Of the loss, at those residuals."""
    features: Floats
    """(rows, n): what each element of θ multiplies."""
    shares: Floats
    """(rows, n)"""


class GradientShares:
    """The rows of the step's batch, or all the training rows, in the table's order."""

    def __init__(self, subject: StepSubject) -> None:
        self.subject, self._training = subject, subject.problem.dataset.training
        batch = subject.update.rows if subject.update else None
        self._batch = None if batch is None else np.sort(batch)

    def __len__(self) -> int:
        return self.subject.rows_used

    def row_at(self, place: int) -> int:
        return int(self._training.indices[place if self._batch is None else self._batch[place]])

    def place_of(self, row: int) -> int | None:
        """Of one of the table's rows; None if it has no share."""
        place = int(self._training.indices.searchsorted(row))
        if self._batch is not None:
            place = int(self._batch.searchsorted(place))
        return place if place < len(self) and self.row_at(place) == row else None

    @np.errstate(all="ignore")
    def of(self, places: slice) -> RowShares:
        subject, training = self.subject, self._training
        scaling, objective = subject.problem.scaling, subject.problem.objective
        chosen = places if self._batch is None else self._batch[places]
        targets = training.y[chosen]
        features = np.ones((len(targets), subject.problem.size))
        for place, column in enumerate(training.x):
            scaled = (column[chosen] - scaling.centres[place]) / scaling.units[place]
            features[:, subject.weights[place]] = scaled
        residuals = features @ subject.origin - targets
        slopes = objective.loss.slope(residuals)
        shares = objective.factor / len(self) * slopes[:, None] * features
        return RowShares(training.indices[chosen], residuals, slopes, features, shares)
