"""Tell numbers, dates, booleans and words apart, in a cell or in a whole column."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from linreg_gui.core.table import Kind
from linreg_gui.files.tables.cells import Cells, is_missing, shape_of
from linreg_gui.files.tables.dates import match_date
from linreg_gui.files.tables.numerals import is_number

TRUTHS = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "falsch", "faux", "falso"], 0.0),
}
_SAMPLE = 20_000


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> Kind | Literal["missing"]:
    if is_number(shape):
        return "number"
    if is_missing(shape):
        return "missing"
    if match_date(shape):
        return "date"
    return "boolean" if shape.lower() in TRUTHS else "text"


@lru_cache(maxsize=4096)
def kind_of_cell(text: str) -> Kind | Literal["missing"]:
    return _kind_of_shape(shape_of(text))


def is_value(text: str) -> bool:
    """Whether a cell is a number, a date or a boolean."""
    return kind_of_cell(text) not in ("text", "missing")


def kind_of_column(pieces: Sequence[Cells]) -> Kind:
    """The kind of most cells, from a sample that runs the column's whole length."""
    if not any(piece.packed for piece in pieces):
        return "number"
    stride = max(1, sum(piece.size for piece in pieces) // _SAMPLE)
    return _commonest([piece.every(stride) for piece in pieces]) or _commonest(pieces) or "number"


def _commonest(pieces: Sequence[Cells]) -> Kind | None:
    tally: Counter[str] = Counter()
    for piece in pieces:
        if piece.numbers is not None:
            tally["number"] += int(np.count_nonzero(~np.isnan(piece.numbers)))
        for shape, rows in piece.shapes:
            tally[_kind_of_shape(shape)] += len(rows)
    kinds: tuple[Kind, ...] = ("number", "date", "boolean", "text")
    kind = max(kinds, key=tally.__getitem__)
    return kind if tally[kind] else None
