"""Numbers as people write them: either decimal mark, thousands marks, signs and units."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats
from linreg_gui.files.read.cells import Cells, Digits, whole_numbers
from linreg_gui.files.read.dates import is_month, match_date
from linreg_gui.files.read.units import MONEY, has_magnitude, is_money, unit_key

_MINUS = "-−–"
_GAPS = " '’\u00a0\u202f\u2009"
_LETTER = r"[^\W\d_]"
_SIGN = rf"{_LETTER}|[%$*+]|[^\x00-\x7f\s−–—’…]"
_WORD = rf"(?:/?(?:{_SIGN}))(?:{_SIGN}|[./^]|-?9|-(?={_LETTER}))*"
_SUFFIX = rf"(?!(?<=9)(?i:st|nd|rd|th)\b|(?i:[ap]\.?m\b)){_WORD}(?: (?:/ )?{_WORD}){{0,2}}"
"""Up to three words. An ordinal's ending and a time of day's are no units."""
_TIMES_TEN = r" ?[×xX*·⋅] ?99"
_SUPERSCRIPTS = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<group>[{other}{_GAPS}])(?:9{{2,3}}(?P=group))*999"
    return re.compile(
        rf"""(?:'|=")?(?P<before>[-−–+(]?)\s*(?P<prefix>{MONEY})?\s*(?P<after>[-−–+(]?)"""
        rf"(?=[{mark}]?9)(?P<whole>{grouped}|9*)(?:[{mark}](?P<fraction>9*))?"
        rf"(?:(?:[eEdD](?=[-−+]|(?<=[eE]))|(?P<base>{_TIMES_TEN}(?:\^|\*\*)(?P<open>[({{])?))"
        r"(?P<exponent>[-−–+]?9{1,4})(?(open)[)}])"
        rf"|{_TIMES_TEN}(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]{{1,4}}))?"
        rf"""(?P<close>\)?)\s*(?P<suffix>{_SUFFIX})?(?P<last>[-)]?)["']?"""
        r"(?: ?\[\w{1,3}\])*(?: +#.*)?"  # A footnote's mark, or a remark.
    )


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ACCOUNTING_ZERO = re.compile(rf"(?P<prefix>{MONEY}) *-|- *(?P<suffix>{MONEY})")


@dataclass(frozen=True)
class NumberForm:
    """What a shape's digits mean."""

    negative: bool
    places: int
    """Digits before the exponent."""
    decimals: int
    exponent_sign: int
    unit: str
    """As in the shape, where m2 is m9."""
    grouped: bool = False
    has_base: bool = False
    """Whether two digits before the exponent spell its base, as in 1.5×10^3."""
    raised: str = ""
    """The exponent's digits if they are superscripts, which a shape keeps as they are."""

    @property
    def bare(self) -> bytes:
        """The shape of its digits and decimal point alone."""
        whole = b"9" * (self.places - self.decimals)
        return whole + b"." + b"9" * self.decimals if self.decimals else whole or b"0"


@lru_cache(maxsize=4096)
def form_of(shape: str, decimal: str) -> NumberForm | None:
    """How a shape reads with the given decimal mark, if it is a number."""
    if zero := _ACCOUNTING_ZERO.fullmatch(shape):
        return NumberForm(False, 0, 0, 0, zero["prefix"] or zero["suffix"])
    match = _PATTERNS[decimal].fullmatch(" ".join(shape.split())) if len(shape) < 400 else None
    if not match or (match["suffix"] and (is_month(match["suffix"]) or match_date(shape))):
        return None
    signs = match["before"] + match["after"] + match["close"] + match["last"]
    if signs not in ("", "+", "()", *_MINUS):
        return None
    decimals = len(match["fraction"] or "")
    raised = (match["raised"] or "").translate(_SUPERSCRIPTS)
    exponent = match["exponent"] or raised
    if exponent and "9" in match.string[match.end("raised" if raised else "exponent") :]:
        return None
    return NumberForm(
        negative=signs not in ("", "+"),
        places=match["whole"].count("9") + decimals,
        decimals=decimals,
        exponent_sign=0 if not exponent else -1 if exponent[0] in _MINUS else 1,
        unit=" ".join(filter(None, match.group("prefix", "suffix"))),
        grouped=bool(match["group"]),
        has_base=bool(match["base"] or raised),
        raised=raised.lstrip("+-"),
    )


def any_form(shape: str) -> NumberForm | None:
    return form_of(shape, "point") or form_of(shape, "comma")


def numerals_in(piece: Cells, decimal: str) -> Iterator[tuple[NumberForm, str, NDArray[np.int32]]]:
    """The cells that are numbers, grouped by form and unit; a blank `decimal` allows either."""
    for shape, rows in piece.shapes:
        if not (form := form_of(shape, decimal) if decimal else any_form(shape)):
            continue
        if "9" not in form.unit:
            yield form, form.unit, rows
            continue
        digits = piece.digits(rows)[:, form.places : form.places + form.unit.count("9")]
        order = np.lexsort(digits.T)
        changes = np.flatnonzero(np.diff(digits[order], axis=0).any(axis=1)) + 1
        for alike in np.split(order, changes):
            yield form, form.unit.replace("9", "{}").format(*digits[alike[0]]), rows[alike]


def is_grouped(piece: Cells, decimal: str) -> bool:
    """Whether any cell has a thousands mark."""
    return any(form.grouped for shape, _ in piece.shapes if (form := form_of(shape, decimal)))


def count_units(pieces: Iterable[Cells], decimal: str) -> Counter[str]:
    """How many cells have each unit, under its commonest spelling; "" counts the bare ones."""
    spellings: Counter[str] = Counter()
    for piece in pieces:
        if piece.numbers is not None:
            spellings[""] += int(np.count_nonzero(~np.isnan(piece.numbers)))
        for _, unit, rows in numerals_in(piece, decimal):
            spellings[unit] += len(rows)
    usual: dict[str, str] = {}
    units: Counter[str] = Counter()
    for unit, cells in spellings.most_common():
        units[usual.setdefault(unit_key(unit), unit)] += cells
    return units


def unit_of(pieces: Sequence[Cells], decimal: str, expected: str | None = None) -> str:
    """The unit that the column's numbers are written in. A tie goes to the `expected` one."""
    written = [piece for piece in pieces if piece.packed]
    units = count_units(written, decimal)
    favoured = () if expected is None else ("", unit_key(expected))
    common = sorted(units, key=lambda u: (-units[u], unit_key(u) not in favoured, not u))
    if units and len(written) < len(pieces):
        # What was parsed in bulk has shed the unit that the first piece has.
        common.insert(0, unit_of(pieces[:1], decimal))
    return (common[0] or next(filter(is_money, common), "")) if common else ""


def read_numbers(piece: Cells, decimal: str, unit: str, *, bare: bool = True) -> Floats:
    """Each cell's number, or NaN. One in another unit than the column's is no number of its.

    With `bare`, a number that has no unit is taken to be in the column's.
    """
    if piece.numbers is not None and not piece.packed and bare:
        return piece.numbers
    # Beside 1.2k, a bare 950 is not 950k.
    bare = bare and not has_magnitude(unit)
    parsed = piece.numbers if bare else None
    values = np.full(piece.size, np.nan) if parsed is None else parsed.copy()
    for form, written, rows in numerals_in(piece, decimal):
        if unit_key(written) == unit_key(unit) if written else bare:
            read = evaluate(form, piece.digits(rows))
            if unit == "%" and not written:
                # A bare 0.3 among percentages may mean 0.3% or 30%.
                read[(read > 0) & (read <= 1)] = np.nan
            values[rows] = -read if form.negative else read
    return values


def evaluate(form: NumberForm, digits: Digits) -> Floats:
    """The numbers that digits of one form spell, without their sign."""
    if form.has_base:
        before, base, after = np.split(digits, [form.places, form.places + 2], axis=1)
        raised = np.tile(np.array([*form.raised], np.uint8), (len(digits), 1))
        values = evaluate(replace(form, has_base=False), np.hstack([before, after, raised]))
        return np.where(whole_numbers(base) == 10, values, np.nan)
    if not form.exponent_sign:
        digits = digits[:, : form.places]
    if form.places <= 15 and not form.exponent_sign:
        # Both operands are exact, so the quotient is correctly rounded.
        return whole_numbers(digits) / float(10**form.decimals)
    marks = [ord("."), ord("e"), ord("-" if form.exponent_sign < 0 else "+"), ord("0")]
    places = [form.places - form.decimals, *[form.places] * 3]
    plain = np.ascontiguousarray(np.insert(digits + np.uint8(ord("0")), places, marks, axis=1))
    values = np.fromiter(map(float, plain.view(f"S{plain.shape[1]}").ravel().tolist()), float)
    values[np.isinf(values)] = np.nan
    return values
