"""A slice of the cost as a sheet in a box, and that box as seen from some direction."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.bounds import PlotBounds
from linreg_gui.charts.levels import contours_in
from linreg_gui.charts.polyline import segments_of
from linreg_gui.charts.viewport import Viewport
from linreg_gui.model.problem import Slice

HEIGHT = 1.35
"""The box runs from −1 to 1 along each parameter, and from 0 to this in cost."""
FLOOR = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
_CELLS = 24
_FEW_ROWS = 20
"""Up to this many, each row's crease in a kinked surface shows, so it gets a finer mesh."""
_CONTOUR_PIXELS = 400


@dataclass(frozen=True)
class Camera:
    """In degrees: how far round from the first parameter's axis, and how far above the floor."""

    azimuth: float
    elevation: float

    @cached_property
    def axes(self) -> Floats:
        """Rightwards, upwards and towards the eye, one a row."""
        turn, tilt = math.radians(self.azimuth), math.radians(self.elevation)
        ahead, above = np.array([math.cos(turn), math.sin(turn), 0]), np.array([0, 0, 1.0])
        right = np.cross(above, ahead)
        eye = math.cos(tilt) * ahead + math.sin(tilt) * above
        return np.array([right, np.cross(eye, right), eye])

    @cached_property
    def upright(self) -> Floats:
        """The two ends of the box's leftmost edge."""
        foot = FLOOR[(FLOOR @ self.axes[0]).argmin()]
        return np.array([foot, foot + np.array([0, 0, HEIGHT])])

    def project(self, places: Floats) -> Floats:
        """(…, 3) to (…, 2)."""
        return np.asarray(places @ self.axes[:2].T)


class SurfaceMesh:
    """A slice of the cost within some bounds, scaled to fill the box."""

    def __init__(self, cost_slice: Slice, bounds: PlotBounds) -> None:
        self.slice, self.bounds = cost_slice, bounds
        self._middle, self._half = (bounds.low + bounds.high) / 2, (bounds.high - bounds.low) / 2
        corners = cost_slice.excess(self._middle + FLOOR[:, :2] * self._half)
        self.top = float(np.nan_to_num(corners).max()) or 1.0
        """The highest cost above the minimum; being convex, the sheet has it at a corner."""
        problem = cost_slice.problem
        creased = not problem.objective.loss.smooth and problem.training.rows <= _FEW_ROWS
        ticks = np.linspace(-1, 1, (2 if creased else 1) * _CELLS + 1)
        grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
        self.vertices = self.lift(self._middle + grid * self._half)
        """(cells + 1, cells + 1, 3)"""

    @np.errstate(all="ignore")
    def lift(self, points: Floats) -> Floats:
        """Lay values of the two parameters, (…, 2), on the sheet."""
        heights = (
            np.nan_to_num(self.slice.excess(points) / self.top, nan=1e300).clip(0, 1e300) * HEIGHT
        )
        return np.concatenate([(points - self._middle) / self._half, heights[..., None]], axis=-1)

    @cached_property
    def tiles(self) -> Floats:
        """(count, 4 corners, 3), anticlockwise from above."""
        vertices = self.vertices
        corners = [vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1]]
        return np.stack(corners, axis=2).reshape(-1, 4, 3)

    @cached_property
    def normals(self) -> Floats:
        """Each tile's, of unit length and pointing into the bowl."""
        tiles = self.tiles
        normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
        return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))

    @cached_property
    def rim(self) -> Floats:
        """The sheet's edge, as segments of (count, 2 ends, 3)."""
        vertices = self.vertices
        edge = np.concatenate(
            [vertices[0], vertices[1:, -1], vertices[-1, -2::-1], vertices[-2::-1, 0]]
        )
        return np.stack([edge[:-1], edge[1:]], axis=1)

    @cached_property
    def contours(self) -> Floats:
        """Level sets on the sheet, as segments likewise."""
        across, up = self.bounds.spans
        viewport = Viewport(across, up, _CONTOUR_PIXELS, _CONTOUR_PIXELS)
        lines = [ring.segments(viewport) for ring in contours_in(self.slice, viewport)]
        pixels = np.concatenate([segments_of(np.zeros((0, 2))), *lines])
        return self.lift(viewport.points(pixels.clip(0, _CONTOUR_PIXELS)))
