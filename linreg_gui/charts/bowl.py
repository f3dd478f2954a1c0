"""The cost against one parameter: a ball in a bowl, with the slope that moves it.

The bowl is cut through the leading run's θ, so the ball lies on it and the tangent is the true
partial derivative. When other parameters move too, the bowl itself sinks towards its final shape.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.bounds import PlotBounds, bowl_axis, bowl_spans
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, Colour, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import parameter_name, symbol_of
from linreg_gui.charts.marks import Layer, Mark, Polygons
from linreg_gui.charts.paths import RunCurve
from linreg_gui.charts.shapes import arrow, curve, star, start_rings
from linreg_gui.charts.slice_plot import SlicePlot
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges
from linreg_gui.charts.wrong_step import ring_key
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Slice

_TANGENT_REACH = 60
_BOWL_PEN, _TANGENT_PEN = Pen(MUTED, 1.6), Pen(INK, 1.5)


class BowlPlot(SlicePlot):
    controls = ("up",)

    def __init__(self, style: Style) -> None:
        super().__init__(style, ball_radius=5.5)
        self._current: Slice | None = None
        """Through the leading run's θ."""
        self._ranged_for: PlotBounds | None = None

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        self._index = index = bowl_axis(frame.view, frame.problem)
        self.update_slice((index,))
        if self.bounds is not self._ranged_for:
            self._ranged_for, self._ranges = self.bounds, bowl_spans(self.slice, self.bounds)
        self.paths.update(
            [RunCurve(r, lambda t: (t.thetas[:, index], t.costs), index) for r in runs]
        )
        run = self.leading_run
        self._current = frame.problem.slice((index,), run.now.theta) if run else None

    def axes(self) -> dict[Side, Axis]:
        return {"left": Axis("cost J"), "bottom": Axis(parameter_name(self.frame, self._index))}

    def ranges(self, width: float, height: float) -> Ranges:
        return self._ranges

    def layers(self) -> list[Layer]:
        return [
            Layer("bowl", list(self._bowl())),
            self.static_layer("final bowl", self.slice, self._final_bowl),
            self.paths.ahead(),
            Layer("landmarks", list(self._landmarks())),
            Layer("slope", list(self._slope())),
            self.paths.so_far(),
        ]

    def key(self) -> list[KeyEntry]:
        frame, entries = self.frame, []
        if frame.problem.size > 1:
            rest = symbol_of(frame, 1 - self._index) if frame.problem.size == 2 else "others"
            entries += [KeyEntry(f"{rest} as now", _BOWL_PEN)] * (self._current is not None)
            entries.append(KeyEntry(f"{rest} at best", EXACT_PEN))
        if self._current:
            slope = f" {number(float(self._current.slopes[0]), 3)}".replace(" -", " −")
            words = "slope" if frame.view.side_by_side else f"slope{slope}"
            entries.append(KeyEntry(words, _TANGENT_PEN, reserve="slope −8.88e-888"))
        return [*entries, *ring_key(self.runs)]

    def draggable_starts(self) -> Floats:
        plans = [each.run.plan for each in self.paths.curves]
        starts = [(plan.start[self._index], plan.first_cost) for plan in plans]
        return self.viewport.pixels(np.reshape(starts, (-1, 2)))

    def _outline(self, cost_slice: Slice) -> Floats:
        """The pixels of a slice, with the lasso's corner at zero kept sharp."""
        across = self.viewport.across
        values = np.sort(np.append(np.linspace(*across, 121), np.clip(0, *across)))
        with np.errstate(all="ignore"):
            costs = cost_slice.problem.minimum + cost_slice.excess(values[:, None])
        return self.viewport.pixels(np.column_stack([values, np.nan_to_num(costs, nan=np.inf)]))

    def _bowl(self) -> Iterator[Mark]:
        viewport = self.viewport
        if cost_slice := self._current if self.slice.problem.size > 1 else self.slice:
            outline = self._outline(cost_slice)
            if viewport.holds(outline).any():
                ground = [[viewport.width, viewport.height + 9], [0, viewport.height + 9]]
                below = np.vstack([outline.clip(-9, 1e4), ground])
                yield Polygons([below], self.shade(0.6), crisp=True)
            yield curve(viewport, outline, _BOWL_PEN)

    def _final_bowl(self) -> Iterator[Mark]:
        if self.slice.problem.size > 1:
            yield curve(self.viewport, self._outline(self.slice), EXACT_PEN)

    def _landmarks(self) -> Iterator[Mark]:
        viewport, starts = self.viewport, self.draggable_starts()[::-1]
        yield start_rings(starts[viewport.holds(starts)])
        lowest = viewport.pixels(np.array([self.slice.base[0], self.slice.problem.minimum]))
        if viewport.holds(lowest):
            yield star(lowest, self.style.zoom)

    def _slope(self) -> Iterator[Mark]:
        """The tangent at the ball, and an arrow as long as the next step."""
        if not (self._current and (run := self.leading_run)):
            return
        viewport, zoom, now, index = self.viewport, self.style.zoom, run.now, self._index
        ball = viewport.pixels(np.array([now.theta[index], now.cost]))
        if not viewport.holds(ball):
            return
        after = now.departure.after[0] if now.departure else now.theta
        with np.errstate(all="ignore"):
            angle = np.arctan(self._current.slopes[0] * viewport.pixel[0] / viewport.pixel[1])
            stride = (after[index] - now.theta[index]) / viewport.pixel[0]
        reach = _TANGENT_REACH * zoom * np.array([np.cos(angle), np.sin(angle)])
        yield curve(viewport, np.array([ball - reach, ball + reach]), _TANGENT_PEN)
        if 12 * zoom < abs(stride) < np.inf:
            yield from arrow(viewport, ball, np.array([stride, 0]), Colour(run.style.colour), zoom)
