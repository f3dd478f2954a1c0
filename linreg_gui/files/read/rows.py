"""Rows of cells before the table is found: which hold nothing, and which are remarks."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from linreg_gui.basics.notation import listed
from linreg_gui.files.read.cells import is_blank
from linreg_gui.files.read.kinds import is_value, kind_of_cell

Row = tuple[int, list[str]]
"""A line's number and its cells."""

SAMPLE_ROWS = 200
MARKERS = ("#", "//", "%")
_NAMED_RUNS = 8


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


def name_lines(lines: Sequence[int], word: str = "line") -> str:
    """Word rising line numbers as "lines 1 to 3 and 7", counting those past the first few."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        elif len(runs) < _NAMED_RUNS:
            runs.append([line])
        else:
            break
    parts = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if more := len(lines) - sum(map(len, runs)):
        parts.append(f"{more:,} more")
    return f"{word}{'s' * (len(lines) > 1)} {listed(parts, len(parts))}"


def left_out_notice(lines: Sequence[int], why: str) -> list[str]:
    """The notice that names lines which are no rows of the table, if there are any."""
    if not lines:
        return []
    verb = "were" if len(lines) > 1 else "was"
    return [f"{name_lines(lines).capitalize()}, {why}, {verb} left out."]


def transpose_if_sideways(
    rows: list[tuple[int, list[Any]]], header_row: int | None
) -> list[tuple[int, list[Any]]]:
    """Turn two rows, each a name and then its values as in a textbook, into two columns."""
    filled = list(islice((cells for _, cells in rows if any(map(str.strip, map(str, cells)))), 3))
    if header_row is not None or len(filled) != 2 or len(filled[0]) != len(filled[1]):
        return rows
    pairs = [list(pair) for pair in zip(*filled, strict=True) if not is_empty(list(map(str, pair)))]
    kinds = [{kind_of_cell(str(cell)) for cell in pair} for pair in pairs]
    values = set().union(*kinds[1:]) - {"missing"}
    sideways = len(pairs) > 3 and kinds[0] == {"text"} and values == {"number"}
    return list(enumerate(pairs, 1)) if sideways else rows
