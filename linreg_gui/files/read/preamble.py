"""Find a table that begins below more lines of text than the search for a header covers."""

from collections.abc import Sequence

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read.kinds import is_value, kind_of_cell
from linreg_gui.files.read.rows import SAMPLE_ROWS, Row, is_comment, is_empty
from linreg_gui.files.read.splitting import find_splitter


def late_header(lines: Sequence[str], rows: Sequence[Row], separator: str | None) -> int | None:
    """The header's line, if the first `rows` are text and a table follows them among `lines`."""
    useful = [row for row in rows if not is_empty(row[1]) and not is_comment(row[1])]
    early = useful[:SAMPLE_ROWS]
    if len(useful) <= SAMPLE_ROWS or 10 * sum(_is_data(cells) for _, cells in early) > len(early):
        return None
    splitter = find_splitter(lines[max(early[-1][0] - 1, len(lines) - 20) :], separator)
    later = [row for row in splitter.rows(lines, 1) if not is_empty(row[1])]
    last = [cells for _, cells in later[-5:] if _is_data(cells)]
    if len(last) < 3:
        return None
    width = len(last[0])
    starts = (
        index
        for index, (line, cells) in enumerate(later)
        if line > SAMPLE_ROWS // 2 and len(cells) == width and _is_data(cells)
    )
    line, above = later[max(next(starts, 0) - 1, 0)]
    outline = _outline(last[0])
    if 2 * sum(_outline(cells) == outline for _, cells in later[:SAMPLE_ROWS]) > SAMPLE_ROWS:
        return None  # The first rows belong to the table, and only lack numbers.
    if len(above) == width and {kind_of_cell(cell) for cell in above} == {"text"}:
        return line
    raise InputError(
        f"The numbers begin only below line {line}, too far down to find their header; "
        "set the header row (--header-row), or delete the text above the table."
    )


def _is_data(cells: Sequence[str]) -> bool:
    return sum(map(is_value, cells[:50])) > 1


def _outline(cells: Sequence[str]) -> tuple[int, bool]:
    """How many cells a row has, and whether a space follows each separator, as in a sentence."""
    return len(cells), all(cell.startswith(" ") for cell in cells[1:])
