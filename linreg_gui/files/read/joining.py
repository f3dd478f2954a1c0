"""Join a column's pieces. Fresh memory is slow to touch, so a long column is written only once."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.files.read.cells import Cells


class NumberStore:
    """Moves parsed numbers to their places in whole columns, so that the parser's memory is free.

    `rows` is a guess. The places past the table's end are never touched, and cost nothing.
    """

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._columns: dict[int, Floats] = {}

    def keep(self, pieces: list[Cells], first: int) -> None:
        """Replace, in place, those pieces that are only numbers. Each begins at the row `first`."""
        for index, piece in enumerate(pieces):
            last = first + piece.size
            if piece.numbers is not None and not piece.packed and last <= self._rows:
                if index not in self._columns:
                    self._columns[index] = np.empty(self._rows)
                column = self._columns[index]
                column[first:last] = piece.numbers
                pieces[index] = Cells(piece.size, numbers=column[first:last], column=column)


def joined(parts: Sequence[Floats], pieces: Sequence[Cells]) -> Floats:
    """The values that were read from each of a column's pieces, end to end."""
    if len(parts) == 1:
        return parts[0]
    pairs, column = list(zip(parts, pieces, strict=True)), pieces[-1].column if pieces else None
    moved = (part.base is not column for part, piece in pairs if piece.column is not None)
    if column is None or any(moved):
        return np.concatenate(parts or [np.empty(0)])
    first = 0
    for part, piece in pairs:
        if piece.column is None:
            column[first : first + len(part)] = part
        first += len(part)
    return column[:first]
