"""The fit plot's rows: their framing, the density of a crowd, and the one under the mouse."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import signed
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import Colour
from linreg_gui.charts.density import Counts, Density
from linreg_gui.charts.fit_handles import REACH
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.projection import projection_of
from linreg_gui.charts.row_colours import RowColours, colouring_columns, level_label, spare_colours
from linreg_gui.charts.scatter import Scatter
from linreg_gui.charts.section import is_category, level_names
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges
from linreg_gui.data.table import Column
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem


class RowPlot(Plot):
    scatter: Scatter
    """Of the frame's problem. These are the rows that are drawn as the data."""
    loss_colours: dict[str, Colour]
    """For the exact fits under other losses, when they are shown."""

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.scatters: dict[Problem, Scatter] = {}
        """One for each problem that a visible run has, or else for the frame's."""
        self.counts: Counts | None = None
        self._whole: Counts | None = None
        self._counted: object = None
        self._taken: object = None
        self._subject: object = None
        self._toggled = False
        """Whether the latest change was to leave a row out, or to bring one back."""
        self._extent: Ranges = (0, 0), (0, 0)
        self._measured: object = None
        self._ranges: Ranges | None = None

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        self._take_rows(frame)
        return [self._density()] * (self.scatter.dense and self._counted != self._count_key())

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        # The selected run is drawn last, on top, and is the one that can be handled.
        super().update(frame, sorted(runs, key=lambda run: run is frame.selected))
        self._take_rows(frame)
        main, known = self.scatter, self.scatters | {frame.problem: self.scatter}
        problems = dict.fromkeys([run.plan.problem for run in frame.visible] or [frame.problem])
        self.scatters = {
            problem: known.get(problem) or Scatter(problem, main.projection, main.colours)
            for problem in problems
        }
        counts = frame.result(self._density()) if main.dense else None
        if counts and counts is not self.counts:
            self.counts, self._counted = counts, self._count_key()
            self._whole = self._whole if self.zoomed_to else counts
        self._measure()
        if not self._holds_still():
            self._ranges = main.framing(self._extent)

    @property
    def shows_rows(self) -> bool:
        """Unless they are against a column, the rows stand where the exact fit puts them."""
        return self.scatter.section is not None or not self.frame.hides_solution()

    def reframe(self) -> None:
        super().reframe()
        self._ranges = None

    def axes(self) -> dict[Side, Axis]:
        (across, residuals), target = self.scatter.projection, self.scatter.problem.dataset.target
        name = _captioned(target)
        if residuals:
            left, bottom = "Residual, actual less fitted", Axis(f"Fitted {name}")
        elif across is None:
            left, bottom = f"Predicted {name}", Axis(f"Actual {name}", _scale_of(target))
        else:
            held = any(
                each.section and each.section.holds_others for each in self.scatters.values()
            )
            others = ", other features at their means" * held
            left, bottom = name, Axis(_captioned(across) + others, _scale_of(across))
        return {"left": Axis(left), "bottom": bottom}

    def ranges(self, width: float, height: float) -> Ranges:
        if self.frame.hides and not self.scatter.section:
            return self.scatter.framing_by_targets
        return self._ranges or self.scatter.framing(self._extent)

    def row_at(self, pixel: Floats) -> tuple[int, Floats] | None:
        """The table's row whose point is nearest, if it is within reach, and that point's pixel."""
        drawn: list[tuple[Indices, Floats]] = [(r.indices, r.xy) for r in self.scatter.parts]
        if self.counts and self._counted == self._count_key():
            drawn.append((self.counts.indices, self.counts.xy))
        drawn *= self.shows_rows
        for run in () if self.scatter.section else self.runs[-1:]:
            own = self.scatters[run.plan.problem]
            moving = [rows for rows in (own.training, own.held_out) if rows]
            drawn += [(rows.indices, rows.predicted(run.now.theta)) for rows in moving]
        if not drawn:
            return None
        indices, points = map(np.concatenate, zip(*drawn, strict=True))
        pixels = self.viewport.pixels(points)
        distances = np.nan_to_num(np.hypot(*(pixels - pixel).T), nan=np.inf)
        nearest = distances.argmin()
        found = int(indices[nearest]), pixels[nearest]
        return found if distances[nearest] <= REACH * self.style.zoom else None

    def describe(self, row: int) -> str:
        """Where the row is in the user's file, and enough of it to know it by."""
        dataset, colours = self.scatter.problem.dataset, self.scatter.colours
        facts = [f"{dataset.target.name} {signed(float(dataset.target.values[row]), 7)}"]
        if colours and not np.isnan(level := colours.column.values[row]):
            facts.append(level_label(colours.column, int(level)))
        for words, rows in (("held out", dataset.holdout), ("left out", dataset.left_out)):
            facts += [words] * bool(rows and row in rows.indices)
        return f"{dataset.table.place(row).capitalize()}: {', '.join(facts)}"

    def _take_rows(self, frame: Frame) -> None:
        problem, dataset, view = frame.problem, frame.problem.dataset, frame.view
        spare = spare_colours(frame)
        taken = (problem, view.fit_feature, view.residuals == "fitted", view.colour_by, spare)
        if taken == self._taken:
            return
        projection, quadratic = projection_of(dataset, view), problem.objective.loss.quadratic
        losses = [name for name in LOSSES if name != problem.model.loss]
        losses *= projection.across is not None and not quadratic
        self.loss_colours = dict(zip(losses, spare, strict=False))
        column = colouring_columns(dataset).get(view.colour_by or "")
        colours = RowColours(column, spare[len(losses) :]) if column else None
        across = projection.across and projection.across.name
        subject = (dataset.table.name, dataset.target.name, across, projection.residuals)
        earlier = self.scatter.problem if subject == self._subject else None
        self.scatter, self.scatters = Scatter(problem, projection, colours), {}
        self._taken, self._subject = taken, subject
        self._toggled = earlier is not None and (earlier.dataset.table.columns, earlier.model) == (
            dataset.table.columns,
            problem.model,
        )
        if earlier is None:
            self.reframe()
        if earlier is None or not self.scatter.dense:
            self._whole = self.counts = self._counted = None

    def _measure(self) -> None:
        """Each problem has residuals of its own, and all of them must show."""
        others = tuple(self.scatters.values()) if self.scatter.projection.residuals else ()
        if self._measured != (subjects := (self.scatter, self._whole, others)):
            ends = np.hstack([self.scatter.extent(self._whole), *(s.extent(None) for s in others)])
            (left, bottom), (right, top) = ends.min(axis=1).tolist(), ends.max(axis=1).tolist()
            self._measured, self._extent = subjects, ((left, right), (bottom, top))

    def _holds_still(self) -> bool:
        """Under the hand, and between edits for as long as every point is in view."""
        dragging = self.frame.request.dragging
        editing = self.frame.view.edit_points and self.scatter.section is not None
        if self._ranges is None or not (dragging or editing or self._toggled):
            return False
        spans = zip(self._ranges, self._extent, strict=True)
        return dragging or all(view[0] <= data[0] and data[1] <= view[1] for view, data in spans)

    def _density(self) -> Density:
        across, residuals = self.scatter.projection
        return Density(across.name if across else None, residuals, self.zoomed_to)

    def _count_key(self) -> object:
        """What a count depends on; against a column, scaling and penalties do not matter."""
        problem = self.scatter.problem
        return problem.dataset if self.scatter.section else problem, self._density()


def _scale_of(column: Column) -> ticks.Scale:
    if is_category(column):
        return ticks.Levels(level_names(column))
    return ticks.dates if column.kind == "date" else ticks.linear


def _captioned(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name
