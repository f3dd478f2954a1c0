"""Settle from a column's own dates which comes first, the day or the month."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats


@dataclass(frozen=True)
class OrderEvidence:
    best: str
    """The order that reads the most dates."""
    settled: bool
    """Whether the dates rule another order out."""
    conflict: tuple[int, str] | None = None
    """A row that another order reads as another date, and that order."""


def order_evidence(readings: Mapping[str, Floats]) -> OrderEvidence:
    """Compare a column's dates as each order reads them, with NaN where it cannot."""
    best = min(readings, key=lambda order: np.count_nonzero(np.isnan(readings[order])))
    values = readings[best]
    lost = np.isnan(values)
    settled = False
    for order, other in readings.items():
        # An order is ruled out if it fails on some date, and reads none that the best does not.
        if (np.isnan(other) & ~lost).any() and not (lost & ~np.isnan(other)).any():
            settled = True
        elif len(differ := np.flatnonzero(np.abs(values - other) > 0)):
            return OrderEvidence(best, False, (int(differ[0]), order))
    return OrderEvidence(best, settled)
