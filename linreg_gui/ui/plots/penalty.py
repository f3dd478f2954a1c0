"""What a penalty does as it grows: the exact weights above, and their errors below."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.penalty_path import PenaltyPath, PenaltySurvey
from linreg_gui.charts.polyline import clipped, segments_of
from linreg_gui.charts.viewport import Span, Viewport
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.ui.plots.axis import name_height, write_name
from linreg_gui.ui.plots.layer import Layer, blend, draw_ball, draw_joined, scalable
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.plots.lettering import Letterer
from linreg_gui.ui.plots.marks import draw_tag
from linreg_gui.ui.plots.pane import Pane
from linreg_gui.ui.plots.picker import Picker, column_of
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_MOST_NAMED = 6
_WIDEST_GUTTER = 0.3
"""The most of the width, on the left, that is kept for the weights' names."""
_NAMES = {"l1": "Lasso (L1)", "l2": "Ridge (L2)"}


@dataclass(frozen=True)
class _Storey:
    """A range of values laid on part of the upright axis, which runs from 0 to 1."""

    values: Span
    heights: Span

    def place(self, values: Floats) -> Floats:
        (low, high), (bottom, top) = self.values, self.heights
        with np.errstate(all="ignore"):
            return np.asarray(bottom + (values - low) / (high - low) * (top - bottom))


@dataclass(frozen=True)
class _Storeys:
    """The ticks of both."""

    weights: _Storey
    errors: _Storey

    def __call__(self, _low: float, _high: float) -> Iterator[ticks.Ticks]:
        for most in (8, 6, 5, 4, 3, 2):
            places: list[float] = []
            labels: list[str] = []
            for storey, count in ((self.errors, max(2, round(0.6 * most))), (self.weights, most)):
                few = (t for t in ticks.linear(*storey.values) if len(t.labels) <= count)
                chosen = next(few, ticks.Ticks())
                places += storey.place(np.array(chosen.positions)).tolist()
                labels += chosen.labels
            yield ticks.Ticks(tuple(places), tuple(labels))


class PenaltyPane(Pane):
    shows_every_run = False

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(theme, workspace)
        self.path: PenaltyPath | None = None
        self.storeys = _Storeys(_Storey((0, 1), (0.45, 0.98)), _Storey((0, 1), (0, 0.36)))
        self._subject: Hashable = None
        self._penalty, self._strength = "l2", 0.0
        self._terms: tuple[str, ...] = ()
        self._lines, self._mark = (
            Layer(self, 5, self._paint_lines),
            Layer(self, 9, self._paint_mark),
        )
        self._picker = Picker(self, self._describe, self._choose)
        self.vb.setMouseEnabled(y=False)

    def studies(self, frame: Frame) -> Sequence[PenaltySurvey]:
        """The path does not depend on the present strength, so it outlasts a change of that."""
        known = self.path and self.path.complete and self._subject == _subject(frame)
        return [] if known else [PenaltySurvey.of(frame.problem)]

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        problem, survey = frame.problem, PenaltySurvey.of(frame.problem)
        if survey.penalty != self._penalty:
            self.reframe()
        if self.studies(frame):
            self.path, self._subject = frame.result(survey), _subject(frame)
            if self.path:
                self.storeys = self._fitted(self.path)
        self._penalty, self._terms = survey.penalty, problem.dataset.basis.names
        self._strength = getattr(problem.model, survey.penalty)
        if self.path:
            low, high = np.log10(self.path.strengths[[0, -1]]).tolist()
            widths = map(QFontMetricsF(self.theme.font(11)).horizontalAdvance, self._terms)
            gutter = min((max(widths, default=0) + 18) / max(1, self.vb.width()), _WIDEST_GUTTER)
            self.hold_view((low - gutter / (1 - gutter) * (high - low), high), (0, 1))
        self.name_axes(f"{_NAMES[self._penalty]} strength", " ")  # Room for the two names.
        self.rule_axes(ticks.logarithmic, self.storeys)
        self._lines.keep((self.path, self._terms))
        self._mark.update()

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        training, held = self._error_pens()
        other = Entry("hold-out", held) if frame.problem.holdout else Entry("no hold-out")
        scaled = [Entry("weights of scaled features")] * (frame.problem.model.scale != "none")
        return [Entry("training", training), other, *scaled]

    def paint(self, painter: QPainter, *_: Any) -> None:
        box, depth = self.vb.geometry(), name_height(self.theme)
        for name, storey in (("weights", self.storeys.weights), ("RMSE", self.storeys.errors)):
            bottom, top = (box.bottom() - share * box.height() for share in storey.heights)
            write_name(painter, self.theme, QRectF(0, top, depth, bottom - top), name)

    def _error_pens(self) -> tuple[QPen, QPen]:
        return self.theme.pen(self.theme.muted, 1.8), self.theme.pen(self.theme.ink, 1.8, (2, 1.8))

    def _fitted(self, path: PenaltyPath) -> _Storeys:
        weights = np.nan_to_num(path.weights)
        low, high = float(weights.min(initial=0)), float(weights.max(initial=0))
        margin = 0.04 * (high - low) or 1
        # An overfitted model's hold-out error can dwarf all the rest.
        errors = np.nan_to_num(path.errors)
        worst = min(errors.max(), 2 * max(errors[:, 0].max(), errors[-1, 1]))
        return _Storeys(
            replace(self.storeys.weights, values=(low - margin, high + margin)),
            replace(self.storeys.errors, values=(0, 1.08 * float(worst) or 1)),
        )

    def _paint_lines(self, painter: QPainter, window: Viewport) -> None:
        if (path := self.path) is None:
            return
        theme, upper, lower = self.theme, self.storeys.weights, self.storeys.errors
        places = np.log10(path.strengths)

        def trace(heights: Floats, pen: QPen) -> Floats:
            pixels = window.pixels(np.column_stack([places, heights]))
            painter.setPen(scalable(pen))
            draw_joined(painter, clipped(segments_of(pixels), window)[0])
            return pixels

        ceiling = float(window.pixels(np.array([0, lower.heights[1] + 0.03]))[1])
        below = QRectF(0, ceiling, window.width, window.height - ceiling)
        painter.fillRect(below, blend(theme.paper, theme.panel, 0.8))
        trace(upper.place(np.zeros(len(places))), QPen(theme.rule, 1))
        order = np.argsort(-np.nan_to_num(np.abs(path.weights)).max(axis=0), kind="stable").tolist()
        for term in order[_MOST_NAMED:]:
            trace(upper.place(path.weights[:, term]), QPen(blend(theme.paper, theme.muted, 0.5), 1))
        named = []
        for rank, term in reversed(list(enumerate(order[:_MOST_NAMED]))):
            colour = theme.run_colour(rank)
            pixels = trace(upper.place(path.weights[:, term]), theme.pen(colour, 1.8))
            named.append((pixels[0], self._terms[term], colour))
        self._write_names(painter, window, named, ceiling)
        painter.save()
        painter.setClipRect(below, Qt.ClipOperation.IntersectClip)
        for errors, pen in zip(path.errors.T, self._error_pens(), strict=True):
            pixels = trace(lower.place(errors), pen)
        painter.restore()
        if path.complete and np.isfinite(path.errors[:, 1]).any():
            best = pixels[np.nanargmin(path.errors[:, 1])]
            if window.holds(best) and best[1] > ceiling:
                draw_ball(painter, theme, best, theme.ink, 3.2)
                Letterer(painter, theme, window).beside("lowest", best, 5, theme.ink)

    def _write_names(
        self,
        painter: QPainter,
        window: Viewport,
        named: Sequence[tuple[Floats, str, QColor]],
        floor: float,
    ) -> None:
        """To the left of the lines' ends, spread out just enough not to touch."""
        letterer = Letterer(painter, self.theme, window)
        line = 0.9 * letterer.metrics.height()
        named = [each for each in named if window.holds(each[0])][-max(1, int(floor / line)) :]
        named = sorted(named, key=lambda each: each[0][1])
        stack = line * np.arange(len(named))
        tops = np.array([pixel[1] for pixel, _, _ in named]) - stack
        tops = (np.maximum.accumulate(tops) + np.minimum.accumulate(tops[::-1])[::-1]) / 2
        heights = tops.clip(line / 2, floor - line * (len(named) - 0.5)) + stack
        for (pixel, name, colour), y in zip(named, heights.tolist(), strict=True):
            text = letterer.metrics.elidedText(name, Qt.TextElideMode.ElideRight, pixel[0] - 8)
            box = letterer.box(text, 0, y)
            box.moveRight(pixel[0] - 2)
            letterer.write(text, box, colour)

    def _paint_mark(self, painter: QPainter, window: Viewport) -> None:
        theme = self.theme
        x = column_of(window, self._strength) if self._strength else -1
        words = f"now {number(self._strength)}"
        if 0 <= x <= window.width:
            painter.setPen(QPen(theme.ink, 1.2 * theme.zoom))
            painter.drawLine(QLineF(x, 0, x, window.height))
        else:
            words = f"← {words}" if x < 0 else f"{words} →"
        between = window.pixels(np.array([0, self.storeys.errors.heights[1]]))[1] + 4 * theme.zoom
        draw_tag(painter, window, theme, words, QPointF(x, between), theme.ink)

    def _describe(self, strength: float) -> str:
        lines = [f"{_NAMES[self._penalty]} {number(strength)}"]
        if self.path and self.path.strengths[0] <= strength <= self.path.strengths[-1]:
            places = np.log(self.path.strengths)
            for name, errors in zip(("Training", "Hold-out"), self.path.errors.T, strict=True):
                if np.isfinite(error := np.interp(np.log(strength), places, errors)):
                    lines.append(f"{name} RMSE about {number(float(error), 3)}")
        return "\n".join([*lines, "Click to use it"])

    def _choose(self, strength: float) -> None:
        if self.workspace:
            self.workspace.edit(lambda e: e.with_model(**{self._penalty: strength}))


def _subject(frame: Frame) -> Hashable:
    """All that the path depends on."""
    problem = frame.problem
    l2 = problem.model.l2 if problem.model.l1 else None
    return problem.dataset, problem.model.scale, l2
