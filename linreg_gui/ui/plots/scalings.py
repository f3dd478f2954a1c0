"""The selected run twice over: on raw features, and on normalized ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from linreg_gui.basics.notation import counted, number
from linreg_gui.charts.territory import Territory
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.ui.plots.contours import ContourPane
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_LINE = 15


class _ScalingPane(ContourPane):
    raw: ClassVar[bool]
    shows_every_run = False

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.layout.setContentsMargins(0, (2 * _LINE + 3) * theme.zoom, 0, 0)
        self.heading, self.summary, self.excuse = "", "", ""

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        own = frame if (frame.problem.model.scale == "none") == self.raw else frame.twin
        self.heading, self.summary, self.excuse = "Raw" if self.raw else "Normalized", "", ""
        if own is None:
            self.excuse = "These values are too large or too small to be fitted this way."
        elif own.problem.size == 1:
            self.excuse = "One parameter has no contours; see the bowl."
        for part in (self.vb, self.getAxis("left"), self.getAxis("bottom")):
            part.setVisible(not self.excuse)
        if own is not None:
            chosen = self.framed_runs(own)
            condition = own.problem.curvature.condition_number
            self.heading += f", condition number {number(condition, 3) if condition else '∞'}"
            self.summary = "".join(map(_summary, chosen))
            # The twin starts from zero whatever is dragged, and its run stands for the selected.
            self.handle.setVisible(own is frame)
            if own is not frame and frame.selected:
                chosen = [replace(run, index=frame.selected.index) for run in chosen]
            if not self.excuse:
                super().draw(own, chosen)
        self.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        stretched = not (self.excuse or self.vb.state["aspectLocked"])
        held = [Entry("other parameters held at the minimum")] * (frame.problem.size > 2)
        return held + [Entry("raw axes not to scale")] * stretched

    def framed_runs(self, frame: Frame) -> Sequence[RunFrame]:
        return [run for run in frame.visible if run is frame.selected]

    def prefers_equal_axes(self, frame: Frame, shown: Territory) -> bool:
        """Shapes are what is being compared, so they are true unless that would hide the path."""
        across, up = shown.high - shown.low
        return bool(up / 8 < across < 8 * up)

    def paint(self, painter: QPainter, *_: Any) -> None:
        theme, line = self.theme, _LINE * self.theme.zoom
        for row, text in enumerate((self.heading, self.summary)):
            for pixels in (12 - row, 11, 10):
                metrics = QFontMetricsF(font := theme.font(pixels))
                if metrics.horizontalAdvance(text) <= self.width():
                    break
            else:
                text = text.replace("condition number", "κ").replace("converged in ", "")
            painter.setFont(font)
            painter.setPen(theme.muted if row else theme.ink)
            size = metrics.horizontalAdvance(text)
            left = max(0, min(self.vb.geometry().center().x() - size / 2, self.width() - size))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() + 1)
            painter.drawText(QRectF(left, row * line, size + 2, line), text)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect(), flags, self.excuse)


class RawPane(_ScalingPane):
    raw = True


class NormalizedPane(_ScalingPane):
    raw = False


def _summary(run: RunFrame) -> str:
    outcome = "running"
    if run.final:
        words = {"converged": "converged in", "unfinished": "unfinished at"}.get(run.final.status)
        outcome = f"{words} {counted(run.final.step, 'step')}" if words else "diverged"
    return f"α {number(run.plan.alpha)}, {outcome}"
