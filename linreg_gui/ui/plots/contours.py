"""The cost surface from above: its level sets, and each run's path across them."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.levels import ring_at
from linreg_gui.charts.polyline import Window
from linreg_gui.charts.territory import Territory, chosen_axes
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.ui.plots.landmarks import (
    START_RADIUS,
    StartHandle,
    draw_arrow,
    draw_star,
    draw_start,
)
from linreg_gui.ui.plots.layer import Layer, blend, draw_apart, fine_pen
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.lettering import Letterer, parameter_name
from linreg_gui.ui.plots.paths import Paths, Route
from linreg_gui.ui.plots.rings import paint_rings, shade
from linreg_gui.ui.plots.slice_pane import SlicePane, held_note, leading
from linreg_gui.ui.theme import Theme, faded
from linreg_gui.workspace.workspace import Workspace

_ROOM_FOR_WORDS = 100
_ARROW = 30
"""The pixels to which a shorter step is enlarged."""


class ContourPane(SlicePane):
    controls = ("across", "up", "equal_axes")

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.paths = Paths(self)
        self.handle = StartHandle(self, self.paths)
        self._rings = Layer(self, 1, self._paint_rings)
        self._contour = Layer(self, 5, self._paint_contour)
        self._landmarks = Layer(self, 15, self._paint_landmarks)
        self._arrow = Layer(self, 25, self._paint_arrow)
        self._starts = np.zeros((0, 2))
        self._leader: RunFrame | None = None
        self._settled_on: object = None
        self._dragging = False
        self._taken: list[QRectF] = []

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        axes = across, up = chosen_axes(frame.view, frame.problem)
        cut, shown = self.survey(frame, axes, style=frame.view.equal_axes)
        self.name_axes(parameter_name(frame, across), parameter_name(frame, up))
        if not self.moved_by_hand:
            equal = frame.view.equal_axes or self.prefers_equal_axes(frame, shown)
            if equal != bool(self.vb.state["aspectLocked"]):
                self.vb.setAspectLocked(equal)
                self._held = None
        self.hold_view(*shown.spans)
        routes = [
            Route(run, lambda t: (t.thetas[:, across], t.thetas[:, up]), axes) for run in runs
        ]
        self.paths.draw(frame, routes)
        starts = [route.run.plan.start for route in reversed(self.paths.routes)]
        self._starts = np.reshape([start[[across, up]] for start in starts], (-1, 2))
        self.handle.put(starts, axes, self._starts)
        self._leader = leading(frame, runs)
        # Words make way for the paths once those have stopped changing.
        self._dragging = frame.request.dragging
        if frame.settled and not self._dragging:
            self._settled_on = tuple(run.trace for run in runs)
        self._rings.keep((cut, self._settled_on))
        self._landmarks.keep((cut, self._settled_on, self._starts.tobytes()))

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        return held_note(frame)

    def prefers_equal_axes(self, frame: Frame, shown: Territory) -> bool:
        """Normalized features make round contours, which should look round if they can."""
        across, up = shown.high - shown.low
        return frame.problem.model.scale != "none" and bool(up / 3 < across < 5 * up)

    def _avoided(self, window: Window) -> Floats:
        """Pixels along the paths, and at the landmarks."""
        marks = window.pixels(np.concatenate([self._starts, self._minima()]))
        around = np.array([(x, y) for x in (-45, -20, 0, 20, 45) for y in (-14, 0, 14)])
        marks = (marks[:, None] + around * self.theme.zoom).reshape(-1, 2)
        every = np.concatenate([marks, self.paths.covered()])
        cells = np.array([*{*((every[window.holds(every)] // 6) @ (1, 1j)).tolist()}], complex)
        return np.column_stack([6 * cells.real + 3, 6 * cells.imag + 3])

    def _minima(self) -> Floats:
        if self.cut is None:
            return np.zeros((0, 2))
        problems = dict.fromkeys([self.cut.problem, self.cut.problem.unpenalized])
        return np.array([problem.optimum[list(self.cut.axes)] for problem in problems])

    def _has_room(self, window: Window) -> bool:
        return min(window.width / 1.5, window.height) > _ROOM_FOR_WORDS * math.sqrt(self.theme.zoom)

    def _paint_rings(self, painter: QPainter, window: Window) -> None:
        if self.cut:
            # Costs on a bowl that is changing under the hand would only flicker.
            labelled = self._has_room(window) and not self._dragging
            avoided = self._avoided(window) if labelled else None
            paint_rings(painter, self.theme, window, self.cut, avoided)

    def _paint_landmarks(self, painter: QPainter, window: Window) -> None:
        if self.cut is None:
            return
        theme, minima = self.theme, window.pixels(self._minima())
        starts = np.reshape(sorted({*map(tuple, window.pixels(self._starts).tolist())}), (-1, 2))
        starts = starts[window.holds(starts)]
        for pixel in starts:
            draw_start(painter, theme, pixel)
        names = ["a minimum" if self.cut.problem.singular else "minimum", "without penalty"]
        seen = np.flatnonzero(window.holds(minima)).tolist()
        for index in reversed(seen):
            draw_star(painter, theme, minima[index], hollow=index > 0)
        if self._has_room(window):
            avoided = np.concatenate([minima, starts, self.paths.covered()])
            letterer = Letterer(painter, theme, window, avoided)
            letterer.reserve(np.vstack([minima[seen], starts]), 6 * theme.zoom)
            self._taken = letterer.taken
            named = [(names[k], minima[k]) for k in seen] + [("start", at) for at in starts[:1]]
            for name, pixel in named:
                letterer.backing = faded(shade(theme, 0.4 if name == "start" else 0.85), 0.85)
                letterer.beside(name, pixel, (START_RADIUS + 2) * theme.zoom, theme.ink)

    def _paint_contour(self, painter: QPainter, window: Window) -> None:
        """The true level set through the leading run's θ, wherever its other parameters are."""
        if not (self.cut and self._leader):
            return
        theta = self._leader.now.theta
        ball, lowest = window.pixels(np.array([theta[list(self.cut.axes)], self.cut.base]))
        if window.holds(ball) and math.dist(ball, lowest) > 1:
            here = self.cut.problem.slice(self.cut.axes, theta)
            colour = self.theme.run_colour(self._leader.style.colour)
            painter.setPen(fine_pen(blend(self.theme.paper, colour, 0.7), self.theme.zoom))
            draw_apart(painter, ring_at(here, window, here.height).segments(window))

    def _paint_arrow(self, painter: QPainter, window: Window) -> None:
        now = self._leader.now if self._leader else None
        if not (self.cut and now and now.departure) or now.status == "converged":
            return
        theme, axes = self.theme, list(self.cut.axes)
        tail = window.pixels(now.theta[axes])
        with np.errstate(all="ignore"):
            stride = (now.departure.after[0] - now.theta)[axes] / window.pixel
            if not (window.holds(tail) and 1e-12 < np.hypot(*stride) < np.inf):
                return
        length = float(np.hypot(*stride))
        # An enlarged step must not seem to overshoot the minimum.
        left = float(np.hypot(*(window.pixels(self.cut.base) - tail))) - 8 * theme.zoom
        factor = max(1.0, min(_ARROW * theme.zoom, left) / length)
        factor = factor if factor > 1.5 else 1.0
        if factor * length < 13 * theme.zoom:
            return
        draw_arrow(painter, theme, window, tail, factor * stride, theme.ink)
        if factor > 1 and self._has_room(window):
            shaft = tail + np.linspace(-1, 2, 16)[:, None] * factor * stride
            letterer = Letterer(painter, theme, window, shaft)
            letterer.backing, letterer.taken = faded(shade(theme, 0.7), 0.85), list(self._taken)
            letterer.beside(f"next step ×{_roughly(factor)}", shaft[8], 9 * theme.zoom, theme.muted)


def _roughly(factor: float) -> str:
    return (
        number(float(f"{factor:.2g}"))
        if factor < 1e4
        else f"{Decimal(factor):.0e}".replace("+", "")
    )
