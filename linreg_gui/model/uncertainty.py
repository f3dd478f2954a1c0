"""How far a least-squares fit would move on a fresh sample of the same size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.scaling import Scaling
from linreg_gui.model.distributions import t_95
from linreg_gui.model.fit import Fit
from linreg_gui.model.predictions import basis_columns, predictions


@dataclass(frozen=True, eq=False)
class Leverage:
    """The hat matrix's diagonal: how much of a row's own target goes into its prediction."""

    rows: int
    intercept: bool
    centres: Floats
    """(p,): the means of the basis's columns, or zeros without an intercept."""
    whitening: Floats
    """(p, rank): makes the centred columns uncorrelated, with a mean square of 1."""

    def at(self, columns: Sequence[Floats]) -> Floats:
        """For rows given as the basis's columns."""
        if not len(columns):
            return np.asarray(1 / self.rows)
        white = (np.column_stack(columns) - self.centres) @ self.whitening
        return (self.intercept + squared_length(white)) / self.rows


class Band(NamedTuple):
    """The fitted mean at some inputs, and its 95% confidence interval at each."""

    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The classical formulas, which take the errors to be independent and of one variance."""

    dataset: Dataset
    scaling: Scaling
    theta: Floats
    fit: Fit
    leverage: Leverage

    @property
    def degrees_of_freedom(self) -> int:
        return self.leverage.rows - len(self.theta)

    @property
    def noise(self) -> float:
        """The estimate of the errors' standard deviation."""
        return float(self.fit.metrics.rmse * np.sqrt(self.leverage.rows / self.degrees_of_freedom))

    @cached_property
    @np.errstate(all="ignore")
    def standard_errors(self) -> Floats:
        """Of the reported intercept, if there is one, and then of each reported coefficient."""
        leverage, scaling = self.leverage, self.scaling
        # The covariance is root · rootᵀ. The prediction at the means is independent of the slopes.
        root = np.zeros((len(leverage.centres) + 1,) * 2)
        root[0] = scaling.intercept, *(-leverage.centres @ leverage.whitening)
        root[1:, 1:] = leverage.whitening
        if scaling.conversion is not None:
            root = scaling.conversion @ root
        lengths = np.hypot.reduce(root, axis=1, initial=0.0)[not scaling.intercept :]
        return np.asarray(lengths * (self.noise / np.sqrt(leverage.rows)))

    @cached_property
    @np.errstate(all="ignore")
    def intervals(self) -> Floats:
        """(n, 2): the ends of each one's 95% confidence interval."""
        values = np.append(self.fit.intercept, self.fit.coefficients)[not self.scaling.intercept :]
        return np.asarray(values[:, None] + np.outer(self.standard_errors, [-self._t, self._t]))

    @np.errstate(all="ignore")
    def band(self, features: Sequence[Floats]) -> Band:
        """At values of the features, given as to `Dataset.predict`."""
        columns = basis_columns(self.dataset, features)
        mean = predictions(self.scaling, self.theta, columns, len(features[0]))
        margin = self.margin_of_error(columns)
        return Band(mean, mean - margin, mean + margin)

    def margin_of_error(self, columns: Sequence[Floats]) -> Floats:
        """Half the width of the fitted mean's 95% interval, at rows of the basis's columns."""
        return np.asarray(self._t * self.noise * np.sqrt(self.leverage.at(columns)))

    @cached_property
    def _t(self) -> float:
        return t_95(self.degrees_of_freedom)
