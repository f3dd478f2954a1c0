"""Numbers as people write them: either decimal mark, thousands marks, signs and units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linreg_gui.core.arrays import Floats
from linreg_gui.files.tables.cells import Cells, Digits, whole_numbers

MONEY = (
    r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪₫฿₱₦₴]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
)
MEASURES = r"[%‰]|°[CF]?|[kcmµn]?m[²³]?|[kmµ]?g|m?[lL]|m?s|min|h|lbs?|ft|mph|km/h|m/s|k?Wh?|k?Hz"

_MINUS = "-−–"
_GAPS = " '’\u00a0\u202f\u2009"
_MONEY = re.compile(MONEY)


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<group>[{other}{_GAPS}])(?:9{{2,3}}(?P=group))*999"
    return re.compile(
        rf"""(?:'|=")?(?P<before>[-−–+(]?)\s*(?P<prefix>{MONEY})?\s*(?P<after>[-−–+(]?)"""
        rf"(?=[{mark}]?9)(?P<whole>{grouped}|9*)(?:[{mark}](?P<fraction>9*))?"
        rf"(?:[eEdD](?=[-−+]|(?<=[eE]))(?P<exponent>[-−+]?9{{1,4}}))?"
        rf"""(?P<close>\)?)\s*(?P<suffix>{MONEY}|{MEASURES})?(?P<last>[-)]?)["']?"""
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
    if not match or (match["prefix"] and match["suffix"]):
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
        unit=match["prefix"] or match["suffix"] or "",
        grouped=bool(match["group"]),
    )


def is_number(shape: str) -> bool:
    return bool(form_of(shape, "point") or form_of(shape, "comma"))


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
    return Evidence(decimal, min(examples, default=None), hundreds)


def unit_of(pieces: Sequence[Cells], decimal: str) -> str:
    """The unit that the column's numbers are written in."""
    units: Counter[str] = Counter()
    for piece in pieces:
        if piece.numbers is not None and piece.packed:
            units[""] += int(np.count_nonzero(~np.isnan(piece.numbers)))
        for shape, rows in piece.shapes:
            if form := form_of(shape, decimal):
                units[form.unit] += len(rows)
    common = [unit for unit, _ in units.most_common()] or [""]
    return common[0] or next(filter(_MONEY.fullmatch, common), "")


def read_numbers(piece: Cells, decimal: str, unit: str) -> Floats:
    """Each cell's number, or NaN. One in another unit than the column's is no number of its."""
    if piece.numbers is not None and not piece.packed:
        return piece.numbers
    values = np.full(piece.size, np.nan) if piece.numbers is None else piece.numbers.copy()
    for shape, rows in piece.shapes:
        if (form := form_of(shape, decimal)) and form.unit in (unit, ""):
            read = _evaluate(form, piece.digits(rows))
            if unit == "%" and not form.unit:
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
