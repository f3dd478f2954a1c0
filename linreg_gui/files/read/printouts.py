"""Text that was printed for the eye, and that would pass for a different table."""

import re
from collections.abc import Sequence

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read.rows import SAMPLE_ROWS, is_comment

_FACTOR = re.compile(r" *(?:(1\.0+e[-+]\d+) +\*|Common scale factor is (\S+)) *")
"""MATLAB's and Octave's."""
_CUT = re.compile(r" *Columns? \d+ (?:through|and) \d+:? *|  .*  \\ *")
"""How MATLAB, Octave and pandas mark a piece of a wide table."""
_NAMES = re.compile(r"( {2,}+)(?:(?![^\w ]*\d)\S++ *+)+")
"""Words and no numbers, beyond a margin for the rows' labels."""
_DOTS = re.compile(r"[ .…⋮,|│┆]*")
_DASHED = re.compile(r" *[-–] +\d")


def check_printout(lines: Sequence[str], top: int) -> None:
    """Refuse aligned text, from the index `top` on, whose lines are not the table's rows."""
    headers: dict[tuple[str, ...], list[str]] = {}
    for index, line in enumerate(lines[top:], top):
        if factor := _FACTOR.fullmatch(line):
            raise InputError(
                f"Line {index + 1} says to multiply the numbers below it by "
                f"{factor[1] or factor[2]}; print them after “format long g”, or save them as CSV."
            )
        # R prints the same labels again, under other names.
        labels = _labels_under(line, lines[index + 1 : index + 3])
        if _CUT.fullmatch(line) or (
            labels and headers.setdefault(labels, line.split()) != line.split()
        ):
            raise InputError(
                f"The table was too wide to print, and is cut into pieces at line {index + 1}; "
                "save it as CSV, or print it with longer lines."
            )


def _labels_under(line: str, rows: Sequence[str]) -> tuple[str, ...]:
    """The labels that `rows` have in the margin, if `line` is a header that leaves one."""
    if not (names := _NAMES.fullmatch(line)) or len(rows) < 2:
        return ()
    words = [re.match(r" *(\S+) .*\d", row) for row in rows]
    labels = tuple(word[1] for word in words if word and word.end(1) < names.end(1))
    return labels if len(labels) == len(rows) else ()


def printout_notices(lines: Sequence[str]) -> list[str]:
    """Point out marks that may mean something other than they are read as."""
    sample, notices = lines[:SAMPLE_ROWS], []
    for number, line in enumerate(sample[1:], 2):
        if _DOTS.fullmatch(line) and re.search(r"\.\.|[…⋮]", line):
            notices.append(
                f"The dots at line {number} seem to stand for rows that were not printed; "
                "to fit them all, save the table as CSV."
            )
            break
    data = [line for line in sample if re.search(r"\d", line) and not is_comment([line])]
    if len(data) > 2 and all(map(_DASHED.match, data[1:])):
        notices.append(
            "The dash that begins each row was read as a minus sign; delete it if it is a bullet."
        )
    return notices
