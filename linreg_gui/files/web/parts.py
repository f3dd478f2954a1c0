"""Marks and lists of numbers as JSON. Whatever repeats is kept once, and is known by its number."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.colours import PAPER, Colour, Pen
from linreg_gui.charts.marks import (
    Image,
    Layer,
    Lines,
    Mark,
    Path,
    PathSoFar,
    Points,
    Polygons,
    Text,
)

GRAIN = 8
"""Positions are whole numbers of this many parts of a pixel."""
_FAR = 1e5
"""In pixels. Nothing is placed further out."""
_SHADES = 63
"""An image's opacities are rounded to so many levels, which pack smaller."""

as_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def differences(values: Indices) -> list[int]:
    """Each row less the one before, column by column. Smooth things then pack small."""
    changes = values.copy()
    changes[1:] -= values[:-1]
    return list(changes.T.ravel().tolist())


def positions(pixels: Floats) -> list[int]:
    """For pixels of (k, columns). NaN is out of sight."""
    return differences(np.rint(GRAIN * np.fmin(np.maximum(pixels, -_FAR), _FAR)).astype(np.intp))


def css(colour: Colour, dark: bool) -> str:
    channels = (*colour.rgb(dark), colour.opacity)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


class Parts:
    """`resources/player/drawing.js` reads what this writes."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._known: dict[object, int] = {}

    def json(self) -> str:
        return f"[{','.join(self._numbers)}]"

    def add(self, part: Any) -> int:
        return self._numbers.setdefault(as_json(part), len(self._numbers))

    def forget_marks(self) -> None:
        """Let go of the marks themselves. Their numbers stay good."""
        self._known.clear()

    def colour(self, colour: Colour | None) -> int | None:
        """Its look on light and on dark, and the run whose colour it is."""
        if colour is None:
            return None
        if colour not in self._known:
            self._known[colour] = self.add([css(colour, False), css(colour, True), _run(colour)])
        return self._known[colour]

    def pen(self, pen: Pen | None) -> int | None:
        if pen is None:
            return None
        if pen not in self._known:
            look = [self.colour(pen.colour), pen.width, pen.dashes, pen.flat_ends]
            self._known[pen] = self.add(look)
        return self._known[pen]

    def group(self, numbers: Iterable[int], run: int | None = None) -> int:
        """Marks that are hidden with the run of this colour, if one is given."""
        return self.add(["group", list(numbers), run])

    def marks(self, marks: Iterable[Mark]) -> list[int]:
        numbers: list[int] = []
        under: Mark | None = None
        for mark in marks:
            numbers.append(self.mark(mark))
            # A ball's rim of paper comes and goes with the ball.
            if isinstance(mark, Points) and _is_rim(under, mark):
                numbers[-2:] = [self.group(numbers[-2:], _run(mark.fill))]
            under = mark
        return numbers

    def mark(self, mark: Mark) -> int:
        if not (isinstance(mark, Layer) and mark.static):
            return self.add(self._written(mark))
        if mark not in self._known:
            self._known[mark] = self.add(self._written(mark))
        return self._known[mark]

    def path(self, path: Path) -> int:
        if path not in self._known:
            steps = differences(path.line_steps), differences(path.dot_steps)
            self._known[path] = self.add([self.mark(path.lines), self.mark(path.dots), *steps])
        return self._known[path]

    def _written(self, mark: Mark) -> list[Any]:
        match mark:
            case Layer():
                return ["layer", self.marks(mark.marks), _rounded(mark.origin), _rounded(mark.clip)]
            case PathSoFar():
                return ["path", self.path(mark.path), int(mark.step)]
            case Lines():
                look = self.pen(mark.pen), round(float(mark.dash_offset), 1), mark.crisp
                return ["lines", positions(mark.segments.reshape(-1, 2)), *look]
            case Points():
                dot = round(mark.radius, 2), self.colour(mark.fill), self.pen(mark.outline)
                return ["points", positions(mark.centres), *dot, mark.shape]
            case Polygons():
                corners = positions(np.concatenate([np.zeros((0, 2)), *mark.shapes]))
                counts = [len(shape) for shape in mark.shapes]
                paint = self.colour(mark.fill), self.pen(mark.outline)
                return ["polygons", corners, counts, *paint, mark.crisp]
            case Text():
                setting = mark.font, mark.align, round(float(mark.angle), 1), mark.wrapped
                colours = self.colour(mark.colour), self.colour(mark.backing), mark.corner_radius
                return ["text", mark.text, _rounded(mark.box), *setting, *colours]
            case Image():
                shades = (_SHADES * mark.opacities).round().astype(int)
                place = _rounded(mark.box), self.colour(mark.colour)
                return ["image", shades.ravel().tolist(), shades.shape[1], _SHADES, *place]


def _is_rim(under: Mark | None, ball: Points) -> bool:
    if not isinstance(under, Points):
        return False
    return under.fill == PAPER and np.array_equal(ball.centres, under.centres)


def _rounded(values: Iterable[float] | None) -> list[float] | None:
    return None if values is None else [round(float(value), 1) for value in values]


def _run(colour: Colour) -> int | None:
    """The run whose colour this is, or is tinted with. Runs' colours are named by number."""
    names = (colour.name, *(tint.name for tint, _ in colour.tints))
    return next((name for name in names if not isinstance(name, str)), None)
