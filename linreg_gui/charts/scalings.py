"""The selected run twice over: on raw features, and on normalized ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import counted, number
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import INK, MUTED
from linreg_gui.charts.contours import ContourPlot
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark, Text
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.charts.wrapping import contained
from linreg_gui.experiment.frame import Frame, RunFrame

_LINE = 15


class _ScalingPlot(ContourPlot):
    raw: ClassVar[bool]
    shows_every_run = False
    headroom = 2 * _LINE + 3

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._heading = self._summary = ""
        self._notice = ""
        """Why there is no plot, if there is none."""
        self._is_fitted = False
        """Whether this is the scaling that the experiment itself uses."""

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        self.frame, self._is_fitted = frame, (frame.problem.model.scale == "none") == self.raw
        self._heading, self._summary, self._notice = "Raw" if self.raw else "Normalized", "", ""
        self.paths.update([])
        if (own := frame if self._is_fitted else frame.twin) is None:
            self._notice = "These values are too large or too small to be fitted this way."
            return
        chosen = self.framed_runs(own)
        condition = own.problem.curvature.condition_number
        self._heading += f", condition number {number(condition, 3) if condition else '∞'}"
        self._summary = "".join(map(_summary, chosen))
        if own.problem.size == 1:
            self._notice = "One parameter has no contours; see the bowl."
            return
        # A click on the rescaled run selects the run that it stands for.
        if frame.selected and not self._is_fitted:
            chosen = [replace(run, index=frame.selected.index) for run in chosen]
        super().update(own, chosen)

    def framed_runs(self, frame: Frame) -> Sequence[RunFrame]:
        return [run for run in frame.visible if run is frame.selected]

    def prefers_equal_axes(self) -> bool:
        """Shapes are what is being compared, so they are true unless that would hide the path."""
        across, up = self.bounds.high - self.bounds.low
        return bool(up / 8 < across < 8 * up)

    def penalty_region(self) -> Floats:
        """It would only distract from the shapes that are being compared."""
        return np.zeros((0, 2))

    def axes(self) -> dict[Side, Axis]:
        return {} if self._notice else super().axes()

    def ranges(self, width: float, height: float) -> Ranges:
        return ((0, 1), (0, 1)) if self._notice else super().ranges(width, height)

    def layers(self) -> list[Layer]:
        return [] if self._notice else super().layers()

    def key(self) -> list[KeyEntry]:
        held = [KeyEntry("other parameters held at the minimum")] * (self.frame.problem.size > 2)
        return held + [KeyEntry("raw axes not to scale")] * (not (self._notice or self.equal_axes))

    def margin_marks(self, box: Box, area: Box) -> Iterator[Mark]:
        style, line = self.style, _LINE * self.style.zoom
        for row, text in enumerate((self._heading, self._summary)):
            font = style.largest_font(text, box.width, (12 - row, 11, 10))
            if style.width(text, font) > box.width:
                text = text.replace("condition number", "κ").replace("converged in ", "")
            width = min(style.width(text, font), box.width)
            left = max(box.left, min(area.centre[0] - width / 2, box.right - width))
            place = Box(left, box.top + row * line, width + 0.5, style.line_height(font))
            yield contained(style, Text(text, place, MUTED if row else INK, font, "left"))
        if self._notice:
            yield contained(style, Text(self._notice, box, MUTED, wrapped=True))

    def draggable_starts(self) -> Floats:
        """The rescaled run starts from zero, whatever is dragged."""
        movable = self._is_fitted and not self._notice
        return super().draggable_starts() if movable else np.zeros((0, 2))


class RawPlot(_ScalingPlot):
    raw = True


class NormalizedPlot(_ScalingPlot):
    raw = False


def _summary(run: RunFrame) -> str:
    outcome = "outcome hidden" if run.cut else "running"
    if run.final:
        words = {"converged": "converged in", "unfinished": "unfinished at"}.get(run.final.status)
        outcome = f"{words} {counted(run.final.step, 'step')}" if words else "diverged"
    return f"α {number(run.plan.alpha)}, {outcome}"
