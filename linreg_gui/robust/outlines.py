"""Level sets of any convex function of two variables, by Kelley's cutting planes.

Each level's polygon starts as the unit square. Wherever a vertex is too high, the function's
tangent plane there cuts it off. A function made of flat faces is its own tangent planes, so its
polygons come out with their true corners.
"""

from collections.abc import Callable

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices

Tangents = Callable[[Floats], tuple[Floats, Floats]]
"""From points of (count, 2) to the function's values and gradients there."""

FINE, ROUGH = 7e-4, 6e-3
"""How far a vertex may stand outside its level set: a fraction of a pixel, or a few pixels."""
_PARALLEL = 1e-9
_MOST_ROUNDS = 40
_GRID = np.stack(np.meshgrid(*[(np.arange(5) + 0.5) / 5] * 2), axis=-1).reshape(-1, 2)
_TURNS = np.arange(48)
_SPIRAL = 0.3 * 0.88 ** _TURNS[:, None] * np.c_[np.cos(2.4 * _TURNS), np.sin(2.4 * _TURNS)]
"""Offsets in every direction and of every size, whose tangents start the small polygons off."""

# A side is the half-plane (cos angle, sin angle) · point ≤ offset. Its end is the vertex that it
# had when it was last tested.
_LEVEL, _ANGLE, _OFFSET, _END = 0, 1, 2, slice(3, 5)
_SQUARE = np.array([[0, k * np.pi / 2, 0 <= k <= 1, np.nan, np.nan] for k in (-1, 0, 1, 2)])


@np.errstate(all="ignore")
def level_sets(tangents: Tangents, levels: Floats, lowest: Floats, near: float) -> list[Floats]:
    """For each level, the vertices in order of the part of the unit square that is lower.

    `lowest` is a guess at where the function is least, and only saves time.
    """
    count = len(levels)
    sides = np.tile(_SQUARE, (count, 1))
    sides[:, _LEVEL] = np.arange(count).repeat(4)
    seeds = np.vstack([_GRID, (lowest + _SPIRAL).clip(0, 1)])
    which, spots = np.divmod(np.arange(count * len(seeds)), len(seeds))
    points, values, gradients = (each[spots] for each in (seeds, *tangents(seeds)))
    for _ in range(_MOST_ROUNDS):
        cuts = _cuts(which, points, values - levels[which], gradients)
        sides, ends = _polygons(np.vstack([sides, cuts]))
        fresh = (ends != sides[:, _END]).any(axis=1)
        sides[:, _END] = ends
        which, points = sides[fresh, _LEVEL].astype(np.intp), ends[fresh]
        values, gradients = tangents(points)
        steepness = np.hypot(*gradients.T)
        # Beside a thin valley every point is near, so the value must be near as well.
        allowed = np.clip(15 * near * levels[which], 10 * _PARALLEL * steepness, near * steepness)
        high = values - levels[which] > allowed
        if not high.any():
            break
        which, points, values, gradients = which[high], points[high], values[high], gradients[high]
    edges = np.searchsorted(sides[:, _LEVEL], np.arange(count + 1))
    return [sides[edges[k] : edges[k + 1], _END].clip(0, 1) for k in range(count)]


def _cuts(which: Indices, points: Floats, heights: Floats, gradients: Floats) -> Floats:
    """The sides on which tangent planes, this high above their levels, come down to them."""
    cuts = np.full((len(which), 5), np.nan)
    angles = np.arctan2(gradients[:, 1], gradients[:, 0])
    offsets = (np.vecdot(gradients, points) - heights) / np.hypot(*gradients.T)
    cuts[:, _LEVEL], cuts[:, _OFFSET] = which, offsets.clip(-2, 2)
    cuts[:, _ANGLE] = np.where(angles < _PARALLEL - np.pi, np.pi, angles)
    return np.asarray(cuts[~np.isnan(offsets + angles)])


def _polygons(sides: Floats) -> tuple[Floats, Floats]:
    """Intersect each level's half-planes. Return those that count, in order, and their ends."""
    sides = sides[np.lexsort((sides[:, _ANGLE], sides[:, _LEVEL]))]
    # Of parallel sides only the tightest counts.
    keys = sides[:, _ANGLE] + 8 * sides[:, _LEVEL]
    starts = np.diff(keys, prepend=-np.inf) > _PARALLEL
    sides = sides[np.lexsort((sides[:, _OFFSET], starts.cumsum()))[starts]]
    while True:
        level, angle, offset = sides.T[:3]
        before, after = _neighbours(level)
        turn_out = np.sin(angle[after] - angle)
        turn_in, both = turn_out[before], np.sin(angle[after] - angle[before])
        # A side whose ends have changed places is cut off by its neighbours.
        gone = offset[before] * turn_out + offset[after] * turn_in <= offset * both
        empty = (gone & (both <= 0)) | (turn_out <= 0)
        if empty.any():
            gone |= np.isin(level, level[empty])
        if not gone.any():
            break
        sides = sides[~gone]
    cos, sin = np.cos(angle), np.sin(angle)
    along = (offset[after] - offset * (cos * cos[after] + sin * sin[after])) / turn_out
    return sides, np.column_stack([offset * cos - along * sin, offset * sin + along * cos])


def _neighbours(level: Floats) -> tuple[Indices, Indices]:
    """The places of the sides before and after each, around its own polygon."""
    places = np.arange(len(level))
    bounds = np.ones(len(level) + 1, dtype=bool)
    bounds[1:-1] = level[1:] != level[:-1]
    firsts, lasts = places[bounds[:-1]], places[bounds[1:]]
    before, after = places - 1, places + 1
    before[firsts], after[lasts] = lasts, firsts
    return before, after
