"""From features and θ to predictions, by way of the basis's columns."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.scaling import Scaling


def basis_columns(dataset: Dataset, features: Sequence[Floats]) -> list[Floats]:
    """The unscaled columns that θ weighs, at these values of the features."""
    return list(dataset.basis.values(dict(enumerate(features))).values())


@np.errstate(all="ignore")
def design_matrix(scaling: Scaling, columns: Floats) -> Floats:
    """From the basis's columns (…, p), the matrix (…, n) that takes θ to predictions."""
    design = np.ones_like(
        columns, float, shape=(*columns.shape[:-1], scaling.intercept + columns.shape[-1])
    )
    scaled = np.subtract(columns, scaling.centres, out=design[..., scaling.weights])
    scaled /= scaling.units
    return design


def predictions(scaling: Scaling, theta: Floats, columns: Sequence[Floats], rows: int) -> Floats:
    """From the basis's columns, which keep digits that the reported powers would cancel."""
    predicted = np.full(rows, theta[0] * scaling.intercept)
    terms = zip(columns, scaling.centres, scaling.units, theta[scaling.weights], strict=True)
    for column, centre, unit, weight in terms:
        # A weight over its unit may overflow where the prediction does not.
        predicted += (column - centre) / unit * weight
    return predicted
