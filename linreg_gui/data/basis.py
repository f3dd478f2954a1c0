"""The columns that descent sees, and how they add up to the terms that a fit is reported in."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.data.features import Term, distinctly_named
from linreg_gui.data.polynomials import Recurrence, centred, orthogonal
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column

_FAR_OUT = 10
"""In standard deviations from zero."""
_ACCURATE, _USELESS = 5e-6, 1e-4
"""Bounds on `_rounding`. That is the worst case, and a real fit keeps a digit or two more."""


@dataclass(frozen=True, eq=False)
class Basis:
    """One column for each term: the term itself, or a polynomial of the same degree."""

    terms: tuple[Term, ...]
    """The reported form."""
    names: tuple[str, ...]
    """What each column is called, and so each weight in θ."""
    recurrences: Mapping[int, Recurrence]
    """By feature, the polynomials that stand in for its powers."""

    def values(self, features: Mapping[int, Floats]) -> dict[int, Floats]:
        """The columns that are made from these features. Both are keyed by their index."""
        made = {
            j: each.values(features[j]) for j, each in self.recurrences.items() if j in features
        }
        return {
            place: made[term.source][term.power - 1]
            if term.source in made
            else term.of(features[term.source])
            for place, term in enumerate(self.terms)
            if term.source in features
        }

    def only(self, places: Sequence[int]) -> "Basis":
        terms, names = tuple(self.terms[j] for j in places), tuple(self.names[j] for j in places)
        return Basis(terms, names, self.recurrences)

    @cached_property
    def shares(self) -> list[tuple[int, int, Fraction]]:
        """(term, column, the term's exact coefficient in the column); term −1 is the constant."""
        shares = []
        for first, term in enumerate(self.terms):
            if term.source not in self.recurrences:
                shares.append((first, first, Fraction(1)))
            elif term.power == 1:
                rows = self.recurrences[term.source].coefficients(term.origin, Fraction)
                shares += [
                    (first + power - 1 if power else -1, first + k, share)
                    for (k, power), share in np.ndenumerate(rows)
                    if share
                ]
        return shares

    @cached_property
    def conversion(self) -> Floats | None:
        """(p + 1, p + 1): from an intercept and the columns' coefficients to the reported ones.

        None if they are the same.
        """
        if not self.recurrences:
            return None
        matrix = np.eye(len(self.terms) + 1)
        for term, column, share in self.shares:
            matrix[term + 1, column + 1] = share
        return matrix


def choose_basis(
    plain: Sequence[Term], columns: Sequence[Column], values: Sequence[Floats], model: DataSettings
) -> tuple[Basis, list[str]]:
    """Return the basis for these training values, and notices of any powers that it leaves out."""
    terms, names, recurrences, notices = [], [], {}, []
    for source, (column, x) in enumerate(zip(columns, values, strict=True)):
        own = [term for term in plain if term.source == source]
        if own[-1].power == 1 or not _is_rewritten(x, model):
            terms += own
            names += [term.name for term in own]
            continue
        recurrence = orthogonal(x, model.degree, model.intercept)
        degree, origin = len(recurrence.steps), _origin(recurrence, x, model.intercept)
        if model.powers == "orthogonal":
            _require_writable(column, _rounding(recurrence, x, origin), model)
            names += [f"P{power}({column.name})" for power in range(1, degree + 1)]
        else:
            recurrence = centred(x, degree)
            base = f"({column.name}-mean)"
            names += [base, *(f"{base}^{power}" for power in range(2, degree + 1))]
        recurrences[source] = recurrence
        terms += [_about(origin, column, term) for term in own[:degree]]
        if degree < model.degree:
            notices.append(
                f"“{column.name}” has too few different values for powers above {degree}."
            )
    return Basis(tuple(distinctly_named(terms)), tuple(names), recurrences), notices


def same_basis(values: Sequence[Floats], one: DataSettings, other: DataSettings) -> bool:
    """Whether two models that differ at most in scale, cost and penalties see the same columns."""
    if one.degree == 1 or (one.scale == "none") == (other.scale == "none"):
        return True
    return all(_is_rewritten(x, one) == _is_rewritten(x, other) for x in values)


@np.errstate(all="ignore")
def _is_rewritten(x: Floats, model: DataSettings) -> bool:
    """Whether descent sees centred or orthogonal polynomials of x, in place of plain powers."""
    centring = model.powers == "auto" and model.intercept and model.scale != "none"
    if not (centring or model.powers == "orthogonal"):
        return False
    spread = x.std(ddof=1) if len(x) > 1 else 0.0
    if centring and not abs(x.mean()) > _FAR_OUT * spread:
        return False
    # A constant has no polynomials, and near the ends of the range their coefficients overflow.
    low, high = x.min(), x.max()
    in_range = np.abs(np.log10([spread, max(-low, high)])).max() * model.degree < 280
    return bool(low < high and in_range)


def _origin(recurrence: Recurrence, x: Floats, intercept: bool) -> float:
    """Zero, unless plain powers would cancel each other's digits; then a round number amid x."""
    plain = _rounding(recurrence, x, 0.0).max()
    # Powers about any other origin add up to a constant, which needs an intercept.
    if plain <= _ACCURATE or not intercept:
        return 0.0
    origin = round(float(x.mean()), -math.floor(math.log10(x.std())))
    return origin if _rounding(recurrence, x, origin).max() < plain else 0.0


@np.errstate(all="ignore")
def _rounding(recurrence: Recurrence, x: Floats, origin: float) -> Floats:
    """The error in each orthogonal polynomial, when it is written in powers of (x − origin)."""
    sizes = np.abs(recurrence.coefficients(origin))
    reach = max(x.max() - origin, origin - x.min())
    return np.asarray(np.finfo(float).epsneg * sizes @ reach ** np.arange(sizes.shape[1]))


def _require_writable(column: Column, rounding: Floats, model: DataSettings) -> None:
    if not (writable := rounding <= _USELESS).all():
        raise InputError(
            f"No equation in powers of “{column.name}” up to {model.degree} has the digits to "
            f"repeat this fit; lower the degree to {max(1, writable.argmin())}"
            f"{'' if model.intercept else ', or fit an intercept'}."
        )


def _about(origin: float, column: Column, term: Term) -> Term:
    """The same power, of (column − origin)."""
    if not origin:
        return term
    base = f"({column.name}{f'{-origin:+}'.removesuffix('.0')})"
    return replace(term, name=base if term.power == 1 else f"{base}^{term.power}", origin=origin)
