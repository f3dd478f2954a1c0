"""The cost surface in three dimensions, with the paths on it. Dragging turns it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.bounds import chosen_axes
from linreg_gui.charts.colours import ACCENT, MUTED, PANEL, PAPER, RULE, Pen, fine_pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import parameter_name
from linreg_gui.charts.marks import Layer, Lines, Mark, Polygons
from linreg_gui.charts.paths import RunCurve
from linreg_gui.charts.plot import DragHandler, Editor, Hint
from linreg_gui.charts.shapes import star, start_rings
from linreg_gui.charts.slice_plot import SlicePlot
from linreg_gui.charts.style import Style
from linreg_gui.charts.surface_angle import best_azimuth
from linreg_gui.charts.surface_axes import SurfaceAxes
from linreg_gui.charts.surface_mesh import FLOOR, HEIGHT, Camera, SurfaceMesh
from linreg_gui.charts.viewport import Ranges
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.experiment.view import View
from linreg_gui.optimize.trace import Trace

_DEGREES_A_PIXEL = 0.45
_DEGREES_A_KEY = 5
_WIDEST = 1.9
"""How much the picture may be stretched sideways to use its room."""
_WIDEST_ON_AN_EDGE = 90
_LIGHT = np.array([-0.45, 0.7, 0.55])
_TINT = MUTED.mixed(ACCENT, 0.55)
_SHADES = 64
"""Tiles of one shade are drawn together, so there are only so many from paper to full tint."""


class SurfacePlot(SlicePlot):
    controls = ("across", "up")

    mesh: SurfaceMesh

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._meshed_for: object = None
        self._angled_for: object = None
        self._azimuth = 0.0
        """Until the user turns the surface."""

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        self.update_slice(chosen_axes(frame.view, frame.problem))
        if (subject := (self.slice, self.bounds)) != self._meshed_for:
            self._meshed_for, self.mesh = subject, SurfaceMesh(*subject)
        if self._angled_for is not self.bounds:
            starts = [run.plan.start for run in frame.visible]
            self._angled_for = self.bounds
            self._azimuth = best_azimuth(self.mesh, starts, View().elevation)
        azimuth = self._azimuth if frame.view.azimuth is None else frame.view.azimuth
        self.camera = camera = Camera(azimuth, frame.view.elevation)
        mesh, axes = self.mesh, list(self.slice.axes)

        def coordinates(trace: Trace) -> tuple[Floats, Floats]:
            points = camera.project(mesh.lift(trace.thetas[:, axes]))
            return points[:, 0], points[:, 1]

        self.paths.update([RunCurve(run, coordinates, (mesh, camera)) for run in runs])

    def axes(self) -> dict[Side, Axis]:
        return {}

    def ranges(self, width: float, height: float) -> Ranges:
        """Room for the box, and for the words around it."""
        camera, zoom, radius = self.camera, self.style.zoom, math.sqrt(2)
        heights = camera.project(np.vstack([self.mesh.rim[:, 0], FLOOR, camera.upright]))[:, 1]
        low, high = float(heights.min()), float(heights.max())
        highest = min(self.slice.problem.minimum + self.mesh.top, 999_999)
        left = max(54 * zoom, self.style.width(f"{highest:,.0f}") + 26 * zoom)
        right, below, above = 12 * zoom, 26 * zoom, 8 * zoom
        width, height = max(width - left - right, 20), max(height - below - above, 20)
        up = min(height / (high - low), 1.3 * width / 2 / radius)
        across = min(width / 2 / radius, _WIDEST * up)
        middle = (low + high) / 2
        return (
            (-(width / 2 + left) / across, (width / 2 + right) / across),
            (middle - (height / 2 + below) / up, middle + (height / 2 + above) / up),
        )

    def key(self) -> list[KeyEntry]:
        """A figure spells out here the names that are too long for an edge."""
        names = (parameter_name(self.frame, index) for index in self.slice.axes)
        return [*(KeyEntry(name) for name in names if self._on_edge(name) != name), *super().key()]

    def _on_edge(self, name: str) -> str:
        stays = self.style.interactive or self.style.width(name) <= _WIDEST_ON_AN_EDGE
        return name if stays else name.partition(":")[0]

    def layers(self) -> list[Layer]:
        edges = (self._on_edge(parameter_name(self.frame, index)) for index in self.slice.axes)
        names = (*edges, "cost J")
        key = self.mesh, self.camera, names
        return [
            self.static_layer("surface", key, lambda: self._surface(names)),
            self.paths.ahead(),
            Layer("starts", list(self._starts())),
            Layer("minimum", list(self._minimum())),
            self.paths.so_far(),
        ]

    def hover(self, pixel: Floats) -> Hint | None:
        return self.paths.hover(pixel) or Hint("grab")

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler:
        def turn(to: Floats) -> None:
            nonlocal pixel
            self._turn(editor, *((to - pixel) * _DEGREES_A_PIXEL).tolist())
            pixel = to

        return turn

    def arrow_key(self, across: int, up: int, editor: Editor) -> bool:
        self._turn(editor, _DEGREES_A_KEY * across, -_DEGREES_A_KEY * up)
        return True

    def _pixels(self, places: Floats) -> Floats:
        """For places in the box, (…, 3)."""
        with np.errstate(all="ignore"):
            return self.viewport.pixels(self.camera.project(places)).clip(-3e4, 3e4)

    def _surface(self, names: Sequence[str]) -> list[Mark]:
        mesh, pixels, minimum = self.mesh, self._pixels, self.slice.problem.minimum
        floor = Polygons([pixels(FLOOR)], PAPER.mixed(PANEL, 0.6), Pen(RULE))
        axes = SurfaceAxes(self.style, self.viewport, self.camera, pixels)
        spans = [*self.bounds.spans, (minimum, minimum + mesh.top)]
        return [
            Layer("floor", [floor, Lines(pixels(mesh.contours * (1, 1, 0)), Pen(RULE, 0))]),
            Layer("tiles", list(self._tiles())),
            Layer("contours", [Lines(pixels(mesh.contours), fine_pen(PAPER.mixed(MUTED, 0.62)))]),
            Layer("rim", [Lines(pixels(mesh.rim), Pen(MUTED, 1.2), joined=True)]),
            Layer("axes", list(axes.marks(spans, names))),
        ]

    def _tiles(self) -> Iterator[Mark]:
        """On a convex sheet only the underside can hide anything, so it is glass, and goes last."""
        mesh = self.mesh
        pixels, facing = self._pixels(mesh.tiles), mesh.normals @ self.camera.axes.T
        inside = facing[:, 2] > 0
        depths = 1 - np.sqrt(mesh.tiles[..., 2].mean(axis=1) / HEIGHT).clip(0, 1)
        unlit = (1 - facing @ _LIGHT).clip(0, 1)
        shares = 0.05 + 0.24 * depths + 0.16 * (1 - unlit if self.style.dark else unlit)
        shares = (shares * _SHADES).round() / _SHADES
        for share in np.unique(shares[inside]).tolist():
            yield Polygons(
                pixels[inside & (shares == share)], PAPER.mixed(_TINT, share), crisp=True
            )
        yield Polygons(pixels[~inside], _TINT.faded(0.24), crisp=True)

    def _starts(self) -> Iterator[Mark]:
        starts = np.reshape([run.plan.start[list(self.slice.axes)] for run in self.runs], (-1, 2))
        pixels = self._pixels(self.mesh.lift(starts))
        yield start_rings(pixels[self.viewport.holds(pixels)])

    def _minimum(self) -> Iterator[Mark]:
        pixel = self._pixels(self.mesh.lift(self.slice.base))
        if self.viewport.holds(pixel) and not self.frame.hides_solution():
            yield star(pixel, self.style.zoom)

    def _turn(self, editor: Editor, right: float, down: float) -> None:
        view = editor.view
        azimuth = self._azimuth if view.azimuth is None else view.azimuth
        editor.look(
            azimuth=round((azimuth - right + 180) % 360 - 180, 2),
            elevation=round(min(max(view.elevation + down, 0.0), 90.0), 2),
        )
