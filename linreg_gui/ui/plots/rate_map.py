"""The steps that each learning rate needs, for the selected run's other settings."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import counted, number
from linreg_gui.charts import ticks
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.rate_survey import RateMap, RateSurvey
from linreg_gui.charts.viewport import Span, Viewport
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.plots.layer import Layer, draw_ball, draw_dots, draw_joined
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.lettering import Letterer
from linreg_gui.ui.plots.marks import draw_arrowhead
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.picker import Picker, column_of
from linreg_gui.ui.theme import Theme, faded
from linreg_gui.workspace.workspace import Workspace


class RateMapPane(Pane):
    gridded = True

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.map: RateMap | None = None
        self.marks: list[tuple[RunFrame, float, bool]] = []
        """Each run, its steps, and whether it has the settings that are mapped."""
        self._base, self._notice = Run(), ""
        self._sheet, self._runs = Layer(self, 1, self._paint_map), Layer(self, 20, self._paint_runs)
        self._picker = Picker(self, self._describe, self._choose)
        self.rule_axes(ticks.logarithmic, ticks.logarithmic)

    def studies(self, frame: Frame) -> Sequence[RateSurvey]:
        return [RateSurvey.of(frame.selected.run if frame.selected else Run())]

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        survey = self.studies(frame)[0]
        self._base = frame.selected.run if frame.selected else Run()
        self.map = found = frame.result(survey)
        self.marks, self._notice = [], "" if found else "Trying each rate…"
        if found:
            alike = {r: RateSurvey.of(r.run) == survey and not r.run.branches for r in runs}
            counts = {run: _steps(found, run, alike[run]) for run in runs}
            self.marks = [(r, n, alike[r]) for r, n in counts.items() if not math.isnan(n)]
            self._notice = _notice(found)
            if not frame.request.dragging or self._held is None:
                self.hold_view(*_spans(found, self.marks))
        self._picker.magnets = [run.plan.alpha for run, _, alike in self.marks if alike]
        self._picker.magnets += [found.fastest] if found and found.fastest else []
        self.name_axes("learning rate α", _goal(found))
        self._sheet.keep((found, self._notice))
        self._runs.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        entries = []
        if self.map and self.map.ranges:
            entries += [Entry(name, dot=colour) for name, colour in self._bands()]
        elif self.map:
            entries.append(Entry("measured, by the fall in cost", dot=self.theme.ink))
            entries.append(Entry(f"× not within {counted(self.map.budget, 'step')}"))
        if not all(alike for _, _, alike in self.marks):
            entries.append(Entry("other settings", dot=self.theme.muted, hollow=True))
        return entries

    def _bands(self) -> list[tuple[str, QColor]]:
        theme = self.theme
        return [("smooth", theme.good), ("oscillates", theme.caution), ("diverges", theme.bad)]

    def _paint_map(self, painter: QPainter, window: Viewport) -> None:
        theme, found = self.theme, self.map
        if self._notice or found is None:
            painter.setFont(theme.font(12))
            painter.setPen(theme.muted)
            whole = QRectF(0, 0, window.width, window.height)
            painter.drawText(whole, Qt.AlignmentFlag.AlignCenter, self._notice)
            return
        pixels = _pixels(window, found.rates, found.steps)
        if found.ranges:
            edges = [0, *(column_of(window, r) for r in (found.ranges.smooth, found.ranges.limit))]
            ends = [*edges[1:], window.width]
            for left, right, (_, colour) in zip(edges, ends, self._bands(), strict=True):
                band = QRectF(left, 0, max(0, right - left), window.height)
                opacity = (0.07 if colour == theme.good else 0.14) * (0.75 if theme.dark else 1)
                painter.fillRect(band, faded(colour, opacity))
        else:
            draw_dots(painter, pixels[window.holds(pixels)], theme.ink, 2.2 * theme.zoom)
            painter.setPen(QPen(theme.muted, 1.2 * theme.zoom))
            size = 2.5 * theme.zoom
            for x in pixels[np.isinf(found.steps), 0].clip(-99, 1e4).tolist():
                painter.drawLine(QLineF(x - size, 2 * size, x + size, 4 * size))
                painter.drawLine(QLineF(x - size, 4 * size, x + size, 2 * size))
            pixels[np.isinf(found.steps)] = np.nan
        painter.setPen(QPen(theme.ink, (1.8 if found.ranges else 1.2) * theme.zoom))
        draw_joined(painter, clipped(segments_of(pixels), window)[0])
        self._name_rates(painter, window, found)

    def _name_rates(self, painter: QPainter, window: Viewport, found: RateMap) -> None:
        theme, letterer = self.theme, Letterer(painter, self.theme, window)
        if found.fastest is None:
            return
        steps = found.steps_at(found.fastest)
        best = _pixels(window, np.array([found.fastest]), np.array([steps]))[0]
        if window.holds(best, 0):
            x, y = best.tolist()
            painter.setPen(QPen(theme.ink, theme.zoom, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(x, y, x, window.height))
            text = f"fastest: α {number(found.fastest)}, {_count(steps)}"
            box = letterer.box(text, x, window.height - 10 * theme.zoom)
            box.moveRight(x - 3)
            box.moveLeft(box.left() if box.left() >= 0 else x + 3)
            letterer.write(text, box, theme.ink)
        if found.ranges:
            limit = found.ranges.limit
            digits = 4 if number(limit, 3) == number(found.fastest) else 3
            text, x = f"limit {number(limit, digits)}", column_of(window, limit)
            box = letterer.box(text, x, window.height - 10 * theme.zoom)
            box.moveLeft(x + 3)
            if letterer.free(box):
                letterer.write(text, box, theme.bad)

    def _paint_runs(self, painter: QPainter, window: Viewport) -> None:
        theme = self.theme
        for run, steps, alike in () if self._notice else self.marks:
            colour = theme.run_colour(run.style.colour)
            x, y = _pixels(window, np.array([run.plan.alpha]), np.array([steps]))[0].tolist()
            if y < 0:
                draw_arrowhead(
                    painter, window, theme, min(max(x, 6), window.width - 6), True, colour
                )
            elif window.holds(np.array([x, y])):
                radius = 5.5 if run.run == self._base else 4.2
                draw_ball(painter, theme, np.array([x, y]), colour, radius)
                if not alike:
                    painter.setBrush(theme.paper)
                    painter.drawEllipse(QPointF(x, y), 2.4 * theme.zoom, 2.4 * theme.zoom)

    def _existing(self, rate: float) -> RunFrame | None:
        return next((r for r, _, alike in self.marks if alike and r.plan.alpha == rate), None)

    def _describe(self, rate: float) -> str:
        words = f"α {number(rate)}"
        if self.map and self.map.ranges:
            steps = self.map.steps_at(rate)
            words += f": about {_count(steps)}" if math.isfinite(steps) else ": does not converge"
        return f"{words}\nClick to {'select this' if self._existing(rate) else 'add a'} run"

    def _choose(self, rate: float) -> None:
        if self.workspace is None:
            return
        if run := self._existing(rate):
            self.workspace.look(selected=run.index)
            return
        before, added = self.workspace.experiment, replace(self._base, alpha=rate, branches=())
        self.workspace.edit(lambda e: e.adding([added]))
        if self.workspace.experiment is not before:
            self.workspace.look(selected=len(before.runs))


def _steps(found: RateMap, run: RunFrame, alike: bool) -> float:
    """What the run took, or else would take; NaN if that is not known."""
    ending = run.final.ending if run.final else None
    if found.ranges is None:
        steps = found.steps_of(run.trace)
        return steps if math.isfinite(steps) or ending in ("budget", "overflow") else math.nan
    if run.final and ending == "converged":
        return run.final.step
    if alike:
        return found.steps_at(run.plan.alpha)
    return math.inf if ending in ("budget", "overflow") else math.nan


def _pixels(window: Viewport, rates: Floats, steps: Floats) -> Floats:
    return window.pixels(np.log10(np.column_stack([rates, np.maximum(steps, 1)])))


def _spans(found: RateMap, marks: Sequence[tuple[RunFrame, float, bool]]) -> tuple[Span, Span]:
    rates = np.log10(found.rates)
    left, right = rates[0], rates[-1]
    if found.ranges:
        left, right = min(right - 2.5, math.log10(found.ranges.fastest) - 1.5), right + 0.6
    chosen = np.log10([run.plan.alpha for run, _, _ in marks]).clip(left - 5, right + 1)
    left, right = chosen.min(initial=left) - 0.15, chosen.max(initial=right) + 0.15
    steps = np.append(found.steps[rates >= left], [steps for _, steps, _ in marks])
    heights = np.log10(steps[np.isfinite(steps)].clip(1))
    if found.ranges:
        top = math.log10(min(found.steps_at(10 ** max(left, rates[0])), 1e300))
        low = heights.min(initial=top)
        top = min(max(top, low + 1), low + 9)
    else:
        top = heights.max(initial=math.log10(found.budget))
        low = heights.min(initial=top - 1)
    return (left, right), (low - 0.22 * (top - low), top + 0.12 * (top - low))


def _notice(found: RateMap) -> str:
    """Why there is no curve to draw, if there is none."""
    if (found.steps == 0).any():
        return "The start is already at the minimum."
    if found.ranges and math.isinf(found.steps_at(found.ranges.fastest)):
        return "No rate will converge; normalize the features."
    return ""


def _goal(found: RateMap | None) -> str:
    if found is None or found.ranges:
        return "steps to converge"
    return f"steps to {number(100 * (1 - found.goal), 6)}% of the way"


def _count(steps: float) -> str:
    return counted(round(steps), "step") if steps < 1e7 else f"{number(steps, 2)} steps"
