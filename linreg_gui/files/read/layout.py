"""Find the table among the first rows of a file: its header, its units and its first data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import limits
from linreg_gui.files.read.codes import missing_codes
from linreg_gui.files.read.header import HeaderFinder, filled_width
from linreg_gui.files.read.headings import are_types, are_units, unit_in
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.rows import SAMPLE_ROWS, Row, is_comment, is_empty, left_out_notice


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    """One a column, blank where the file gives none."""
    units: tuple[str, ...]
    header_row: int
    first_line: int
    """The data begins here or below."""
    missing: tuple[float, ...]
    """Numbers that the lines above the table declare to mean no value."""
    notices: tuple[str, ...]


def find_layout(rows: Sequence[Row], header_row: int | None, separator: str | None) -> Layout:
    rows = [(line, cells) for line, cells in rows if not is_empty(cells)]
    below = (row for row in rows if row[0] > (header_row or 0) and not is_comment(row[1]))
    sample = list(islice(below, SAMPLE_ROWS))
    if rows and not sample and not header_row:
        raise InputError(
            "Every line is marked as a comment; delete the marks, such as #, before the rows."
        )
    if not sample:
        where = (
            f" below line {header_row}; check the header row"
            if header_row
            else "; add rows of data"
        )
        raise InputError(f"The table is empty{where}.")
    limits.check_table(1, max(len(cells) for _, cells in sample))
    finder = HeaderFinder(_without_settings(sample) if header_row is None else sample, separator)
    if header_row is None:
        header = finder.find_header([row for row in rows if row[0] <= sample[-1][0]])
    else:
        header = next((row for row in rows if row[0] == header_row), None)
        if header_row and not header:
            raise InputError(f"Line {header_row} is empty; choose another header row.")

    units: Row | None = None
    if header:
        names, first_line, typed = finder.names(header[1]), header[0] + 1, False
        for line, cells in (row for row in sample if row[0] > header[0] and finder.values):
            if are_types(cells, below_types=typed):
                typed = True
            elif not units and are_units(cells):
                units = line, finder.align(cells)
            else:
                break
            first_line = line + 1
        width = max(len(names), finder.width)
    else:
        names, first_line = [], finder.first_line() if header_row is None else 1
        width = finder.width
    top = header[0] if header else first_line
    heading = [row[0] for row in (header, units) if row]
    unused = [line for line, _ in rows if line < first_line and line not in heading]
    notices = left_out_notice(unused, "above the table")
    if header and header_row is None and finder.is_data(header[1]):
        notices.append(
            f"Line {top} was taken as the header; if it is data, set the header row to 0."
        )
    elif header and header_row is None and finder.may_be_title(header[1]):
        notices.append(f"Line {top} was taken as the header; if it is a title, delete it.")
    if not header and header_row is None and finder.may_start_with_labels():
        notices.append(
            f"Line {top} was taken as data; if it only numbers the columns, "
            f"set the header row to {top}."
        )
    return Layout(
        names=_padded(names, width),
        units=_padded(list(map(unit_in, units[1] if units else [])), width),
        header_row=header[0] if header else 0,
        first_line=first_line,
        missing=missing_codes(" ".join(cells) for line, cells in rows if line < top),
        notices=tuple(notices),
    )


def _without_settings(sample: list[Row]) -> list[Row]:
    """Drop an instrument's lines such as "Points,100", which could pass for data."""
    start = next((i for i, (_, cells) in enumerate(sample) if is_value(cells[0])), 0)
    above, below = sample[:start], sample[start:]
    values = [sum(map(is_value, cells)) for _, cells in above]
    headed = values[-1:] == [0] and filled_width(above[-1][1]) > 1 and max(values) == 1
    if headed and len(below) > 2 and 5 * sum(is_value(c[0]) for _, c in below) > 4 * len(below):
        return [row for row, count in zip(above, values, strict=True) if not count] + below
    return sample


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return tuple(re.sub(r"\s*\n\s*", " ", c.strip()) for c in [*cells, *[""] * width][:width])
