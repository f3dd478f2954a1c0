"""Numbers as people write them: either decimal mark, thousands marks, signs and units."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from linreg_gui.basics.arrays import Floats
from linreg_gui.files.read.cells import Cells, Digits, whole_numbers
from linreg_gui.files.read.dates import is_month, match_date

MONEY = (
    r"(?:[A-Z]{1,2})?\$|[¢£¥฿￥\u20a0-\u20c0]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
)
MEASURES = r"[%‰]|°[CF]?|[kcmµn]?m[²³]?|[kmµ]?g|m?[lL]|m?s|min|h|lbs?|ft|mph|km/h|m/s|k?Wh?|k?Hz"
"""What marks a lone cell as a quantity while the header is sought. A column may have any unit."""

_MINUS = "-−–"
_GAPS = " '’\u00a0\u202f\u2009"
_MONEY = re.compile(MONEY)
_LETTER = r"[^\W\d_]"
_SIGN = rf"{_LETTER}|[%$*+]|[^\x00-\x7f\s−–—’…]"
_WORD = rf"(?:/?(?:{_SIGN}))(?:{_SIGN}|[./^]|-?9|-(?={_LETTER}))*"
_SUFFIX = rf"(?!(?<=9)(?i:st|nd|rd|th)\b|(?i:[ap]\.?m\b)){_WORD}(?: (?:/ )?{_WORD}){{0,2}}"
"""Up to three words. An ordinal's ending and a time of day's are no units."""
_MULTIPLIER = re.compile(
    r"(?:.* )?(?:[kKMBT千万萬亿億]|(?i:[bm]n|mio|thousand|[bm]illion|lakh|crore)s?\b)(?![a-zA-Z])"
)


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<group>[{other}{_GAPS}])(?:9{{2,3}}(?P=group))*999"
    return re.compile(
        rf"""(?:'|=")?(?P<before>[-−–+(]?)\s*(?P<prefix>{MONEY})?\s*(?P<after>[-−–+(]?)"""
        rf"(?=[{mark}]?9)(?P<whole>{grouped}|9*)(?:[{mark}](?P<fraction>9*))?"
        rf"(?:[eEdD](?=[-−+]|(?<=[eE]))(?P<exponent>[-−+]?9{{1,4}}))?"
        rf"""(?P<close>\)?)\s*(?P<suffix>{_SUFFIX})?(?P<last>[-)]?)["']?"""
        r"(?: ?\[\w{1,3}\])*(?: +#.*)?"  # A footnote's mark, or a remark.
    )


_PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ACCOUNTING_ZERO = re.compile(rf"(?P<prefix>{MONEY}) *-|- *(?P<suffix>{MONEY})")
_LEADING_ZERO = re.compile(rb"(?<![\d.,])0\d*([.,])\d")


@dataclass(frozen=True)
class Form:
    """What a shape's digits mean."""

    negative: bool
    places: int
    """Digits before the exponent."""
    decimals: int
    exponent_sign: int
    unit: str
    """As in the shape, where m2 is m9."""
    grouped: bool = False

    @property
    def bare(self) -> bytes:
        """The shape of its digits and decimal point alone."""
        whole = b"9" * (self.places - self.decimals)
        return whole + b"." + b"9" * self.decimals if self.decimals else whole or b"0"


@lru_cache(maxsize=4096)
def form_of(shape: str, decimal: str) -> Form | None:
    """How a shape reads with the given decimal mark, if it is a number."""
    if zero := _ACCOUNTING_ZERO.fullmatch(shape):
        return Form(False, 0, 0, 0, zero["prefix"] or zero["suffix"])
    match = _PATTERNS[decimal].fullmatch(" ".join(shape.split())) if len(shape) < 400 else None
    if not match or (match["suffix"] and (is_month(match["suffix"]) or match_date(shape))):
        return None
    signs = match["before"] + match["after"] + match["close"] + match["last"]
    if signs not in ("", "+", "()", *_MINUS):
        return None
    decimals = len(match["fraction"] or "")
    exponent = match["exponent"]
    if exponent and "9" in match.string[match.end("exponent") :]:
        return None
    return Form(
        negative=signs not in ("", "+"),
        places=match["whole"].count("9") + decimals,
        decimals=decimals,
        exponent_sign=0 if not exponent else -1 if exponent[0] in _MINUS else 1,
        unit=" ".join(filter(None, match.group("prefix", "suffix"))),
        grouped=bool(match["group"]),
    )


def any_form(shape: str) -> Form | None:
    return form_of(shape, "point") or form_of(shape, "comma")


def is_money(unit: str) -> bool:
    return bool(_MONEY.fullmatch(unit))


@lru_cache(maxsize=4096)
def unit_key(unit: str) -> str:
    """What the spellings of one unit share: kg and KG, room and rooms, but not mW and MW."""
    key = re.sub(r"[\s.^]", "", normalize("NFKC", unit))
    key = key[0] + key[1:].lower() if key.startswith("M") and len(key) < 4 else key.lower()
    return key.removesuffix("s") if len(key) > 2 else key


def numerals_in(piece: Cells, decimal: str) -> Iterator[tuple[Form, str, NDArray[np.int32]]]:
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


@dataclass(frozen=True)
class Evidence:
    """What a column's own cells say about its decimal mark."""

    decimal: str | None
    """The mark that more cells need; None if they make no difference or read both ways."""
    example: tuple[int, str] | None
    """The row and text of a cell that reads both ways."""
    hundreds: bool
    """Some cells are bare integers of three digits, as they would be beside 1.234 thousands."""
    needed: frozenset[str]
    """The marks without which some cell would be no number."""


def weigh(column: Iterable[Cells]) -> Evidence:
    pieces = []
    votes: Counter[str] = Counter()
    examples, hundreds, offset = [], False, 0
    for piece in column:
        pieces.append(piece)
        for shape, rows in piece.shapes:
            point, comma = form_of(shape, "point"), form_of(shape, "comma")
            if bool(point) != bool(comma):
                votes["point" if point else "comma"] += len(rows)
            elif point != comma:
                examples.append((offset + int(rows[0]), piece.text(rows[0])))
            elif point and point.places == 3:
                hundreds = True
        offset += piece.size
    if examples and not votes:
        # Nobody groups thousands after a zero, or writes dollars with a decimal comma.
        if zero := next(filter(None, (_LEADING_ZERO.search(p.packed) for p in pieces)), None):
            votes["point" if zero[1] == b"." else "comma"] = 1
        elif re.match(r"[-(]?[$£¥₹]", examples[0][1]):
            votes["point"] = 1
    decimal = max(("point", "comma"), key=votes.__getitem__) if votes else None
    return Evidence(decimal, min(examples, default=None), hundreds, frozenset(votes))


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
    bare = bare and not _MULTIPLIER.match(unit)
    parsed = piece.numbers if bare else None
    values = np.full(piece.size, np.nan) if parsed is None else parsed.copy()
    for form, written, rows in numerals_in(piece, decimal):
        if unit_key(written) == unit_key(unit) if written else bare:
            read = _evaluate(form, piece.digits(rows))
            if unit == "%" and not written:
                # A bare 0.3 among percentages may mean 0.3% or 30%.
                read[(read > 0) & (read <= 1)] = np.nan
            values[rows] = -read if form.negative else read
    return values


def _evaluate(form: Form, digits: Digits) -> Floats:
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
