"""The fit plot: the rows, each run's line at the cursor, and the exact fit."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtGui import QPainter

from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.scatter import Counts, Density, plotted_feature
from linreg_gui.charts.viewport import Span, Viewport
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.ui.plots.cloud import Cloud, captioned, ruling
from linreg_gui.ui.plots.fit_hands import FitHands
from linreg_gui.ui.plots.fit_lines import MOST_RESIDUALS, FitLines, diagonal_pen
from linreg_gui.ui.plots.layer import Layer
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.theme import Theme, faded
from linreg_gui.workspace.workspace import Workspace


class FitPane(Pane):
    controls = ("fit_feature", "residuals", "edit_points")

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self._cloud: Cloud | None = None
        self._subject: object = None
        self._whole: Counts | None = None
        self._counts: Counts | None = None
        self._counted: object = None
        self._runs: list[RunFrame] = []
        self._rows = Layer(self, 10, self._paint_rows)
        self._moving = Layer(self, 20, self._paint_runs)
        self.hands = FitHands(self, workspace) if workspace else None

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        cloud = self._cloud_of(frame)
        return [self._density(cloud)] if cloud.dense and self._counted != self._sign(cloud) else []

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        cloud = self._cloud_of(frame)
        self._frame = frame
        # The selected run is drawn last, on top, and is the one that can be handled.
        self._runs = sorted(runs, key=lambda run: run is frame.selected)
        density = self._density(cloud)
        if cloud.dense and (counts := frame.result(density)) and counts is not self._counts:
            self._counts, self._counted = counts, self._sign(cloud)
            self._whole = self._whole if density.window else counts
        self._rows.keep((cloud, self._counts))
        if not self._holds_still(frame, cloud):
            self.hold_view(*cloud.framing(self._whole))
        if self.hands:
            self.hands.follow(frame, cloud, self._runs[-1] if runs else None)
        self._moving.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        cloud, theme = self._cloud_of(frame), self.theme
        entries = [Entry("exact fit", theme.exact_pen())]
        if cloud.feature is None:
            diagonal = diagonal_pen(theme)
            entries = [Entry("exact fit", dot=faded(theme.muted, 0.5)), Entry("no error", diagonal)]
        if cloud.held_out:
            entries.append(Entry("held out", dot=theme.ink, hollow=True))
        if frame.view.edit_points and self.hands and self.hands.isVisible():
            entries.append(Entry("click to add, drag to move, right-click to delete"))
        run = self._runs[-1] if self._runs else None
        if run and run.plan.batching.stochastic:
            entries.append(Entry("this step’s batch", dot=theme.run_colour(run.style.colour)))
        if run and frame.view.residuals == "squares":
            rows = len(cloud.problem.dataset.training)
            words = "the squares’ areas sum to the RSS"
            if rows > MOST_RESIDUALS:
                words = f"{MOST_RESIDUALS} of the {rows:,} squares whose areas sum to the RSS"
            if frame.view.side_by_side:
                return [*entries, Entry(words)]
            fit = run.now.fit
            text = (
                f"{words}, {number(fit.metrics.rss)}" if fit else "no squares: the run has diverged"
            )
            entries.append(Entry(text, reserve=f"{words}, 0.000e-000"))
        return entries

    def _cloud_of(self, frame: Frame) -> Cloud:
        problem, dataset = frame.problem, frame.problem.dataset
        feature = plotted_feature(dataset, frame.view.fit_feature)
        if self._cloud and self._cloud.problem is problem and self._cloud.feature == feature:
            return self._cloud
        self._cloud = cloud = Cloud(problem, feature)
        self.lines = FitLines(cloud, self.theme)
        subject = (dataset.table.name, dataset.target.name, cloud.column.name)
        if subject != self._subject:
            self._subject = subject
            self.reframe()
            self._whole = self._counts = self._counted = None
        elif not cloud.dense:
            self._whole = self._counts = self._counted = None
        target = captioned(dataset.target)
        if feature is None:
            self.name_axes(f"Actual {target}", f"Predicted {target}")
        else:
            others = ", other features at their means" * (len(dataset.features) > 1)
            self.name_axes(captioned(cloud.column) + others, target)
        self.rule_axes(ruling(cloud.column), ticks.linear)
        return cloud

    def _holds_still(self, frame: Frame, cloud: Cloud) -> bool:
        """Under the hand, and between edits for as long as every point is in view."""
        if self._held is None or not (frame.request.dragging or frame.view.edit_points):
            return False
        spans = zip(self._held, cloud.extent(self._whole), strict=True)
        inside = all(view[0] <= data[0] and data[1] <= view[1] for view, data in spans)
        return frame.request.dragging or inside

    def _density(self, cloud: Cloud) -> Density:
        across, up = self.vb.viewRange()
        window: tuple[Span, Span] = (across[0], across[1]), (up[0], up[1])
        return Density(cloud.feature, window if self.moved_by_hand else None)

    def _sign(self, cloud: Cloud) -> object:
        """What a count depends on; against a feature, scaling and penalties do not matter."""
        source = cloud.problem if cloud.feature is None else cloud.problem.dataset
        return source, self._density(cloud)

    def _paint_rows(self, painter: QPainter, window: Viewport) -> None:
        if self._cloud:
            self._cloud.paint(painter, window, self.theme, self._counts)

    def _paint_runs(self, painter: QPainter, window: Viewport) -> None:
        if not self._cloud:
            return
        if self._runs and (residuals := self._frame.view.residuals) != "none":
            self.lines.paint_residuals(painter, window, self._runs[-1], residuals == "squares")
        if self._runs:
            self.lines.paint_runs(painter, window, self._runs, len(self._frame.visible))
            self.lines.paint_batch(painter, window, self._runs[-1])
        self.lines.paint_exact(painter, window)
