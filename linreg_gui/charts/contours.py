"""The cost surface from above: its level sets, and each run's path across them."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.basics.rounding import significant
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.bounds import chosen_axes, overshoots
from linreg_gui.charts.colours import INK, MUTED, PAPER, Colour, fine_pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import LabelPlacer, parameter_name
from linreg_gui.charts.levels import Contour, contour_at, contours_in, label_places
from linreg_gui.charts.marks import Layer, Lines, Mark, Polygons, Text
from linreg_gui.charts.paths import RunCurve
from linreg_gui.charts.penalty_region import region_key, region_marks, region_outline
from linreg_gui.charts.shapes import START_RADIUS, arrow, star, start_rings
from linreg_gui.charts.slice_plot import SlicePlot
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.experiment.frame import Frame, RunFrame

_ROOM_FOR_WORDS = 100
_ARROW = 30
"""The pixels to which a shorter step is enlarged."""
_COST_FONT = Font(10)


class ContourPlot(SlicePlot):
    controls = ("across", "up", "equal_axes")

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._starts = np.zeros((0, 2))
        self._settled_traces: object = None
        self._through: tuple[object, Floats] = None, np.zeros((0, 2, 2))
        self._slice_at_rest: object = None
        self._landmark_boxes: list[Box] = []
        self._cost_boxes: list[Box] = []

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        axes = across, up = chosen_axes(frame.view, frame.problem)
        self.update_slice(axes, variant=frame.view.equal_axes)
        if self.zoomed_to is None:
            self.equal_axes = frame.view.equal_axes or self.prefers_equal_axes()
        self.paths.update(
            [RunCurve(run, lambda t: (t.thetas[:, across], t.thetas[:, up]), axes) for run in runs]
        )
        starts = [curve.run.plan.start[[across, up]] for curve in self.paths.curves]
        self._starts = np.reshape(starts, (-1, 2))
        # Words make way for the paths once those have stopped changing.
        if frame.hides:
            self._settled_traces = None
        elif frame.settled and not frame.request.dragging:
            self._settled_traces = tuple(run.trace for run in runs)

    def prefers_equal_axes(self) -> bool:
        """Normalized features make round contours, which should look round if they can."""
        across, up = self.bounds.high - self.bounds.low
        return self.frame.problem.model.scale != "none" and bool(up / 3 < across < 5 * up)

    def also_framed(self) -> Sequence[Floats]:
        """Raw weights may differ so much in size that a whole circle would hide the path."""
        whole = self.frame.problem.model.scale != "none" and not self.frame.hides
        return [self.penalty_region()] if whole else []

    def penalty_region(self) -> Floats:
        """Its outline, which passes through the minimum; empty if there is none to show."""
        shown = self.frame.problem.model.penalized and not self.frame.hides_solution()
        return region_outline(self.slice) if shown else np.zeros((0, 2))

    def key(self) -> list[KeyEntry]:
        return [*(region_key() if len(self.penalty_region()) else ()), *super().key()]

    def axes(self) -> dict[Side, Axis]:
        across, up = (parameter_name(self.frame, index) for index in self.slice.axes)
        return {"left": Axis(up), "bottom": Axis(across)}

    def ranges(self, width: float, height: float) -> Ranges:
        across, up = self.bounds.spans
        return across, up

    def layers(self) -> list[Layer]:
        settled = self.slice, self._settled_traces, self.frame.hides, self.frame.hides_solution()
        # Contours that were first drawn under the hand are drawn again, finely, when it lets go.
        if not self.frame.request.dragging:
            self._slice_at_rest = self.slice
        # First, since the words that move make way for these.
        landmarks = self.static_layer(
            "landmarks", (settled, self._starts.tobytes()), self._landmarks
        )
        return [
            self.static_layer("contours", (settled, self._slice_at_rest), self._contours),
            self.static_layer("penalty", (settled, self._slice_at_rest), self._penalty),
            Layer("current contour", list(self._current_contour())),
            self.paths.ahead(),
            landmarks,
            self.paths.so_far(),
            Layer("next step", list(self._next_step())),
        ]

    def draggable_starts(self) -> Floats:
        return self.viewport.pixels(self._starts)

    @property
    def _has_room(self) -> bool:
        size = min(self.viewport.width / 1.5, self.viewport.height)
        return size > _ROOM_FOR_WORDS * math.sqrt(self.style.zoom)

    def _minima(self) -> Floats:
        """The pixel of the minimum, and then of the unpenalized one if that is another."""
        if self.frame.hides_solution():
            return np.zeros((0, 2))
        problems = dict.fromkeys([self.slice.problem, self.slice.problem.unpenalized])
        return self.viewport.pixels(np.array([p.optimum[list(self.slice.axes)] for p in problems]))

    def _contours(self) -> Iterator[Mark]:
        viewport = self.viewport
        contours = contours_in(self.as_drawn(self.slice), viewport, not self.frame.hides_solution())
        shades = {each: self.shade((k + 1) / len(contours)) for k, each in enumerate(contours)}
        # The lines hide the bands' edges, and smoothing those would take most of the time.
        yield Polygons([viewport.box.corners], self.shade(0), crisp=True)
        for contour, shade in shades.items():
            yield Polygons([contour.outline], shade, crisp=True)
        for contour, shade in shades.items():
            yield Lines(contour.segments(viewport), fine_pen(shade.mixed(MUTED, 0.36)))
        # Costs on a bowl that is changing under the hand would only flicker.
        # With more parameters they are not the costs of the paths that cross them, so are left off.
        if self._has_room and not self.frame.request.dragging and self.slice.problem.size == 2:
            yield from self._cost_labels(shades)

    def _penalty(self) -> Iterator[Mark]:
        if len(outline := self.penalty_region()):
            problem = self.slice.problem
            error = problem.unpenalized.slice(self.slice.axes, problem.optimum)
            yield from region_marks(outline, self.as_drawn(error), self.viewport)

    def _cost_labels(self, shades: dict[Contour, Colour]) -> Iterator[Mark]:
        measured = {each: self.style.measure(each.label, _COST_FONT) for each in shades}
        sizes = {each: (size.width + 6, size.cap_height + 4) for each, size in measured.items()}
        places = label_places(list(shades), self.viewport, self._avoided(), list(sizes.values()))
        for contour, (x, y), angle in places:
            box, shade = Box.around(x, y, *sizes[contour]), shades[contour]
            yield Text(
                contour.label, box, MUTED, _COST_FONT, angle=angle, backing=shade, corner_radius=0
            )

    def _settled_paths(self) -> Floats:
        """Pixels along the paths or, while their end is hidden, along the way that they set out."""
        if not self.frame.hides_solution():
            return self.paths.covered()
        problem, axes = self.slice.problem, list(self.slice.axes)
        starts = np.reshape([run.plan.start for run in self.runs], (-1, problem.size))
        ways = np.linspace(starts[:, axes], overshoots(problem, starts)[:, axes], 40)
        return self.viewport.pixels(ways.reshape(-1, 2))

    def _avoided(self) -> Floats:
        """Pixels along the paths and around the landmarks, at most one in each small cell."""
        landmarks = np.concatenate([self.viewport.pixels(self._starts), self._minima()])
        around = np.array([(x, y) for x in (-45, -20, 0, 20, 45) for y in (-14, 0, 14)])
        near = (landmarks[:, None] + around * self.style.zoom).reshape(-1, 2)
        every = np.concatenate([near, self._settled_paths()])
        cells = np.array([*{*((every[self.viewport.holds(every)] // 6) @ (1, 1j)).tolist()}])
        return np.column_stack([6 * cells.real + 3, 6 * cells.imag + 3])

    def _landmarks(self) -> Iterator[Mark]:
        viewport, zoom, minima = self.viewport, self.style.zoom, self._minima()
        starts = np.reshape(sorted({*map(tuple, viewport.pixels(self._starts).tolist())}), (-1, 2))
        starts = starts[viewport.holds(starts)]
        yield start_rings(starts)
        seen = np.flatnonzero(viewport.holds(minima)).tolist()
        for index in reversed(seen):
            yield star(minima[index], zoom, hollow=index > 0)
        if not self._has_room:
            return
        avoided = np.concatenate([minima, starts, self._settled_paths()])
        placer = LabelPlacer(self.style, viewport, avoided)
        placer.reserve(np.vstack([minima[seen], starts]), 6 * zoom)
        names = ["a minimum" if self.slice.problem.singular else "minimum", "without penalty"]
        named = [(names[k], minima[k]) for k in seen] + [("start", at) for at in starts[:1]]
        for name, pixel in named:
            backing = self.shade(0.4 if name == "start" else 0.85).faded(0.85)
            placer.add_beside(name, pixel, (START_RADIUS + 2) * zoom, INK, backing)
        self._landmark_boxes = placer.taken
        yield from placer.labels

    def _current_contour(self) -> Iterator[Mark]:
        """The true level set through the leading run's θ, wherever its other parameters are."""
        self._cost_boxes = []
        if (run := self.leading_run) is None:
            return
        viewport, theta, axes = self.viewport, run.now.theta, self.slice.axes
        ball, lowest = viewport.pixels(np.array([theta[list(axes)], self.slice.base]))
        if viewport.holds(ball) and math.dist(ball, lowest) > 1:
            # It is one of the contours, only darker. A run's colour would make it a path.
            pen = fine_pen(PAPER.mixed(MUTED, 0.8))
            # Under the other losses it is slow to find, and is left out while the hand moves.
            if self.slice.problem.objective.loss.quadratic or not self.frame.request.dragging:
                yield Lines(self._contour_through(theta), pen)
            if self.slice.problem.size > 2 and self._has_room:
                placer = LabelPlacer(self.style, viewport, np.vstack([ball, self.paths.covered()]))
                placer.taken += self._landmark_boxes
                words, backing = f"J = {number(run.now.cost)}", self.shade(0.5).faded(0.85)
                placer.add_beside(words, ball, 9 * self.style.zoom, INK, backing)
                self._cost_boxes = placer.taken
                yield from placer.labels

    def _contour_through(self, theta: Floats) -> Floats:
        """Its segments. They are kept, since a run that is still being worked out redraws often."""
        viewport = self.viewport
        key = self.slice, theta.tobytes(), viewport, self.frame.request.dragging
        if key != self._through[0]:
            here = self.as_drawn(self.slice.problem.slice(self.slice.axes, theta))
            self._through = key, contour_at(here, viewport, here.height).segments(viewport)
        return self._through[1]

    def _next_step(self) -> Iterator[Mark]:
        now = self.leading_run.now if self.leading_run else None
        if not (now and now.departure) or now.status == "converged":
            return
        viewport, zoom, axes = self.viewport, self.style.zoom, list(self.slice.axes)
        tail = viewport.pixels(now.theta[axes])
        with np.errstate(all="ignore"):
            stride = (now.departure.after[0] - now.theta)[axes] / viewport.pixel
            length = float(np.hypot(*stride))
        if not (viewport.holds(tail) and 1e-12 < length < np.inf):
            return
        # An enlarged step must not seem to overshoot the minimum.
        left = float(np.hypot(*(viewport.pixels(self.slice.base) - tail))) - 8 * zoom
        factor = min(_ARROW * zoom, left) / length
        factor = factor if factor > 1.5 else 1.0
        if factor * length < 13 * zoom:
            return
        yield from arrow(viewport, tail, factor * stride, INK, zoom)
        if factor > 1 and self._has_room:
            shaft = tail + np.linspace(-1, 2, 16)[:, None] * factor * stride
            placer = LabelPlacer(self.style, viewport, np.vstack([shaft, self.paths.covered()]))
            placer.taken += self._landmark_boxes + self._cost_boxes
            backing = self.shade(0.7).faded(0.85)
            words = f"next step ×{_roughly(factor)}"
            placer.add_beside(words, shaft[8], 9 * zoom, MUTED, backing, reach=7)
            yield from placer.labels


def _roughly(factor: float) -> str:
    if factor < 1e4:
        return number(significant(factor, 2))
    return f"{Decimal(factor):.0e}".replace("+", "")
