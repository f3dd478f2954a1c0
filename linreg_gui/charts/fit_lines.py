"""What moves on the fit plot: each run's line or predictions, its residuals and its batch."""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import EXACT_PEN, INK, PAPER, Colour, Pen, run_pen
from linreg_gui.charts.marks import Lines, Mark, Polygons
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.row_marks import Scatter, dots
from linreg_gui.charts.scatter import plotted_rows, section
from linreg_gui.charts.shapes import edge_arrowhead
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import RunFrame

MOST_RESIDUALS = 400
NO_ERROR_PEN = Pen(INK.faded(0.55))
_MOST_PREDICTIONS = 1200
_MOST_IN_A_BATCH = 500


class FitLines:
    """The marks of fits to one scatter, in one viewport."""

    def __init__(self, scatter: Scatter, viewport: Viewport, zoom: float) -> None:
        self.scatter, self.viewport, self._zoom = scatter, viewport, zoom
        if scatter.feature is None:
            return
        if scatter.categorical:
            values = np.repeat(np.arange(max(2, len(scatter.column.levels)), dtype=float), 2)
            self._x = values + np.resize([-0.3, 0.3], len(values))
        else:
            bends = scatter.problem.model.degree > 1
            self._x = values = np.linspace(*viewport.across, 2 + bends * int(viewport.width / 3))
        self._design = section(scatter.problem, scatter.feature, values)

    def curve(self, theta: Floats) -> Floats:
        """(k, 2): θ's line across the view; for categories, the ends of a dash at each."""
        with np.errstate(all="ignore"):
            return np.column_stack([self._x, self._design @ theta])

    def exact(self) -> Lines:
        if self.scatter.feature is None:
            return self._line(np.transpose([self.viewport.across] * 2), NO_ERROR_PEN)
        return self._line(self.curve(self.scatter.problem.optimum), EXACT_PEN)

    def runs(self, runs: Sequence[RunFrame], crowd: int) -> Iterator[Mark]:
        """`crowd` is the number of runs on screen, which share the time for drawing points."""
        scatter, viewport = self.scatter, self.viewport
        in_order = sorted(run.index for run in runs)
        for run in runs:
            colour = Colour(run.style.colour)
            if scatter.feature is None:
                most = _MOST_PREDICTIONS // crowd
                drawn = scatter.training.predicted(run.now.theta)[:most]
                yield dots(viewport, drawn, scatter.radius, colour.faded(0.8))
                if scatter.held_out:
                    held_out = scatter.held_out.predicted(run.now.theta)[: most // 2]
                    yield dots(viewport, held_out, scatter.radius, PAPER, colour)
            else:
                drawn = self.curve(run.now.theta)
                yield self._line(drawn, run_pen(run.style.colour))
            above = bool((drawn[:, 1] > viewport.up[1]).all())
            if above or (drawn[:, 1] < viewport.up[0]).all():
                place = in_order.index(run.index) - (len(runs) - 1) / 2
                x = viewport.width / 2 + 15 * self._zoom * place
                yield edge_arrowhead(viewport, x, above, colour, self._zoom)

    def sticks(self, run: RunFrame) -> Lines:
        pen = Pen(Colour(run.style.colour).faded(0.6))
        return Lines(clipped(self._residuals(run), self.viewport)[0], pen)

    def squares(self, run: RunFrame) -> Polygons:
        sticks, viewport = self._residuals(run), self.viewport
        sticks = sticks[np.abs(sticks).max(axis=(1, 2)) < 1e6]
        x, actual, predicted = sticks[:, 0, 0], sticks[:, 0, 1], sticks[:, 1, 1]
        sides, tops = np.abs(actual - predicted), np.minimum(actual, predicted)
        # Each square lies on the side of its stick that is away from the line.
        rising = len(x) and predicted[x.argmax()] <= predicted[x.argmin()]
        corners = np.column_stack([x - sides * ((actual < predicted) == rising), tops])
        shapes = corners[:, None] + sides[:, None, None] * [(0, 0), (1, 0), (1, 1), (0, 1)]
        depth = max(1.0, float(sides @ sides) / (1 + viewport.width * viewport.height))
        colour = Colour(run.style.colour)
        # Past some depth the fills would merge into one slow blot, so only outlines are left.
        fill = colour.faded(0.14 / depth**0.7) if depth < 30 else None
        return Polygons(shapes, fill, Pen(colour.faded(0.55 / min(depth, 30) ** 0.3), 0), True)

    def batch(self, run: RunFrame) -> Iterator[Mark]:
        """The points whose rows made the step that has just been taken."""
        scatter, arrival = self.scatter, run.now.arrival
        if arrival is None or arrival.rows is None:
            return
        training, chosen = scatter.problem.dataset.training, arrival.rows[:_MOST_IN_A_BATCH]
        rows = plotted_rows(scatter.problem, scatter.feature, training, chosen)
        points = rows.predicted(run.now.theta) if scatter.feature is None else rows.xy
        radius = max(scatter.radius + 0.6, 4.5 if len(points) < 20 else 2)
        yield dots(self.viewport, points, radius, Colour(run.style.colour), INK)

    def _residuals(self, run: RunFrame) -> Floats:
        """(k, 2 ends, 2): a stick in pixels from each row's actual value to its prediction."""
        rows = self.scatter.training
        ends = [np.column_stack([rows.x, rows.actual]), rows.predicted(run.now.theta)]
        return self.viewport.pixels(np.stack(ends, axis=1)[:MOST_RESIDUALS])

    def _line(self, points: Floats, pen: Pen) -> Lines:
        segments = segments_of(self.viewport.pixels(points))[:: 1 + self.scatter.categorical]
        return Lines(clipped(segments, self.viewport)[0], pen, joined=True)
