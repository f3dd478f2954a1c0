"""The cost curve: each run's cost by step, over the minimum, with the hold-out's beside it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis
from linreg_gui.charts.colours import EXACT_PEN, MUTED, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.shapes import level_line
from linreg_gui.charts.step_plot import Quantity, StepPlot, band_pen
from linreg_gui.charts.viewport import Span, padded
from linreg_gui.charts.wrong_step import wrong_sample
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trace import Trace

_DEEPEST = 1e-24
"""Of the first cost. Below this there is only rounding, and a perfect fit's zero rests here."""
_MOST_ROWS = 2000
_HIGHEST = 4
"""Times the first cost: room for an overshoot that comes back."""
_HIDDEN_HIGHEST, _HIDDEN_DECADES = 1.2, 2


class CostPlot(StepPlot):
    controls = ("cost_scale", "step_scale")

    _least: float
    """On a logarithmic axis, any lower cost is drawn at this one."""
    _floor: float | None
    """The minimum's height, where the axis has a place for it."""

    def settings(self) -> Hashable:
        return self._linear, self._excess

    def quantities(self) -> Sequence[Quantity]:
        problem = self.frame.problem
        if self._excess:
            return [Quantity("J − minimum", lambda _, trace: trace.excess)]
        drawn = [Quantity("J", lambda _, trace: trace.costs)]
        # A penalty makes J no match for the hold-out's error, so the training error joins them.
        if problem.holdout and problem.model.penalized:
            drawn.append(Quantity("training error", partial(_error, False), band=2))
        if held := problem.dataset.holdout:
            sampled = not problem.objective.loss.quadratic and len(held) > _MOST_ROWS
            name = "held-out error" + ", on a sample" * sampled
            drawn.append(Quantity(name, partial(_error, True), band=4.5))
        return drawn

    def upright_axis(self) -> Axis:
        problem, what = self.frame.problem, "J − minimum" if self._excess else "cost J"
        loss = problem.objective.loss
        cost = problem.model.convention.name if loss.quadratic else f"{loss.name} loss"
        name = f"{what} ({cost}{' + penalty' * problem.model.penalized})"
        return Axis(name, ticks.linear if self._linear else ticks.logarithmic, gridded=True)

    def upright_range(self, runs: Sequence[RunFrame]) -> Span:
        problem, traces = self.frame.problem, [run.trace for run in self.frame.visible]
        starts = [trace.excess[0] if self._excess else trace.costs[0] for trace in traces]
        first = float(max(starts, default=problem.objective.cost(np.zeros(problem.size)))) or 1.0
        self._least = max(first * _DEEPEST, 1e-307)
        has_floor = self._linear or (not self._excess and problem.minimum > self._least)
        has_floor &= not self.frame.hides_solution()
        self._floor = float(self.heights_of(problem.minimum)) if has_floor else None

        heights = [self.heights(each, run) for run in runs for each in self.quantities()]
        marked = [(run, sample) for run in self.frame.visible if (sample := wrong_sample(run))]
        heights += [self.heights(self.quantities()[0], *each) for each in marked]
        start, ceiling = self.heights_of(np.array([first, min(_HIGHEST * first, 1e307)]))
        top = min(max([start, *(each.max() for each in heights)]), ceiling) if runs else ceiling
        lows = [start, *(each.min() for each in heights)]
        bottom = min(lows if self._floor is None else [*lows, self._floor])
        if self.frame.hides:
            # How far the cost will rise or fall is not to be told, so there is room for both.
            top = max([float(self.heights_of(_HIDDEN_HIGHEST * first)), *(h[0] for h in heights)])
            # A learner's own run is the subject, so it alone may raise the axis as it climbs.
            logs = (run for run in self.frame.visible if run.run.log)
            climbs = (self.heights(self.quantities()[0], run).max() for run in logs)
            top = max([top, *(min(climb, ceiling) for climb in climbs)])
            bottom = 0 if self._linear else min(bottom, start - _HIDDEN_DECADES)
        # From zero, unless the whole fall would then be a sliver.
        elif self._linear and bottom < 0.6 * top:
            bottom = 0
        low, high = padded(bottom, top)
        return low, high + 0.06 * (high - low)

    def heights_of(self, costs: Floats | float) -> Floats:
        return np.asarray(costs if self._linear else np.log10(np.maximum(costs, self._least)))

    def layers(self) -> list[Layer]:
        return [Layer("minimum", list(self._minimum())), *super().layers()]

    def key(self) -> list[KeyEntry]:
        quantities, entries = self.quantities(), []
        if self._floor is not None:
            problem = self.frame.problem
            entries.append(KeyEntry(f"{self.whose}minimum {number(problem.minimum)}", EXACT_PEN))
        elif self.frame.view.cost_scale == "excess" and not self._excess:
            entries.append(KeyEntry("J itself, while the minimum is hidden"))
        if len(quantities) == 2:
            entries.append(KeyEntry("training error", Pen(MUTED, 2)))
        entries += [KeyEntry(q.name, band_pen(MUTED, q.band)) for q in quantities if q.band]
        return [*entries, *super().key()]

    @property
    def _linear(self) -> bool:
        return self.frame.view.cost_scale == "linear"

    @property
    def _excess(self) -> bool:
        """While the minimum is hidden, a plain logarithmic axis stands in."""
        return self.frame.view.cost_scale == "excess" and not self.frame.hides_solution()

    def _minimum(self) -> Iterator[Mark]:
        viewport = self.viewport
        if self._floor is not None and viewport.up[0] <= self._floor <= viewport.up[1]:
            yield level_line(viewport, viewport.y_of(self._floor), EXACT_PEN)


@np.errstate(all="ignore")
def _error(held_out: bool, problem: Problem, trace: Trace) -> Floats:
    """In J's units; for the RSS, as if there were as many rows as in training."""
    objective, held, scaling = problem.objective, problem.dataset.holdout, problem.scaling
    if objective.loss.quadratic:
        rows = problem.holdout if held_out and problem.holdout else problem.training
        return objective.factor / 2 * rows.mse(trace.thetas)
    if not (held_out and held):
        return trace.costs - objective.penalty.value(trace.thetas)
    some = slice(None, None, -(-len(held) // _MOST_ROWS))
    thetas, targets = trace.thetas, held.y[some]
    columns = np.reshape([x[some] for x in held.x], (-1, len(targets))).T
    scaled = (columns - scaling.centres) / scaling.units
    predicted = thetas[:, scaling.weights] @ scaled.T + thetas[:, :1] * scaling.intercept
    return np.asarray(objective.loss.value(predicted - targets).mean(axis=1))
