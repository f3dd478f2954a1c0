"""Rectangles of pixels, and the mapping from a plot's coordinates to its pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask

Span = tuple[float, float]
Ranges = tuple[Span, Span]
"""Across, then up."""

MARGIN = 8
"""A mark this many pixels outside a viewport may still reach into it."""
_FAR = 1e300


class Box(NamedTuple):
    """A rectangle in pixels, with y running down."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def corners(self) -> Floats:
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=float)

    def moved(self, right: float, down: float) -> "Box":
        return Box(self.left + right, self.top + down, self.width, self.height)

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        width, height = self.width - left - right, self.height - top - bottom
        return Box(self.left + left, self.top + top, width, height)

    def contains(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(frozen=True)
class Viewport:
    """A range of each coordinate, laid on so many pixels from the top left."""

    across: Span
    up: Span
    width: float
    height: float

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @cached_property
    def corner(self) -> Floats:
        return np.array([self.across[0], self.up[1]])

    @cached_property
    def pixel(self) -> Floats:
        """How much of each coordinate a pixel covers; the second is negative."""
        spans = [self.across[1] - self.across[0], self.up[0] - self.up[1]]
        return np.asarray(np.divide(spans, (max(self.width, 1), max(self.height, 1))))

    def pixels(self, points: Floats) -> Floats:
        """For points of (…, 2). What is infinitely far stays finite, and NaN stays NaN."""
        with np.errstate(all="ignore"):
            return np.asarray(((points - self.corner) / self.pixel).clip(-_FAR, _FAR))

    def points(self, pixels: Floats) -> Floats:
        return np.asarray(self.corner + pixels * self.pixel)

    def holds(self, pixels: Floats, margin: float = MARGIN) -> Mask:
        far = (self.width + margin, self.height + margin)
        return np.asarray(((pixels >= -margin) & (pixels <= far)).all(axis=-1))

    def x_of(self, value: float) -> float:
        return float(self.pixels(np.array([value, 0]))[0])

    def y_of(self, value: float) -> float:
        return float(self.pixels(np.array([0, value]))[1])


def padded(low: float, high: float, share: float = 0.05) -> Span:
    """A range with a margin, which has a width even when the values have none."""
    width = high - low
    if width <= 1e-13 * max(abs(low), abs(high)):
        width = (abs(low) or 1.0) / share / 2
    return float(low - share * width), float(high + share * width)
