"""Lay a formula out with ziamath, and keep only the outlines of what it draws."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from linreg_gui.typesetting.formula import Shape, Typeset
from linreg_gui.typesetting.mathml import as_text, effort, parse, ziamath

MAX_EFFORT = 4000
_EM = 24
_MAX_WIDTH, _MAX_REACH = 1000, 50
"""In ems. The reach is from the baseline, up or down."""
# ziamath keeps the state of a layout in its one font.
_font_lock = threading.Lock()


@lru_cache(maxsize=2048)
def effort_of(latex: str, display: bool) -> int | None:
    """What laying it out would take; None if it is not a formula, or too much of one."""
    try:
        needed = effort(parse(latex, display))
    except Exception:  # The parser's errors share no base class.
        return None
    return needed if needed <= MAX_EFFORT else None


@lru_cache(maxsize=2048)
def typeset(latex: str, display: bool = False) -> Typeset | None:
    """None if it does not parse, is too large, or needs a character that the font lacks."""
    if effort_of(latex, display) is None:
        return None
    try:
        mathml = parse(latex, display)
        text = " ".join(as_text(mathml).split())
        with _font_lock:
            svg = ziamath().Math(mathml, size=_EM, margin=0).svgxml()
        left, top, width, height = (float(each) / _EM for each in svg.attrib["viewBox"].split())
        left, right = min(left, 0), left + width
        shapes = tuple(Shape(o, x / _EM - left, y / _EM, s / _EM) for o, x, y, s in _shapes(svg))
    except Exception:  # ziamath fails in many ways on a formula with a part missing.
        return None
    width, ascent, descent = right - left, -top, top + height
    # An empty line or a negative length can throw a formula far off, or turn its box inside out.
    sound = 0 < width <= _MAX_WIDTH and height > 0 and max(abs(ascent), abs(descent)) <= _MAX_REACH
    return Typeset(shapes, width, ascent, descent, text, display) if shapes and sound else None


def _shapes(svg: Element) -> Iterator[Shape]:
    symbols = {f"#{symbol.get('id')}": symbol for symbol in svg.iter("symbol")}
    for element in svg:
        if element.tag == "symbol":
            continue
        x, y, width, height = (float(element.attrib[key]) for key in ("x", "y", "width", "height"))
        if element.tag == "rect":
            yield Shape(_rectangle(width, height, float(element.get("stroke-width", 0))), x, y, 1)
            continue
        name = element.attrib["href"]
        if name.endswith("_0"):
            raise ValueError("The font has no such character.")
        left, top, _, full_height = map(float, symbols[name].attrib["viewBox"].split())
        scale = height / full_height
        for path in symbols[name].iter("path"):
            yield Shape(path.attrib["d"], x - left * scale, y - top * scale, scale)


def _rectangle(width: float, height: float, border: float) -> str:
    """A solid bar, or with a border a frame: the inner edge winds the other way."""
    outer = f"M 0 0 L {width} 0 L {width} {height} L 0 {height} Z"
    right, bottom = width - border, height - border
    inner = f" M {border} {border} L {border} {bottom} L {right} {bottom} L {right} {border} Z"
    return outer + inner if border else outer
