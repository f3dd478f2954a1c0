"""Marks that several plots use: curves, dots, balls, stars and arrows."""

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import INK, PAPER, Colour, Pen, Shape
from linreg_gui.charts.marks import Lines, Mark, Points, Polygons, segment
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.viewport import Viewport

START_RADIUS = 7.5


def curve(viewport: Viewport, pixels: Floats, pen: Pen) -> Lines:
    """A line through pixels, however far away they are. NaN leaves a gap."""
    return Lines(clipped(segments_of(pixels), viewport)[0], pen, joined=True)


def level_line(viewport: Viewport, y: float, pen: Pen) -> Lines:
    return Lines(segment(0, y, viewport.width, y), pen)


def upright_line(viewport: Viewport, x: float, pen: Pen) -> Lines:
    return Lines(segment(x, 0, x, viewport.height), pen)


def dots(
    viewport: Viewport, points: Floats, radius: float, fill: Colour, rim: Colour | None = None
) -> Points:
    """Those of the points (k, 2), in the axes' coordinates, that are in view."""
    pixels = viewport.pixels(points)
    outline = Pen(rim, 0.4 * radius) if rim else None
    return Points(pixels[viewport.holds(pixels)], radius, fill, outline, snapped=True)


def ball(pixel: Floats, colour: Colour, radius: float, shape: Shape = ()) -> list[Mark]:
    """A dot with a rim of paper, which lifts it off the lines beneath."""
    return [
        Points(pixel[None], *look, shape=shape)
        for look in ((radius + 1.2, PAPER), (radius, colour))
    ]


def start_rings(pixels: Floats) -> Points:
    return Points(pixels, START_RADIUS, PAPER, Pen(INK, 1.4))


def star(pixel: Floats, zoom: float, hollow: bool = False) -> Polygons:
    turns = np.arange(10) * np.pi / 5
    radii = np.tile([8.0, 3.4], 5)[:, None] * zoom
    shape = pixel + radii * np.column_stack([np.sin(turns), -np.cos(turns)])
    return Polygons([shape], PAPER, Pen(INK)) if hollow else Polygons([shape], INK)


def arrow(
    viewport: Viewport, tail: Floats, stride: Floats, colour: Colour, zoom: float
) -> list[Mark]:
    """The tail and the stride are in pixels."""
    heading, tip = stride / np.hypot(*stride) * zoom, tail + stride
    shaft = curve(viewport, np.array([tail, tip - 6 * heading]), Pen(colour, 1.5))
    if not viewport.holds(tip):
        return [shaft]
    neck, side = tip - 9 * heading, 3.6 * heading[::-1] * (1, -1)
    return [shaft, Polygons([np.array([tip, neck + side, neck - side])], colour)]


def edge_arrowhead(
    viewport: Viewport, x: float, above: bool, colour: Colour, zoom: float
) -> Polygons:
    """Points past the top or the bottom edge, at something that is out of the picture."""
    size = 5 * zoom
    tip, inward = (1, 1.4) if above else (viewport.height - 1, -1.4)
    base = tip + inward * size
    return Polygons([np.array([(x, tip), (x - size, base), (x + size, base)])], colour)
