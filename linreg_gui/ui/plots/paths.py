"""Runs as lines on any axes: solid up to the cursor, faint beyond it, and open to a click."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import spaced_along, until_gone
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.plots.layer import Layer, draw_ball
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.stroke import Stroke

Placing = Callable[[Trace], tuple[Any, Any]]
"""Gives each sample's x and y. NaN leaves a gap, and infinity is merely out of sight."""

_REACH = 7
_MOST_LISTED = 4


@dataclass(frozen=True, eq=False)
class Route:
    """One line. `place` is called again only when the run's trace or `key` changes."""

    run: RunFrame
    place: Placing
    key: Hashable = None
    """Whatever `place` depends on, besides the trace."""
    pen: QPen | None = None
    """The run's own, unless this is given."""
    detail: Callable[[Trace, int], str] | None = None
    """What the tooltip says of a sample, in place of its cost and θ."""


class Paths(Layer):
    """Make one in a pane, and call `draw` with each frame."""

    def __init__(self, pane: Pane, ball: float = 4) -> None:
        """`ball` is the radius of the marker at the cursor."""
        super().__init__(pane, depth=20)
        self.routes: Sequence[Route] = ()
        self.quiet = False
        """Set while something on top has a tooltip of its own."""
        self._ball = ball
        self._notation = "theta"
        self._strokes: dict[Hashable, Stroke] = {}
        self._ahead = Layer(pane, 10, self._paint_ahead)

    def draw(self, frame: Frame, routes: Sequence[Route]) -> None:
        self._notation, selected = frame.experiment.notation, frame.selected
        self.routes = sorted(routes, key=lambda route: route.run is selected)
        self._ahead.keep(tuple(map(self._identity, self.routes)))
        self.update()

    def strokes(self) -> list[Stroke]:
        """One for each route, as the axes now stand."""
        window, known = self.view, self._strokes
        names = [self._identity(route) for route in self.routes]
        self._strokes = {}
        for name, route in zip(names, self.routes, strict=True):
            stroke, trace = known.get(name), route.run.trace
            if stroke is None or stroke.window != window:
                points = _points(route, trace)
                if diverges(route.run):
                    points = until_gone(points, window)
                stroke = Stroke(points, trace.steps, window, self._pen(route), self.theme)
            self._strokes[name] = stroke
        return [self._strokes[name] for name in names]

    def cursor_points(self) -> Floats:
        """Where each route stands at the cursor, in the axes' coordinates."""
        points = [_points(route, as_trace(route.run.now))[0] for route in self.routes]
        return np.reshape(points, (-1, 2))

    def paint(self, painter: QPainter, _option: Any, widget: object = None) -> None:
        window = self.view
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        cursors = window.pixels(self.cursor_points())
        for route, stroke, cursor in zip(self.routes, self.strokes(), cursors, strict=True):
            stroke.paint_behind(painter, route.run.now.step, cursor, remember=widget is not None)
        for index in np.flatnonzero(window.holds(cursors)).tolist():
            colour = self._pen(self.routes[index]).color()
            draw_ball(painter, self.theme, cursors[index], colour, self._ball)

    def covered(self) -> Floats:
        """Pixels all along the lines, for words to keep clear of."""
        spots = [spaced_along(stroke.line.segments)[0] for stroke in self.strokes()]
        return np.concatenate([np.zeros((0, 2)), *spots])

    def sample_at(self, pixel: Floats) -> tuple[Route, int] | None:
        """The route within reach of a pixel, the uppermost of equals, and its nearest sample."""
        found, least = None, _REACH * self.theme.zoom
        for route, stroke in zip(self.routes, self.strokes(), strict=True):
            gap, sample = stroke.line.nearest(pixel)
            if gap <= least + 0.5:
                found, least = (route, sample), min(gap, least)
        return found

    def hoverEvent(self, event: Any) -> None:
        if self.quiet:
            return
        resting = not event.isExit() and event.buttons() == Qt.MouseButton.NoButton
        found = self.sample_at(np.array(tuple(event.pos()))) if resting else None
        self.tip(event, self._describe(*found) if found else "", Qt.CursorShape.PointingHandCursor)

    def mouseClickEvent(self, event: Any) -> None:
        if self.workspace is None or event.button() != Qt.MouseButton.LeftButton or event.double():
            return
        if found := self.sample_at(np.array(tuple(event.pos()))):
            event.accept()
            run, sample = found[0].run, found[1]
            self.workspace.look(step=int(run.trace.steps[sample]), selected=run.index)

    def _paint_ahead(self, painter: QPainter, _window: Viewport) -> None:
        for stroke in self.strokes():
            stroke.paint_ahead(painter, dashed=self.workspace is None)

    def _pen(self, route: Route) -> QPen:
        return route.pen or self.theme.run_pen(route.run.style.colour)

    def _identity(self, route: Route) -> Hashable:
        pen = route.pen
        look = (pen.color().rgba(), pen.widthF(), *pen.dashPattern()) if pen else None
        return route.run.trace, route.key, route.run.style.colour, look, diverges(route.run)

    def _describe(self, route: Route, sample: int) -> str:
        run, trace = route.run, route.run.trace
        heading = f"{run.label}\nStep {trace.steps[sample]:,}"
        if route.detail:
            return f"{heading}\n{route.detail(trace, sample)}"
        problem = run.plan.problem
        names = problem.symbols(self._notation)
        values = [("J", trace.costs[sample]), *zip(names, trace.thetas[sample], strict=True)]
        lines = [f"{name} = {number(float(value), 6)}" for name, value in values]
        return "\n".join([heading, *(lines if problem.size <= _MOST_LISTED else lines[:1])])


def diverges(run: RunFrame) -> bool:
    """As far as is known; a run that the worker has yet to finish is judged by theory."""
    if run.final:
        return run.final.status == "diverged"
    return run.plan.limit is not None and run.plan.alpha > run.plan.limit


def as_trace(now: Snapshot) -> Trace:
    return Trace(
        np.array([now.step]), now.theta[None], np.array([now.cost]), np.array([now.excess])
    )


def _points(route: Route, trace: Trace) -> Floats:
    with np.errstate(all="ignore"):
        return np.array(route.place(trace), dtype=float).T
