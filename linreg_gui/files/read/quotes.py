"""Split lines at a separator, telling the quotes round a cell from strays and ditto marks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from linreg_gui.files.read import limits
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.rows import Row


def split_lines(lines: Sequence[str], first: int, mark: str, width: int) -> Iterator[Row]:
    """Split `lines`, numbered from `first`. `width` is the usual number of cells, or 0."""
    index = 0
    while index < len(lines):
        line = lines[index]
        cells, used = _record(lines, index, mark, width) if '"' in line else (line.split(mark), 1)
        yield first + index, cells
        index += used


def usual_width(lines: Sequence[str], mark: str) -> int:
    """The commonest number of cells, leaving aside rows where two ditto marks may have paired."""
    widths = Counter(
        len(cells)
        for _, cells in split_lines(lines, 1, mark, 0)
        if len(cells) > 1 and not any(cell.lstrip(" ").startswith((mark, "\n")) for cell in cells)
    )
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _record(lines: Sequence[str], index: int, mark: str, width: int) -> tuple[list[str], int]:
    """The cells of the row that begins at `index`, and how many lines it takes."""
    end = min(index + limits.CELL_LINES, len(lines))
    following = (lines[i] + "\n" for i in range(index, end))
    reader = csv.reader(following, delimiter=mark, skipinitialspace=True, strict=True)
    try:
        cells, used = next(reader), reader.line_num
    except csv.Error:
        return _alone(lines[index], mark, width), 1
    if (
        len(cells) == width
        if used == 1
        else not _are_rows(lines[index : index + used], mark, width)
    ):
        return cells, used
    return _alone(lines[index], mark, width), 1


def _alone(line: str, mark: str, width: int) -> list[str]:
    """Split one line, in which a quote that surrounds no whole cell is an ordinary character."""
    plain = line.split(mark)
    if len(plain) == width and {cell.strip() for cell in plain if '"' in cell} == {'"'}:
        return plain
    found = re.findall(rf'(?: *"((?:[^"]|"")*+)" *|([^{mark}]*))[{mark}]', line + mark)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]


def _are_rows(lines: Sequence[str], mark: str, width: int) -> bool:
    """Whether lines that a pair of quotes would join are mostly whole rows, with values in line."""
    rows = [_alone(line, mark, width) for line in lines if line.strip()]
    # A number in a sentence follows its comma after a space, which those of most tables do not.
    places = Counter(
        (index, cell.startswith(" "))
        for cells in rows
        if len(cells) == width
        for index, cell in enumerate(cells)
        if is_value(cell.strip('"'))
    )
    return max(places.values(), default=0) >= max(2, len(rows) / 2)
