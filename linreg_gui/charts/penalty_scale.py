"""The penalty path's upright axis, which has one part for the weights and one for the errors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts import ticks
from linreg_gui.charts.penalty_study import PenaltyPath
from linreg_gui.charts.viewport import Span

WEIGHT_HEIGHTS, ERROR_HEIGHTS = (0.45, 0.98), (0, 0.36)


@dataclass(frozen=True)
class ScalePart:
    """A range of values laid on part of the upright axis, which runs from 0 to 1."""

    values: Span
    heights: Span

    def place(self, values: Floats) -> Floats:
        (low, high), (bottom, top) = self.values, self.heights
        with np.errstate(all="ignore"):
            return np.asarray(bottom + (values - low) / (high - low) * (top - bottom))


@dataclass(frozen=True)
class PenaltyScale:
    """The upright axis, with ticks for each of its two parts."""

    weights: ScalePart = ScalePart((0, 1), WEIGHT_HEIGHTS)
    errors: ScalePart = ScalePart((0, 1), ERROR_HEIGHTS)

    @classmethod
    def fitting(cls, path: PenaltyPath) -> "PenaltyScale":
        weights = np.nan_to_num(path.weights)
        low, high = float(weights.min(initial=0)), float(weights.max(initial=0))
        margin = 0.04 * (high - low) or 1
        # An overfitted model's hold-out error can dwarf all the rest.
        errors = np.nan_to_num(path.errors)
        worst = min(errors.max(), 2 * max(errors[:, 0].max(), errors[-1].max()))
        return cls(
            ScalePart((low - margin, high + margin), WEIGHT_HEIGHTS),
            ScalePart((0, 1.08 * float(worst) or 1), ERROR_HEIGHTS),
        )

    def __call__(self, _low: float, _high: float) -> Iterator[ticks.Ticks]:
        for most in (8, 6, 5, 4, 3, 2):
            places: list[float] = []
            labels: list[str] = []
            for part, count in ((self.errors, max(2, round(0.6 * most))), (self.weights, most)):
                few = (t for t in ticks.linear(*part.values) if len(t.labels) <= count)
                chosen = next(few, ticks.Ticks())
                places += part.place(np.array(chosen.positions)).tolist()
                labels += chosen.labels
            yield ticks.Ticks(tuple(places), tuple(labels))
