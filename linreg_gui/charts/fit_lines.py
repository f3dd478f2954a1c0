"""Fits to one problem's rows: a line or predictions for any θ, a run's residuals, and its batch."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.colours import INK, PAPER, Colour, Pen, run_pen
from linreg_gui.charts.marks import Lines, Mark, Points, Polygons
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.projection import PlottedRows
from linreg_gui.charts.scatter import Scatter
from linreg_gui.charts.section import level_names
from linreg_gui.charts.shapes import dots, edge_arrowhead
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.model.predictions import design_matrix

MOST_RESIDUALS = 400
_MOST_IN_A_BATCH = 500


class FitLines:
    """Against a column it has `x` (k,), and the section's `terms` there."""

    def __init__(self, scatter: Scatter, viewport: Viewport, zoom: float, fine: bool) -> None:
        """`fine` asks for many points even along a straight line, for curves drawn beside it."""
        self.scatter, self.viewport, self._zoom = scatter, viewport, zoom
        if not (section := scatter.section):
            return
        if scatter.categorical:
            values = np.repeat(np.arange(max(2, len(level_names(section.across))), dtype=float), 2)
            self.x = values + np.resize([-0.3, 0.3], len(values))
        else:
            count = 2 + (fine or not section.straight) * int(viewport.width / 3)
            self.x = values = np.linspace(*viewport.across, count)
        self.terms = section.terms(values)
        self._design = design_matrix(scatter.problem.scaling, self.terms)

    @np.errstate(all="ignore")
    def heights(self, theta: Floats) -> Floats:
        """(lines, k): θ's lines across the view; for categories, the ends of a dash at each."""
        return self._design @ theta

    def pixels(self, heights: Floats) -> Floats:
        points = np.empty((*heights.shape, 2))
        points[..., 0], points[..., 1] = self.x, heights
        return self.viewport.pixels(points)

    def lines(self, heights: Floats, pen: Pen) -> Lines:
        pixels = self.pixels(heights)
        segments = pixels.reshape(-1, 2, 2) if self.scatter.categorical else segments_of(pixels)
        return Lines(clipped(segments, self.viewport)[0], pen, joined=True)

    def run(self, run: RunFrame, place: float, most: int, by_category: bool) -> Iterator[Mark]:
        """Its line, or `most` predictions. If they are out of view, an arrowhead at `place`."""
        scatter, viewport, colour = self.scatter, self.viewport, Colour(run.style.colour)
        if scatter.section:
            heights = self.heights(run.now.theta)
            yield self.lines(heights, run_pen(run.style.colour))
            heights = heights[~np.isnan(self.terms).any(axis=-1)]
        else:
            for rows, count in ((scatter.training, most), (scatter.held_out, most // 2)):
                if rows:
                    yield from self._predictions(rows, run, count, by_category)
            points = scatter.training.predicted(run.now.theta, most)
            heights = points[:, 1]
            if scatter.projection.residuals and not viewport.holds(viewport.pixels(points)).any():
                heights = np.copysign([np.inf], np.sign(heights).sum())
        above = bool((heights > viewport.up[1]).all())
        if len(heights) and (above or (heights < viewport.up[0]).all()):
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
        leftward = (actual < predicted) == rising
        # One that would run off the plot takes the other side, if there is room there.
        fits_left, fits_right = sides <= x, sides <= viewport.width - x
        leftward = np.where(fits_left != fits_right, fits_left, leftward)
        corners = np.column_stack([x - sides * leftward, tops])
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
        points = self._points(run, arrival.rows[:_MOST_IN_A_BATCH])
        radius = max(scatter.radius + 0.6, 4.5 if len(points) < 20 else 2)
        yield dots(self.viewport, points, radius, Colour(run.style.colour), INK)

    def ring(self, run: RunFrame, row: int) -> Iterator[Mark]:
        """Round the point of one of the table's rows, if it is trained on."""
        indices = self.scatter.problem.dataset.training.indices
        place = indices.searchsorted([row])
        if row in indices[place[0] :][:1]:
            pixels = self.viewport.pixels(self._points(run, place))
            pixels = pixels[self.viewport.holds(pixels)]
            for pen in (Pen(PAPER, 5), Pen(INK, 2)):
                yield Points(pixels, 8, PAPER.faded(0), pen)
            yield Points(pixels, 3.4, INK)

    def _points(self, run: RunFrame, chosen: Indices) -> Floats:
        """Where some of the training rows lie."""
        scatter = self.scatter
        training = scatter.problem.dataset.training
        rows = PlottedRows(scatter.problem, scatter.projection, training, chosen)
        return rows.xy if scatter.section else rows.predicted(run.now.theta)

    def _predictions(
        self, rows: PlottedRows, run: RunFrame, most: int, by_category: bool
    ) -> Iterator[Mark]:
        scatter, own = self.scatter, Colour(run.style.colour)
        points = rows.predicted(run.now.theta, most)
        groups = scatter.coloured(rows.indices, points, own) if by_category else [(own, points)]
        for colour, group in groups:
            look = (PAPER, colour) if rows is scatter.held_out else (colour.faded(0.8), None)
            yield dots(self.viewport, group, scatter.radius, *look)

    def _residuals(self, run: RunFrame) -> Floats:
        """(k, 2 ends, 2): a stick in pixels from each row's actual value to its prediction."""
        rows = self.scatter.training
        ends = [np.column_stack([rows.xy[:, 0], rows.actual]), rows.predicted(run.now.theta)]
        return self.viewport.pixels(np.stack(ends, axis=1)[:MOST_RESIDUALS])
