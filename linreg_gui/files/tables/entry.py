"""Read one cell that the user typed."""

import math

from linreg_gui.core.errors import InputError
from linreg_gui.core.table import Column
from linreg_gui.files.tables.cells import Cells, is_blank, is_missing
from linreg_gui.files.tables.columns import Typist
from linreg_gui.files.tables.options import AUTOMATIC

_EXPECTED = {
    "number": "a number, such as 1234.5",
    "date": "a date, such as 2024-01-31",
    "boolean": "true or false",
}


def parse_cell(text: str, column: Column) -> float:
    """The value that `text` stands for in `column`; NaN for a blank."""
    text = text.strip()
    if column.kind == "text":
        return _level(text, column)
    if is_missing(text):
        return math.nan
    (typed,) = Typist(AUTOMATIC).columns([""], [[Cells.of_texts([text])]])
    value = float(typed.values[0])
    fits = typed.kind == column.kind or (
        (column.kind, typed.kind) == ("boolean", "number") and value in (0, 1)
    )
    if typed.doubt and fits:
        raise InputError(f"“{text}” reads in two ways; type {_EXPECTED[column.kind]}.")
    if not fits or math.isnan(value) or typed.unit not in ("", column.unit):
        raise InputError(f"“{text}” does not fit “{column.name}”; type {_EXPECTED[column.kind]}.")
    return value


def _level(text: str, column: Column) -> float:
    if text in column.levels:
        return float(column.levels.index(text))
    if is_blank(text):
        return math.nan
    alike = [i for i, level in enumerate(column.levels) if level.casefold() == text.casefold()]
    if len(alike) == 1:
        return float(alike[0])
    listed = ", ".join(column.levels[:10]) + (", …" if len(column.levels) > 10 else "")
    raise InputError(f"“{text}” is not a category of “{column.name}”; choose from {listed}.")
