"""The cost against one parameter: a ball in a bowl, with the slope that moves it.

The bowl is cut through the leading run's θ, so the ball lies on it and the tangent is the true
partial derivative. When other parameters move too, the bowl itself sinks towards its final shape.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import Span, Window, clipped, segments_of
from linreg_gui.charts.territory import bowl_axis, bowl_spans
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Slice
from linreg_gui.ui.plots.landmarks import StartHandle, draw_arrow, draw_star, draw_start
from linreg_gui.ui.plots.layer import Layer, draw_apart, draw_joined, polygon, scalable
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.lettering import parameter_name, symbol_of
from linreg_gui.ui.plots.paths import Paths, Route
from linreg_gui.ui.plots.rings import shade
from linreg_gui.ui.plots.slice_pane import SlicePane, leading
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_TANGENT_REACH = 60


class BowlPane(SlicePane):
    controls = ("up",)

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.paths = Paths(self, ball=5.5)
        self.handle = StartHandle(self, self.paths)
        self.here: Slice | None = None
        """Through the leading run's θ."""
        self._layers = Layer(self, 1, self._paint_bowl), Layer(self, 15, self._paint_marks)
        self._final = Layer(self, 2, self._paint_final_bowl)
        self._leader: RunFrame | None = None
        self._starts = np.zeros((0, 2))
        self._framed: object = None
        self._spans: tuple[Span, Span] = ((0, 1), (0, 1))

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        index = bowl_axis(frame.view, frame.problem)
        cut, shown = self.survey(frame, (index,))
        if shown is not self._framed:
            self._framed, self._spans = shown, bowl_spans(cut, shown)
        self.name_axes(parameter_name(frame, index), "cost J")
        self.hold_view(*self._spans)
        self.paths.draw(
            frame, [Route(r, lambda t: (t.thetas[:, index], t.costs), index) for r in runs]
        )
        plans = [route.run.plan for route in reversed(self.paths.routes)]
        self._starts = np.reshape([(plan.start[index], plan.first_cost) for plan in plans], (-1, 2))
        self.handle.put([plan.start for plan in plans], (index,), self._starts)
        self._leader = leader = leading(frame, runs)
        self.here = frame.problem.slice((index,), leader.now.theta) if leader else None
        self._final.keep(cut)
        for layer in self._layers:
            layer.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        entries = []
        if frame.problem.size > 1:
            rest = "others"
            if frame.problem.size == 2 and self.cut:
                rest = symbol_of(frame, 1 - self.cut.axes[0])
            entries += [Entry(f"{rest} as now", self._bowl_pen())] * (self.here is not None)
            entries.append(Entry(f"{rest} at best", self.theme.exact_pen()))
        if self.here:
            slope = "" if frame.view.side_by_side else f" {number(float(self.here.slopes[0]), 3)}"
            words = f"slope{slope}".replace(" -", " −")
            entries.append(Entry(words, self._tangent_pen(), reserve="slope −8.88e-888"))
        return entries

    def _bowl_pen(self) -> QPen:
        return self.theme.pen(self.theme.muted, 1.6)

    def _tangent_pen(self) -> QPen:
        return self.theme.pen(self.theme.ink, 1.5)

    def _paint_bowl(self, painter: QPainter, window: Window) -> None:
        if self.cut is None:
            return
        if bowl := self.here if self.cut.problem.size > 1 else self.cut:
            curve = bowl_curve(bowl, window)
            ground = [[window.width, window.height + 9], [0, window.height + 9]]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(shade(self.theme, 0.6))
            if window.holds(curve).any():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.drawPolygon(polygon(np.vstack([curve.clip(-9, 1e4), ground])))
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(scalable(self._bowl_pen()))
            draw_joined(painter, clipped(segments_of(curve), window)[0])

    def _paint_final_bowl(self, painter: QPainter, window: Window) -> None:
        if self.cut and self.cut.problem.size > 1:
            painter.setPen(scalable(self.theme.exact_pen()))
            draw_joined(painter, clipped(segments_of(bowl_curve(self.cut, window)), window)[0])

    def _paint_marks(self, painter: QPainter, window: Window) -> None:
        if self.cut is None:
            return
        theme, starts = self.theme, window.pixels(self._starts)
        for pixel in starts[window.holds(starts)]:
            draw_start(painter, theme, pixel)
        lowest = window.pixels(np.array([self.cut.base[0], self.cut.problem.minimum]))
        if window.holds(lowest):
            draw_star(painter, theme, lowest)
        if self.here and self._leader:
            now, index = self._leader.now, self.here.axes[0]
            ball = window.pixels(np.array([now.theta[index], now.cost]))
            if window.holds(ball):
                self._paint_tangent(painter, window, ball, float(self.here.slopes[0]))
            if window.holds(ball) and now.departure:
                with np.errstate(all="ignore"):
                    stride = (now.departure.after[0, index] - now.theta[index]) / window.pixel[0]
                if 12 * theme.zoom < abs(stride) < np.inf:
                    colour = theme.run_colour(self._leader.style.colour)
                    draw_arrow(painter, theme, window, ball, np.array([stride, 0]), colour)

    def _paint_tangent(self, painter: QPainter, window: Window, ball: Floats, slope: float) -> None:
        with np.errstate(all="ignore"):
            angle = np.arctan(slope * window.pixel[0] / window.pixel[1])
        reach = _TANGENT_REACH * self.theme.zoom * np.array([np.cos(angle), np.sin(angle)])
        painter.setPen(scalable(self._tangent_pen()))
        draw_apart(painter, clipped(np.array([[ball - reach, ball + reach]]), window)[0])


def bowl_curve(cut: Slice, window: Window) -> Floats:
    """The pixels of a one-parameter slice, with the lasso's corner at zero kept sharp."""
    values = np.sort(np.append(np.linspace(*window.across, 121), np.clip(0, *window.across)))
    with np.errstate(all="ignore"):
        costs = np.nan_to_num(cut.problem.minimum + cut.excess(values[:, None]), nan=np.inf)
    return window.pixels(np.column_stack([values, costs]))
