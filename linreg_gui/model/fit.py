"""A fitted line, and how well it does."""

from dataclasses import dataclass
from typing import Protocol

from linreg_gui.basics.arrays import Floats


@dataclass(frozen=True)
class Metrics:
    rss: float
    rmse: float
    r2: float | None
    """None when the target is constant."""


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
