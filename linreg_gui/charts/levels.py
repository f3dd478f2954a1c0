"""Which contours to draw in a viewport, and where their costs can be written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.basics.rounding import significant
from linreg_gui.charts.polyline import segments_of, spaced_along
from linreg_gui.charts.viewport import Viewport
from linreg_gui.model.problem import Slice

_CONTOURS = 11
_BORDER = 4
_MOST_DIGITS = 6
_RIM = np.array([(x, y) for x in range(33) for y in range(33) if {x, y} & {0, 32}]) / 32
"""Points around the unit square."""


@dataclass(frozen=True, eq=False)
class Contour:
    excess: float
    label: str
    """Its cost, or nothing if that would take too many digits."""
    outline: Floats
    """The pixels around all that is lower, closed along the viewport's border."""

    def segments(self, viewport: Viewport) -> Floats:
        """The outline less the border: the contour itself."""
        segments = segments_of(np.concatenate([self.outline, self.outline[:1]]))
        seen = viewport.holds(segments.mean(axis=1), _BORDER - 0.01)
        return np.asarray(segments[seen])


def contour_at(cost_slice: Slice, viewport: Viewport, excess: float) -> Contour:
    return _contours(cost_slice, viewport, [(excess, "")])[0]


def contours_in(cost_slice: Slice, viewport: Viewport, pinpoints: bool = True) -> list[Contour]:
    """From the highest down, about evenly spaced on the page and at round costs."""
    with np.errstate(all="ignore"):
        # A convex cost is highest on the border, and lowest there too unless the minimum shows.
        size = viewport.width, viewport.height
        pixels = np.vstack([_RIM * size, viewport.pixels(cost_slice.base).clip(0, size)])
        radii = np.sqrt(cost_slice.excess(viewport.points(pixels)).clip(0, np.finfo(float).max))
        low, high = float(radii.min()), float(radii.max())
    if not high - low > 1e-14 * high:
        return []
    # Spacings come from a fixed series, so that the contours stay put as the plot is panned.
    spacing = 2 ** (round(2 * math.log2((high - low) / _CONTOURS)) / 2)
    counts = range(math.floor(high / spacing), max(0, math.floor(low / spacing) - 1), -1)
    spaced = [(count * spacing, spacing) for count in counts]
    # Closer contours at the bottom show where a long valley is deepest.
    spaced += [(spacing / part, spacing / part) for part in (2, 4) if pinpoints and low < spacing]
    levels = [_round_level(cost_slice.problem.minimum, radius, gap) for radius, gap in spaced]
    return [contour for contour in _contours(cost_slice, viewport, levels) if len(contour.outline)]


def label_places(
    contours: Sequence[Contour],
    viewport: Viewport,
    avoided: Floats,
    sizes: Sequence[tuple[float, float]],
) -> list[tuple[Contour, Floats, float]]:
    """Give some contours a pixel and an angle at which a label of that size touches nothing."""
    lines = [spaced_along(contour.segments(viewport)) for contour in contours]
    places: list[tuple[Contour, Floats, float]] = []
    previous = None
    for index in reversed(range(len(contours))):
        (width, height), (spots, headings) = sizes[index], lines[index]
        if not (contours[index].label and len(spots)) or previous == index + 1:
            continue
        beside = [lines[k][0] for k in (index - 1, index + 1) if 0 <= k < len(contours)]
        taken = np.reshape([place for _, place, _ in places], (-1, 2))
        tips = [spots + side * headings * width / 2 for side in (-1, 1)]
        free = viewport.holds(tips[0], -height) & viewport.holds(tips[1], -height)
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
            places.append((contours[index], spots[best], (angle + 90) % 180 - 90))
            previous = index
    return places


def _contours(
    cost_slice: Slice, viewport: Viewport, levels: Sequence[tuple[float, str]]
) -> list[Contour]:
    left = top = -_BORDER
    right, bottom = viewport.width + _BORDER, viewport.height + _BORDER
    low, high = viewport.points(np.array([[left, bottom], [right, top]]))
    outlines = cost_slice.outlines(np.array([excess for excess, _ in levels]), low, high)
    return [
        Contour(excess, label, viewport.pixels(outline))
        for (excess, label), outline in zip(levels, outlines, strict=True)
    ]


def _round_level(minimum: float, radius: float, gap: float) -> tuple[float, str]:
    """The excess near radius² at which the cost has the fewest digits, and that cost."""
    for digits in range(1, _MOST_DIGITS + 1):
        cost = significant(minimum + radius * radius, digits)
        if cost > minimum and abs(math.sqrt(cost - minimum) - radius) < 0.1 * gap:
            return cost - minimum, number(cost, max(digits, 4))
    return radius * radius, ""


def _gaps(pixels: Floats, others: Floats) -> Floats:
    """How far each pixel is from the nearest of the others."""
    across, up = (np.subtract.outer(pixels[:, k], others[:, k]) for k in (0, 1))
    return np.asarray(np.sqrt((across * across + up * up).min(axis=1, initial=np.inf)))
