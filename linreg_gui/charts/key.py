"""The key above a plot. It has a strip of its own, so that it never hides the data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linreg_gui.charts.colours import INK, MUTED, PAPER, Colour, Pen, Shape, run_pen, run_shape
from linreg_gui.charts.marks import Layer, Lines, Mark, Points, Text, segment
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box
from linreg_gui.charts.wrapping import contained, wrap
from linreg_gui.experiment.frame import RunFrame


@dataclass(frozen=True)
class KeyEntry:
    """Plain text after a stretch of line, a dot, both or neither."""

    text: str
    line: Pen | None = None
    dot: Colour | None = None
    hollow: bool = False
    reserve: str = ""
    """Room is kept for this text instead, so that a changing number moves nothing."""
    shape: Shape | None = None
    """Of a dot at the end of the line, if there is one."""


def run_entry(run: RunFrame) -> KeyEntry:
    return KeyEntry(run.label, run_pen(run.style.colour), shape=run_shape(run.style.colour))


def lay_out_key(
    style: Style, entries: Sequence[KeyEntry], room: Box, heading: bool = False
) -> tuple[Layer, float]:
    """Flow entries into rows from the top of the room; also return their height.

    A heading has larger type, and in the window leaves out what does not fit on one row.
    """
    return _key(style, tuple(entries), room.left, room.top, room.width, heading)


# An unchanged key is then the same layer, whose picture is kept.
@lru_cache(maxsize=64)
def _key(
    style: Style, entries: tuple[KeyEntry, ...], x: float, y: float, width: float, heading: bool
) -> tuple[Layer, float]:
    font = Font(12 if heading else 11)
    row = round(style.line_height(font) + 3 * style.zoom)
    marks: list[Mark] = []
    left, top, bottom = 0.0, 0, 0
    for entry in entries:
        swatch = (28 if entry.line else 13 if entry.dot else 0) * style.zoom
        longest = entry.reserve or entry.text
        size = swatch + style.width(longest, font)
        if left and left + size > width:
            if heading and style.interactive:
                break
            left, top = 0, bottom
        marks += _swatch(entry, x + left, x + left + swatch - 5 * style.zoom, y + top + row / 2)
        lines = 1 if style.interactive else len(wrap(style, longest, width - left - swatch, font))
        depth = row + math.ceil((lines - 1) * style.line_height(font))
        box = Box(x + left, y + top, min(size + 2, width - left), depth).inset(left=swatch)
        colour, bottom = INK if heading and swatch else MUTED, max(bottom, top + depth)
        marks.append(contained(style, Text(entry.text, box, colour, font, "left")))
        left += size + 12 * style.zoom
    clip = Box(x, y, width, bottom).inset(left=-2)
    return Layer("heading" if heading else "key", marks, clip=clip, static=True), bottom


def _swatch(entry: KeyEntry, left: float, right: float, y: float) -> Iterator[Mark]:
    if entry.line:
        yield Lines(segment(left + 1, y, right, y), entry.line)
    if entry.line and entry.shape is not None:
        yield Points(np.array([[right - 2, y]]), 3.2, entry.line.colour, shape=entry.shape)
    if entry.dot:
        centre = np.array([[(left + right) / 2, y]])
        yield Points(centre, 2.8, PAPER if entry.hollow else entry.dot, Pen(entry.dot, 1.2))
