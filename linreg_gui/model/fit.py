"""A fitted line, and how well it does."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.threads import summed
from linreg_gui.data.dataset import Rows
from linreg_gui.data.scaling import Scaling

METRICS = {"rss": "RSS", "rmse": "RMSE", "mae": "MAE", "r2": "R²"}
_BLOCK_ROWS = 32_768


@dataclass(frozen=True)
class Metrics:
    rss: float
    rmse: float
    r2: float | None
    """None when the target is constant."""
    find_mae: InitVar[Callable[[], float]]

    def __post_init__(self, find_mae: Callable[[], float]) -> None:
        object.__setattr__(self, "_find_mae", find_mae)

    @cached_property
    def mae(self) -> float:
        """It takes a pass over the rows, so it is worked out only when asked for."""
        return float(self.__dict__["_find_mae"]())


@dataclass(frozen=True, eq=False)
class Fit:
    """In the data's units."""

    intercept: float
    coefficients: Floats
    metrics: Metrics
    holdout_metrics: Metrics | None


class Scorer(Protocol):
    """Scores any θ on some rows: those trained on, or those held out."""

    rows: int
    spread: float
    """The target's standard deviation on these rows."""

    def mse(self, theta: Floats) -> Floats:
        """For θ of (…, n)."""

    def metrics(self, theta: Floats) -> Metrics: ...


@np.errstate(all="ignore")
def mean_absolute_error(rows: Rows, scaling: Scaling, theta: Floats) -> float:
    coefficients = theta[scaling.weights] / scaling.units

    def share_of(block: slice) -> float:
        residuals = theta[0] * scaling.intercept - rows.y[block]
        for column, centre, coefficient in zip(rows.x, scaling.centres, coefficients, strict=True):
            residuals += (column[block] - centre) * coefficient
        return float((np.abs(residuals) / len(rows)).sum())

    firsts = range(0, len(rows), _BLOCK_ROWS)
    return float(summed(share_of, (slice(first, first + _BLOCK_ROWS) for first in firsts)))
