"""Feature normalization, and the way back to the data's units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.settings import DataSettings


@dataclass(frozen=True, eq=False)
class Scaling:
    """z = (x − centre) / unit for each column. θ is (θ₀, w), or w alone without an intercept."""

    centres: Floats
    units: Floats
    intercept: bool
    conversion: Floats | None
    """The basis's, from its columns to the reported terms."""

    @property
    def weights(self) -> slice:
        """Where w stands in θ."""
        return slice(int(self.intercept), None)

    @cached_property
    def unscaling(self) -> Floats:
        """(p + 1, n): the matrix that takes θ to (intercept, coefficients)."""
        matrix = np.diag(np.append(1.0, 1 / self.units))
        matrix[0, 1:] = -self.centres / self.units
        if self.conversion is not None:
            matrix = self.conversion @ matrix
        return matrix if self.intercept else matrix[:, 1:]

    def to_data_units(self, theta: Floats) -> tuple[float, Floats]:
        """Return the intercept and the coefficients."""
        coefficients = theta[self.weights] / self.units
        intercept = theta[0] - coefficients @ self.centres if self.intercept else 0.0
        return self.reported(intercept, coefficients)

    def reported(self, intercept: float, coefficients: Floats) -> tuple[float, Floats]:
        """Rewrite a line over the basis's unscaled columns in the reported terms."""
        if self.conversion is None:
            return float(intercept), coefficients
        line = self.conversion @ np.append(intercept, coefficients)
        return float(line[0]), line[1:]


def fit_scaling(model: DataSettings, dataset: Dataset, means: Floats, spreads: Floats) -> Scaling:
    """`means` and `spreads` are those of the basis's columns and then the target."""
    means, spreads, rows = means[:-1], spreads[:-1], len(dataset.training)
    centres, units = {
        "zscore": (means, spreads * np.sqrt(rows / max(1, rows - 1))),
        "zscore-pop": (means, spreads),
        "minmax": (dataset.low, dataset.high - dataset.low),
        "none": (np.zeros_like(means), np.ones_like(means)),
    }[model.scale]
    return Scaling(
        centres if model.intercept else np.zeros_like(centres),
        np.where(units > 0, units, np.abs(means)),
        model.intercept,
        dataset.basis.conversion,
    )
