"""What the plots against the step share: the step axis, the epochs, the cursor and the curves."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import signed
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import MUTED, PAPER, Colour, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.paths import RunCurve, RunPaths, diverges
from linreg_gui.charts.plot import DragHandler, Editor, Hint, Plot
from linreg_gui.charts.shapes import edge_arrowhead, upright_line
from linreg_gui.charts.step_axis import StepAxis
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges, Span
from linreg_gui.charts.wrong_step import ring_key
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.trace import Trace

CURSOR_PEN = Pen(MUTED.faded(0.5))

_EARLY = 0.05
_NEARLY_ALL = 0.85
_FEWEST_FOR_A_LOG = 60
_LONGEST_HIDDEN_LINEAR = 100
_REACH = 7


@dataclass(frozen=True, eq=False)
class Quantity:
    """Something that is drawn against the step for each run."""

    name: str
    values: Callable[[Problem, Trace], Floats]
    band: float = 0
    """If it has this width, it is a pale band beneath the others."""

    def describe(self, problem: Problem, trace: Trace, sample: int) -> str:
        return f"{self.name} = {signed(float(self.values(problem, trace)[sample]), 6)}"


class StepPlot(Plot):
    room_on_the_right: ClassVar[float] = 0.02
    """As a share of the step axis."""

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._bands, self._paths = RunPaths(self, "bands", ball_radius=3.5), RunPaths(self)
        self._axis = StepAxis()
        self._up: Span = (0, 1)
        self._framed_for: object = None
        self._subject: object = None
        self._grown_for: object = None
        """The runs whose hidden answers the axes have been growing to take in."""

    @abstractmethod
    def settings(self) -> Hashable:
        """The settings that the curves' heights depend on."""

    @abstractmethod
    def quantities(self) -> Sequence[Quantity]: ...

    @abstractmethod
    def upright_axis(self) -> Axis: ...

    @abstractmethod
    def upright_range(self, runs: Sequence[RunFrame]) -> Span:
        """One that shows these runs."""

    @property
    def whose(self) -> str:
        """For the key, where the runs do not all have the exact solution that is drawn."""
        return "selected run’s " * any(r.plan.problem is not self.frame.problem for r in self.runs)

    def heights_of(self, values: Floats) -> Floats:
        """Where values stand on the upright axis."""
        return values

    def heights(self, quantity: Quantity, run: RunFrame, trace: Trace | None = None) -> Floats:
        """Along the run's whole trace, or along other samples of it."""
        with np.errstate(all="ignore"):
            heights = self.heights_of(quantity.values(run.plan.problem, trace or run.trace))
        return np.where(np.isnan(heights), np.inf, heights)

    def reframe(self) -> None:
        super().reframe()
        self._framed_for = self._grown_for = None

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        self._axis.clock = frame.clock
        # A zoom into one quantity means nothing for another.
        if (subject := (frame.problem, self.settings(), frame.clock.unit)) != self._subject:
            self._subject = subject
            self.reframe()
        traces = [(run.trace, run.final is None) for run in frame.visible]
        hidden = frame.hides and (frame.last_step, frame.hides_solution())
        state = traces, frame.view.step_scale, frame.request.dragging, hidden
        if state != self._framed_for:
            self._frame_axes()
            self._framed_for = state
        quantities = self.quantities()
        self._bands.update([self._curve(run, q) for run in runs for q in quantities if q.band])
        self._paths.update([self._curve(run, q) for run in runs for q in quantities if not q.band])

    def axes(self) -> dict[Side, Axis]:
        return {"left": self.upright_axis(), **self._axis.sides(self.frame)}

    def ranges(self, width: float, height: float) -> Ranges:
        right = float(self._axis.position(self._axis.end))
        return (-0.02 * right, (1 + self.room_on_the_right) * right), self._up

    def layers(self) -> list[Layer]:
        x = self._cursor_x
        cursor = upright_line(self.viewport, x, CURSOR_PEN)
        shown = self._axis.reaches(self.frame.step) and 0 <= x <= self.viewport.width
        return [
            Layer("cursor", [cursor] * shown),
            self._bands.ahead(),
            self._paths.ahead(),
            self._bands.so_far(),
            self._paths.so_far(),
            Layer("diverged", list(self._diverged())),
        ]

    def key(self) -> list[KeyEntry]:
        return ring_key(self.runs)

    def hover(self, pixel: Floats) -> Hint | None:
        on_cursor = Hint("move_across") if self._is_on_cursor(pixel) else None
        return self._paths.hover(pixel) or self._bands.hover(pixel) or on_cursor

    def click(self, pixel: Floats, editor: Editor) -> None:
        if not (self._paths.click(pixel, editor) or self._bands.click(pixel, editor)):
            self._seek(pixel, editor)

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        """Until the plot is zoomed there is nothing to pan to, so every drag moves the cursor."""
        if self.zoomed_to is None or self._is_on_cursor(pixel):
            return lambda to: self._seek(to, editor)
        return None

    def cursor_places(self, ticks: Indices) -> Floats:
        """(k, 2): the pixel at the top of the cursor's line, at each of these ticks."""
        across = self._axis.position(self._axis.time_at(ticks))
        return self.viewport.pixels(np.column_stack([across, [self.viewport.up[1]] * len(across)]))

    @property
    def _cursor_x(self) -> float:
        time = min(float(self._axis.time_at(self.frame.step)), self._axis.end)
        return self.viewport.x_of(float(self._axis.position(time)))

    def _is_on_cursor(self, pixel: Floats) -> bool:
        return bool(abs(self._cursor_x - pixel[0]) <= _REACH * self.style.zoom)

    def _seek(self, pixel: Floats, editor: Editor) -> None:
        editor.look(step=self._axis.tick_at(self.viewport.points(pixel)[0]))

    def _curve(self, run: RunFrame, quantity: Quantity) -> RunCurve:
        def coordinates(trace: Trace) -> tuple[Floats, Floats]:
            heights = self.heights(quantity, run, trace)
            if diverges(run):
                # Swinging ever wider, it would otherwise shade the whole plot on its way past.
                heights[trace.steps > self._last_seen(quantity, run) + 1] = np.nan
            return self._axis.position(self._axis.time(trace.steps, run.plan.batching)), heights

        pen = band_pen(Colour(run.style.colour), quantity.band) if quantity.band else None
        key = (
            quantity.name,
            self.settings(),
            self._axis.logarithmic,
            self._up,
            self.frame.clock.unit,
        )
        return RunCurve(run, coordinates, key, pen, partial(quantity.describe, run.plan.problem))

    def _frame_axes(self) -> None:
        frame = self.frame
        # A diverging run has no say in the framing while any other is on view.
        steady = [run for run in frame.visible if not diverges(run)]
        if frame.hides:
            self._grow_axes(steady)
        else:
            self._fit_axes(steady)
        was, chosen, last = self._axis.logarithmic, frame.view.step_scale, self._axis.end
        if chosen in ("linear", "log"):
            self._axis.logarithmic = chosen == "log"
        elif frame.hides:
            self._axis.logarithmic = last > _LONGEST_HIDDEN_LINEAR
        elif not frame.request.dragging:
            early = (self._nearly_done_by(run) < _EARLY * last for run in steady)
            self._axis.logarithmic = last >= _FEWEST_FOR_A_LOG and any(early)
        if self._axis.logarithmic != was:
            self.zoomed_to = None

    def _fit_axes(self, steady: Sequence[RunFrame]) -> None:
        self._up, self._grown_for = self.upright_range(steady), None
        lasts = [(run.final.step if run.final else run.plan.last_step, run) for run in steady]
        lasts = lasts or [(self._steps_to_leave(run), run) for run in self.frame.visible]
        ends = (float(self._axis.time(step, run.plan.batching)) for step, run in lasts)
        self._axis.end = max(ends, default=0) or 1.0

    def _grow_axes(self, steady: Sequence[RunFrame]) -> None:
        """With the future hidden, the axes grow in a few leaps, and shrink only at step 0."""
        frame, (low, high) = self.frame, self.upright_range(steady)
        end = float(self._axis.time_at(frame.last_step)) or 1.0
        plans = [run.plan for run in frame.visible]
        if frame.step and plans == self._grown_for:
            (bottom, top), spare = self._up, (high - low) / 2
            low, high = low - spare if low < bottom else bottom, high + spare if high > top else top
            end = max(end, self._axis.end)
        self._up, self._axis.end, self._grown_for = (low, high), end, plans

    def _nearly_done_by(self, run: RunFrame) -> float:
        """The time by which the run's curves have come nearly all of their way."""
        bottom, top = self._up
        lines = (quantity for quantity in self.quantities() if not quantity.band)
        heights = np.clip([self.heights(quantity, run) for quantity in lines], bottom, top)
        left = np.abs(heights - heights[:, -1:]).max(axis=0)
        if left.max() <= 0.01 * (top - bottom):
            return np.inf
        # Noise may throw a stochastic run back, so its first arrival is what counts.
        far, peak = left > (1 - _NEARLY_ALL) * left.max(), int(left.argmax())
        return float(
            self._axis.time(run.trace.steps[peak + far[peak:].argmin()], run.plan.batching)
        )

    def _steps_to_leave(self, run: RunFrame) -> int:
        """Long enough to watch a diverging run leave the picture."""
        last = min(self._last_seen(quantity, run) for quantity in self.quantities())
        return min(max(10, 2 * last), int(run.trace.steps[-1]))

    def _last_seen(self, quantity: Quantity, run: RunFrame) -> int:
        (bottom, top), heights = self._up, self.heights(quantity, run)
        return int(run.trace.steps[(heights >= bottom) & (heights <= top)].max(initial=0))

    def _diverged(self) -> Iterator[Mark]:
        """An arrowhead at the cursor stands for each run that has flown out of the picture."""
        viewport, zoom, x = self.viewport, self.style.zoom, self._cursor_x
        gone = {
            curve.run.style.colour
            for curve in self._paths.curves
            if (
                curve.run.now.status == "diverged"
                or (curve.run.cut and curve.point_at_cursor()[1] > self._up[1])
            )
            and not viewport.holds(viewport.pixels(curve.point_at_cursor()))
        }
        for index, colour in enumerate(sorted(gone)):
            at = x - 11 * zoom * index * (1 if x > viewport.width / 2 else -1)
            yield edge_arrowhead(viewport, at, True, Colour(colour), zoom)


def band_pen(colour: Colour, width: float) -> Pen:
    return Pen(PAPER.mixed(colour, 0.45), width)
