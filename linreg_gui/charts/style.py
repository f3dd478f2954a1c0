"""What a chart needs to know of the place where it will be shown."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Font(NamedTuple):
    size: float = 11
    """In pixels before `Style.zoom`."""
    bold: bool = False


SMALL = Font()


class TextSize(NamedTuple):
    width: float
    height: float
    """Of a whole line."""
    cap_height: float


@dataclass(frozen=True)
class Style:
    measure: Callable[[str, Font], TextSize]
    """In pixels, with the zoom applied."""
    zoom: float = 1
    """Multiplies type sizes, pen widths and the radii of points when they are drawn."""
    dark: bool = False
    interactive: bool = True
    """False in an exported figure, which has no mouse and can afford to be drawn slowly."""
    animated: bool = False
    """Whether a figure moves, and so must keep room for words that come later."""

    def width(self, text: str, font: Font = SMALL) -> float:
        return self.measure(text, font).width

    def line_height(self, font: Font = SMALL) -> float:
        return self.measure("", font).height

    def largest_font(self, text: str, width: float, sizes: tuple[float, ...]) -> Font:
        """The first of these sizes at which the text fits, or else the last."""
        return Font(next((s for s in sizes if self.width(text, Font(s)) <= width), sizes[-1]))

    def elided(self, text: str, width: float, font: Font = SMALL, middle: bool = False) -> str:
        """As much as fits, with an ellipsis at the end or in the middle."""
        if self.width(text, font) <= width:
            return text

        def shortened(kept: int) -> str:
            tail = kept // 2 if middle else 0
            return f"{text[: kept - tail]}…{text[len(text) - tail :]}"

        fitting = bisect_right(
            range(len(text)), width, key=lambda k: self.width(shortened(k), font)
        )
        return shortened(fitting - 1) if fitting else ""
