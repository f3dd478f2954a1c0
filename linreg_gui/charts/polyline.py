"""Lines as a screen shows them: in pixels, clipped to a window and thinned to what can be seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask

Span = tuple[float, float]

_FAR = 1e300
_MARGIN = 8
_GRAIN = 1.25
_TANGLED = 8
"""A line longer than this many times the window's width and height is a scribble."""


@dataclass(frozen=True)
class Window:
    """A range of each coordinate, laid on so many pixels from the top left."""

    across: Span
    up: Span
    width: float
    height: float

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

    def holds(self, pixels: Floats, margin: float = _MARGIN) -> Mask:
        far = (self.width + margin, self.height + margin)
        return np.asarray(((pixels >= -margin) & (pixels <= far)).all(axis=-1))


def clipped(segments: Floats, window: Window) -> tuple[Floats, Indices]:
    """Cut segments of (count, 2 ends, 2) to the window; also say which of them are left."""
    if window.holds(segments).all():
        return segments, np.arange(len(segments))
    kept = np.flatnonzero(np.isfinite(segments).all(axis=(1, 2)))
    segments = segments[kept]
    for axis, high in enumerate((window.width + _MARGIN, window.height + _MARGIN)):
        along = segments[..., axis]
        seen = (along.max(axis=1) >= -_MARGIN) & (along.min(axis=1) <= high)
        segments, kept, along = segments[seen], kept[seen], along[seen]
        inside = along.clip(-_MARGIN, high)
        rows, ends = np.nonzero(inside != along)
        edge = inside[rows, ends]
        # Measuring from the nearer end keeps the digits, however far away the other is.
        nearer = np.abs(along[rows] - edge[:, None]).argmin(axis=1)
        near, far = segments[rows, nearer], segments[rows, 1 - nearer]
        share = (edge - near[:, axis]) / (far[:, axis] - near[:, axis])
        segments[rows, ends] = near + share[:, None] * (far - near)
        segments[rows, ends, axis] = edge
    return segments, kept


def segments_of(pixels: Floats) -> Floats:
    """Join points of (…, count, 2), each to the next."""
    return np.stack([pixels[..., :-1, :], pixels[..., 1:, :]], axis=-2).reshape(-1, 2, 2)


def lengths_of(segments: Floats) -> Floats:
    return np.asarray(np.hypot(*(segments[:, 1] - segments[:, 0]).T))


def spaced_along(segments: Floats) -> tuple[Floats, Floats]:
    """Pixels every so often along the segments, and the unit heading at each."""
    lengths = lengths_of(segments)
    totals = lengths.cumsum()
    marks = np.arange(0, lengths.sum() - 1e-6, max(5, lengths.sum() / 200))
    at = totals.searchsorted(marks, side="right")
    headings = (segments[at, 1] - segments[at, 0]) / lengths[at, None]
    return segments[at, 1] - (totals[at] - marks)[:, None] * headings, headings


def until_gone(points: Floats, window: Window) -> Floats:
    """End a line with its last exit; swinging ever wider, it would hatch the whole window."""
    near = np.flatnonzero(window.holds(window.pixels(points), window.height / 4))
    gone = np.arange(len(points)) > near.max(initial=0) + 1
    return np.where(gone[:, None], np.nan, points)


class Polyline:
    """A line through samples, reduced to the segments that leave a mark of their own."""

    def __init__(self, points: Floats, window: Window) -> None:
        self.pixels = pixels = window.pixels(points)
        cells = np.floor(pixels / _GRAIN)
        moved = np.ones(len(pixels), dtype=bool)
        moved[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
        self.corners: Indices = np.flatnonzero(moved)
        """The samples at which the line bends."""
        segments, kept = clipped(segments_of(pixels[self.corners]), window)
        lengths = lengths_of(segments)
        self.tangled = bool(lengths.sum() > _TANGLED * (window.width + window.height))
        if self.tangled:
            fresh = _first_visits(segments)
            segments, kept, lengths = segments[fresh], kept[fresh], lengths[fresh]
        self.segments = segments
        self.ends: Indices = self.corners[kept + 1]
        """The sample that each segment leads to."""
        self.travelled: Floats = np.append(0, lengths.cumsum())
        self._starts = self.corners[kept]

    def nearest(self, pixel: Floats) -> tuple[float, int]:
        """How far a pixel is from the line, and the closest sample on that stretch of it."""
        if not len(self.segments):
            return np.inf, 0
        starts, strides = self.segments[:, 0], self.segments[:, 1] - self.segments[:, 0]
        shares = ((pixel - starts) * strides).sum(axis=1) / ((strides**2).sum(axis=1) + 1e-12)
        gaps = np.hypot(*(starts + shares.clip(0, 1)[:, None] * strides - pixel).T)
        best = int(gaps.argmin())
        first = int(self._starts[best])
        misses = np.hypot(*(self.pixels[first : self.ends[best] + 1] - pixel).T)
        return float(gaps[best]), first + int(misses.argmin())


def _first_visits(segments: Floats) -> Indices:
    """Leave out each segment that goes over an earlier one, in either direction."""
    cells = ((segments + _MARGIN) / _GRAIN).astype(np.int64)
    ends = np.sort(cells[..., 0] << 15 | cells[..., 1], axis=1)
    return np.sort(np.unique(ends[:, 0] << 30 | ends[:, 1], return_index=True)[1])
