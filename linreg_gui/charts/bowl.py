"""The cost against one parameter: a ball in a bowl, with the slope that moves it.

The bowl is cut through the leading run's θ, so the ball lies on it. When other parameters move too,
the bowl itself sinks towards its final shape. The tangent and the arrow are those of the step that
This step works out, so they start where that step did.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number, signed
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.bounds import PlotBounds, bowl_axis, bowl_spans
from linreg_gui.charts.colours import EXACT_PEN, INK, MUTED, Colour, Pen, fine_pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import parameter_name, symbol_of, tag
from linreg_gui.charts.marks import Layer, Mark, Polygons
from linreg_gui.charts.paths import RunCurve
from linreg_gui.charts.shapes import arrow, curve, edge_arrowhead, star, start_rings
from linreg_gui.charts.slice_plot import SlicePlot
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges
from linreg_gui.charts.wrong_step import ring_key
from linreg_gui.diagnosis.explanation import update_on_show
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Slice
from linreg_gui.optimize.snapshot import Update

_TANGENT_REACH = 60
_BOWL_PEN, _TANGENT_PEN = Pen(MUTED, 1.6), Pen(INK, 1.5)
_EARLIER_BOWL_PEN = fine_pen(MUTED.faded(0.45))


class BowlPlot(SlicePlot):
    controls = ("up",)

    def __init__(self, style: Style) -> None:
        super().__init__(style, ball_radius=5.5)
        self._current: Slice | None = None
        """Through the leading run's θ."""
        self._update: Update | None = None
        """That run's latest or, at the start, its first."""
        self._before: Slice | None = None
        """Through the θ that the update started from; without one, through the run's θ."""
        self._ranged_for: PlotBounds | None = None

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        self._index = index = bowl_axis(frame.view, frame.problem)
        self.update_slice((index,))
        if self.bounds is not self._ranged_for:
            self._ranged_for = self.bounds
            self._ranges = bowl_spans(self.slice, self.bounds, frame.hides)
        self.paths.update(
            [RunCurve(r, lambda t: (t.thetas[:, index], t.costs), index) for r in runs]
        )
        run = self.leading_run
        self._current = self._before = frame.problem.slice((index,), run.now.theta) if run else None
        self._update = update_on_show(run.now) if run else None
        if run and run.now.arrival:
            self._before = frame.problem.slice((index,), run.now.arrival.before[0])

    def axes(self) -> dict[Side, Axis]:
        return {"left": Axis("cost J"), "bottom": Axis(parameter_name(self.frame, self._index))}

    def ranges(self, width: float, height: float) -> Ranges:
        return self._ranges

    def layers(self) -> list[Layer]:
        return [
            Layer("bowl", list(self._bowl())),
            self.static_layer("final bowl", (self.slice, self._has_final_bowl), self._final_bowl),
            self.paths.ahead(),
            Layer("landmarks", list(self._landmarks())),
            Layer("slope", list(self._slope())),
            self.paths.so_far(),
            Layer("gone", list(self._gone())),
        ]

    def key(self) -> list[KeyEntry]:
        frame, entries = self.frame, []
        if frame.problem.size > 1:
            rest = symbol_of(frame, 1 - self._index) if frame.problem.size == 2 else "others"
            entries += [KeyEntry(f"{rest} as now", _BOWL_PEN)] * (self._current is not None)
            entries += [KeyEntry(f"{rest} at best", EXACT_PEN)] * self._has_final_bowl
        if self._before and frame.view.side_by_side:
            entries.append(KeyEntry("gradient", _TANGENT_PEN))
        elif self._before:
            name, update = "gradient", self._update
            if update:
                name = f"{'batch ' * (update.rows is not None)}gradient in step {update.number:,}"
                name += ", without L1" * bool(frame.problem.model.l1)
            words = f"{name}: {signed(self._gradient(self._before))}"
            entries.append(KeyEntry(words, _TANGENT_PEN, reserve=f"{name}: −8.8888e-88"))
        return [*entries, *ring_key(self.runs)]

    def draggable_starts(self) -> Floats:
        plans = [each.run.plan for each in self.paths.curves]
        starts = [(plan.start[self._index], plan.first_cost) for plan in plans]
        return self.viewport.pixels(np.reshape(starts, (-1, 2)))

    @property
    def _has_final_bowl(self) -> bool:
        return self.slice.problem.size > 1 and not self.frame.hides_solution()

    def _gradient(self, before: Slice) -> float:
        return float(self._update.gradient[self._index] if self._update else before.slopes[0])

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
        if self._has_final_bowl:
            yield curve(self.viewport, self._outline(self.slice), EXACT_PEN)

    def _landmarks(self) -> Iterator[Mark]:
        viewport, starts = self.viewport, self.draggable_starts()[::-1]
        yield start_rings(starts[viewport.holds(starts)])
        lowest = viewport.pixels(np.array([self.slice.base[0], self.slice.problem.minimum]))
        if viewport.holds(lowest) and not self.frame.hides_solution():
            yield star(lowest, self.style.zoom)

    def _slope(self) -> Iterator[Mark]:
        """The tangent where the step began, and an arrow as long as the step."""
        if not ((before := self._before) and (run := self.leading_run)):
            return
        viewport, zoom, update, index = self.viewport, self.style.zoom, self._update, self._index
        cost = update.cost_before if update else run.now.cost
        foot = viewport.pixels(np.array([before.base[0], cost]))
        if not viewport.holds(foot):
            return
        if before is not self._current and before.problem.size > 1:
            # The other parameters have moved since, and the bowl with them.
            yield curve(viewport, self._outline(before), _EARLIER_BOWL_PEN)
        after = update.after[0] if update else run.now.theta
        with np.errstate(all="ignore"):
            angle = np.arctan(self._gradient(before) * viewport.pixel[0] / viewport.pixel[1])
            stride = (after[index] - before.base[0]) / viewport.pixel[0]
        reach = _TANGENT_REACH * zoom * np.array([np.cos(angle), np.sin(angle)])
        yield curve(viewport, np.array([foot - reach, foot + reach]), _TANGENT_PEN)
        if 12 * zoom < abs(stride) < np.inf:
            yield from arrow(viewport, foot, np.array([stride, 0]), Colour(run.style.colour), zoom)

    def _gone(self) -> Iterator[Mark]:
        """An arrowhead stands for each ball above the picture, and words for the leading one."""
        viewport, zoom = self.viewport, self.style.zoom
        for each, pixel in zip(self.paths.curves, self.paths.cursor_pixels(), strict=True):
            if viewport.holds(pixel) or not pixel[1] < 0:
                continue
            x, now = float(pixel[0].clip(8 * zoom, viewport.width - 8 * zoom)), each.run.now
            yield edge_arrowhead(viewport, x, True, Colour(each.run.style.colour), 1.3 * zoom)
            if each.run is self.leading_run:
                where = f"{symbol_of(self.frame, self._index)} = {signed(now.theta[self._index])}"
                words = f"off the chart: {where}, J = {number(now.cost, 5)}"
                yield tag(self.style, viewport, words, x, 21 * zoom)
