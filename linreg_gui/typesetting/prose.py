"""Find the formulas in a text: $…$ within a line, and $$…$$ on a line of its own."""

import re
from itertools import accumulate

from linreg_gui.typesetting.formula import Typeset
from linreg_gui.typesetting.layout import MAX_EFFORT, effort_of, typeset
from linreg_gui.typesetting.mathml import MAX_LENGTH

Piece = str | Typeset

# As in Pandoc, single dollars hug their formula and no digit follows, which leaves prices alone.
_FORMULA = re.compile(
    rf"""(?<![\\$]) \$\$ (?P<display> (?:\\.|[^$\\]){{1,{MAX_LENGTH}}} ) \$\$ (?!\$)
    | (?<![\\$A-Za-z0-9]) \$ (?!\s) (?![\d.,]+\w?\s+[a-z]{{2}})
      (?P<inline> (?:\\.|[^$\\\n]){{1,{MAX_LENGTH}}} ) (?<!\s) \$ (?![\d$])""",
    re.VERBOSE | re.DOTALL,
)
_MAX_EFFORT_IN_ALL = 3 * MAX_EFFORT


def split(text: str) -> list[Piece]:
    """Plain text and formulas, in order. Whatever is not typeset stays exactly as it was typed.

    A formula on its own line takes the place of the line breaks on either side of it.
    """
    pieces: list[Piece] = []
    done = position = spent = 0
    while spent < _MAX_EFFORT_IN_ALL and (found := _FORMULA.search(text, position)):
        latex, display = found["display"] or found["inline"], bool(found["display"])
        formula = None
        if display or _brackets_pair(latex):
            spent += effort_of(latex, display) or len(latex)
            formula = typeset(latex, display)
        if formula is None:
            position = found.end() if display else found.start() + 1
            continue
        before, position = text[done : found.start()], found.end()
        if display:
            before = before.rstrip()
            while text[position : position + 1].isspace():
                position += 1
        pieces += [before, formula]
        done = position
    return [piece for piece in (*pieces, text[done:]) if piece]


def spoken(pieces: list[Piece]) -> str:
    """As plain text, for a screen reader."""
    texts = (p if isinstance(p, str) else f"\n{p.text}\n" if p.display else p.text for p in pieces)
    return "".join(texts).strip()


def _brackets_pair(latex: str) -> bool:
    """They do not in what lies between the dollars of “cost ($) and price ($)”."""
    depths = list(accumulate((letter in "([") - (letter in ")]") for letter in latex))
    return min(depths) >= 0 and depths[-1] == 0
