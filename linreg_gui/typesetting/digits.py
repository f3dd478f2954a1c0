"""Typeset formulas whose numbers keep changing, far faster than each could be laid out."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from linreg_gui.typesetting.formula import Typeset
from linreg_gui.typesetting.layout import typeset

_DIGITS = "0123456789"


@lru_cache(maxsize=512)
def typeset_numbers(latex: str) -> Typeset | None:
    """Lay the formula out with zeros, and swap the digits in: all are equally wide.

    Every digit must be one that shows, and a subscript must be written before a superscript.
    """
    zeros = typeset(re.sub(r"\d", "0", latex), display=True)
    if zeros is None:
        return None
    digits, fonts = re.findall(r"\d", latex), _digit_outlines()
    drawn, said = map(int, digits), iter(digits)
    shapes = tuple(
        shape._replace(outline=fonts[shape.outline][next(drawn)])
        if shape.outline in fonts
        else shape
        for shape in zeros.shapes
    )
    return replace(zeros, shapes=shapes, text=re.sub("0", lambda _: next(said), zeros.text))


@cache
def _digit_outlines() -> dict[str, list[str]]:
    """The ten digits' outlines at each size of script, keyed by that size's zero."""
    sets = (typeset(form % _DIGITS) for form in ("%s", "x^{%s}", "x^{x^{%s}}"))
    outlines = ([shape.outline for shape in each.shapes[-10:]] for each in sets if each)
    return {digits[0]: digits for digits in outlines}
