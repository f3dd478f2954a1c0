"""Each parameter against the step, on its way to its exact value."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import Span, Window
from linreg_gui.charts.scatter import padded
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.plots.by_step import Curve, StepPane
from linreg_gui.ui.plots.layer import Layer, scalable
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.marks import draw_tag
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_MOST_LINES = 16


class ParameterPane(StepPane):
    controls = ("parameter", "step_scale")
    gridded = False
    room_on_the_right = 0.3

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.exact: dict[str, float] = {}
        """The exact value of each parameter that is drawn, by its symbol."""
        self._marks = Layer(self, 1, self._paint_levels), Layer(self, 25, self._paint_names)

    def settings(self, frame: Frame) -> Hashable:
        return _chosen(frame), frame.experiment.notation

    def quantities(self, frame: Frame) -> Sequence[Curve]:
        names = _names(frame)
        return [Curve(names[j], partial(_element, j)) for j in _chosen(frame)]

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        if _crowded(frame):
            runs = sorted(runs, key=lambda run: run is not frame.selected)[:1]
        super().draw(frame, runs)

    def frame_heights(self, frame: Frame, runs: Sequence[RunFrame]) -> Span:
        chosen, names = list(_chosen(frame)), _names(frame)
        exact = frame.problem.optimum[chosen]
        self.exact = dict(zip([names[j] for j in chosen], exact.tolist(), strict=True))
        for layer in self._marks:
            layer.update()
        scaled = "" if frame.problem.model.scale == "none" else ", features scaled"
        self.getAxis("left").set_name((names[chosen[0]] if len(chosen) == 1 else "value") + scaled)
        ends = np.concatenate([exact, *(run.plan.start[chosen] for run in frame.visible)])
        values = np.concatenate([ends, *(run.trace.thetas[:, chosen].ravel() for run in runs)])
        # An overshoot that comes back is kept in the picture, within reason.
        values = values.clip(*padded(ends.min(), ends.max(), 1.5))
        return padded(values.min(), values.max(), 0.1 if runs else 1)

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        entries = [Entry("exact value", self.theme.exact_pen())]
        if 1 < (count := len(_chosen(frame))) < frame.problem.size:
            entries.append(Entry(f"the {count} largest of {frame.problem.size}"))
        if _crowded(frame):
            entries.append(Entry("the selected run only"))
        return [*entries, *super().key_entries(frame)]

    def _levels(self, window: Window) -> list[tuple[float, str]]:
        """From the top down, the pixel of each exact value that is in view, and its words."""
        return sorted(
            (float(window.pixels(np.array([0, value]))[1]), f"{name} = {number(value)}")
            for name, value in self.exact.items()
            if window.up[0] <= value <= window.up[1]
        )

    def _paint_levels(self, painter: QPainter, window: Window) -> None:
        painter.setPen(scalable(self.theme.exact_pen()))
        for y, _ in self._levels(window):
            painter.drawLine(QLineF(0, y, window.width, y))

    def _paint_names(self, painter: QPainter, window: Window) -> None:
        theme, line, free = self.theme, 14 * self.theme.zoom, -np.inf
        for y, words in self._levels(window):
            # A name that would be pushed far from its line is left to the tooltip.
            if (at := max(y, free)) < min(y + line, window.height):
                draw_tag(painter, window, theme, words, QPointF(window.width, at), theme.ink)
                free = at + line


def _element(index: int, trace: Trace) -> Floats:
    return trace.thetas[:, index]


def _names(frame: Frame) -> tuple[str, ...]:
    problem = frame.problem
    return problem.symbols(frame.experiment.notation)


def _chosen(frame: Frame) -> tuple[int, ...]:
    problem, wanted = frame.problem, frame.view.parameter
    if wanted is not None and wanted < problem.size:
        return (wanted,)
    return tuple(sorted(np.argsort(-np.abs(problem.optimum))[:_MOST_LINES].tolist()))


def _crowded(frame: Frame) -> bool:
    return len(frame.visible) * len(_chosen(frame)) > _MOST_LINES
