"""The cost curve: each run's cost by step, over the minimum, with the hold-out's beside it."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import Span, Window
from linreg_gui.charts.scatter import padded
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.fit import Scorer
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.plots import ticks
from linreg_gui.ui.plots.by_step import Curve, StepPane, band_pen
from linreg_gui.ui.plots.layer import Layer, scalable
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_DEEPEST = 1e-24
"""Of the first cost. Below this there is only rounding, and a perfect fit's zero rests here."""
_HIGHEST = 4
"""Times the first cost: room for an overshoot that comes back."""


class CostPane(StepPane):
    controls = ("cost_scale", "step_scale")

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.floor: float | None = None
        """The minimum's height, where the axis has a place for it."""
        self._floor_layer = Layer(self, 1, self._paint_floor)

    def settings(self, frame: Frame) -> Hashable:
        return frame.view.cost_scale

    def quantities(self, frame: Frame) -> Sequence[Curve]:
        problem, holdout = frame.problem, frame.problem.holdout
        if frame.view.cost_scale == "excess":
            return [Curve("J − minimum", lambda trace: trace.excess)]
        curves = [Curve("J", lambda trace: trace.costs)]
        # A penalty makes J no match for the hold-out's error, so the training error joins them.
        if holdout and _penalized(problem):
            curves.append(Curve("training error", partial(_as_cost, problem, problem.training), 2))
        if holdout:
            curves.append(Curve("held-out error", partial(_as_cost, problem, holdout), 4.5))
        return curves

    def frame_heights(self, frame: Frame, runs: Sequence[RunFrame]) -> Span:
        problem, scale = frame.problem, frame.view.cost_scale
        excess, self._linear = scale == "excess", scale == "linear"
        starts = [run.trace.excess[0] if excess else run.trace.costs[0] for run in frame.visible]
        first = float(max(starts, default=problem.objective.cost(np.zeros(problem.size)))) or 1.0
        self._least = max(first * _DEEPEST, 1e-307)

        axis = self.getAxis("left")
        penalty = " + penalty" * _penalized(problem)
        what = "J − minimum" if excess else "cost J"
        axis.set_name(f"{what} ({problem.model.convention.name}{penalty})")
        axis.set_ruling(ticks.linear if self._linear else ticks.logarithmic)

        heights = [
            self.heights(curve, run.trace) for run in runs for curve in self.quantities(frame)
        ]
        start, ceiling = self.lifted(np.array([first, min(_HIGHEST * first, 1e307)]))
        top = min(max([start, *(each.max() for each in heights)]), ceiling)
        lows = [start, *(each.min() for each in heights)]
        placed = self._linear or (not excess and problem.minimum > self._least)
        self.floor = float(self.lifted(problem.minimum)) if placed else None
        self._floor_layer.update()
        bottom = min(lows if self.floor is None else [*lows, self.floor])
        if not runs:
            top = ceiling
        # From zero, unless the whole fall would then be a sliver.
        if self._linear and bottom < 0.6 * top:
            bottom = 0
        low, high = padded(bottom, top)
        return low, high + 0.06 * (high - low)

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        problem, theme, entries = frame.problem, self.theme, []
        if self.floor is not None:
            entries.append(Entry(f"minimum {number(problem.minimum)}", theme.exact_pen()))
        curves = self.quantities(frame)
        if len(curves) == 2:
            entries.append(Entry("training error", theme.pen(theme.muted, 2)))
        entries += [Entry(c.name, band_pen(theme, theme.muted, c.band)) for c in curves if c.band]
        return [*entries, *super().key_entries(frame)]

    def lifted(self, costs: Floats | float) -> Floats:
        return np.asarray(costs if self._linear else np.log10(np.maximum(costs, self._least)))

    def _paint_floor(self, painter: QPainter, window: Window) -> None:
        if self.floor is not None and window.up[0] <= self.floor <= window.up[1]:
            y = float(window.pixels(np.array([0, self.floor]))[1])
            painter.setPen(scalable(self.theme.exact_pen()))
            painter.drawLine(QLineF(0, y, window.width, y))


def _penalized(problem: Problem) -> bool:
    return bool(problem.model.l1 or problem.model.l2)


def _as_cost(problem: Problem, rows: Scorer, trace: Trace) -> Floats:
    """The error on some rows in J's units; for the RSS, as if there were as many as in training."""
    with np.errstate(all="ignore"):
        return problem.objective.factor / 2 * rows.mse(trace.thetas)
