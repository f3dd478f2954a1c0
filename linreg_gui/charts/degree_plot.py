"""The exact solution's error against the degree: in training it falls, and on new rows it turns."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts import ticks
from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import INK, MUTED, Colour, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.labels import LabelPlacer
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.plot import Editor, Hint, Plot
from linreg_gui.charts.shapes import ball, curve, dots, edge_arrowhead, upright_line
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Ranges, padded
from linreg_gui.experiment.degrees import DegreeErrors, DegreeStudy
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.model.problem import Problem

_NAMES = ("training", "held out", "cross-validated")
_PENS = (Pen(MUTED, 1.8), Pen(INK, 1.8, (2, 1.8)), Pen(INK, 1.8))
_HIGHEST = 2
"""Times the straight line's error. An overfitted model's can dwarf all the rest."""


class DegreePlot(Plot):
    shows_every_run = False
    follows_pointer = True

    def __init__(self, style: Style) -> None:
        super().__init__(style)
        self._found = DegreeErrors(np.full((1, 3), np.nan), complete=False)
        self._subject: Hashable = None

    def studies(self, frame: Frame) -> Sequence[DegreeStudy]:
        """The errors do not depend on the present degree, so they outlast a change of that."""
        found = self._found
        known = found.complete and frame.problem.model.degree <= len(found.errors)
        same = self._subject == _subject(frame, frame.problem)
        return [] if known and same else [DegreeStudy(frame.experiment.folds)]

    def update(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        super().update(frame, runs)
        for study in self.studies(frame):
            nothing = DegreeErrors(np.full_like(self._found.errors, np.nan), complete=False)
            self._found = frame.result(study) or nothing
            self._subject = _subject(frame, frame.problem)

    def axes(self) -> dict[Side, Axis]:
        return {
            "left": Axis("RMSE of the exact fit", gridded=True),
            "bottom": Axis("degree", ticks.Steps(False)),
        }

    def ranges(self, width: float, height: float) -> Ranges:
        errors = self._found.errors
        known = errors[np.isfinite(errors)]
        low, high = 0.0, 1.0
        if known.any():
            low, high = known.min(), min(known.max(), _HIGHEST * np.nan_to_num(errors[0]).max())
            # From zero, unless the differences would then be a sliver.
            low, high = padded(low, high, 0.1) if low > 0.6 * high else (0, 1.1 * high)
        return (0.5, len(errors) + 0.5), (low, high)

    def key(self) -> list[KeyEntry]:
        present = True, bool(self.frame.problem.holdout), bool(self.frame.experiment.folds)
        entries = [KeyEntry(n, pen) for n, pen, p in zip(_NAMES, _PENS, present, strict=True) if p]
        advice = KeyEntry("set a hold-out or folds to see the error on new rows")
        return entries if len(entries) > 1 else [*entries, advice]

    def layers(self) -> list[Layer]:
        preview = [] if self.pointer is None else [self._degree_at(self.pointer)]
        return [
            Layer("runs", list(self._runs())),
            Layer("preview", [self._upright(d, Pen(MUTED.faded(0.6), 0)) for d in preview]),
            self.static_layer("errors", self._found, self._errors),
            self.static_layer("lowest", self._found, self._lowest),
        ]

    def hover(self, pixel: Floats) -> Hint | None:
        degree = self._degree_at(pixel)
        errors = zip(_NAMES, self._found.errors[degree - 1].tolist(), strict=True)
        lines = [f"RMSE {number(error)}, {name}" for name, error in errors if np.isfinite(error)]
        return Hint("point", "\n".join([f"Degree {degree}", *lines, "Click to use it"]))

    def click(self, pixel: Floats, editor: Editor) -> None:
        """Select the run that has this degree, or else give it to the model."""
        degree = self._degree_at(pixel)
        if degree == self.frame.problem.model.degree:
            return
        if having := [run for run in self._on_the_curves() if _degree(run) == degree]:
            editor.look(selected=having[0].index)
        else:
            editor.edit(lambda e: with_model_edit(e, editor.view, degree=degree))

    def _degree_at(self, pixel: Floats) -> int:
        return round(float(self.viewport.points(pixel)[0].clip(1, len(self._found.errors))))

    def _upright(self, degree: int, pen: Pen) -> Mark:
        return upright_line(
            self.viewport, float(np.clip(self.viewport.x_of(degree), -99, 1e4)), pen
        )

    def _on_the_curves(self) -> list[RunFrame]:
        """The runs whose models differ from the selected one's in degree at most."""
        return [r for r in self.runs if _subject(self.frame, r.plan.problem) == self._subject]

    def _runs(self) -> Iterator[Mark]:
        selected = self.frame.selected
        in_order = sorted(self._on_the_curves(), key=lambda run: run is selected)
        for degree, run in {_degree(run): run for run in in_order}.items():
            yield self._upright(
                degree, Pen(Colour(run.style.colour), 3 if run is selected else 1.2)
            )

    def _points(self, errors: Floats) -> Floats:
        return np.column_stack([np.arange(1.0, len(errors) + 1), errors])

    def _errors(self) -> Iterator[Mark]:
        viewport = self.viewport
        for errors, pen in zip(self._found.errors.T, _PENS, strict=True):
            pixels = viewport.pixels(self._points(errors))
            yield curve(viewport, pixels, pen)
            yield dots(viewport, self._points(errors), 2.4, pen.colour)
            for x in pixels[(pixels[:, 1] < 0) & (np.abs(pixels[:, 0]) < 1e4), 0].tolist():
                yield edge_arrowhead(viewport, x, True, pen.colour, self.style.zoom)

    def _lowest(self) -> Iterator[Mark]:
        """By the folds if there are any, since they test every row."""
        _, held, folded = self._found.errors.T
        errors = folded if np.isfinite(folded).any() else held
        if self._found.complete and np.isfinite(errors).any():
            pixels = self.viewport.pixels(self._points(errors))
            if self.viewport.holds(pixel := pixels[np.nanargmin(errors)]):
                placer = LabelPlacer(self.style, self.viewport)
                placer.add_beside("lowest", pixel, 6, INK)
                yield from (*ball(pixel, INK, 4), *placer.labels)


def _degree(run: RunFrame) -> int:
    return run.plan.problem.model.degree


def _subject(frame: Frame, problem: Problem) -> Hashable:
    """All that the errors depend on."""
    return problem.dataset.table, replace(problem.model, degree=1), frame.experiment.folds
