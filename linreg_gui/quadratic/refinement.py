"""Iterative refinement: recover the digits that floating point loses on an ill-conditioned table.

The gradient at the current solution is computed exactly, in integers, from the rows as given.
A Newton step on it then multiplies the error by about ε times the condition number.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.scaling import Scaling
from linreg_gui.quadratic.factorization import Factored

MAX_REFINED_CELLS = 6_000
_ROUNDS = 6

Integers = NDArray[np.object_]


def refine(
    dataset: Dataset, scaling: Scaling, l2: float, factored: Factored, coefficients: Floats
) -> tuple[Floats, tuple[float, Floats]]:
    """Improve the coefficients of the basis's columns. Return them, and the reported line."""
    rows, basis = dataset.training, dataset.basis
    count = len(rows)
    y, y_unit = _as_integers(rows.y)
    columns = []
    for term, values in zip(dataset.terms, rows.x, strict=True):
        raw = rows.features[term.source] if term.level is None else values
        base, unit = _as_integers(np.append(raw, term.origin) if term.origin else raw)
        base = base[:-1] - base[-1] if term.origin else base
        columns.append((base**term.power, unit**term.power))
    # Constants are left out, since the intercept is whatever cancels the mean residual.
    shares = [(place, column, share) for place, column, share in basis.shares if place >= 0]
    units = [Fraction(unit) for unit in scaling.units]
    solution = [Fraction(value) for value in coefficients]

    def residuals(reported: list[Fraction]) -> tuple[Integers, Fraction]:
        """Return y − Xb, with no intercept, as integers and their unit."""
        factors = [y_unit, *(-b * unit for b, (_, unit) in zip(reported, columns, strict=True))]
        common = max(f.denominator for f in factors)
        parts = [y, *(x for x, _ in columns)]
        total: Any = sum(x * int(f * common) for x, f in zip(parts, factors, strict=True))
        return total, Fraction(1, common)

    for _ in range(_ROUNDS):
        reported = [Fraction(0)] * len(solution)
        for place, column, share in shares:
            reported[place] += share * solution[column]
        errors, error_unit = residuals(reported)
        mean = Fraction(errors.sum(), count) if scaling.intercept else Fraction(0)
        covariances = [
            (x.dot(errors) - mean * x.sum()) * unit * error_unit / count for x, unit in columns
        ]
        slopes = [-Fraction(l2) * b * unit for b, unit in zip(solution, units, strict=True)]
        for place, column, share in shares:
            slopes[column] += share * covariances[place] / units[column]
        change = factored.solve_normal(np.array(slopes, dtype=float)) / scaling.units
        intercept = float(mean * error_unit)
        refined = np.array(solution, dtype=float)
        if np.all(np.abs(change) <= 1e-22 * np.abs(refined)):
            break
        solution = [b + Fraction(step) for b, step in zip(solution, change, strict=True)]
    return refined, (intercept, np.array(reported, dtype=float))


def _as_integers(values: Floats) -> tuple[Integers, Fraction]:
    """Write floats exactly, as integers times one power of two."""
    mantissas, exponents = np.frexp(values)
    least = int(exponents.min())
    whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
    return whole << (exponents - least).astype(object), Fraction(2) ** (least - 53)
