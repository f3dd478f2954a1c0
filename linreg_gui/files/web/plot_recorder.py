"""One plot at one size: whole pictures at some steps, and what moves at all of the others."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.chart import Chart
from linreg_gui.charts.colours import run_pen
from linreg_gui.charts.fit import FitPlot
from linreg_gui.charts.fit_lines import FitLines
from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.marks import Layer
from linreg_gui.charts.paths import RunPaths
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.polyline import clipped
from linreg_gui.charts.shapes import upright_line
from linreg_gui.charts.step_plot import CURSOR_PEN, StepPlot
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.web.lettering import STYLE
from linreg_gui.files.web.parts import Parts, differences, positions
from linreg_gui.files.web.steps import HeldSteps

_OF_THE_LEADING_RUN = ("current contour", "next step", "slope", "gone", "wrong step")
"""Layers that are hidden along with the run that they describe."""
_DISPENSABLE = ("current contour", "next step", "diverged", "batch")
"""Layers that a step between pictures can do without."""


@dataclass(frozen=True)
class _StoredPicture:
    """In the numbers of `Parts`."""

    words: list[int]
    surrounds: list[list[int]]
    layers: list[list[int]]
    """For each chart."""
    charts: list[Chart]


class PlotRecorder:
    """Call `start`, `draw` frames in order of step, and then take the `record`."""

    def __init__(self, layout: PlotLayout, size: tuple[int, int], parts: Parts) -> None:
        self.layout, self._size, self._parts = layout, size, parts
        self._pictures: dict[int, _StoredPicture] = {}
        self._between: int | None = None

    def start(self) -> None:
        self._pictures, self._between = {}, None

    def draw(self, frame: Frame) -> None:
        if frame.step in self._pictures:
            return
        self.layout.update(frame)
        if not self._pictures:
            self.layout.draw(*self._size)  # Labels keep clear of those of the drawing before.
        drawing, parts = self.layout.draw(*self._size), self._parts
        charts = drawing.charts
        words = drawing.marks[: len(drawing.marks) - sum(len(chart.marks) for chart in charts)]
        layers = [
            [self._layer(layer, plot) for layer in chart.layers]
            for chart, plot in zip(charts, self.layout.plots, strict=True)
        ]
        surrounds = [parts.marks(chart.surround) for chart in charts]
        self._pictures[frame.step] = _StoredPicture(parts.marks(words), surrounds, layers, charts)

    def fill_in(self, held: HeldSteps) -> bool:
        """Make a picture for the steps between those drawn. False if that would lose too much."""
        first, *others = pictures = list(self._pictures.values())
        # The first of the words is the key. The others are headings, which gain only a status.
        layouts = {(p.words[0], *((c.area, c.viewport) for c in p.charts)) for p in pictures}
        if len(layouts) > 1:
            return False
        surrounds, layers = [], []
        for index, (chart, plot) in enumerate(zip(first.charts, self.layout.plots, strict=True)):
            around = first.surrounds[index]
            surrounds.append([n for n in around if all(n in p.surrounds[index] for p in others)])
            layers.append(kept := list[int]())
            for place, layer in enumerate(chart.layers):
                number = first.layers[index][place]
                if all(picture.layers[index][place] == number for picture in others):
                    kept.append(number)
                elif moving := self._moving(layer.name, plot, held):
                    versions = (picture.charts[index].layers[place] for picture in pictures)
                    kept += [*moving, *self._in_all(versions)]
                elif layer.name not in _DISPENSABLE:
                    return False
        self._between = self._whole(_StoredPicture(first.words, surrounds, layers, first.charts))
        return True

    def record(self, held: HeldSteps | None = None) -> dict[str, Any]:
        """With `held`, a click along an axis of steps can go to the step."""
        steps, seek = sorted(self._pictures), None
        plot, *others = self.layout.plots
        if held and isinstance(plot, StepPlot) and not others:
            corner = self._pictures[steps[0]].charts[0].area[:2]
            seek = self._parts.add(positions(plot.cursor_places(held.ticks) + corner))
        return {
            "size": self._size,
            "ticks": steps,
            "pictures": [self._whole(self._pictures[step]) for step in steps],
            "between": self._between,
            "seek": seek,
            "ofRuns": plot.shows_every_run,
        }

    def _in_all(self, layers: Iterable[Layer]) -> list[int]:
        """The marks that every one of these layers has."""
        return sorted(set.intersection(*(set(self._parts.marks(each.marks)) for each in layers)))

    def _layer(self, layer: Layer, plot: Plot) -> int:
        number = self._parts.mark(layer)
        if layer.name in _OF_THE_LEADING_RUN and layer.marks and plot.frame.selected:
            run = plot.runs[0] if len(plot.runs) == 1 else plot.frame.selected
            return self._parts.group([number], run.style.colour)
        return number

    def _whole(self, picture: _StoredPicture) -> int:
        numbers = list(picture.words)
        each = zip(picture.charts, picture.surrounds, picture.layers, strict=True)
        for chart, surround, layers in each:
            plot = ["layer", layers, chart.area[:2], chart.viewport.box]
            numbers += [*surround, self._parts.add(plot)]
        return self._parts.group(numbers)

    def _moving(self, name: str, plot: Plot, held: HeldSteps) -> list[int]:
        """Marks with a place at every held step, to stand in for the layer of this name."""
        if name == "cursor" and isinstance(plot, StepPlot):
            line = self._parts.mark(upright_line(plot.viewport, 0, CURSOR_PEN))
            return [self._following(line, plot.cursor_places(held.ticks))]
        if name == "runs" and isinstance(plot, FitPlot):
            return self._moving_lines(plot, held)
        every = (each for each in vars(plot).values() if isinstance(each, RunPaths))
        paths = next((each for each in every if each.name == name), None)
        lines, balls, parts = [], [], self._parts
        for curve, path, ball in paths.pieces() if paths else ():
            trace = held.trace(curve.run)
            pixels = plot.viewport.pixels(curve.points(trace))
            pixels = np.where(plot.viewport.holds(pixels)[:, None], pixels, np.nan)
            lines.append(
                parts.add(["growing", parts.path(path), parts.add(differences(trace.steps))])
            )
            balls.append(self._following(parts.group(parts.marks(ball)), pixels))
        return [*lines, *balls]

    def _following(self, mark: int, pixels: Floats) -> int:
        return self._parts.add(["following", mark, self._parts.add(positions(pixels))])

    def _moving_lines(self, plot: FitPlot, held: HeldSteps) -> list[int]:
        """Only straight lines have few enough numbers to be kept for every step."""
        numbers, parts = [], self._parts
        for run in plot.runs:
            scatter = plot.scatters[run.plan.problem]
            if not (scatter.section and scatter.section.straight) or scatter.categorical:
                return []
            lines = FitLines(scatter, plot.viewport, STYLE.zoom, fine=False)
            for heights in lines.heights(held.trace(run).thetas.T):
                ends = np.full((heights.shape[1], 2, 2), np.nan)
                seen, places = clipped(lines.pixels(heights.T), plot.viewport)
                ends[places] = seen
                track = parts.add(positions(ends.reshape(-1, 4)))
                numbers.append(parts.add(["sweeping", parts.pen(run_pen(run.style.colour)), track]))
        return numbers
