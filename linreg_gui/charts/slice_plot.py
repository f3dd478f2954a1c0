"""What the plots of the cost surface share: a slice of it, framed so as to hold still."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import counted
from linreg_gui.charts.bounds import PlotBounds, bounds_around
from linreg_gui.charts.colours import ACCENT, MUTED, PAPER, Colour
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.paths import RunPaths, diverges
from linreg_gui.charts.plot import DragHandler, Editor, Hint, Plot
from linreg_gui.charts.shapes import START_RADIUS
from linreg_gui.charts.style import Style
from linreg_gui.charts.wrong_step import ring_key
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Slice
from linreg_gui.robust.slices import MOST_DRAWN_ROWS, RobustSlice


class SlicePlot(Plot):
    slice: Slice
    """Through the minimum."""
    bounds: PlotBounds

    def __init__(self, style: Style, ball_radius: float = 4) -> None:
        super().__init__(style)
        self.paths = RunPaths(self, ball_radius=ball_radius)
        self._sliced_for: Hashable = None
        self._subject: Hashable = None
        self._bounded_for: Hashable = None
        self._hid = False

    def reframe(self) -> None:
        super().reframe()
        self._bounded_for = None

    def update_slice(self, axes: tuple[int, ...], variant: Hashable = None) -> None:
        """Bring `slice` and `bounds` up to the frame. A new `variant` frames the plot afresh."""
        frame = self.frame
        problem, model, dataset = frame.problem, frame.problem.model, frame.problem.dataset
        if (problem, axes) != self._sliced_for:
            self._sliced_for, self.slice = (problem, axes), problem.slice(axes)
        names = (dataset.table.name, dataset.target.name, dataset.basis.names)
        if (subject := (names, model.scale, model.intercept, axes, variant)) != self._subject:
            self._subject = subject
            self.reframe()
        runs = self.framed_runs(frame)
        starts, traces = [r.plan.start for r in runs], [r.trace for r in runs if not diverges(r)]
        contents = problem, frame.hides, *(r.plan for r in runs), *traces
        # Bounds that were fitted to whole paths would give them away.
        afresh = self._bounded_for is None or (
            frame.hides and not (self._hid or frame.request.dragging)
        )
        if afresh or not (frame.request.dragging or contents == self._bounded_for):
            self._bounded_for, self._hid = contents, frame.hides
            wanted = bounds_around(self.slice, starts, traces, self.also_framed(), frame.hides)
            if afresh or not self.bounds.serves_for(wanted):
                self.bounds = wanted

    def framed_runs(self, frame: Frame) -> Sequence[RunFrame]:
        return frame.visible

    def also_framed(self) -> Sequence[Floats]:
        """Outlines in the slice to keep in the picture, besides the paths and the minimum."""
        return ()

    @property
    def leading_run(self) -> RunFrame | None:
        """The run whose next step is explained: the selected one, or a small plot's own."""
        if len(self.runs) == 1:
            return self.runs[0]
        return self.frame.selected if self.frame.selected in self.runs else None

    def key(self) -> list[KeyEntry]:
        others = self.frame.problem.size - 2
        note = f"{counted(others, 'other parameter')} held at the minimum; paths projected"
        entries = [KeyEntry(note)] if others > 0 else []
        if isinstance(self.slice, RobustSlice) and self.slice.sampled:
            entries.append(KeyEntry(f"drawn from a sample of {MOST_DRAWN_ROWS:,} rows"))
        return [*entries, *ring_key(self.runs)]

    def as_drawn(self, cost_slice: Slice) -> Slice:
        """Contours that are slow to find are rough for as long as something is dragged."""
        if self.frame.request.dragging and isinstance(cost_slice, RobustSlice):
            return cost_slice.roughly()
        return cost_slice

    def shade(self, depth: float) -> Colour:
        """The surface's colour, from 0 on the rim to 1 at the bottom."""
        share = 0.015 + (0.24 if self.style.dark else 0.2) * depth**1.5
        return PAPER.mixed(MUTED.mixed(ACCENT, 0.45), share)

    def draggable_starts(self) -> Floats:
        """The pixel of each curve's start. Its coordinates begin with the slice's parameters."""
        return np.zeros((0, 2))

    def hover(self, pixel: Floats) -> Hint | None:
        if self._start_at(pixel) is not None:
            return Hint("move", "Drag to move the start")
        return self.paths.hover(pixel)

    def click(self, pixel: Floats, editor: Editor) -> None:
        self.paths.click(pixel, editor)

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        """Dragging any start gives that start to every run that can take it."""
        if (index := self._start_at(pixel)) is None:
            return None
        run = self.paths.curves[index].run
        start = run.plan.start.copy()
        offset = self.draggable_starts()[index] - pixel

        def move(to: Floats) -> None:
            viewport = self.viewport
            point = viewport.points((to + offset).clip(0, (viewport.width, viewport.height)))
            # No more digits than the mouse can tell apart.
            for axis, value, grain in zip(self.slice.axes, point, viewport.pixel, strict=False):
                start[axis] = round(float(value), -math.floor(math.log10(abs(grain))))
            moved = tuple(start.tolist())
            editor.edit(lambda e: e.with_start(run.index, moved), dragging=True)

        return move

    def _start_at(self, pixel: Floats) -> int | None:
        """The nearest within reach, and the uppermost of equals."""
        gaps = np.hypot(*(self.draggable_starts() - pixel).T)
        if not (gaps <= (START_RADIUS + 4) * self.style.zoom).any():
            return None
        return int(np.flatnonzero(gaps == gaps.min())[-1])
