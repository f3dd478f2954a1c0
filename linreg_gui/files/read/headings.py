"""Tell the rows of words that stand near a header from the header: units, types and prose."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from linreg_gui.files.read.cells import is_blank
from linreg_gui.files.read.kinds import is_value
from linreg_gui.files.read.units import MEASURES, MONEY

_TYPE = r"<[a-z]{3,4}>"
"""What R prints under a name, such as <dbl>."""
_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:in )?(?:{MONEY}|{MEASURES})|\S{{1,5}}/\S{{1,5}}|\w{{1,3}}(?:[²³]|\^\d)"
    r"|[kM][$€£]|(?i:units?|count|number|index|points|score|sq\.? ?(?:ft|m)|m[23]"
    r"|secs?|seconds|minutes|hours|hrs?|days|weeks|months|years|yrs?"
    r"|met(?:er|re)s|miles|feet|inch(?:es)?|in|dollars|euros?|pounds|percent|thousands|millions"
    r"|deg\w* ?[CF]?|rad|pp[mb]|[khm]?pa|m?bar|psi|rpm|mpg|hp|pcs|volts?|m?mol|db|kcal)"
    rf"|[mk]?[VAJN]|[KCF]|{_TYPE}"
)
_NO_UNIT = re.compile(rf"^(?:[(\[](.*)[)\]]|-+|{_TYPE})$")
_NUMERIC_TYPE = re.compile(
    r"c|(?i:continuous|numeric|num|real|double|dbl|decimal|(?:u?int(?:eger)?|float)\d*|[iuf](?:32|64))"
    r"|[FE]\d+\.\d+"
)
_OTHER_TYPE = re.compile(
    r"[dst]|[AI]\d*|(?i:discrete|nominal|ordinal|categor\w+|factor|str(?:ing)?|text|(?:var)?cha?r\w*|object"
    r"|bool\w*|date\w*|time\w*|number|class|meta|ignore)"
)
_LINKED = re.compile(r" (?:the|of|by|for|and|with|is|are|was|were|in|on|at|from) (?!to|out|off)")
_CLAUSE = re.compile(r" (?:and|but|which|where|(?:by|for|with|in|on|at|from) (?:the|an?|our)) ")
"""How part of a sentence may begin, and a name such as "in stock" does not."""


def unit_in(cell: str) -> str:
    return _NO_UNIT.sub(r"\1", cell.strip())


def are_units(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells if not is_blank(cell)]
    known = sum(1 for cell in filled if _UNIT.fullmatch(cell))
    dashed = any(cell.strip() in ("-", "–") for cell in cells)
    return (known > 0 or dashed) and 2 * known >= len(filled) and not any(map(is_value, filled))


def are_types(cells: Sequence[str], *, below_types: bool = False) -> bool:
    """Whether a row gives each column's type, as "int, float" does, or its role below that."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    others = [cell for cell in filled if not _NUMERIC_TYPE.fullmatch(cell)]
    return (below_types or len(others) < len(filled)) and all(map(_OTHER_TYPE.fullmatch, others))


def reads_as_sentence(cells: Sequence[str]) -> bool:
    """Whether cells cut at commas have a sentence's length, and its space after each comma."""
    clauses = [cell for cell in cells[1:] if cell]
    spaced = bool(clauses) and all(clause.startswith(" ") for clause in clauses)
    return spaced and len(" ".join(cells).split()) > 5


def is_prose(cells: Sequence[str], separator: str | None, width: int = 0) -> bool:
    """Whether a row is a sentence, which its own spaces or commas happened to cut into cells.

    `width` is the number of the table's columns, if it is known.
    """
    cells = list(dropwhile(lambda cell: not cell, cells))
    if separator == "space" and "=" in cells:  # A setting, or MATLAB's "A =".
        return True
    if len(cells) < 2 or are_units(cells):
        return False
    *early, last = cells
    if separator == "comma":
        clauses = [cell for cell in cells[1:] if cell]
        ended = last.endswith((".", ":", "!")) and not early[0].endswith(last[-1])
        short = 1 + len(clauses) < width and not cells[0].startswith(" ")
        return reads_as_sentence(cells) and (ended or short or any(map(_CLAUSE.match, clauses)))
    if separator != "space":
        return False
    # Names are all punctuated alike, as in "x, y, z" and "x: y:".
    colons = {cell.endswith(":") for cell in cells if cell}
    commas = {cell.endswith(",") for cell in early if cell}
    linked = early[0].istitle() and " " not in "".join(cells) and _LINKED.search(" ".join(cells))
    closed = re.search(r"[a-z]{6}[.!]$", last) and not any(cell.endswith(".") for cell in early)
    return len(colons) > 1 or len(commas) > 1 or bool(linked or closed)
