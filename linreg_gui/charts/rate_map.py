"""The steps that each learning rate needs, for the selected run's other settings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import counted, number
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.choice_plot import ChoicePlot
from linreg_gui.charts.colours import BAD, CAUTION, GOOD, INK, MUTED, PAPER, Colour, Pen, run_pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import LabelPlacer
from linreg_gui.charts.marks import Layer, Lines, Mark, Points, Polygons, Text, segment
from linreg_gui.charts.plot import Editor
from linreg_gui.charts.rate_study import RateMap, RateStudy
from linreg_gui.charts.shapes import ball, curve, edge_arrowhead, level_line
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.charts.wrapping import contained
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.settings import Run

_BANDS = (("smooth", GOOD, 0.07), ("oscillates", CAUTION, 0.14), ("diverges", BAD, 0.14))
"""Each with its name, colour and opacity."""
_CROSS = np.array([[(-1, 2), (1, 4)], [(-1, 4), (1, 2)]]) * 2.5


class _PlacedRun(NamedTuple):
    run: RunFrame
    length: float
    """In steps or epochs, as the axis counts."""
    alike: bool
    """Whether it has the settings that are mapped."""


class RateMapPlot(ChoicePlot):
    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.map: RateMap | None = None
        self._placed: list[_PlacedRun] = []
        self._notice = ""
        self._ranges: Ranges | None = None
        self._unit = "step"

    def studies(self, frame: Frame) -> Sequence[RateStudy]:
        return [RateStudy.of(_mapped_run(frame))]

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        if (unit := frame.clock.unit) != self._unit:
            self._unit = unit
            self.reframe()
        study = self.studies(frame)[0]
        self.map = found = frame.result(study)
        self._placed, self._notice = [], _notice(found) if found else "Trying each rate…"
        if found is None:
            return
        for run in runs:
            alike = RateStudy.of(run.run) == study and not run.run.branches
            alike &= not run.plan.automatic.decays_unasked
            if not math.isnan(steps := _steps(found, run, alike)):
                length = float(self._length(steps, run.plan.batching))
                self._placed.append(_PlacedRun(run, length, alike))
        if not frame.request.dragging or self._ranges is None:
            self._ranges = self._fitted_ranges(found)

    def reframe(self) -> None:
        super().reframe()
        self._ranges = None

    def axes(self) -> dict[Side, Axis]:
        name, selected = "learning rate α", self.frame.selected
        if selected and not _has_rate(selected):
            name += f" of {_mapped_run(self.frame).optimizer.label.lower()}"
        return {
            "left": Axis(f"{self._unit}s to {_goal(self.map)}", ticks.logarithmic, gridded=True),
            "bottom": Axis(name, ticks.logarithmic),
        }

    def ranges(self, width: float, height: float) -> Ranges:
        return self._ranges or ((0, 1), (0, 1))

    def key(self) -> list[KeyEntry]:
        entries = []
        if self.map and self.map.ranges:
            entries += [KeyEntry(name, dot=colour) for name, colour, _ in _BANDS]
        elif self.map:
            entries.append(KeyEntry("measured, by the fall in cost", dot=INK))
            entries.append(KeyEntry(f"× not within {self._count(self.map, self.map.budget)}"))
            if math.isfinite(self.map.limit):
                entries.append(KeyEntry("cannot settle", dot=BAD))
        if unlike := [e.run for e in self._placed if _has_rate(e.run) and not e.alike]:
            decaying = all(run.plan.automatic.decays_unasked for run in unlike)
            entries.append(
                KeyEntry("α decays" if decaying else "other settings", None, MUTED, True)
            )
        return entries

    def layers(self) -> list[Layer]:
        if self._notice or (found := self.map) is None:
            notice = Text(self._notice, self.viewport.box, MUTED, Font(12), wrapped=True)
            return [Layer("notice", [contained(self.style, notice)]), self.preview()]
        return [
            self.static_layer(
                "map", (found, self._unit), lambda: [*self._map(found), *self._labels(found)]
            ),
            Layer("runs without a rate", list(self._runs_without_a_rate())),
            Layer("runs", list(self._runs())),
            self.preview(),
        ]

    def snap_values(self) -> Sequence[float]:
        rates = [each.run.plan.alpha for each in self._placed if each.alike]
        return [*rates, self.map.fastest] if self.map and self.map.fastest else rates

    def describe(self, value: float) -> str:
        words = f"α {number(value)}"
        if self.map and self.map.ranges:
            steps = self.map.steps_at(value)
            known = math.isfinite(steps)
            words += f": about {self._count(self.map, steps)}" if known else ": does not converge"
        return f"{words}\nClick to {'select this' if self._run_at(value) else 'add a'} run"

    def choose(self, value: float, editor: Editor) -> None:
        if run := self._run_at(value):
            editor.look(selected=run.index)
            return
        before = editor.experiment
        added = replace(_mapped_run(self.frame), alpha=value, branches=())
        editor.edit(lambda e: e.adding([added]))
        if editor.experiment is not before:
            editor.look(selected=len(before.runs))

    def _run_at(self, rate: float) -> RunFrame | None:
        return next((r for r, _, alike in self._placed if alike and r.plan.alpha == rate), None)

    def _length(self, steps: Floats | float, batching: Batching) -> Floats:
        """In the axis's unit, and at least one step, since the axis is logarithmic."""
        steps = np.maximum(steps, 1)
        if self._unit == "step":
            return steps
        finite = np.isfinite(steps)
        return np.where(finite, batching.epochs_at(np.where(finite, steps, 0)), steps)

    def _count(self, found: RateMap, steps: float) -> str:
        length = float(self._length(steps, found.batching))
        if length < 1e7 and (self._unit == "step" or length.is_integer() or length >= 10):
            return counted(round(length), self._unit)
        return f"{number(length, 2)} {self._unit}s"

    def _pixels(self, rates: Floats | float, lengths: Floats | float) -> Floats:
        return self.viewport.pixels(np.log10(np.stack([rates, lengths], axis=-1)))

    def _fitted_ranges(self, found: RateMap) -> Ranges:
        rates, batching = np.log10(found.rates), found.batching
        left, right = rates[0], rates[-1]
        if found.ranges:
            left, right = min(right - 2.5, math.log10(found.ranges.fastest) - 1.5), right + 0.6
        chosen = [each.run.plan.alpha for each in self._placed if _has_rate(each.run)]
        places = np.log10(chosen).clip(left - 5, right + 1)
        left, right = places.min(initial=left) - 0.15, places.max(initial=right) + 0.15
        lengths = self._length(found.steps[rates >= left], batching)
        lengths = np.append(lengths, [each.length for each in self._placed])
        heights = np.log10(lengths[np.isfinite(lengths)])
        if found.ranges:
            top = math.log10(min(found.steps_at(10 ** max(left, rates[0])), 1e300))
            low = heights.min(initial=top)
            top = min(max(top, low + 1), low + 9)
        else:
            top = heights.max(initial=math.log10(self._length(found.budget, batching)))
            low = heights.min(initial=top - 1)
        return (left, right), (low - 0.22 * (top - low), top + 0.12 * (top - low))

    def _band(self, left: float, right: float, colour: Colour, opacity: float) -> Mark:
        box = Box(left, 0, max(0, right - left), self.viewport.height)
        return Polygons([box.corners], colour.faded(opacity * (0.75 if self.style.dark else 1)))

    def _map(self, found: RateMap) -> Iterator[Mark]:
        viewport = self.viewport
        pixels = self._pixels(found.rates, self._length(found.steps, found.batching))
        if found.ranges:
            edges = [0, *map(self.x_of, (found.ranges.smooth, found.ranges.limit)), viewport.width]
            for left, right, (_, colour, opacity) in zip(edges, edges[1:], _BANDS, strict=False):
                yield self._band(left, right, colour, opacity)
        else:
            if math.isfinite(found.limit):
                yield self._band(self.x_of(found.limit), viewport.width, *_BANDS[-1][1:])
            failed = np.isinf(found.steps)
            yield Points(pixels[viewport.holds(pixels)], 2.2, INK)
            places = pixels[failed].clip(-99, 1e4) * (1, 0)
            crosses = places[:, None, None] + _CROSS * self.style.zoom
            yield Lines(crosses.reshape(-1, 2, 2), Pen(MUTED, 1.2))
            pixels[failed] = np.nan
        yield curve(viewport, pixels, Pen(INK, 1.8 if found.ranges else 1.2))

    def _labels(self, found: RateMap) -> Iterator[Mark]:
        if found.fastest is None:
            return
        viewport, placer = self.viewport, LabelPlacer(self.style, self.viewport)
        steps, row = found.steps_at(found.fastest), viewport.height - 10 * self.style.zoom
        best = self._pixels(found.fastest, self._length(steps, found.batching))
        if viewport.holds(best, 0):
            x, y = best.tolist()
            yield Lines(segment(x, y, x, viewport.height), Pen(INK, 1, (1, 2)))
            text = f"fastest: α {number(found.fastest)}, {self._count(found, steps)}"
            box = placer.box(text, x, row)
            left = x - 3 - box.width
            placer.add(text, box._replace(left=left if left >= 0 else x + 3), INK)
        if math.isfinite(limit := found.ranges.limit if found.ranges else found.limit):
            digits = 4 if number(limit, 3) == number(found.fastest) else 3
            text = f"limit {number(limit, digits)}"
            box = placer.box(text, 0, row)._replace(left=self.x_of(limit) + 3)
            if placer.is_free(box):
                placer.add(text, box, BAD)
        yield from placer.labels

    def _runs_without_a_rate(self) -> Iterator[Mark]:
        """A method that takes no α needs the same steps all the way across."""
        viewport, placer = self.viewport, LabelPlacer(self.style, self.viewport)
        for run, length, _ in self._placed:
            y = viewport.y_of(math.log10(length))
            if not _has_rate(run) and 0 <= y <= viewport.height:
                yield level_line(viewport, y, run_pen(run.style.colour))
                text = f"{run.run.optimizer.label}: {counted(round(length), self._unit)}"
                pixel = np.array([self.style.width(text) / 2 + 8, y])
                placer.add_beside(text, pixel, 2, Colour(run.style.colour))
        yield from placer.labels

    def _runs(self) -> Iterator[Mark]:
        viewport, mapped = self.viewport, _mapped_run(self.frame)
        for run, length, alike in (each for each in self._placed if _has_rate(each.run)):
            colour, pixel = Colour(run.style.colour), self._pixels(run.plan.alpha, length)
            if pixel[1] < 0:
                x = min(max(float(pixel[0]), 6), viewport.width - 6)
                yield edge_arrowhead(viewport, x, True, colour, self.style.zoom)
            elif viewport.holds(pixel):
                yield from ball(pixel, colour, 5.5 if run.run == mapped else 4.2)
                if not alike:
                    yield Points(pixel[None], 2.4, PAPER)


def _mapped_run(frame: Frame) -> Run:
    """Plain descent stands in for a method that has no rate to vary."""
    if frame.selected is None:
        return Run()
    run = frame.selected.run.computed
    return run if _has_rate(frame.selected) else replace(run, method="gd", decay=None)


def _has_rate(run: RunFrame) -> bool:
    return run.run.has_rate


def _steps(found: RateMap, run: RunFrame, alike: bool) -> float:
    """What the run took, or else would take; NaN if that is not known."""
    ending = run.final.ending if run.final else None
    if found.ranges is None:
        steps = found.steps_of(run.trace, ending == "converged")
        return steps if math.isfinite(steps) or ending in ("budget", "overflow") else math.nan
    if run.final and ending == "converged":
        return run.final.step
    if alike:
        return found.steps_at(run.plan.alpha)
    return math.inf if ending in ("budget", "overflow") else math.nan


def _notice(found: RateMap) -> str:
    """Why there is no curve to draw, if there is none."""
    if (found.steps == 0).any():
        return "The start is already at the minimum."
    if found.ranges and math.isinf(found.steps_at(found.ranges.fastest)):
        return "No rate will converge; normalize the features."
    return ""


def _goal(found: RateMap | None) -> str:
    if found is None or found.ranges:
        return "converge"
    return f"{'stay ' * found.lasting}{number(100 * (1 - found.goal), 6)}% of the way"
