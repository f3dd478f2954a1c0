"""From chosen columns to the model's terms: powers of numbers, indicators of categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column

MAX_TERMS = 500
MAX_LEVELS = 100
MAX_CELLS = 300_000_000
_MOST_LEVELS_A_ROW = 0.8


@dataclass(frozen=True)
class Term:
    """What one reported coefficient multiplies."""

    name: str
    source: int
    """Which of the chosen features it is made from."""
    power: int = 1
    level: int | None = None
    """For an indicator, the category that it marks."""
    origin: float = 0.0
    """The term is a power of (feature − origin)."""

    def values(self, features: Sequence[Floats]) -> Floats:
        raw = features[self.source]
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


def expand(
    columns: Sequence[Column], values: Sequence[Floats], settings: DataSettings
) -> list[Term]:
    """List the terms, given each column's values in the training rows."""
    terms: list[Term] = []
    for source, column in enumerate(columns):
        if column.kind == "text":
            terms += _indicators(source, column, values[source], settings.any_category)
        else:
            terms.append(Term(column.name, source))
            powers = range(2, settings.degree + 1) if column.kind != "boolean" else ()
            terms += [Term(f"{column.name}^{power}", source, power) for power in powers]
    if len(terms) > MAX_TERMS or len(terms) * len(values[0]) > MAX_CELLS:
        raise InputError(
            f"The model would have {len(terms):,} features on {len(values[0]):,} rows, and the "
            f"limit is {MAX_TERMS} features and {MAX_CELLS:,} values; "
            "choose fewer columns or a lower degree."
        )
    return distinctly_named(terms)


def _indicators(source: int, column: Column, codes: Floats, any_category: bool) -> list[Term]:
    present = np.flatnonzero(np.bincount(codes.astype(np.intp))).tolist()
    holds = (
        f"“{column.name}” holds text, such as “{column.levels[int(codes[0])]}”, "
        f"with {len(present):,} different values"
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
    marked = present[1:] or present
    return [Term(f"{column.name}={column.levels[code]}", source, level=code) for code in marked]


def distinctly_named(terms: list[Term]) -> list[Term]:
    """A column may itself be called x^2, and coefficients are reported by name."""
    named: dict[str, Term] = {}
    for term in terms:
        name = term.name
        while name in named:
            name += "′"
        named[name] = replace(term, name=name)
    return list(named.values())
