"""Runs as lines on any axes: solid up to the cursor, faint beyond it, and open to a click."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import signed
from linreg_gui.charts.colours import PAPER, Pen, run_pen, run_shape
from linreg_gui.charts.marks import Layer, Lines, Mark, Path, PathSoFar, Points
from linreg_gui.charts.plot import Editor, Hint, Plot
from linreg_gui.charts.polyline import Polyline, clipped, spaced_along, until_gone
from linreg_gui.charts.shapes import ball
from linreg_gui.charts.viewport import Viewport
from linreg_gui.charts.wrong_step import ring, wrong_sample
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.optimize.trace import Trace

_REACH = 7
_MOST_LISTED = 4
_DOT_SPACING = 7
_MOST_DOTS = 150
_ZIGZAG_WIDTH = 1.3


@dataclass(frozen=True, eq=False)
class RunCurve:
    """One line to draw for a run."""

    run: RunFrame
    coordinates: Callable[[Trace], tuple[Any, Any]]
    """Gives each sample's x and y. NaN leaves a gap, and infinity is merely out of sight."""
    key: Hashable = None
    """Whatever `coordinates` depends on, besides the trace."""
    pen: Pen | None = None
    """The run's own, unless this is given."""
    describe: Callable[[Trace, int], str] | None = None
    """What the tooltip says of a sample, in place of its cost and θ."""

    @property
    def identity(self) -> Hashable:
        """The same for as long as the line looks the same."""
        run = self.run
        return run.trace, self.key, run.style.colour, self.pen, diverges(run)

    @np.errstate(all="ignore")
    def points(self, trace: Trace) -> Floats:
        return np.array(self.coordinates(trace), dtype=float).T

    def point_at_cursor(self) -> Floats:
        now = self.run.now
        costs, excess = np.array([now.cost]), np.array([now.excess])
        return self.points(Trace(np.array([now.step]), now.theta[None], costs, excess)).ravel()


class _ThinnedCurve:
    """A curve in one viewport."""

    def __init__(self, curve: RunCurve, viewport: Viewport, zoom: float) -> None:
        self.viewport, self._steps = viewport, curve.run.trace.steps
        points = curve.points(curve.run.trace)
        if diverges(curve.run):
            points = until_gone(points, viewport)
        self.line = line = Polyline(points, viewport)
        pen = curve.pen or run_pen(curve.run.style.colour)
        # Dashes mean nothing in a zigzag or a scribble, and a finer line shows more of it.
        if line.zigzags and not curve.pen:
            pen = Pen(pen.colour, _ZIGZAG_WIDTH)
        pen = Pen(pen.colour, 0) if line.tangled else pen._replace(round_joins=True)
        lines = Lines(line.segments, pen, joined=not line.tangled)
        dotted = self._spaced_samples(_DOT_SPACING * zoom, bool(curve.run.run.log))
        dots = Points(line.pixels[dotted], 2.6, pen.colour, shape=run_shape(curve.run.style.colour))
        self.path = Path(lines, self._steps[line.ends], line.travelled, dots, self._steps[dotted])

    @cached_property
    def spots(self) -> Floats:
        return spaced_along(self.line.segments)[0]

    def faint(self, dashed: bool) -> Iterator[Mark]:
        """The whole line. Its own dashes are slower, and are kept for figures."""
        pen, tangled = self.path.lines.pen, self.line.tangled
        tint = PAPER.mixed(pen.colour, 0.3 if tangled else 0.62)
        dashes = pen.dashes if dashed else ()
        yield Lines(self.line.segments, Pen(tint, 0 if tangled else 1.15, dashes), bool(dashes))
        yield replace(self.path.dots, radius=1.8, fill=tint)

    def solid(self, step: int, cursor: Floats) -> Iterator[Mark]:
        """The line as far as a step, whose pixel is `cursor`."""
        if not step:
            return
        yield PathSoFar(self.path, step)
        line, passed = self.line, int(self._steps.searchsorted(step, side="right"))
        corner = line.corners[line.corners.searchsorted(passed) - 1]
        if self._steps[corner] < step and math.dist(line.pixels[corner], cursor) > 1:
            rest = clipped(np.array([[line.pixels[corner], cursor]]), self.viewport)[0]
            distance = line.travelled[line.ends.searchsorted(passed)]
            yield Lines(rest, self.path.lines.pen, dash_offset=distance)

    def _spaced_samples(self, room: float, logged: bool) -> Indices:
        """The samples that are single steps or logged ones, clear of their neighbours."""
        single = np.count_nonzero(self._steps == np.arange(len(self._steps)))
        pixels = self.line.pixels[: None if logged else single]
        clear = self.viewport.holds(pixels)
        clear[1:] &= np.hypot(*(pixels[1:] - pixels[:-1]).T) >= room
        # A zigzag's steps are far from their neighbours, and may still pile up on either side.
        clear[2:] &= np.hypot(*(pixels[2:] - pixels[:-2]).T) >= room
        spaced = np.flatnonzero(clear)
        # Over many steps, those that happen to stand clear would be a blot and mark nothing.
        return spaced if len(spaced) and np.ptp(spaced) < _MOST_DOTS else spaced[:0]


class RunPaths:
    """A plot makes one, gives it curves with each frame, and lists its two layers."""

    def __init__(self, plot: Plot, name: str = "paths", ball_radius: float = 4) -> None:
        self._plot, self.name, self._ball_radius = plot, name, ball_radius
        self.curves: Sequence[RunCurve] = ()
        """The selected run's come last, and so lie on top."""
        self._known: dict[Hashable, _ThinnedCurve] = {}

    def update(self, curves: Sequence[RunCurve]) -> None:
        selected = self._plot.frame.selected
        self.curves = sorted(curves, key=lambda curve: curve.run is selected)

    def ahead(self) -> Layer:
        """Each whole path, faintly."""

        def marks() -> Iterator[Mark]:
            for thinned in self._thinned():
                yield from thinned.faint(dashed=not self._plot.style.interactive)

        if self._plot.frame.hides:
            return Layer(f"{self.name} ahead", [])
        identities = tuple(curve.identity for curve in self.curves)
        return self._plot.static_layer(f"{self.name} ahead", identities, marks)

    def so_far(self) -> Layer:
        """Each path up to the cursor, and a ball there."""
        thinned, cursors = self._thinned(), self.cursor_pixels()
        marks: list[Mark] = []
        for curve, each, cursor in zip(self.curves, thinned, cursors, strict=True):
            marks += each.solid(curve.run.now.step, cursor)
        for index in np.flatnonzero(self._plot.viewport.holds(cursors)).tolist():
            dots = thinned[index].path.dots
            marks += ball(cursors[index], dots.fill, self._ball_radius, dots.shape)
        return Layer(self.name, [*marks, *self._wrong_steps()])

    def pieces(self) -> Iterator[tuple[RunCurve, Path, list[Mark]]]:
        """Each curve, its path, and its ball at (0, 0), for a player that moves them itself."""
        for curve, thinned in zip(self.curves, self._thinned(), strict=True):
            dots = thinned.path.dots
            yield curve, thinned.path, ball(np.zeros(2), dots.fill, self._ball_radius, dots.shape)

    def _wrong_steps(self) -> Iterator[Mark]:
        viewport = self._plot.viewport
        for curve in self.curves:
            if sample := wrong_sample(curve.run):
                yield from ring(viewport.pixels(curve.points(sample))[0], viewport)

    def cursor_pixels(self) -> Floats:
        points = [curve.point_at_cursor() for curve in self.curves]
        return self._plot.viewport.pixels(np.reshape(points, (-1, 2)))

    def covered(self) -> Floats:
        """Pixels all along the lines, for words to keep clear of."""
        return np.concatenate([np.zeros((0, 2)), *(each.spots for each in self._thinned())])

    def hover(self, pixel: Floats) -> Hint | None:
        found = self._sample_at(pixel)
        return Hint("point", self._describe(*found)) if found else None

    def click(self, pixel: Floats, editor: Editor) -> bool:
        """Select the run under a pixel and go to its step there, if there is one."""
        if found := self._sample_at(pixel):
            run, sample = found[0].run, found[1]
            tick = self._plot.frame.clock.tick_of(int(run.trace.steps[sample]), run.plan.batching)
            editor.look(step=min(tick, MAX_TICK), selected=run.index)
        return found is not None

    def _thinned(self) -> list[_ThinnedCurve]:
        viewport, known = self._plot.viewport, self._known
        self._known, thinned = {}, []
        for curve in self.curves:
            each = known.get(identity := curve.identity)
            if each is None or each.viewport != viewport:
                each = _ThinnedCurve(curve, viewport, self._plot.style.zoom)
            self._known[identity] = each
            thinned.append(each)
        return thinned

    def _sample_at(self, pixel: Floats) -> tuple[RunCurve, int] | None:
        """The curve within reach of a pixel, the uppermost of equals, and its nearest sample."""
        found, least = None, _REACH * self._plot.style.zoom
        for curve, thinned in zip(self.curves, self._thinned(), strict=True):
            gap, sample = thinned.line.nearest(pixel)
            if gap <= least + 0.5:
                found, least = (curve, sample), min(gap, least)
        return found

    def _describe(self, curve: RunCurve, sample: int) -> str:
        run, trace = curve.run, curve.run.trace
        heading = f"{run.label}\nStep {trace.steps[sample]:,}"
        if curve.describe:
            return f"{heading}\n{curve.describe(trace, sample)}"
        problem = run.plan.problem
        names = problem.symbols(self._plot.frame.experiment.notation)
        values = [("J", trace.costs[sample]), *zip(names, trace.thetas[sample], strict=True)]
        lines = [f"{name} = {signed(value, 6)}" for name, value in values]
        return "\n".join([heading, *(lines if problem.size <= _MOST_LISTED else lines[:1])])


def diverges(run: RunFrame) -> bool:
    """As far as is known; a run that the worker has yet to finish is judged by theory."""
    if run.cut:
        return False
    if run.final:
        return run.final.status == "diverged"
    return run.plan.limit is not None and run.plan.alpha > run.plan.limit
