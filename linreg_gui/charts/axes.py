"""Axes that stay uncrowded, keep their width, and write their names as plain text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from linreg_gui.charts.colours import INK, MUTED, RULE, Pen
from linreg_gui.charts.marks import Lines, Mark, Text
from linreg_gui.charts.style import SMALL, Font, Style
from linreg_gui.charts.ticks import Levels, Scale, Ticks, linear
from linreg_gui.charts.viewport import Box, Span
from linreg_gui.charts.wrapping import contained, fitted, wrap, wrapped_height

Side = Literal["left", "bottom", "top"]

_GAP = 5
_TICK = 3
_NAME_FONT = Font(12)
_MOST_LINES = 3
"""In a figure, a name that needs more lines than this is set in smaller type."""
_NARROWEST_LEVEL = 48


@dataclass(frozen=True)
class Axis:
    """What a plot asks for."""

    name: str = ""
    scale: Scale = linear
    remark: str = ""
    """A few words at the far end of the bottom axis's name, where there is room."""
    gridded: bool = False
    """Whether the left axis's ticks carry on across the plot."""


class AxisLayout:
    """The ticks and the thickness of one side of a plot."""

    def __init__(self, side: Side, style: Style) -> None:
        self.side, self._style, self._upright = side, style, side == "left"
        self.axis, self.ticks = Axis(), Ticks()
        self.numbered = self.named = True
        """Among small plots the name is written once for all, and only the outer ones count."""
        self._span, self._length = (0.0, 1.0), 0.0
        self._widest = style.width("000")

    @property
    def title(self) -> str:
        name, note = self.axis.name, self.ticks.note
        return f"{name}  ({note})" if note else name

    @property
    def thickness(self) -> int:
        depth = self._widest + _TICK if self._upright else self._label_height
        return round((depth + _GAP if self.numbered else 1) + self._name_depth)

    @property
    def _name_depth(self) -> int:
        if not (self.named and self.title):
            return 0
        return name_height(self._style, self.title, self._length or math.inf)

    @property
    def _levels(self) -> Levels | None:
        """The categories along a figure's bottom axis, whose names are wrapped."""
        scale, wraps = self.axis.scale, not (self._style.interactive or self._upright)
        return scale if wraps and isinstance(scale, Levels) else None

    @property
    def _level_width(self) -> float:
        places = self.places(self.ticks)
        return min((b - a for a, b in pairwise(places)), default=self._length) - _GAP

    @property
    def _label_height(self) -> float:
        style, labels = self._style, self.ticks.labels if self._levels else ()
        lines = max(
            (len(wrap(style, text, self._level_width, SMALL)) for text in labels), default=1
        )
        return min(lines, _MOST_LINES) * style.line_height()

    def set_axis(self, axis: Axis) -> None:
        if axis.name != self.axis.name:
            self._widest = self._style.width("000")
        if (axis.name, axis.scale) != (self.axis.name, self.axis.scale):
            self._length = 0
        self.axis = axis

    def choose_ticks(self, span: Span, length: float) -> None:
        if (span, length) != (self._span, self._length):
            self._span, self._length = span, length
            self.ticks = self._densest_that_fit()
            # Never narrowing keeps the plot from jittering as its labels change.
            self._widest = max([self._widest, *map(self._style.width, self.ticks.labels)])

    def places(self, ticks: Ticks) -> list[float]:
        """How far each tick is from the left or the top, in pixels."""
        low, high = self._span
        shares = ((position - low) / (high - low) for position in ticks.positions)
        return [self._length * (1 - share if self._upright else share) for share in shares]

    def marks(self, area: Box, room: Box) -> Iterator[Mark]:
        """Along one side of the plot's area, with numbers kept within the room."""
        edge = {"left": area.left - 1, "top": area.top - 1, "bottom": area.bottom}[self.side]
        first = area.top if self._upright else area.left
        places = [first + place for place in self.places(self.ticks)]
        if self.axis.gridded:
            grid = [((area.left, y), (area.right, y)) for y in places]
            yield Lines(np.reshape(grid, (-1, 2, 2)), Pen(RULE.faded(0.45), 0), crisp=True)
        tip = edge + (_TICK if self.side == "bottom" else -_TICK)
        strokes = [((first, edge), (first + self._length, edge))]
        strokes += [((place, edge), (place, tip)) for place in places if self.numbered]
        segments = np.array(strokes, dtype=float)
        yield Lines(segments[..., ::-1] if self._upright else segments, Pen(RULE, 0), crisp=True)
        if self.numbered:
            for place, label in zip(places, self.ticks.labels, strict=True):
                yield self._label(label, place, edge, room)
        if self.named and self.title:
            yield axis_name(self._style, self._name_box(area), self.title, self._upright)

    def remark(self, area: Box) -> Iterator[Mark]:
        remark, width = self.axis.remark, self._style.width
        if remark and self.named and 1.1 * (width(self.title) + 2 * width(remark)) < area.width:
            yield Text(remark, self._name_box(area), MUTED, align="right")

    def _label(self, label: str, place: float, edge: float, room: Box) -> Text:
        style = self._style
        if not self._levels:
            box = self._label_box(style.width(label), style.line_height(), place, edge, room)
            return Text(label, box, MUTED, align="left")
        box = self._label_box(self._level_width, self._label_height, place, edge, room)
        return fitted(style, Text(label, box, MUTED))

    def _label_box(self, width: float, height: float, place: float, edge: float, room: Box) -> Box:
        if self._upright:
            return Box(edge - _GAP - width, place - height / 2, width, height)
        left = max(room.left, min(place - width / 2, room.right - width))
        top = edge + _GAP - 1 if self.side == "bottom" else edge - _GAP + 1 - height
        return Box(left, top, width, height)

    def _name_box(self, area: Box) -> Box:
        depth = self._name_depth
        if self._upright:
            return Box(area.left - self.thickness, area.top, depth, area.height)
        below = area.bottom + self.thickness - depth
        top = below if self.side == "bottom" else area.top - self.thickness
        return Box(area.left, top, area.width, depth)

    def _densest_that_fit(self) -> Ticks:
        if self._levels:
            return self._levels.whole(*self._span, self._length // _NARROWEST_LEVEL)
        best = Ticks()
        for choice in self.axis.scale(*self._span):
            # Two close ticks say more than one, so long as they do not touch.
            if len(choice.labels) < 2 and best.labels:
                break
            if self._fits(choice, spare=1):
                return choice
            if self._fits(choice, spare=0.25):
                best = choice
        return best

    def _fits(self, choice: Ticks, spare: float) -> bool:
        line = self._style.line_height()
        sizes = [line if self._upright else self._style.width(text) for text in choice.labels]
        gap = spare * line * (0.9 if self._upright else 2)
        neighbours = pairwise(zip(self.places(choice), sizes, strict=True))
        return all(abs(b - a) >= (one + other) / 2 + gap for (a, one), (b, other) in neighbours)


def name_height(style: Style, name: str = "", length: float = math.inf) -> int:
    """The room for an axis's name. In a figure a long one gets more lines."""
    lines = 1 if style.interactive else min(len(wrap(style, name, length, SMALL)), _MOST_LINES)
    return round(18 * style.zoom + (lines - 1) * style.line_height(_NAME_FONT))


def has_room_for_name(style: Style, name: str, length: float) -> bool:
    """Whether a figure's axis can have its name in type that is not much smaller than usual."""
    return wrapped_height(style, name, length, Font(9)) <= name_height(style, name, length)


def axis_name(style: Style, box: Box, name: str, upright: bool = False) -> Text:
    """A name centred in a box, and shrunk a little before it is cut short or wrapped."""
    if upright:
        box = Box.around(*box.centre, box.height, box.width)
    font = style.largest_font(name, box.width, (12, 11, 10))
    if box.height > name_height(style):
        font = _NAME_FONT
    return contained(style, Text(name, box, INK, font, angle=-90 if upright else 0), middle=True)
