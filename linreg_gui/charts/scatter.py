"""One problem's rows on the fit plot, as points or as a density, and how they are framed."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.charts.colours import INK, MUTED, PAPER, Colour, Pen
from linreg_gui.charts.density import Counts
from linreg_gui.charts.marks import Image, Lines, Mark
from linreg_gui.charts.projection import MOST_POINTS, PlottedRows, Projection, sample
from linreg_gui.charts.row_colours import RowColours
from linreg_gui.charts.section import Section, is_category
from linreg_gui.charts.shapes import dots
from linreg_gui.charts.viewport import Box, Ranges, Viewport, padded
from linreg_gui.data.dataset import Rows
from linreg_gui.model.problem import Problem

_MOST_HELD_OUT_OVER_A_DENSITY = 100
_CROSS = 4 * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])


class Scatter:
    def __init__(
        self, problem: Problem, projection: Projection, colours: RowColours | None
    ) -> None:
        dataset, across = problem.dataset, projection.across
        self.problem, self.projection, self.colours = problem, projection, colours
        coloured = colours.column if colours else None
        self.section = Section(problem, across, coloured) if across else None
        self.categorical = across is not None and is_category(across)
        self.dense = len(dataset.training) > MOST_POINTS

        def sampled(rows: Rows, most: int = MOST_POINTS) -> PlottedRows:
            return PlottedRows(problem, projection, rows, sample(len(rows), most))

        most = _MOST_HELD_OUT_OVER_A_DENSITY if self.dense else MOST_POINTS
        self.training = sampled(dataset.training)
        self.held_out = sampled(dataset.holdout, most) if dataset.holdout else None
        self.left_out = sampled(dataset.left_out) if dataset.left_out else None
        # Points shrink as they crowd.
        self.radius = float(np.interp(np.log10(len(dataset.training)), (1.3, 3.6), (3.4, 1.4)))

    @property
    def parts(self) -> list[PlottedRows]:
        return [rows for rows in (self.training, self.held_out, self.left_out) if rows]

    def extent(self, counts: Counts | None) -> Ranges:
        """The least and greatest values across and up."""
        points = [rows.xy for rows in self.parts]
        if self.projection == Projection(None):
            # A wild prediction for a held-out row leaves the picture, like a diverging run.
            points = [rows.xy for rows in self.parts if rows is not self.held_out]
            points += [np.column_stack([rows.actual] * 2) for rows in self.parts]
        if counts:
            points.append(np.transpose([counts.across, counts.up]))
        x, y = (values[np.isfinite(values)] for values in np.vstack(points).T)
        return (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    def framing(self, extent: Ranges) -> Ranges:
        (left, right), (bottom, top) = extent
        # Descent usually starts from the line y = 0, so show it unless that squeezes the data.
        if max(bottom, -top) < 0.9 * (top - bottom):
            bottom, top = min(bottom, 0), max(top, 0)
        if self.projection.residuals:
            # The residuals of a perfect fit are rounding, which is not to look like a pattern.
            least = 1e-9 * max(abs(left), abs(right))
            # A run's residuals are larger until it arrives.
            return padded(left, right, 0.06), padded(min(bottom, -least), max(top, least), 0.2)
        across = (
            (round(left) - 0.5, round(right) + 0.5)
            if self.categorical
            else padded(left, right, 0.04)
        )
        return across, padded(bottom, top, 0.06)

    @cached_property
    def framing_by_targets(self) -> Ranges:
        """For predictions or residuals, in a way that says nothing of how good the exact fit is."""
        actual = np.concatenate([rows.actual for rows in self.parts])
        span = low, high = float(actual.min()), float(actual.max())
        if not self.projection.residuals:
            return self.framing((span, span))
        # From a start at zero, the residuals are the targets themselves.
        reach = (high - low) / 2
        return self.framing(((min(low, 0), max(high, 0)), (min(low, -reach), max(high, reach))))

    def marks(self, viewport: Viewport, counts: Counts | None) -> Iterator[Mark]:
        training, data = self.training, self.projection.across is not None
        if counts:
            yield from _density(viewport, counts)
        if self.colours or not counts:
            opacity = (0.65 if self.radius > 2 else 0.4) * (1 if data else 0.7)
            opacity = 0.8 if self.colours and data else opacity
            for colour, points in self.coloured(training.indices, training.xy, MUTED):
                yield dots(viewport, points, self.radius, colour.faded(opacity))
        if held := self.held_out:
            for rim, points in self.coloured(held.indices, held.xy, INK if data else MUTED):
                yield dots(viewport, points, max(self.radius, 2), PAPER, rim)

    def crosses(self, viewport: Viewport, zoom: float) -> Iterator[Lines]:
        """The rows that are left out."""
        if rows := self.left_out:
            for colour, points in self.coloured(rows.indices, rows.xy, INK):
                pixels = viewport.pixels(points)
                shown = pixels[viewport.holds(pixels)]
                strokes = (shown[:, None, None] + zoom * _CROSS).reshape(-1, 2, 2)
                yield from (Lines(strokes, Pen(PAPER, 4)), Lines(strokes, Pen(colour, 1.6)))

    def coloured(
        self, indices: Indices, points: Floats, plain: Colour
    ) -> list[tuple[Colour, Floats]]:
        """Points by their rows' colours; all are `plain` when there is nothing to colour by."""
        if self.colours is None:
            return [(plain, points)]
        groups = self.colours.groups(indices[: len(points)])
        return [(colour, points[among]) for colour, among in groups if among.any()]


def _density(viewport: Viewport, counts: Counts) -> Iterator[Image]:
    # A lone row must still show, since it may be the outlier that bends the fit.
    strength = np.sqrt(counts.bins / max(1.0, counts.bins.max()))
    opacities = np.where(counts.bins > 0, 0.25 + 0.6 * strength, 0)[::-1]
    corners = viewport.pixels(np.transpose([counts.across, counts.up]))
    if np.abs(corners).max() < 1e6:
        (left, bottom), (right, top) = corners.tolist()
        yield Image(opacities, Box(left, top, right - left, bottom - top), MUTED)
