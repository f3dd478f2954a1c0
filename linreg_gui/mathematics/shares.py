"""Each row's share of the gradient. Only the rows that are asked for are visited."""

from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.mathematics.subject import StepSubject


class RowShare(NamedTuple):
    residual: float
    features: Floats
    """What each element of θ multiplies."""
    shares: Floats


class GradientShares:
    """The rows of the step's batch, or all the training rows, in the table's order."""

    def __init__(self, subject: StepSubject) -> None:
        self._subject, self._training = subject, subject.problem.dataset.training
        batch = subject.update.rows if subject.update else None
        self._batch = None if batch is None else np.sort(batch)

    def __len__(self) -> int:
        return self._subject.rows_used

    def row_at(self, place: int) -> int:
        return int(self._training.indices[self._position(place)])

    def place_of(self, row: int) -> int | None:
        """Of one of the table's rows; None if it has no share."""
        place = int(self._training.indices.searchsorted(row))
        if self._batch is not None:
            place = int(self._batch.searchsorted(place))
        return place if place < len(self) and self.row_at(place) == row else None

    @np.errstate(all="ignore")
    def at(self, place: int) -> RowShare:
        problem, position = self._subject.problem, self._position(place)
        scaling, objective = problem.scaling, problem.objective
        columns = np.array([column[position] for column in self._training.x])
        features = np.ones(problem.size)
        features[scaling.weights] = (columns - scaling.centres) / scaling.units
        residual = features @ self._subject.origin - self._training.y[position]
        slope = objective.loss.slope(np.asarray(residual))
        return RowShare(float(residual), features, objective.factor / len(self) * slope * features)

    def _position(self, place: int) -> int:
        """Among the training rows."""
        return place if self._batch is None else int(self._batch[place])
