"""What the plots of the cost surface share: a slice of it, framed so as to hold still."""

from collections.abc import Hashable, Sequence

from linreg_gui.basics.notation import counted
from linreg_gui.charts.bounds import PlotBounds, bounds_around
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Slice
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.paths import diverges


class SlicePane(Pane):
    cut: Slice | None = None
    _bounds: PlotBounds | None = None
    _meaning: Hashable = None
    _surveyed: Hashable = None

    def reframe(self) -> None:
        super().reframe()
        self._bounds = None

    def survey(
        self, frame: Frame, axes: tuple[int, ...], style: Hashable = None
    ) -> tuple[Slice, PlotBounds]:
        """The slice through the minimum and the part to show; a new `style` frames it afresh."""
        problem, model = frame.problem, frame.problem.model
        if self.cut is None or self.cut.problem is not problem or self.cut.axes != axes:
            self.cut = problem.slice(axes)
        dataset = problem.dataset
        names = (dataset.table.name, dataset.target.name, dataset.basis.names)
        if (meaning := (names, model.scale, model.intercept, axes, style)) != self._meaning:
            self._meaning = meaning
            self.reframe()
        runs = self.framed_runs(frame)
        starts, traces = [r.plan.start for r in runs], [r.trace for r in runs if not diverges(r)]
        surveyed = (problem, *(run.plan for run in runs), *traces)
        if self._bounds is None or not (frame.request.dragging or surveyed == self._surveyed):
            self._surveyed, wanted = surveyed, bounds_around(self.cut, starts, traces)
            if self._bounds is None or not self._bounds.serves_for(wanted):
                self._bounds = wanted
        return self.cut, self._bounds

    def framed_runs(self, frame: Frame) -> Sequence[RunFrame]:
        return frame.visible


def leading(frame: Frame, runs: Sequence[RunFrame]) -> RunFrame | None:
    """The run whose next step is explained: the selected one, or a small plot's own."""
    if len(runs) == 1:
        return runs[0]
    return frame.selected if frame.selected in runs else None


def held_note(frame: Frame) -> list[Entry]:
    others = frame.problem.size - 2
    note = f"{counted(others, 'other parameter')} held at the minimum; paths projected"
    return [Entry(note)] if others > 0 else []
