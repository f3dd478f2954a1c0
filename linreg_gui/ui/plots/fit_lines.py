"""What moves on the fit plot: each run's line or predictions, its residuals and its batch."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.scatter import points, section
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import RunFrame
from linreg_gui.ui.plots.cloud import Cloud
from linreg_gui.ui.plots.layer import draw_apart, draw_joined, scalable
from linreg_gui.ui.plots.marks import draw_arrowhead, draw_points
from linreg_gui.ui.theme import Theme, faded

MOST_RESIDUALS = 400
_MOST_PREDICTIONS = 1200
_MOST_IN_A_BATCH = 500


class FitLines:
    def __init__(self, cloud: Cloud, theme: Theme) -> None:
        self._cloud, self._theme = cloud, theme
        self._section: tuple[Viewport, Floats, Floats] | None = None

    def curve(self, window: Viewport, theta: Floats) -> Floats:
        """(k, 2): θ's line across the view; for categories, the ends of a dash at each."""
        cloud = self._cloud
        assert cloud.feature is not None
        if self._section is None or self._section[0] != window:
            if cloud.categorical:
                values = np.repeat(np.arange(max(2, len(cloud.column.levels)), dtype=float), 2)
                x = values + np.resize([-0.3, 0.3], len(values))
            else:
                bends = cloud.problem.model.degree > 1
                x = values = np.linspace(*window.across, 2 + bends * int(window.width / 3))
            self._section = window, x, section(cloud.problem, cloud.feature, values)
        _, x, matrix = self._section
        with np.errstate(all="ignore"):
            return np.column_stack([x, matrix @ theta])

    def paint_exact(self, painter: QPainter, window: Viewport) -> None:
        if self._cloud.feature is None:
            line, pen = np.transpose([window.across] * 2), diagonal_pen(self._theme)
        else:
            line, pen = self.curve(window, self._cloud.problem.optimum), self._theme.exact_pen()
        self._paint_line(painter, window, line, pen)

    def paint_runs(
        self, painter: QPainter, window: Viewport, runs: Sequence[RunFrame], crowd: int
    ) -> None:
        """`crowd` is the number of runs on screen, which share the time for drawing points."""
        in_order = sorted(run.index for run in runs)
        for run in runs:
            if self._cloud.feature is None:
                drawn = self._paint_predictions(painter, window, run, _MOST_PREDICTIONS // crowd)
            else:
                drawn = self.curve(window, run.now.theta)
                self._paint_line(painter, window, drawn, self._theme.run_pen(run.style.colour))
            place = in_order.index(run.index) - (len(runs) - 1) / 2
            above, theme = bool((drawn[:, 1] > window.up[1]).all()), self._theme
            if above or (drawn[:, 1] < window.up[0]).all():
                x, colour = (
                    window.width / 2 + 15 * theme.zoom * place,
                    theme.run_colour(run.style.colour),
                )
                draw_arrowhead(painter, window, theme, x, above, colour)

    def residuals(self, window: Viewport, run: RunFrame) -> Floats:
        """(k, 2 ends, 2): a stick in pixels from each row's actual value to its prediction."""
        rows = self._cloud.training
        ends = [np.column_stack([rows.x, rows.actual]), rows.predicted(run.now.theta)]
        return window.pixels(np.stack(ends, axis=1)[:MOST_RESIDUALS])

    def squares(self, window: Viewport, run: RunFrame) -> list[QRectF]:
        sticks = self.residuals(window, run)
        sticks = sticks[np.abs(sticks).max(axis=(1, 2)) < 1e6]
        x, actual, predicted = sticks[:, 0, 0], sticks[:, 0, 1], sticks[:, 1, 1]
        sides, tops = np.abs(actual - predicted), np.minimum(actual, predicted)
        # Each square lies on the side of its stick that is away from the line.
        rising = len(x) and predicted[x.argmax()] <= predicted[x.argmin()]
        lefts = x - sides * ((actual < predicted) == rising)
        corners = zip(lefts.tolist(), tops.tolist(), sides.tolist(), strict=True)
        return [QRectF(left, top, side, side) for left, top, side in corners]

    def paint_residuals(
        self, painter: QPainter, window: Viewport, run: RunFrame, squares: bool
    ) -> None:
        if run.now.status == "diverged":
            return
        colour = self._theme.run_colour(run.style.colour)
        if not squares:
            painter.setPen(QPen(faded(colour, 0.6), self._theme.zoom))
            draw_apart(painter, clipped(self.residuals(window, run), window)[0])
            return
        boxes = self.squares(window, run)
        layers = max(1, sum(box.width() ** 2 for box in boxes) / (1 + window.width * window.height))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(faded(colour, 0.55 / min(layers, 30) ** 0.3))
        # Past some depth the fills would merge into one slow blot, so only outlines are left.
        painter.setBrush(
            faded(colour, 0.14 / layers**0.7) if layers < 30 else Qt.BrushStyle.NoBrush
        )
        painter.drawRects(boxes)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def batch(self, run: RunFrame) -> Floats:
        """(k, 2): the points whose rows made the step that has just been taken."""
        cloud, arrival = self._cloud, run.now.arrival
        if arrival is None or arrival.rows is None:
            return np.empty((0, 2))
        training, chosen = cloud.problem.dataset.training, arrival.rows[:_MOST_IN_A_BATCH]
        rows = points(cloud.problem, cloud.feature, training, chosen)
        return rows.predicted(run.now.theta) if cloud.feature is None else rows.xy

    def paint_batch(self, painter: QPainter, window: Viewport, run: RunFrame) -> None:
        if len(batch := self.batch(run)):
            theme = self._theme
            radius = max(self._cloud.radius + 0.6, 4.5 if len(batch) < 20 else 2) * theme.zoom
            draw_points(
                painter, window, batch, radius, theme.run_colour(run.style.colour), theme.ink
            )

    def _paint_line(self, painter: QPainter, window: Viewport, line: Floats, pen: QPen) -> None:
        segments = segments_of(window.pixels(line))[:: 1 + self._cloud.categorical]
        painter.setPen(scalable(pen))
        draw_joined(painter, clipped(segments, window)[0])

    def _paint_predictions(
        self, painter: QPainter, window: Viewport, run: RunFrame, most: int
    ) -> Floats:
        cloud, theme = self._cloud, self._theme
        colour, radius = theme.run_colour(run.style.colour), cloud.radius * theme.zoom
        predicted = cloud.training.predicted(run.now.theta)[:most]
        draw_points(painter, window, predicted, radius, faded(colour, 0.8))
        if cloud.held_out:
            held_out = cloud.held_out.predicted(run.now.theta)[: most // 2]
            draw_points(painter, window, held_out, radius, theme.paper, colour)
        return predicted


def diagonal_pen(theme: Theme) -> QPen:
    """For the line on which predicted equals actual."""
    return theme.pen(faded(theme.ink, 0.55))
