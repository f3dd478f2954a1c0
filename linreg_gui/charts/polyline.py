"""Lines in pixels, clipped to a viewport and thinned to what can be seen."""

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.viewport import MARGIN, Viewport

_GRAIN = 1.25
_FEWEST_REVERSALS, _SHORTEST_LEG, _REVERSAL = 2, 6, -0.5
"""A zigzag turns back this often, between legs of so many pixels, by more than 120°."""
_TANGLED = 8
"""A line longer than this many times the viewport's width and height is a scribble."""


def clipped(segments: Floats, viewport: Viewport) -> tuple[Floats, Indices]:
    """Cut segments of (count, 2 ends, 2) to the viewport; also say which of them are left."""
    if viewport.holds(segments).all():
        return segments, np.arange(len(segments))
    kept = np.flatnonzero(np.isfinite(segments).all(axis=(1, 2)))
    segments = segments[kept]
    for axis, high in enumerate((viewport.width + MARGIN, viewport.height + MARGIN)):
        along = segments[..., axis]
        seen = (along.max(axis=1) >= -MARGIN) & (along.min(axis=1) <= high)
        segments, kept, along = segments[seen], kept[seen], along[seen]
        inside = along.clip(-MARGIN, high)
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


def until_gone(points: Floats, viewport: Viewport) -> Floats:
    """End a line with its last exit; swinging ever wider, it would hatch the whole viewport."""
    near = np.flatnonzero(viewport.holds(viewport.pixels(points), viewport.height / 4))
    gone = np.arange(len(points)) > near.max(initial=0) + 1
    return np.where(gone[:, None], np.nan, points)


class Polyline:
    """A line through samples, reduced to the segments that leave a mark of their own."""

    def __init__(self, points: Floats, viewport: Viewport) -> None:
        self.pixels = pixels = viewport.pixels(points)
        cells = np.floor(pixels / _GRAIN)
        moved = np.ones(len(pixels), dtype=bool)
        moved[1:-1] = (cells[1:-1, 0] != cells[:-2, 0]) | (cells[1:-1, 1] != cells[:-2, 1])
        self.corners: Indices = np.flatnonzero(moved)
        """The samples at which the line bends."""
        segments, kept = clipped(segments_of(pixels[self.corners]), viewport)
        lengths = lengths_of(segments)
        self.tangled = bool(lengths.sum() > _TANGLED * (viewport.width + viewport.height))
        self.zigzags = _reversals(pixels[self.corners], viewport) >= _FEWEST_REVERSALS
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


@np.errstate(all="ignore")
def _reversals(pixels: Floats, viewport: Viewport) -> int:
    """How often a line turns sharply back, in sight or near it."""
    strides = np.diff(pixels, axis=0)
    lengths = np.hypot(*strides.T)
    headings = strides / np.where(lengths >= _SHORTEST_LEG, lengths, np.nan)[:, None]
    sharp = (headings[1:] * headings[:-1]).sum(axis=1) < _REVERSAL
    return int(np.count_nonzero(sharp & viewport.holds(pixels[1:-1], viewport.height)))


def _first_visits(segments: Floats) -> Indices:
    """Leave out each segment that goes over an earlier one, in either direction."""
    cells = ((segments + MARGIN) / _GRAIN).astype(np.int64)
    ends = np.sort(cells[..., 0] << 15 | cells[..., 1], axis=1)
    return np.sort(np.unique(ends[:, 0] << 30 | ends[:, 1], return_index=True)[1])
