"""Colours by role or by run, and pens. They become numbers only once light or dark is chosen."""

from typing import NamedTuple

# Each is given for a light background, then for a dark one.
ROLES = {
    "paper": ("#ffffff", "#1b1e23"),
    "panel": ("#f3f4f6", "#262a31"),
    "ink": ("#1f2530", "#e6e9ee"),
    "muted": ("#5d6675", "#a0a8b5"),
    "rule": ("#d9dde3", "#3b414b"),
    "accent": ("#0072b2", "#56b4e9"),
    "wash": ("#dcecf7", "#2b4254"),
    "good": ("#00795a", "#2fd0a0"),
    "caution": ("#a86a00", "#f0c042"),
    "bad": ("#c23b14", "#ff8466"),
}
# Okabe and Ito's colour-blind-safe hues, then Tol's, each shaded to show on its background.
_RUN_COLOURS = (
    ("#0072b2", "#56b4e9"),
    ("#d55e00", "#ff8a3d"),
    ("#009e73", "#2fd0a0"),
    ("#b8508f", "#e796c6"),
    ("#d69400", "#f0d442"),
    ("#332288", "#a79bf5"),
    ("#3aa0db", "#a5e3ff"),
    ("#882255", "#ee6677"),
    ("#86862b", "#bbcc33"),
    ("#117733", "#8fd694"),
    ("#8c510a", "#d9b382"),
    ("#555f6b", "#c4cad2"),
)
# In pen widths. The even dash is the exact solution's alone.
_RUN_DASHES: tuple[tuple[float, ...], ...] = (
    (),
    (8, 2),
    (0.6, 1.8),
    (6, 2, 0.6, 2),
    (2, 2),
    (6, 2, 0.6, 2, 0.6, 2),
)

Shape = tuple[tuple[float, float], ...]
"""A dot's corners, in radii, with y running down. A circle has none."""
# They tell runs apart where dashes cannot. Each has about a circle's area.
_RUN_SHAPES: tuple[Shape, ...] = (
    (),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.5), (1.3, 0.9), (-1.3, 0.9)),
    ((0, -1.35), (1.2, 0), (0, 1.35), (-1.2, 0)),
    ((0, 1.5), (-1.3, -0.9), (1.3, -0.9)),
    ((-1.2, -1.1), (1.2, 1.1), (1.2, -1.1), (-1.2, 1.1)),
)


class Colour(NamedTuple):
    name: str | int
    """A role, or an index into the runs' palette such as `RunStyle.colour`."""
    opacity: float = 1
    tints: tuple[tuple["Colour", float], ...] = ()
    """Other colours to mix in, in order, each with its share."""

    def faded(self, opacity: float) -> "Colour":
        return self._replace(opacity=opacity)

    def mixed(self, other: "Colour", share: float) -> "Colour":
        """An opaque tint, which unlike a faded colour is no darker where a line crosses itself."""
        return self._replace(tints=(*self.tints, (other, share)))

    def rgb(self, dark: bool) -> tuple[float, ...]:
        """Red, green and blue, from 0 to 1."""
        name = self.name
        pair = ROLES[name] if isinstance(name, str) else _RUN_COLOURS[name % len(_RUN_COLOURS)]
        channels = [byte / 255 for byte in bytes.fromhex(pair[dark][1:])]
        for other, share in self.tints:
            pairs = zip(channels, other.rgb(dark), strict=True)
            channels = [under + share * (over - under) for under, over in pairs]
        return tuple(channels)


PAPER = Colour("paper")
"""Behind plots and tables."""
PANEL = Colour("panel")
INK = Colour("ink")
MUTED = Colour("muted")
"""Secondary text, ticks and data points."""
RULE = Colour("rule")
"""Borders and grid lines."""
ACCENT = Colour("accent")
WASH = Colour("wash")
"""Behind whatever is selected."""
GOOD, CAUTION, BAD = Colour("good"), Colour("caution"), Colour("bad")


class Pen(NamedTuple):
    colour: Colour
    width: float = 1
    """In pixels before `Style.zoom`. Zero means one pixel at any zoom."""
    dashes: tuple[float, ...] = ()
    """Lengths of dash and gap, in pen widths."""
    flat_ends: bool = False
    round_joins: bool = False


EXACT_PEN = Pen(INK, 1, (5, 5))
"""For the exact solution, wherever it is drawn."""


def run_pen(colour: int) -> Pen:
    return Pen(Colour(colour), 2, _RUN_DASHES[colour % len(_RUN_DASHES)])


def run_shape(colour: int) -> Shape:
    return _RUN_SHAPES[colour % len(_RUN_SHAPES)]


def fine_pen(colour: Colour) -> Pen:
    """Just over a pixel wide, since Qt draws a curve of exactly one pixel with ragged edges."""
    return Pen(colour, 1.02, flat_ends=True)
