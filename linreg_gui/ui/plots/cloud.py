"""What stays still on the fit plot: the rows, as points or as a density, and the framing."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from linreg_gui.charts import ticks
from linreg_gui.charts.scatter import MOST_POINTS, Counts, Points, is_numeric, points, sample
from linreg_gui.charts.viewport import Span, Viewport, padded
from linreg_gui.data.table import Column
from linreg_gui.model.problem import Problem
from linreg_gui.ui.plots.marks import draw_points
from linreg_gui.ui.theme import Theme, faded

_MOST_HELD_OUT_OVER_A_DENSITY = 100


class Cloud:
    """One problem's rows, against a feature or, if that is None, predicted against actual."""

    def __init__(self, problem: Problem, feature: int | None) -> None:
        dataset = problem.dataset
        self.problem, self.feature = problem, feature
        self.column = dataset.target if feature is None else dataset.features[feature]
        self.categorical = feature is not None and not is_numeric(dataset, feature)
        self.dense = len(dataset.training) > MOST_POINTS
        chosen = sample(len(dataset.training), MOST_POINTS)
        self.training = points(problem, feature, dataset.training, chosen)
        self.held_out: Points | None = None
        if dataset.holdout:
            most = _MOST_HELD_OUT_OVER_A_DENSITY if self.dense else MOST_POINTS
            chosen = sample(len(dataset.holdout), most)
            self.held_out = points(problem, feature, dataset.holdout, chosen)
        # Points shrink as they crowd.
        self.radius = float(np.interp(np.log10(len(dataset.training)), (1.3, 3.6), (3.4, 1.4)))
        drawn = [self.training, *([self.held_out] if self.held_out else [])]
        self._x = np.array([end for each in drawn for end in (each.x.min(), each.x.max())])
        # A wild prediction for a held-out row leaves the picture, like a diverging run.
        heights = (self.training.y, *(each.actual for each in drawn))
        self._y = np.array([end for y in heights for end in (y.min(), y.max())])

    def extent(self, counts: Counts | None) -> tuple[Span, Span]:
        """The least and greatest values across and up."""
        x = np.append(self._x, counts.across if counts else [])
        y = np.append(self._y, counts.up if counts else [])
        return (float(x.min()), float(x.max())), (float(y.min()), float(y.max()))

    def framing(self, counts: Counts | None) -> tuple[Span, Span]:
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

    def paint(
        self, painter: QPainter, window: Viewport, theme: Theme, counts: Counts | None
    ) -> None:
        radius = self.radius * theme.zoom
        if counts:
            _paint_density(painter, window, counts, theme.muted)
        else:
            opacity = (0.65 if self.radius > 2 else 0.4) * (0.7 if self.feature is None else 1)
            fill = faded(theme.muted, opacity)
            draw_points(painter, window, self.training.xy, radius, fill)
        if self.held_out:
            rim = theme.muted if self.feature is None else theme.ink
            size = max(radius, 2 * theme.zoom)
            draw_points(painter, window, self.held_out.xy, size, theme.paper, rim)


def ruling(column: Column) -> ticks.Scale:
    if column.kind in ("text", "boolean"):
        return ticks.Levels(column.levels or ("0", "1"))
    return ticks.dates if column.kind == "date" else ticks.linear


def captioned(column: Column) -> str:
    return f"{column.name} ({column.unit})" if column.unit else column.name


def _paint_density(painter: QPainter, window: Viewport, counts: Counts, colour: QColor) -> None:
    # A lone row must still show, since it may be the outlier that bends the fit.
    strength = np.sqrt(counts.bins / max(1.0, counts.bins.max()))
    opacity = np.where(counts.bins > 0, 0.25 + 0.6 * strength, 0)[::-1]
    pixels = np.ascontiguousarray((255 * opacity).astype(np.uint32) << 24 | colour.rgb() & 0xFFFFFF)
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32).copy()
    x, y = window.pixels(np.transpose([counts.across, counts.up])).T
    if np.abs([x, y]).max() < 1e6:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(QPointF(x[0], y[1]), QPointF(x[1], y[0])), image)
