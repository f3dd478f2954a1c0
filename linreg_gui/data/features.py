"""From chosen columns to the model's terms: powers of numbers, indicators of categories."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError
from linreg_gui.data.derived import MAX_LEVELS, factors, indicator, is_product, product
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column

MAX_TERMS = 500
MAX_CELLS = 300_000_000
_MOST_LEVELS_A_ROW = 0.8


@dataclass(frozen=True)
class Term:
    """What one reported coefficient multiplies."""

    name: str
    source: int
    """Which of the dataset's features it is made from."""
    power: int = 1
    level: int | None = None
    """For an indicator, the category that it marks."""
    origin: float = 0.0
    """The term is a power of (feature − origin)."""

    def values(self, features: Sequence[Floats]) -> Floats:
        return self.of(features[self.source])

    def of(self, raw: Floats) -> Floats:
        """The term, at these values of its own feature."""
        if self.level is not None:
            return np.where(np.isnan(raw), np.nan, raw == self.level)
        if self.origin:
            raw = raw - self.origin
        if self.power == 1:
            return raw
        # Repeated squaring, along the power's binary digits, is several times faster than pow().
        values = np.array(raw, dtype=float)
        with np.errstate(over="ignore"):
            for digit in f"{self.power:b}"[1:]:
                values *= values
                if digit == "1":
                    values *= raw
        return values


def by_level(chosen: Sequence[Column], rows: Indices, settings: DataSettings) -> tuple[Column, ...]:
    """The columns, with each product of a category written out: one for each level with a term."""
    features: list[Column] = []
    for column in chosen:
        categories = [c for c in dict.fromkeys(factors(column)) if c.kind == "text"]
        if not (is_product(column) and categories):
            features.append(column)
            continue
        levels = [_indicated_levels(c, c.values[rows], settings.any_category) for c in categories]
        _check_size(len(features) + math.prod(map(len, levels)), len(rows))
        for codes in itertools.product(*levels):
            marks = {c: indicator(c, code) for c, code in zip(categories, codes, strict=True)}
            features.append(product(marks.get(factor, factor) for factor in factors(column)))
    return tuple(features)


def expand(
    columns: Sequence[Column], values: Sequence[Floats], settings: DataSettings
) -> list[Term]:
    """List the terms, given each column's values in the training rows."""
    terms: list[Term] = []
    for source, column in enumerate(columns):
        if column.kind == "text":
            for code in _indicated_levels(column, values[source], settings.any_category):
                terms.append(Term(f"{column.name}={column.levels[code]}", source, level=code))
        else:
            terms.append(Term(column.name, source))
            raised = column.kind != "boolean" and not is_product(column)
            powers = range(2, settings.degree + 1) if raised else ()
            terms += [Term(f"{column.name}^{power}", source, power) for power in powers]
    _check_size(len(terms), len(values[0]))
    return distinctly_named(terms)


def _check_size(terms: int, rows: int) -> None:
    if terms > MAX_TERMS or terms * rows > MAX_CELLS:
        raise InputError(
            f"The model would have {terms:,} features on {rows:,} rows, and the "
            f"limit is {MAX_TERMS} features and {MAX_CELLS:,} values; "
            "choose fewer columns or a lower degree."
        )


def _indicated_levels(column: Column, codes: Floats, any_category: bool) -> list[int]:
    """The levels that get a term, given a category's codes in the training rows."""
    present = np.flatnonzero(np.bincount(codes.astype(np.intp))).tolist()
    holds = (
        f"“{column.name}” holds {'labels' if column.derivation else 'text'}, "
        f"such as “{column.levels[int(codes[0])]}”, with {len(present):,} different values"
    )
    if len(present) > max(1, _MOST_LEVELS_A_ROW * len(codes)) and not any_category:
        raise InputError(
            f"{holds} in {len(codes):,} training rows, so a fit would only repeat each row; "
            "leave it out, or write it as numbers or dates."
        )
    if len(present) > MAX_LEVELS:
        raise InputError(
            f"{holds}, and a category may have {MAX_LEVELS}; "
            "leave it out, or check the decimal mark."
        )
    # A lone level is kept so that it is reported as constant.
    return present[1:] or present


def distinctly_named(terms: list[Term]) -> list[Term]:
    """A column may itself be called x^2, and coefficients are reported by name."""
    named: dict[str, Term] = {}
    for term in terms:
        name = term.name
        while name in named:
            name += "′"
        named[name] = replace(term, name=name)
    return list(named.values())
