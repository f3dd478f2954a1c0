"""The few kinds of thing that a chart is made of. Positions are pixels, with y running down."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.colours import INK, Colour, Pen, Shape
from linreg_gui.charts.style import SMALL, Font
from linreg_gui.charts.viewport import Box


@dataclass(frozen=True, eq=False)
class Lines:
    segments: Floats
    """(count, 2 ends, 2), finite and already clipped."""
    pen: Pen
    joined: bool = False
    """Join each segment that starts where the last ended. Dashes need it, but it is slower."""
    dash_offset: float = 0
    """The pixels of line that came before, so that dashes carry on where they left off."""
    crisp: bool = False
    """On a screen, keep to whole pixels. For lines that are level or upright."""


@dataclass(frozen=True, eq=False)
class Points:
    centres: Floats
    """(count, 2)"""
    radius: float
    """In pixels before `Style.zoom`."""
    fill: Colour
    outline: Pen | None = None
    snapped: bool = False
    """Let a crowd of points move to the nearest whole pixel, which is many times faster."""
    shape: Shape = ()


@dataclass(frozen=True, eq=False)
class Polygons:
    shapes: Sequence[Floats] | Floats
    """Each is (corners, 2)."""
    fill: Colour | None
    outline: Pen | None = None
    crisp: bool = False
    """Leave the edges unsmoothed, which is faster and leaves no seams between neighbours."""


@dataclass(frozen=True)
class Text:
    """Plain text, never markup, centred vertically in its box."""

    text: str
    box: Box
    colour: Colour = INK
    font: Font = SMALL
    align: Literal["left", "centre", "right"] = "centre"
    angle: float = 0
    """Degrees clockwise about the box's centre."""
    backing: Colour | None = None
    """Fills the box behind the text."""
    corner_radius: float = 3
    wrapped: bool = False


@dataclass(frozen=True, eq=False)
class Image:
    """One colour at many opacities, stretched smoothly over a box."""

    opacities: Floats
    """(rows from the top, columns), from 0 to 1."""
    box: Box
    colour: Colour


@dataclass(frozen=True, eq=False)
class Path:
    """A run's whole line and its dots, with the step at which each part is reached."""

    lines: Lines
    line_steps: Indices
    distances: Floats
    """The length of the line before each segment, and then its whole length."""
    dots: Points
    dot_steps: Indices

    @cached_property
    def firm_step(self) -> int:
        """The step at which the last segment starts. A longer trace changes nothing before it."""
        return int(self.line_steps[-2]) if len(self.line_steps) > 1 else -1

    def begins_like(self, other: "Path", until: int) -> bool:
        if (self.lines.pen, self.dots.shape) != (other.lines.pen, other.dots.shape):
            return False
        (lines, dots), (its_lines, its_dots) = self.between(-1, until), other.between(-1, until)
        return np.array_equal(lines.segments, its_lines.segments) and np.array_equal(
            dots.centres, its_dots.centres
        )

    def between(self, after: int, until: int) -> tuple[Lines, Points]:
        """The parts reached later than one step, and no later than another."""
        lines, dots = self.lines, self.dots
        first, last = self.line_steps.searchsorted((after, until), side="right")
        centres = dots.centres[slice(*self.dot_steps.searchsorted((after, until), side="right"))]
        return (
            Lines(lines.segments[first:last], lines.pen, lines.joined, self.distances[first]),
            Points(centres, dots.radius, dots.fill, dots.outline, dots.snapped, dots.shape),
        )


@dataclass(frozen=True, eq=False)
class PathSoFar:
    """The `path` is one object at every step, so a player need only add what is new."""

    path: Path
    step: int


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks that belong together. Later ones lie on top."""

    name: str
    marks: Sequence["Mark"]
    origin: tuple[float, float] = (0, 0)
    """Where the marks' own (0, 0) lies."""
    clip: Box | None = None
    """In the marks' own pixels."""
    static: bool = False
    """The same object comes back frame after frame, so its picture is worth keeping."""


Mark = Lines | Points | Polygons | Text | Image | PathSoFar | Layer


class LayerCache:
    """Makes static layers, each again only when what it depends on has changed."""

    def __init__(self) -> None:
        self._layers: dict[str, tuple[Hashable, Layer]] = {}

    def get(
        self, name: str, key: Hashable, make: Callable[[], Iterable[Mark]], clip: Box | None = None
    ) -> Layer:
        if name not in self._layers or self._layers[name][0] != key:
            self._layers[name] = key, Layer(name, list(make()), clip=clip, static=True)
        return self._layers[name][1]


def segment(x1: float, y1: float, x2: float, y2: float) -> Floats:
    return np.array([[[x1, y1], [x2, y2]]], dtype=float)
