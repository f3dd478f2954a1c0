"""Give each ditto mark the cell above it."""

import re
from collections.abc import Sequence

from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.raw_table import RowBlock
from linreg_gui.files.read.rows import name_lines

_MARKS = ('"', "”", "〃")


def fill_dittos(blocks: Sequence[RowBlock]) -> list[str]:
    """Change the blocks' columns in place, and give the notice if there was anything to fill."""
    lines = set()
    for index in range(len(blocks[0].columns)):
        previous = Cells(0)
        for block in blocks:
            cells = block.columns[index]
            if _may_hold_dittos(cells.packed):
                texts = cells.texts()
                # Numbers that were parsed in bulk have lost the marks that they were written with.
                above = previous.text(previous.size - 1) if previous.packed else ""
                for row, text in enumerate(texts):
                    if text.strip() in _MARKS and above.strip() not in ("", *_MARKS):
                        texts[row] = above
                        lines.add(int(block.lines[row]))
                    above = texts[row]
                block.columns[index] = Cells.of_texts(texts)
            previous = block.columns[index] if cells.size else previous
    if not lines:
        return []
    return [f"A ditto mark was read as the cell above it, at {name_lines(sorted(lines))}."]


def _may_hold_dittos(packed: bytes) -> bool:
    marks = [mark.encode() for mark in (_MARKS[:1] if packed.isascii() else _MARKS)]
    return any(
        mark in packed and re.search(rb"\0 *%b *\0" % mark, b"\0" + packed) for mark in marks
    )
