"""What stays still on the fit plot: the rows, as points or as a density, and the framing."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts import ticks
from linreg_gui.charts.colours import INK, MUTED, PAPER, Colour, Pen
from linreg_gui.charts.marks import Image, Mark, Points
from linreg_gui.charts.scatter import (
    MOST_POINTS,
    Counts,
    PlottedRows,
    is_numeric,
    plotted_rows,
    sample,
)
from linreg_gui.charts.viewport import Box, Ranges, Viewport, padded
from linreg_gui.data.table import Column
from linreg_gui.model.problem import Problem

_MOST_HELD_OUT_OVER_A_DENSITY = 100


class Scatter:
    """One problem's rows, against a feature or, if that is None, predicted against actual."""

    def __init__(self, problem: Problem, feature: int | None) -> None:
        dataset = problem.dataset
        self.problem, self.feature = problem, feature
        self.column = dataset.target if feature is None else dataset.features[feature]
        self.categorical = feature is not None and not is_numeric(dataset, feature)
        self.dense = len(dataset.training) > MOST_POINTS
        chosen = sample(len(dataset.training), MOST_POINTS)
        self.training = plotted_rows(problem, feature, dataset.training, chosen)
        self.held_out: PlottedRows | None = None
        if dataset.holdout:
            most = _MOST_HELD_OUT_OVER_A_DENSITY if self.dense else MOST_POINTS
            chosen = sample(len(dataset.holdout), most)
            self.held_out = plotted_rows(problem, feature, dataset.holdout, chosen)
        # Points shrink as they crowd.
        self.radius = float(np.interp(np.log10(len(dataset.training)), (1.3, 3.6), (3.4, 1.4)))
        drawn = [self.training, *([self.held_out] if self.held_out else [])]
        self._x = np.array([end for each in drawn for end in (each.x.min(), each.x.max())])
        # A wild prediction for a held-out row leaves the picture, like a diverging run.
        heights = (self.training.y, *(each.actual for each in drawn))
        self._y = np.array([end for y in heights for end in (y.min(), y.max())])

    def extent(self, counts: Counts | None) -> Ranges:
        """The least and greatest values across and up."""
        x = np.append(self._x, counts.across if counts else [])
        y = np.append(self._y, counts.up if counts else [])
        return (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    def framing(self, counts: Counts | None) -> Ranges:
        (left, right), (bottom, top) = self.extent(counts)
        # Descent usually starts from the line y = 0, so show it unless that squeezes the data.
        if max(bottom, -top) < 0.9 * (top - bottom):
            bottom, top = min(bottom, 0), max(top, 0)
        across = (
            (round(left) - 0.5, round(right) + 0.5)
            if self.categorical
            else padded(left, right, 0.04)
        )
        return across, padded(bottom, top, 0.06)

    def marks(self, viewport: Viewport, counts: Counts | None) -> Iterator[Mark]:
        if counts:
            yield from _density(viewport, counts)
        else:
            opacity = (0.65 if self.radius > 2 else 0.4) * (0.7 if self.feature is None else 1)
            yield dots(viewport, self.training.xy, self.radius, MUTED.faded(opacity))
        if self.held_out:
            rim = MUTED if self.feature is None else INK
            yield dots(viewport, self.held_out.xy, max(self.radius, 2), PAPER, rim)


def dots(
    viewport: Viewport, points: Floats, radius: float, fill: Colour, rim: Colour | None = None
) -> Points:
    """Those of the points (k, 2), in the axes' coordinates, that are in view."""
    pixels = viewport.pixels(points)
    outline = Pen(rim, 0.4 * radius) if rim else None
    return Points(pixels[viewport.holds(pixels)], radius, fill, outline, snapped=True)


def scale_of(column: Column) -> ticks.Scale:
    if column.kind in ("text", "boolean"):
        return ticks.Levels(column.levels or ("0", "1"))
    return ticks.dates if column.kind == "date" else ticks.linear


def captioned(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name


def _density(viewport: Viewport, counts: Counts) -> Iterator[Image]:
    # A lone row must still show, since it may be the outlier that bends the fit.
    strength = np.sqrt(counts.bins / max(1.0, counts.bins.max()))
    opacities = np.where(counts.bins > 0, 0.25 + 0.6 * strength, 0)[::-1]
    corners = viewport.pixels(np.transpose([counts.across, counts.up]))
    if np.abs(corners).max() < 1e6:
        (left, bottom), (right, top) = corners.tolist()
        yield Image(opacities, Box(left, top, right - left, bottom - top), MUTED)
