"""Which contours to draw in a window, and where their costs can be written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import Window, segments_of, spaced_along
from linreg_gui.model.problem import Slice

_RINGS = 11
_BORDER = 4
_MOST_DIGITS = 6


@dataclass(frozen=True, eq=False)
class Ring:
    excess: float
    label: str
    """Its cost, or nothing if that would take too many digits."""
    outline: Floats
    """The pixels around all that is lower, closed along the window's border."""

    def segments(self, window: Window) -> Floats:
        """The outline less the border: the contour itself."""
        segments = segments_of(np.concatenate([self.outline, self.outline[:1]]))
        seen = window.holds(segments.mean(axis=1), _BORDER - 0.01)
        return np.asarray(segments[seen])


def ring_at(cut: Slice, window: Window, excess: float) -> Ring:
    return _rings(cut, window, [(excess, "")])[0]


def rings_in(cut: Slice, window: Window) -> list[Ring]:
    """From the highest down, about evenly spaced on the page and at round costs."""
    shares = np.linspace(0, 1, 33)
    grid = np.stack(np.meshgrid(shares * window.width, shares * window.height), axis=-1)
    with np.errstate(all="ignore"):
        radii = np.sqrt(cut.excess(window.points(grid)).clip(0, np.finfo(float).max))
        low, high = float(radii.min()), float(radii.max())
    if not high - low > 1e-14 * high:
        return []
    # Spacings come from a fixed series, so that the rings stay put as the plot is panned.
    spacing = 2 ** (round(2 * math.log2((high - low) / _RINGS)) / 2)
    counts = range(math.floor(high / spacing), max(0, math.floor(low / spacing) - 1), -1)
    spaced = [(count * spacing, spacing) for count in counts]
    # Closer rings at the bottom show where a long valley is deepest.
    spaced += [(spacing / part, spacing / part) for part in (2, 4) if low < spacing]
    levels = [_round_level(cut.problem.minimum, radius, gap) for radius, gap in spaced]
    return [ring for ring in _rings(cut, window, levels) if len(ring.outline)]


def label_places(
    rings: Sequence[Ring], window: Window, avoided: Floats, sizes: Sequence[tuple[float, float]]
) -> list[tuple[Ring, Floats, float]]:
    """Give some rings a pixel and an angle at which a label of that size touches nothing."""
    lines = [spaced_along(ring.segments(window)) for ring in rings]
    places: list[tuple[Ring, Floats, float]] = []
    previous = None
    for index in reversed(range(len(rings))):
        (width, height), (spots, headings) = sizes[index], lines[index]
        if not (rings[index].label and len(spots)) or previous == index + 1:
            continue
        beside = [lines[k][0] for k in (index - 1, index + 1) if 0 <= k < len(rings)]
        taken = np.reshape([place for _, place, _ in places], (-1, 2))
        tips = [spots + side * headings * width / 2 for side in (-1, 1)]
        free = window.holds(tips[0], -height) & window.holds(tips[1], -height)
        free &= _gaps(spots, np.concatenate([spots[:0], *beside])) > 0.7 * height
        free &= np.maximum(_gaps(tips[0], spots), _gaps(tips[1], spots)) < 0.35 * height
        free &= _gaps(spots, taken) > width + height
        room = _gaps(spots, avoided) - width / 2
        free &= room > height
        # Level text, well clear of the paths, and in a row with the label before.
        merit = 40 * np.abs(headings[:, 0]) + np.minimum(room, 4 * height)
        merit -= 0.3 * _gaps(spots, taken[-1:]) if places else 0
        if free.any():
            best = int(np.where(free, merit, -np.inf).argmax())
            angle = math.degrees(math.atan2(headings[best, 1], headings[best, 0]))
            places.append((rings[index], spots[best], (angle + 90) % 180 - 90))
            previous = index
    return places


def _rings(cut: Slice, window: Window, levels: Sequence[tuple[float, str]]) -> list[Ring]:
    left, top, right, bottom = -_BORDER, -_BORDER, window.width + _BORDER, window.height + _BORDER
    low, high = window.points(np.array([[left, bottom], [right, top]]))
    outlines = cut.outlines(np.array([excess for excess, _ in levels]), low, high)
    return [
        Ring(excess, label, window.pixels(outline))
        for (excess, label), outline in zip(levels, outlines, strict=True)
    ]


def _round_level(minimum: float, radius: float, gap: float) -> tuple[float, str]:
    """The excess near radius² at which the cost has the fewest digits, and that cost."""
    for digits in range(1, _MOST_DIGITS + 1):
        cost = float(f"{minimum + radius * radius:.{digits}g}")
        if cost > minimum and abs(math.sqrt(cost - minimum) - radius) < 0.1 * gap:
            return cost - minimum, number(cost, max(digits, 4))
    return radius * radius, ""


def _gaps(pixels: Floats, others: Floats) -> Floats:
    """How far each pixel is from the nearest of the others."""
    across, up = (np.subtract.outer(pixels[:, k], others[:, k]) for k in (0, 1))
    return np.asarray(np.sqrt((across * across + up * up).min(axis=1, initial=np.inf)))
