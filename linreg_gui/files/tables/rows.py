"""Rows of cells before the table is found: which hold nothing, and which are remarks."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from linreg_gui.files.tables.cells import is_blank
from linreg_gui.files.tables.kinds import is_value, kind_of_cell

Row = tuple[int, list[str]]
"""A line's number and its cells."""

SAMPLE_ROWS = 200
MARKERS = ("#", "//", "%")


def is_empty(cells: Sequence[str]) -> bool:
    return not cells or not (cells[0].strip() or "".join(cells).strip())


def is_comment(cells: Sequence[str]) -> bool:
    """Whether a row is a remark. Data may begin with #N/A, #12 or #ff0000."""
    first = cells[0].lstrip() if cells else ""
    if not first.startswith(MARKERS) or (len(first) > 1 and is_blank(first) and len(cells) > 1):
        return False
    if len(cells) == 1:
        return not re.match(r"#\w\S*[,;|\s]+[-+$]?\.?\d", first)
    values = sum(map(is_value, cells[1:]))
    if first.startswith("% ") and values > 1:
        return False
    return first in MARKERS or first[1:2].isspace() or not values


def upright(
    rows: list[tuple[int, list[Any]]], header_row: int | None
) -> list[tuple[int, list[Any]]]:
    """Turn two rows, each a name and then its values as in a textbook, into two columns."""
    filled = list(islice((cells for _, cells in rows if any(map(str.strip, map(str, cells)))), 3))
    if header_row is not None or len(filled) != 2 or len(filled[0]) != len(filled[1]):
        return rows
    pairs = [list(pair) for pair in zip(*filled, strict=True) if not is_empty(list(map(str, pair)))]
    kinds = [{kind_of_cell(str(cell)) for cell in pair} for pair in pairs]
    sideways = len(pairs) > 3 and kinds[0] == {"text"} and set().union(*kinds[1:]) == {"number"}
    return list(enumerate(pairs, 1)) if sideways else rows
