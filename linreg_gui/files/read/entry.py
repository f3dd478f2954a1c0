"""Read one cell that the user typed."""

import math
import re
from dataclasses import replace

from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Column
from linreg_gui.files.read.cells import Cells, is_blank, is_missing
from linreg_gui.files.read.conventions import is_in_unit_of
from linreg_gui.files.read.dates import ORDERS, read_dates
from linreg_gui.files.read.inference import read_like
from linreg_gui.files.read.numerals import count_units
from linreg_gui.files.read.options import AUTOMATIC

_AS_SHOWN = re.compile(r"-?[0-9]{1,20}(\.[0-9]+)?")
_EXPECTED = {
    "number": "a number, such as 1234.5",
    "date": "a date, such as 2024-01-31",
    "boolean": "true or false",
}


def parse_cell(text: str, column: Column) -> float:
    """The value that `text` stands for as an edit of `column`; NaN for a blank.

    The editor shows plain numbers with a point, whatever the file had, so they read back as shown.
    """
    if column.kind == "number" and _AS_SHOWN.fullmatch(text.strip()):
        return float(text)
    return parse_like(text, replace(column, decimal=""))


def parse_like(text: str, column: Column) -> float:
    """The value that `text` would have had in the file that `column` came from; NaN for a blank."""
    text = text.strip()
    if column.kind == "text":
        return _level(text, column)
    if is_missing(text):
        return math.nan
    typed = read_like([Cells.of_texts([text])], AUTOMATIC, column)
    value = float(typed.values[0])
    fits = typed.kind == column.kind and is_in_unit_of(typed.unit, column)
    if typed.doubt or math.isnan(value) or not fits:
        wanted = _as_percentages(text, column) or _EXPECTED[column.kind]
        raise InputError(f"{why_unread(text, column)}; type {wanted}.")
    return math.nan if value in column.missing else value


def why_unread(text: str, column: Column) -> str:
    """Why a cell that holds something gave no value of `column`'s."""
    piece = Cells.of_texts([text])
    units = count_units([piece], "")
    if column.kind == "number" and units:
        if not is_in_unit_of(next(iter(units)), column):
            return f"“{text}” {unit_mismatch(column)}"
        ambiguous = True
    else:
        orders = ORDERS if column.kind == "date" else ()
        ambiguous = len({day for o in orders if not math.isnan(day := read_dates(piece, o)[0])}) > 1
    if ambiguous:
        return f"“{text}” in “{column.name}” reads in two ways"
    return f"“{text}” does not fit “{column.name}”"


def _as_percentages(text: str, column: Column) -> str:
    """Both readings of a bare fraction in a column of percentages; blank for any other cell."""
    if column.unit != "%" or not re.fullmatch(r"0?[.,]\d+", text):
        return ""
    return f"{text}% or {100 * float(text.replace(',', '.')):.12g}%"


def unit_mismatch(column: Column) -> str:
    if column.unit:
        return f"is not in {column.unit}, as “{column.name}” was"
    return f"has a unit, and “{column.name}” had none"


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
