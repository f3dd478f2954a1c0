"""Make words fit a box whole: on several lines, and then in smaller type."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from linreg_gui.charts.marks import Text
from linreg_gui.charts.style import Font, Style

GLUE = "\N{NO-BREAK SPACE}"
"""A space at which a line is broken only as a last resort."""
_PIECES = (r"[^ ]+ *| +", rf"[^{GLUE}_/-]+[{GLUE}_/-]*|.", r".")
"""Words, their parts and single characters. Each is tried where the one before is too wide."""
_SMALLEST_UNBROKEN = 0.8
"""Type shrinks to this share of its size rather than break a word."""


@lru_cache(maxsize=512)
def wrap(style: Style, text: str, width: float, font: Font) -> tuple[str, ...]:
    lines = [""]
    # A number stays with the word before it, as in "α 0.1".
    text = re.sub(r" (?=\d)", GLUE, re.sub(rf"[^\S{GLUE}]", " ", text))
    for piece in _pieces(style, text, width, font):
        if lines[-1] and style.width((lines[-1] + piece).rstrip(), font) > width:
            lines.append("")
        lines[-1] += piece
    return tuple(line.replace(GLUE, " ").strip() for line in lines)


def wrapped_height(style: Style, text: str, width: float, font: Font) -> float:
    return len(wrap(style, text, width, font)) * style.line_height(font)


def fitted(style: Style, mark: Text) -> Text:
    """All of the mark's text within its box, in the largest type that allows it."""
    (_, _, width, height), largest = mark.box, mark.font.size
    words = mark.text.split(" ")
    for size in range(round(largest), 0, -1):
        font = mark.font._replace(size=size)
        lines = wrap(style, mark.text, width, font)
        breaks_a_word = any(style.width(word, font) > width for word in words)
        if breaks_a_word and size - 1 >= _SMALLEST_UNBROKEN * largest:
            continue
        if len(lines) == 1 or len(lines) * style.line_height(font) <= height + 1:
            break
    return replace(mark, text="\n".join(lines), font=font, wrapped=len(lines) > 1)


def contained(style: Style, mark: Text, middle: bool = False) -> Text:
    """A window cuts long text short, and can be widened. A figure keeps all of it."""
    if not style.interactive:
        return fitted(style, mark)
    if mark.wrapped:
        return mark
    return replace(mark, text=style.elided(mark.text, mark.box.width + 1, mark.font, middle))


def _pieces(style: Style, text: str, width: float, font: Font, level: int = 0) -> Iterator[str]:
    for piece in re.findall(_PIECES[level], text):
        if level + 1 < len(_PIECES) and style.width(piece.rstrip(), font) > width:
            yield from _pieces(style, piece, width, font, level + 1)
        else:
            yield piece
