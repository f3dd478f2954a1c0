"""Work out from a column's own cells whether its decimal mark is a point or a comma."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from linreg_gui.files.read.cells import Cells
from linreg_gui.files.read.numerals import form_of

_LEADING_ZERO = re.compile(rb"(?<![\d.,])0\d*([.,])\d")


@dataclass(frozen=True)
class DecimalEvidence:
    """What a column's own cells say about its decimal mark."""

    decimal: str | None
    """The mark that more cells need; None if they make no difference or read both ways."""
    example: tuple[int, str] | None
    """The row and text of a cell that reads both ways."""
    hundreds: bool
    """Some cells are bare integers of three digits, as they would be beside 1.234 thousands."""
    needed: frozenset[str]
    """The marks without which some cell would be no number."""


def decimal_evidence(column: Iterable[Cells]) -> DecimalEvidence:
    pieces = []
    votes: Counter[str] = Counter()
    examples, hundreds, offset = [], False, 0
    for piece in column:
        pieces.append(piece)
        for shape, rows in piece.shapes:
            point, comma = form_of(shape, "point"), form_of(shape, "comma")
            if bool(point) != bool(comma):
                votes["point" if point else "comma"] += len(rows)
            elif point != comma:
                examples.append((offset + int(rows[0]), piece.text(rows[0])))
            elif point and point.places == 3:
                hundreds = True
        offset += piece.size
    if examples and not votes:
        # Nobody groups thousands after a zero, or writes dollars with a decimal comma.
        if zero := next(filter(None, (_LEADING_ZERO.search(p.packed) for p in pieces)), None):
            votes["point" if zero[1] == b"." else "comma"] = 1
        elif re.match(r"[-(]?[$£¥₹]", examples[0][1]):
            votes["point"] = 1
    decimal = max(("point", "comma"), key=votes.__getitem__) if votes else None
    return DecimalEvidence(decimal, min(examples, default=None), hundreds, frozenset(votes))
