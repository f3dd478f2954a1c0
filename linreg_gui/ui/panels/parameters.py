"""The selected run's equation, beside the exact one, and a box to predict from."""

from collections.abc import Sequence
from textwrap import shorten
from weakref import ref

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import equation, number, signed
from linreg_gui.basics.typed import split_typed
from linreg_gui.data.dataset import Dataset
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.judging import FoldsStudy
from linreg_gui.experiment.row_passes import MaeStudy, has_many_rows, mean_absolute_errors
from linreg_gui.files.export.baselines import baseline_notes
from linreg_gui.files.export.digits import DIGITS, digits_needed
from linreg_gui.files.export.equations import term_labels
from linreg_gui.files.predictions import predict_row, with_units
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem
from linreg_gui.ui.fields import Field
from linreg_gui.ui.layouts import column, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.parameter_table import (
    ParameterTable,
    scaled_columns,
    uncertainty_columns,
    why_no_uncertainty,
)
from linreg_gui.ui.text import HIDDEN, as_markup, paragraph, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.deferred_study import DeferredStudy
from linreg_gui.workspace.workspace import Workspace

_EQUATION_LENGTH = 108
_EQUATION_TERMS = 8
_NOTES_LENGTH = 150
_CURSOR_RESTS_MS = 250


class ParametersPanel(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._equation = paragraph("equation", "heading", selectable=True)
        self._notes = paragraph("coding", "muted")
        self._noted: ref[Dataset] | None = None
        self._table = ParameterTable()
        self._absent = paragraph("absent_figures", "muted")
        self._scaled = QCheckBox("Scaled")
        self._scaled.setObjectName("show_scaled")
        self._scaled.setToolTip("Show the parameters that descent sees, in place of the intervals")
        self._scaled.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scaled.toggled.connect(self.redraw)
        self._folds_study: DeferredStudy[float | str] = DeferredStudy(workspace, "folds")
        self._inputs = Field()
        self._inputs.setObjectName("predict")
        self._inputs.setAccessibleName("Values to predict from")
        self._inputs.textChanged.connect(self.redraw)
        self._prediction = paragraph("prediction")
        predict = row(plain_label("Predict at"), self._inputs, self._prediction, self._scaled)
        predict.setStretch(1, 1)
        predict.setStretch(2, 1)
        parts = self._equation, self._notes, self._table, self._absent, predict
        self.setLayout(column(*parts, spacing=3, margins=(8, 4)))
        self._studies: list[MaeStudy] = []
        self._rested = QTimer(self, singleShot=True, interval=_CURSOR_RESTS_MS)
        self._rested.timeout.connect(self._ask_worker)

    def draw(self, frame: Frame) -> None:
        problem, now = frame.problem, frame.selected.now if frame.selected else None
        fit = now.fit if now else None
        absence = "A diverged run has no fit." if now else "No run is selected."
        self._equation.setText(_short_equation(problem, fit) if fit else absence)
        self._show_baseline_notes(problem.dataset)

        hidden = frame.hides_solution()
        scaled, uncertainty = scaled_columns(frame), None if hidden else problem.uncertainty
        # There is no room for both.
        self._scaled.setVisible(bool(scaled and uncertainty))
        wanted = scaled and self._scaled.isChecked()
        extra = uncertainty_columns(uncertainty) if uncertainty and not wanted else scaled
        folded, refusal = (HIDDEN, "") if hidden else self._cross_validated(frame)
        self._table.show_fits(frame, self._mean_absolute_errors(frame), folded, extra)
        lacking = "" if uncertainty or hidden else why_no_uncertainty(problem)
        self._absent.setText(f"{lacking} {refusal}".strip())
        self._absent.setVisible(bool(self._absent.text()))
        self._predict(problem, fit, hidden)

    def hideEvent(self, event: QHideEvent) -> None:
        self._studies = []
        self._ask_worker()
        self._folds_study.withdraw()

    def _cross_validated(self, frame: Frame) -> tuple[str, str]:
        """The text of its cell, and why it has no number."""
        folds = frame.experiment.folds
        found = self._folds_study.of(frame, FoldsStudy(folds)) if folds else ""
        if isinstance(found, str):
            return "—", found
        return "…" if found is None else number(found, DIGITS), ""

    def _mean_absolute_errors(self, frame: Frame) -> list[list[float] | None]:
        """The run's and the exact fit's. On many rows the worker finds them, once θ is at rest."""
        now = frame.selected.now if frame.selected else None
        if not has_many_rows(frame.problem):
            self._studies = []
            self._ask_worker()
            fits = now.fit if now else None, frame.problem.exact
            return [mean_absolute_errors(fit) if fit else None for fit in fits]
        studies = [MaeStudy(tuple(now.theta.tolist()) if now and now.fit else None), MaeStudy()]
        if studies != self._studies:
            self._studies = studies
            self._rested.start()
        return [frame.result(study) for study in studies]

    def _ask_worker(self) -> None:
        self.workspace.want(self._studies, "parameters")

    def _show_baseline_notes(self, dataset: Dataset) -> None:
        # Finding a baseline reads every row, so it is not done for every frame.
        if self._noted and self._noted() is dataset:
            return
        self._noted, sentences = ref(dataset), baseline_notes(dataset)
        self._notes.setText(shorten(" ".join(sentences), _NOTES_LENGTH, placeholder=" …"))
        self._notes.setToolTip(as_markup("\n".join(sentences)))
        self._notes.setVisible(bool(sentences))

    def _predict(self, problem: Problem, fit: Fit | None, hides_exact: bool) -> None:
        names = [each.name for each in problem.dataset.inputs]
        if (listed := ", ".join(names)) != self._inputs.placeholderText():
            self._inputs.setPlaceholderText(listed)
            self._inputs.setToolTip(as_markup(listed))
            # What was typed belongs to other columns.
            self._inputs.clear()
        answer, typed = "", self._inputs.text().strip()
        cells = split_typed(typed.rstrip(",;")) if len(names) > 1 else [typed]
        if typed and len(cells) < len(names):
            answer = f"After a comma: {names[len(cells)]}"
        elif typed:
            try:
                exact = _prediction(problem, problem.exact, cells)
                own = _prediction(problem, fit, cells) if fit else "—"
                answer = own if hides_exact else f"{own}  (exact: {exact})"
                if fit or not hides_exact:
                    answer = with_units(answer, problem.dataset, fit or problem.exact, cells)
            except InputError as error:
                answer = str(error)
        self._prediction.setText(answer)


def _prediction(problem: Problem, fit: Fit, cells: Sequence[str]) -> str:
    return signed(predict_row(problem.dataset, fit, cells), digits_needed(problem, fit))


def _short_equation(problem: Problem, fit: Fit) -> str:
    """As many whole terms as there is room for."""
    terms = list(zip(term_labels(problem.dataset), fit.coefficients.tolist(), strict=True))
    bias = fit.intercept if problem.model.intercept else None
    digits = digits_needed(problem, fit, least=5, within=4e-4)
    for count in range(min(len(terms), _EQUATION_TERMS), -1, -1):
        text = equation(problem.dataset.target.name, bias, terms[:count], digits)
        if len(text) <= _EQUATION_LENGTH:
            break
    return text[:_EQUATION_LENGTH] + " + …" * (count < len(terms))
