"""Each parameter against the step, on its way to its exact value."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import signed
from linreg_gui.charts.axes import Axis
from linreg_gui.charts.colours import EXACT_PEN
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import tag
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.shapes import level_line
from linreg_gui.charts.step_plot import Quantity, StepPlot
from linreg_gui.charts.viewport import Span, padded
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trace import Trace

_MOST_LINES = 16


class ParameterPlot(StepPlot):
    controls = ("parameter", "step_scale")
    room_on_the_right = 0.3

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        symbols = frame.problem.symbols(frame.experiment.notation)
        self._symbols = {index: symbols[index] for index in _chosen(frame)}
        """Of the elements of θ that are drawn."""
        self._crowded = len(frame.visible) * len(self._symbols) > _MOST_LINES
        if self._crowded:
            runs = sorted(runs, key=lambda run: run is not frame.selected)[:1]
        super().update(frame, runs)

    def settings(self) -> Hashable:
        return tuple(self._symbols.items())

    def quantities(self) -> Sequence[Quantity]:
        return [Quantity(name, partial(_element, index)) for index, name in self._symbols.items()]

    def upright_axis(self) -> Axis:
        first, *others = self._symbols.values()
        scaled = "" if self.frame.problem.model.scale == "none" else ", features scaled"
        return Axis(("value" if others else first) + scaled)

    def upright_range(self, runs: Sequence[RunFrame]) -> Span:
        frame, chosen = self.frame, list(self._symbols)
        starts = (run.plan.start[chosen] for run in frame.visible)
        if frame.hides:
            return self._hidden_range(runs)
        ends = np.concatenate([frame.problem.optimum[chosen], *starts])
        values = np.concatenate([ends, *(run.trace.thetas[:, chosen].ravel() for run in runs)])
        # An overshoot that comes back is kept in the picture, within reason.
        values = values.clip(*padded(ends.min(), ends.max(), 1.5))
        return padded(values.min(), values.max(), 0.1 if runs else 1)

    def _hidden_range(self, runs: Sequence[RunFrame]) -> Span:
        """What the runs have passed through on their way down. One that climbs leaves it."""
        chosen = list(self._symbols)
        passed = [run.trace.thetas[run.trace.costs <= run.trace.costs[0]] for run in runs]
        values = np.concatenate([np.zeros(0), *(each[:, chosen].ravel() for each in passed)])
        return padded(values.min(), values.max(), 0.1) if values.size else (-1, 1)

    def layers(self) -> list[Layer]:
        levels = self._levels()
        lines = [level_line(self.viewport, y, EXACT_PEN) for y, _ in levels]
        names = list(self._names(levels))
        return [Layer("exact values", lines), *super().layers(), Layer("names", names)]

    def key(self) -> list[KeyEntry]:
        problem = self.frame.problem
        entries, size = [KeyEntry(f"{self.whose}exact value", EXACT_PEN)], problem.size
        entries *= not self.frame.hides_solution()
        if 1 < (count := len(self._symbols)) < size:
            which = f"first {count}" if self.frame.hides else f"{count} largest"
            entries.append(KeyEntry(f"the {which} of {size}"))
        if self._crowded:
            entries.append(KeyEntry("the selected run only"))
        return [*entries, *super().key()]

    def _levels(self) -> list[tuple[float, str]]:
        """From the top down, the pixel of each exact value that is in view, and its words."""
        (bottom, top), exact = self.viewport.up, self.frame.problem.optimum.tolist()
        return sorted(
            (self.viewport.y_of(exact[index]), f"{name} = {signed(exact[index], 4)}")
            for index, name in self._symbols.items()
            if bottom <= exact[index] <= top and not self.frame.hides_solution()
        )

    def _names(self, levels: list[tuple[float, str]]) -> Iterator[Mark]:
        viewport, line, free = self.viewport, 14 * self.style.zoom, -np.inf
        for y, words in levels:
            # A name that would be pushed far from its line is left to the tooltip.
            if (at := max(y, free)) < min(y + line, viewport.height):
                yield tag(self.style, viewport, words, viewport.width, at)
                free = at + line


def _element(index: int, _: Problem, trace: Trace) -> Floats:
    return trace.thetas[:, index]


def _chosen(frame: Frame) -> list[int]:
    problem, wanted = frame.problem, frame.view.parameter
    if wanted is not None and wanted < problem.size:
        return [wanted]
    if frame.hides:
        return list(range(min(problem.size, _MOST_LINES)))
    return sorted(np.argsort(-np.abs(problem.optimum))[:_MOST_LINES].tolist())
