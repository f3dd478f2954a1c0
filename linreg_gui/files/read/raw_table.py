"""The cells of a file's table, gathered into columns but not yet typed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Indices
from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.layout import Layout
from linreg_gui.files.read.options import ReadOptions
from linreg_gui.files.read.rows import Row, is_comment, is_empty, left_out_notice, name_lines


@dataclass(frozen=True)
class RowBlock:
    """Consecutive rows."""

    lines: Indices | range
    columns: list[Cells]
    unmatched: Sequence[int] = ()
    """The lines whose cells could not be matched to the columns, and are blank instead."""
    comments: Sequence[int] = ()
    """The lines that hold something, yet became no row."""
    joined: Sequence[int] = ()
    """The lines that carry on a quoted cell from the line above."""
    empty: Sequence[int] = ()
    """The lines that are rows with nothing in them, such as `;;`."""


@dataclass(frozen=True)
class RawTable:
    layout: Layout
    blocks: list[RowBlock]
    understood: ReadOptions
    sheets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    def lines(self) -> Indices | range:
        parts = [block.lines for block in self.blocks if len(block.lines)]
        if not parts:
            return range(0)
        whole = range(parts[0][0], parts[-1][-1] + 1)
        if len(whole) == sum(map(len, parts)):
            return whole
        return np.concatenate(
            [np.arange(p.start, p.stop) if isinstance(p, range) else p for p in parts]
        )


def block_of_rows(rows: Iterable[Row], layout: Layout, *, spaced: bool) -> RowBlock:
    """Gather split lines, less comments and empty ones. No cell ever slides into another column."""
    width = len(layout.names)
    lines, kept, unmatched, comments = [], [], [], []
    joined: list[int] = []
    empty = []
    for line, cells in rows:
        if line < layout.first_line:
            continue
        if "\n" in (text := "".join(cells)):
            joined += range(line + 1, line + 1 + text.count("\n"))
        if not text.strip():
            empty += [line] * is_empty_row(cells, width)
            continue
        if is_comment(cells):
            comments.append(line)
            continue
        if len(cells) != width and not (cells := fit_to_width(cells, width, spaced=spaced)):
            unmatched.append(line)
            cells = [""] * width
        lines.append(line)
        kept.append(cells)
    block = block_of(lines, kept, width, Cells.of_texts, unmatched)
    return replace(block, comments=comments, joined=joined, empty=empty)


def is_empty_row(cells: Sequence[str], width: int) -> bool:
    """Whether a line that holds nothing is a row all the same, and no mere gap."""
    return len(cells) > 1 or width == 1


def skipped_line_notices(blocks: Sequence[RowBlock]) -> list[str]:
    """Name every line below the header that is not empty and begins no row."""
    notices = left_out_notice(
        [line for block in blocks for line in block.comments], "marked as comment"
    )
    if joined := [line for block in blocks for line in block.joined]:
        notices.append(f"A quoted cell runs on from the line above, at {name_lines(joined)}.")
    return notices


def block_of(
    lines: list[int],
    rows: Sequence[Sequence[Any]],
    width: int,
    pack: Callable[[Sequence[Any]], Cells],
    unmatched: Sequence[int] = (),
) -> RowBlock:
    columns = [pack([row[index] for row in rows]) for index in range(width)]
    return RowBlock(np.array(lines, np.intp), columns, unmatched)


def fit_to_width(cells: list[str], width: int, *, spaced: bool) -> list[str]:
    """A row as exactly `width` cells, or as none if they cannot be matched to the columns."""
    if len(cells) < width:
        # Between spaces, nothing says which cell is the absent one.
        unsure = spaced and any(map(is_value, cells))
        return [] if unsure else cells + [""] * (width - len(cells))
    surplus = cells[width:]
    remark = is_value(cells[width - 1]) and not any(map(is_value, surplus))
    fits = is_empty(surplus) or remark or surplus[0].lstrip().startswith("#")
    return cells[:width] if fits else []
