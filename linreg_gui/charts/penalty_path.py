"""What a penalty does as it grows: the exact weights above, and their errors below."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, Side, axis_name, name_height
from linreg_gui.charts.choice_plot import ChoicePlot
from linreg_gui.charts.colours import ACCENT, INK, MUTED, PANEL, PAPER, RULE, Colour, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import LabelPlacer, tag
from linreg_gui.charts.marks import Layer, Mark, Polygons
from linreg_gui.charts.penalty_scale import ERROR_HEIGHTS, WEIGHT_HEIGHTS, PenaltyScale, ScalePart
from linreg_gui.charts.penalty_study import PenaltyPath, PenaltyStudy
from linreg_gui.charts.plot import Editor
from linreg_gui.charts.shapes import ball, curve, upright_line
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.fit import METRICS

_MOST_NAMED = 6
_WIDEST_GUTTER = 0.3
"""The most of the width, on the left, that is kept for the weights' names."""
_WIDEST_IN_A_GUTTER = 60
"""A figure puts longer names in its key, where they need not be cut short."""
_NAMES = {"l1": "Lasso (L1)", "l2": "Ridge (L2)"}
_ERRORS = {
    "Training": Pen(MUTED, 1.8),
    "Hold-out": Pen(INK, 1.8, (2, 1.8)),
    "Cross-validated": Pen(ACCENT, 1.8),
}
"""In the order of `PenaltyPath.errors`."""


class PenaltyPathPlot(ChoicePlot):
    shows_every_run = False
    zooms_up = False

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self.path: PenaltyPath | None = None
        self._scale = PenaltyScale()
        self._subject: Hashable = None
        self._penalty, self._metric = "l2", ""
        self._decades = [0.0, 1.0]
        self._terms: tuple[str, ...] = ()

    def studies(self, frame: Frame) -> Sequence[PenaltyStudy]:
        """The path does not depend on the present strength, so it outlasts a change of that."""
        known = self.path and self.path.complete and self._subject == _subject(frame)
        return [] if known else [_study(frame)]

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        study = _study(frame)
        if study.penalty != self._penalty:
            self.reframe()
        self._penalty, self._terms = study.penalty, frame.problem.dataset.basis.names
        self._metric = METRICS[study.metric]
        if self.studies(frame):
            self.path, self._subject = frame.result(study), _subject(frame)
            if self.path:
                self._scale = PenaltyScale.fitting(self.path)
                self._decades = np.log10(self.path.strengths[[0, -1]]).tolist()

    def axes(self) -> dict[Side, Axis]:
        return {
            "left": Axis(" ", self._scale),  # Room for the names of the two parts.
            "bottom": Axis(f"{_NAMES[self._penalty]} strength", ticks.logarithmic),
        }

    def ranges(self, width: float, height: float) -> Ranges:
        low, high = self._decades
        widest = 0 if self._names_in_key else max(map(self.style.width, self._terms), default=0)
        gutter = min((widest + 18) / width, _WIDEST_GUTTER if self.style.interactive else 0.8)
        return (low - gutter / (1 - gutter) * (high - low), high), (0, 1)

    def key(self) -> list[KeyEntry]:
        problem, folds, path = self.frame.problem, self.frame.experiment.folds, self.path
        training, held, folded = _ERRORS.values()
        entries = [KeyEntry("training", training)]
        if problem.holdout or not folds:
            entries += [KeyEntry("hold-out", held) if problem.holdout else KeyEntry("no hold-out")]
        if folds and not (path and path.complete):
            entries.append(KeyEntry(f"fitting {folds:,} folds…"))
        elif folds and path:
            found = np.isfinite(path.errors[:, 2]).any()
            entry = KeyEntry(f"{folds:,}-fold cross-validation", folded)
            entries.append(entry if found else KeyEntry(f"{folds:,} folds cannot be fitted"))
        scaled = [KeyEntry("weights of scaled features")] * (problem.model.scale != "none")
        if path and self._names_in_key:
            largest = enumerate(_by_size(path)[:_MOST_NAMED])
            scaled += [
                KeyEntry(self._terms[term], Pen(Colour(rank), 1.8)) for rank, term in largest
            ]
        return entries + scaled

    @property
    def _names_in_key(self) -> bool:
        widths = map(self.style.width, self._terms)
        return not self.style.interactive and any(w > _WIDEST_IN_A_GUTTER for w in widths)

    def margin_marks(self, box: Box, area: Box) -> Iterator[Mark]:
        for name, heights in (("weights", WEIGHT_HEIGHTS), (self._metric, ERROR_HEIGHTS)):
            bottom, top = (area.bottom - share * area.height for share in heights)
            beside = Box(box.left, top, name_height(self.style), bottom - top)
            yield axis_name(self.style, beside, name, upright=True)

    def layers(self) -> list[Layer]:
        return [
            self.static_layer("path", (self.path, self._terms), self._path),
            Layer("now", list(self._present_strength())),
            self.preview(),
        ]

    def snap_values(self) -> Sequence[float]:
        path = self.path
        return [float(path.strengths[path.best[0]])] if path and path.best else []

    def describe(self, value: float) -> str:
        lines = [f"{_NAMES[self._penalty]} {number(value)}"]
        if self.path and self.path.strengths[0] <= value <= self.path.strengths[-1]:
            places = np.log(self.path.strengths)
            for name, errors in zip(_ERRORS, self.path.errors.T, strict=True):
                if np.isfinite(error := np.interp(np.log(value), places, errors)):
                    lines.append(f"{name} {self._metric} about {number(float(error), 3)}")
        return "\n".join([*lines, "Click to use it"])

    def choose(self, value: float, editor: Editor) -> None:
        editor.edit(lambda e: with_model_edit(e, editor.view, **{self._penalty: value}))

    def _pixels(self, path: PenaltyPath, part: ScalePart, values: Floats) -> Floats:
        return self.viewport.pixels(np.column_stack([np.log10(path.strengths), part.place(values)]))

    def _path(self) -> Iterator[Mark]:
        if path := self.path:
            below = self.viewport.box.inset(top=self.viewport.y_of(ERROR_HEIGHTS[1] + 0.03))
            yield Polygons([below.corners], PAPER.mixed(PANEL, 0.8))
            yield Layer("weights", list(self._weights(path, below.top)))
            yield Layer("errors", list(self._errors(path)), clip=below)
            yield Layer("lowest", list(self._lowest(path, below.top)))

    def _weights(self, path: PenaltyPath, floor: float) -> Iterator[Mark]:
        """The largest few are coloured and named."""
        viewport, part, named = self.viewport, self._scale.weights, []
        zero = self._pixels(path, part, np.zeros(len(path.strengths)))
        yield curve(viewport, zero, Pen(RULE, 0))
        for rank, term in reversed(list(enumerate(_by_size(path)))):
            pixels = self._pixels(path, part, path.weights[:, term])
            if rank < _MOST_NAMED:
                yield curve(viewport, pixels, Pen(Colour(rank), 1.8))
                named.append((pixels[0], self._terms[term], Colour(rank)))
            else:
                yield curve(viewport, pixels, Pen(PAPER.mixed(MUTED, 0.5), 0))
        if not self._names_in_key:
            yield from self._names(named, floor)

    def _names(self, named: Sequence[tuple[Floats, str, Colour]], floor: float) -> Sequence[Mark]:
        """To the left of the lines' ends, spread out just enough not to touch."""
        placer, line = LabelPlacer(self.style, self.viewport), 0.9 * self.style.line_height()
        named = [each for each in named if self.viewport.holds(each[0])]
        named = sorted(named[-max(1, int(floor / line)) :], key=lambda each: each[0][1])
        stack = line * np.arange(len(named))
        tops = np.array([pixel[1] for pixel, _, _ in named]) - stack
        tops = (np.maximum.accumulate(tops) + np.minimum.accumulate(tops[::-1])[::-1]) / 2
        heights = tops.clip(line / 2, floor - line * (len(named) - 0.5)) + stack
        for (pixel, name, colour), y in zip(named, heights.tolist(), strict=True):
            text = self.style.elided(name, pixel[0] - 8)
            box = placer.box(text, 0, y)
            placer.add(text, box._replace(left=float(pixel[0]) - 2 - box.width), colour)
        return placer.labels

    def _errors(self, path: PenaltyPath) -> Iterator[Mark]:
        for errors, pen in zip(path.errors.T, _ERRORS.values(), strict=True):
            yield curve(self.viewport, self._pixels(path, self._scale.errors, errors), pen)

    def _lowest(self, path: PenaltyPath, ceiling: float) -> Iterator[Mark]:
        if path.best is None:
            return
        row, column = path.best
        lines = [self._pixels(path, self._scale.errors, errors) for errors in path.errors.T]
        pixel = lines[column][row]
        if self.viewport.holds(pixel) and pixel[1] > ceiling:
            placer = LabelPlacer(self.style, self.viewport, avoided=np.concatenate(lines))
            colour = list(_ERRORS.values())[column].colour
            placer.add_beside(f"lowest at {number(path.strengths[row])}", pixel, 5, colour)
            yield from (*ball(pixel, colour, 3.2), *placer.labels)

    def _present_strength(self) -> Iterator[Mark]:
        viewport, strength = self.viewport, getattr(self.frame.problem.model, self._penalty)
        x, words = self.x_of(strength) if strength else -1, f"now {number(strength)}"
        if 0 <= x <= viewport.width:
            yield upright_line(viewport, x, Pen(INK, 1.2))
        else:
            words = f"← {words}" if x < 0 else f"{words} →"
        between = viewport.y_of(ERROR_HEIGHTS[1]) + 4 * self.style.zoom
        yield tag(self.style, viewport, words, x, between)


def _by_size(path: PenaltyPath) -> list[int]:
    """The terms, with the one whose weight gets largest first."""
    return list(np.argsort(-np.nan_to_num(np.abs(path.weights)).max(axis=0), kind="stable"))


def _study(frame: Frame) -> PenaltyStudy:
    return PenaltyStudy.of(frame.problem, frame.experiment.folds)


def _subject(frame: Frame) -> Hashable:
    """All that the path depends on."""
    study, problem = _study(frame), frame.problem
    varied: dict[str, Any] = {study.penalty: 0.0}
    return study, problem.dataset, replace(problem.model, **varied)
