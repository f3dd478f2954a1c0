"""What the plots against the step share: the step axis, the epochs, the cursor and the curves."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import number
from linreg_gui.charts.polyline import Span, Window
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.plots import ticks
from linreg_gui.ui.plots.layer import Layer, blend
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.marks import draw_arrowhead
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.paths import Paths, Route, diverges
from linreg_gui.ui.plots.step_cursor import StepCursor
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_EARLY = 0.05
_NEARLY_ALL = 0.85
_FEWEST_FOR_A_LOG = 60


@dataclass(frozen=True, eq=False)
class Curve:
    """One quantity that is drawn for each run."""

    name: str
    values: Callable[[Trace], Floats]
    band: float = 0
    """If it has this width, it is a pale band beneath the others."""

    def describe(self, trace: Trace, sample: int) -> str:
        return f"{self.name} = {number(float(self.values(trace)[sample]), 6)}"


class StepPane(Pane):
    gridded = True
    room_on_the_right = 0.02
    """As a share of the step axis."""

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.step_cursor = StepCursor(self, self._seek)
        self.logarithmic = False
        self._end = 1
        self._framed: object = None
        self._subject: object = None
        self.bands, self.paths = Paths(self, ball=3.5), Paths(self)
        self.bands.setZValue(12)
        self._beyond = Layer(self, 21, self._paint_beyond)

    def settings(self, frame: Frame) -> Hashable:
        """The settings that the curves' heights depend on."""
        raise NotImplementedError

    def quantities(self, frame: Frame) -> Sequence[Curve]:
        raise NotImplementedError

    def lifted(self, values: Floats) -> Floats:
        """Where values stand on the upright axis."""
        return values

    def heights(self, curve: Curve, trace: Trace) -> Floats:
        with np.errstate(all="ignore"):
            heights = self.lifted(curve.values(trace))
        return np.where(np.isnan(heights), np.inf, heights)

    def frame_heights(self, frame: Frame, runs: Sequence[RunFrame]) -> Span:
        """Name and rule the upright axis, and return its range for these runs."""
        raise NotImplementedError

    def place(self, steps: Indices | int) -> Floats:
        return np.log10(1.0 + np.asarray(steps)) if self.logarithmic else np.asarray(steps, float)

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        state = (
            frame.problem,
            [(run.trace, run.final is None) for run in frame.visible],
            self.settings(frame),
            frame.view.step_scale,
            frame.request.dragging,
            self._epochal(frame),
        )
        if state != self._framed or self._held is None:
            self._framed = state
            # A zoom into one quantity means nothing for another.
            if (subject := (frame.problem, self.settings(frame))) != self._subject:
                self._subject = subject
                self.reframe()
            self._frame_axes(frame)
        for paths in (self.bands, self.paths):
            curves = [c for c in self.quantities(frame) if bool(c.band) == (paths is self.bands)]
            paths.draw(frame, [self._route(frame, run, c) for run in runs for c in curves])
        self.step_cursor.grabs_every_drag = not self.moved_by_hand
        self.step_cursor.put(float(self.place(min(frame.step, self._end))))
        self.getAxis("bottom").set_remark(self._words(frame))
        self._beyond.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        lengths = {
            run.plan.batching.steps_per_epoch
            for run in frame.visible
            if run.plan.batching.stochastic
        }
        counted = self._epochal(frame)
        if counted and len(lengths) > 1:
            return [Entry(f"epochs of {counted:,} steps")]
        return []

    def _route(self, frame: Frame, run: RunFrame, curve: Curve) -> Route:
        def place(trace: Trace) -> tuple[Floats, Floats]:
            heights = self.heights(curve, trace)
            if diverges(run) and self._held:
                # Swinging ever wider, it would otherwise shade the whole plot on its way past.
                heights[trace.steps > self._last_seen(curve, run, self._held[1]) + 1] = np.nan
            return self.place(trace.steps), heights

        colour = self.theme.run_colour(run.style.colour)
        pen = band_pen(self.theme, colour, curve.band) if curve.band else None
        key = (curve.name, self.settings(frame), self.logarithmic, self._held, diverges(run))
        return Route(run, place, key, pen, curve.describe)

    def _frame_axes(self, frame: Frame) -> None:
        # A diverging run has no say in the framing while any other is on view.
        steady = [run for run in frame.visible if not diverges(run)]
        up = self.frame_heights(frame, steady)
        ends = [run.final.step if run.final else run.plan.last_step for run in steady]
        self._end = max([1, *(ends or [self._escape(frame, run, up) for run in frame.visible])])
        was, chosen = self.logarithmic, frame.view.step_scale
        if chosen != "auto":
            self.logarithmic = chosen == "log"
        elif not frame.request.dragging:
            early = (self._done_by(frame, run, up) < _EARLY * self._end for run in steady)
            self.logarithmic = self._end >= _FEWEST_FOR_A_LOG and any(early)
        if self.logarithmic != was:
            self.reframe()
        bottom, top, per_epoch = self.getAxis("bottom"), self.getAxis("top"), self._epochal(frame)
        bottom.set_name("step, logarithmic" if self.logarithmic else "step")
        bottom.set_ruling(ticks.Steps(self.logarithmic))
        top.set_ruling(ticks.Steps(self.logarithmic, per_epoch))
        top.setVisible(per_epoch is not None)
        right = float(self.place(self._end))
        self.hold_view((-0.02 * right, (1 + self.room_on_the_right) * right), up)

    def _done_by(self, frame: Frame, run: RunFrame, up: Span) -> float:
        """The step by which the run's curves have come nearly all of their way."""
        curves = (curve for curve in self.quantities(frame) if not curve.band)
        heights = np.clip([self.heights(curve, run.trace) for curve in curves], *up)
        left = np.abs(heights - heights[:, -1:]).max(axis=0)
        if left.max() <= 0.01 * (up[1] - up[0]):
            return np.inf
        # Noise may throw a stochastic run back, so its first arrival is what counts.
        far, peak = left > (1 - _NEARLY_ALL) * left.max(), int(left.argmax())
        return float(run.trace.steps[peak + far[peak:].argmin()])

    def _escape(self, frame: Frame, run: RunFrame, up: Span) -> int:
        """Long enough to watch a diverging run leave the picture."""
        last = min(self._last_seen(curve, run, up) for curve in self.quantities(frame))
        return min(max(10, 2 * last), int(run.trace.steps[-1]))

    def _last_seen(self, curve: Curve, run: RunFrame, up: Span) -> int:
        heights = self.heights(curve, run.trace)
        return int(run.trace.steps[(heights >= up[0]) & (heights <= up[1])].max(initial=0))

    def _paint_beyond(self, painter: QPainter, window: Window) -> None:
        """An arrowhead at the cursor stands for each run that has diverged out of the picture."""
        seen = window.holds(window.pixels(self.paths.cursor_points()))
        routes = zip(self.paths.routes, seen.tolist(), strict=True)
        gone = {r.run.style.colour for r, at in routes if not at and r.run.now.status == "diverged"}
        x = float(window.pixels(np.array([self.step_cursor.place, 0]))[0])
        for index, colour in enumerate(sorted(gone)):
            at = x - 11 * self.theme.zoom * index * (1 if x > window.width / 2 else -1)
            draw_arrowhead(painter, window, self.theme, at, True, self.theme.run_colour(colour))

    def _epochal(self, frame: Frame) -> int | None:
        """The steps in an epoch of the selected run, or else of the first that has epochs."""
        runs = sorted(frame.visible, key=lambda run: run is not frame.selected)
        stochastic = [
            run.plan.batching.steps_per_epoch for run in runs if run.plan.batching.stochastic
        ]
        return stochastic[0] if stochastic and not frame.view.side_by_side else None

    def _words(self, frame: Frame) -> str:
        per_epoch = self._epochal(frame)
        epoch = f", epoch {number(frame.step / per_epoch, 3)}" if per_epoch else ""
        return f"at step {frame.step:,}{epoch}"

    def _seek(self, place: float) -> None:
        place = min(max(place, 0), float(self.place(self._end)))
        if self.workspace:
            self.workspace.look(step=round(10**place - 1 if self.logarithmic else place))


def band_pen(theme: Theme, colour: QColor, width: float) -> QPen:
    return theme.pen(blend(theme.paper, colour, 0.45), width)
