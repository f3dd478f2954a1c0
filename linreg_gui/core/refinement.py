"""Recover the digits that floating point loses on an ill-conditioned table.

The gradient at the current solution is computed exactly, in integers, from the rows as given.
A Newton step on it then multiplies the error by about ε times the condition number.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.core.arrays import Floats
from linreg_gui.core.dataset import Dataset
from linreg_gui.core.least_squares import Factored
from linreg_gui.core.scaling import Scaling

MAX_REFINED_CELLS = 6_000
_ROUNDS = 6

Integers = NDArray[np.object_]


def refine(
    dataset: Dataset, scaling: Scaling, l2: float, factored: Factored, coefficients: Floats
) -> tuple[float, Floats]:
    """Return the intercept and the coefficients, improved from a first solution."""
    rows = dataset.training
    count = len(rows)
    y, y_unit = _as_integers(rows.y)
    columns = []
    for term, values in zip(dataset.terms, rows.x, strict=True):
        base, unit = _as_integers(rows.features[term.source] if term.power > 1 else values)
        columns.append((base**term.power, unit**term.power))
    units = [Fraction(unit) for unit in scaling.units]
    solution = [Fraction(value) for value in coefficients]

    def residuals() -> tuple[Integers, Fraction]:
        """Return y − Xb, with no intercept, as integers and their unit."""
        factors = [y_unit, *(-b * unit for b, (_, unit) in zip(solution, columns, strict=True))]
        common = max(f.denominator for f in factors)
        parts = [y, *(x for x, _ in columns)]
        total: Any = sum(x * int(f * common) for x, f in zip(parts, factors, strict=True))
        return total, Fraction(1, common)

    for _ in range(_ROUNDS):
        errors, error_unit = residuals()
        mean = Fraction(errors.sum(), count) if scaling.intercept else Fraction(0)
        slopes = [
            (x.dot(errors) - mean * x.sum()) * x_unit * error_unit / count / unit
            - Fraction(l2) * b * unit
            for (x, x_unit), b, unit in zip(columns, solution, units, strict=True)
        ]
        change = factored.solve_normal(np.array(slopes, dtype=float)) / scaling.units
        intercept = float(mean * error_unit)
        refined = np.array(solution, dtype=float)
        if np.all(np.abs(change) <= 1e-22 * np.abs(refined)):
            break
        solution = [b + Fraction(step) for b, step in zip(solution, change, strict=True)]
    return intercept, refined


def _as_integers(values: Floats) -> tuple[Integers, Fraction]:
    """Write floats exactly, as integers times one power of two."""
    mantissas, exponents = np.frexp(values)
    least = int(exponents.min())
    whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
    return whole << (exponents - least).astype(object), Fraction(2) ** (least - 53)
