"""A formula that has been laid out. Lengths are in ems, from the left end of its baseline."""

import html
from dataclasses import dataclass
from typing import NamedTuple

SCALE = 1.15
"""The mathematical font is small for its size, so it is set this much larger than the text."""


class Shape(NamedTuple):
    outline: str
    """SVG path data of M, L, Q and Z commands, with spaces between all words. y runs down."""
    x: float
    y: float
    scale: float


@dataclass(frozen=True, eq=False)
class Typeset:
    shapes: tuple[Shape, ...]
    width: float
    ascent: float
    descent: float
    text: str
    """The formula on one line of plain text, for a screen reader."""
    display: bool
    """Whether it was set in the roomy style of a formula on its own line."""

    def svg(self) -> str:
        """An element for a web page, in the size and colour of the text and on its baseline."""
        height = self.ascent + self.descent
        paths = "".join(
            f'<path transform="translate({x:.3f} {y:.3f}) scale({scale:.5f})" d="{outline}"/>'
            for outline, x, y, scale in self.shapes
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" fill="currentColor" '
            f'aria-label="{html.escape(self.text)}" '
            f'width="{SCALE * self.width:.3f}em" height="{SCALE * height:.3f}em" '
            f'style="vertical-align: {-SCALE * self.descent:.3f}em; overflow: visible" '
            f'viewBox="0 {-self.ascent:.3f} {self.width:.3f} {height:.3f}">{paths}</svg>'
        )
