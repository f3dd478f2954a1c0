"""Tell numbers, dates, booleans and words apart, in a cell or in a whole column."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.data.table import Kind
from linreg_gui.files.read.cells import Cells, is_missing, shape_of
from linreg_gui.files.read.dates import match_date
from linreg_gui.files.read.numerals import any_form, count_units, read_numbers
from linreg_gui.files.read.units import (
    MEASURES,
    MONEY,
    is_flag,
    is_money,
    multiples_among,
    split_magnitude,
    unit_key,
)

_TRUTHS = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "falsch", "faux", "falso"], 0.0),
}
_SAMPLE = 20_000
_UNIT_SAMPLE = 1_000
_TEXT_SAMPLE = 200
_FEW_LEVELS = 20
_FAMILIAR = re.compile(rf"[^\w+*]*|{MONEY}|{MEASURES}")
_CODE = re.compile(r"9+[A-Za-z]\w*")


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> Kind | Literal["missing"]:
    # Alone, 3 Mo and 2020 sales are as likely to be names.
    if (form := any_form(shape)) and _FAMILIAR.fullmatch(form.unit):
        return "number"
    if is_missing(shape):
        return "missing"
    if match_date(shape):
        return "date"
    return "boolean" if shape.lower() in _TRUTHS else "text"


@lru_cache(maxsize=4096)
def kind_of_cell(text: str, unit: str = "") -> Kind | Literal["missing"]:
    """What a cell is when it stands alone, or in a column that has `unit`."""
    if unit and _measure(unit) in map(_measure, count_units([Cells.of_texts([text])], "")):
        return "number"
    return _kind_of_shape(shape_of(text))


def _measure(suffix: str) -> str:
    """What a suffix measures in, leaving aside a magnitude or a flag."""
    return "" if is_flag(suffix) else unit_key(split_magnitude(suffix)[1])


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Whether a cell may be a number, in whatever unit, or a date or a boolean."""
    kind = kind_of_cell(text)
    return bool(any_form(shape_of(text))) if kind == "text" else kind != "missing"


def shared_unit(texts: Sequence[str]) -> str:
    """The unit in which several of a column's numbers are written, if they have one."""
    pieces = [Cells.of_texts(texts)]
    shared = [unit for unit, cells in count_units(pieces, "").most_common() if unit and cells > 1]
    return shared[0] if shared and kind_of_column(pieces) == "number" else ""


def read_truths(piece: Cells) -> Floats:
    """Each cell as 1 or 0, or NaN if it is no boolean."""
    values = np.full(piece.size, np.nan)
    for shape, rows in piece.shapes:
        values[rows] = _TRUTHS.get(shape.lower(), np.nan)
    if np.isnan(values).any():
        numbers = read_numbers(piece, "point", "")
        values = np.where((numbers == 0) | (numbers == 1), numbers, values)
    return values


def kind_of_column(pieces: Sequence[Cells]) -> Kind:
    """The kind of most cells, from a sample that runs the column's whole length."""
    if not any(piece.packed for piece in pieces):
        return "number"
    stride = max(1, sum(piece.size for piece in pieces) // _SAMPLE)
    return _commonest([piece.every(stride) for piece in pieces]) or _commonest(pieces) or "number"


def _commonest(pieces: Sequence[Cells]) -> Kind | None:
    tally: Counter[str] = Counter()
    suffixed = 0
    for piece in pieces:
        if piece.numbers is not None:
            tally["number"] += int(np.count_nonzero(~np.isnan(piece.numbers)))
        for shape, rows in piece.shapes:
            if (form := any_form(shape)) and form.unit and not is_money(form.unit):
                suffixed += len(rows)
            else:
                tally[_kind_of_shape(shape)] += len(rows)
    if suffixed:
        sample = [piece.every(max(1, suffixed // _UNIT_SAMPLE)) for piece in pieces]
        tally["number" if _shares_a_unit(sample) else "text"] += suffixed
    kinds: tuple[Kind, ...] = ("number", "date", "boolean", "text")
    kind = max(kinds, key=tally.__getitem__)
    return kind if tally[kind] else None


def _shares_a_unit(pieces: Sequence[Cells]) -> bool:
    """Whether what follows a column's numbers is their unit, and no part of a label."""
    texts = [text for piece in pieces for text in piece.texts() if not is_missing(text)]
    units, filled = count_units(pieces, ""), len(texts)
    scaled = [] if look_like_levels(texts) else multiples_among([u for u, _ in units.most_common()])
    flagged = units[""] > 0
    for unit in [unit for unit in units if unit]:
        if unit in scaled:
            units.update({split_magnitude(unit)[1]: units.pop(unit)})
        elif flagged and is_flag(unit) and any(text.endswith(f" {unit}") for text in texts):
            units[""] += units.pop(unit)
    agreeing = units.pop("", 0) + max(units.values(), default=0)
    if not 0.5 * filled <= agreeing < 0.95 * filled:
        return agreeing >= 0.5 * filled
    # The cells that differ are slips, unless they are levels too: 10a and 10b, or 4WD and FWD.
    shapes = (shape for piece in pieces for shape, _ in piece.shapes)
    if len(units) > 1 and all(_CODE.fullmatch(s) or not any_form(s) for s in shapes):
        return False
    return not look_like_levels(texts)


def look_like_levels(texts: Sequence[str]) -> bool:
    """Whether cells repeat a few values, as those of a category do."""
    return len(set(texts)) <= min(_FEW_LEVELS, len(texts) / 2)


def sample_of(pieces: Sequence[Cells]) -> list[str]:
    """Cells from the first, middle and last of a column's pieces."""
    chosen = pieces[:: max(1, (len(pieces) - 1) // 2)]
    return [text for p in chosen for text in p.every(p.size // _TEXT_SAMPLE + 1).texts()]
