"""The selected run's equation, beside the exact one, and a box to predict from."""

from collections.abc import Sequence
from textwrap import shorten
from weakref import ref

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import equation, number
from linreg_gui.basics.typed import split_typed
from linreg_gui.data.dataset import Dataset
from linreg_gui.experiment.frame import Frame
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
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import as_markup, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_EQUATION_LENGTH = 108
_EQUATION_TERMS = 8
_USUAL_LENGTH = len("-1.234567e-10")
_CURSOR_RESTS_MS = 250
_METRICS = ("R²", "RMSE", "MAE", "RSS")
_HOLDOUT_METRICS = ("Hold-out R²", "Hold-out RMSE", "Hold-out MAE")


class ParametersPanel(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._equation = plain_label(role="heading", wrap=True)
        self._equation.setObjectName("equation")
        self._equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._coding = plain_label(role="muted", wrap=True)
        self._coding.setObjectName("coding")
        self._coded: ref[Dataset] | None = None
        self._table = TextTable("Parameters")
        self._inputs = Field()
        self._inputs.setObjectName("predict")
        self._inputs.setAccessibleName("Values to predict from")
        self._inputs.textChanged.connect(self.redraw)
        self._prediction = plain_label(wrap=True)
        self._prediction.setObjectName("prediction")
        for label in (self._equation, self._coding, self._prediction):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        predict = row(plain_label("Predict at"), self._inputs, self._prediction)
        predict.setStretch(1, 1)
        predict.setStretch(2, 1)
        parts = self._equation, self._coding, self._table, predict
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

        own_mae, exact_mae = self._mean_absolute_errors(frame)
        exact = _values(problem, problem.exact, exact_mae)
        names = ["Intercept"] * problem.model.intercept + term_labels(problem.dataset)
        parameters = len(names)
        names += _METRICS + _HOLDOUT_METRICS * bool(problem.holdout)
        columns = [names, _values(problem, fit, own_mae) if fit else ["—"] * len(exact), exact]
        linear = problem.objective.loss.quadratic and not problem.model.l1
        title = "Normal equation" if linear else "Exact"
        longest = max(map(len, columns[1] + exact))
        units = "Data units" if longest > _USUAL_LENGTH else "In the data's units"
        headings = [units, f"Step {now.step:,}" if now else "Descent", title]
        if now and (problem.model.scale != "none" or problem.dataset.basis.recurrences):
            named = problem.symbols(frame.experiment.notation)
            scaled = [
                f"{s} = {number(value, 5)}" for s, value in zip(named, now.theta, strict=True)
            ]
            columns.append(scaled + [""] * (len(names) - len(scaled)))
            headings.append("Scaled")
        rows = list(zip(*columns, strict=True))
        if problem.holdout:
            # Comparing the errors is then the point, and many terms would push them out of sight.
            rows = rows[parameters:] + rows[:parameters]
        self._table.fill(headings, rows)
        self._make_room(longest)
        self._predict(problem, fit)

    def hideEvent(self, event: QHideEvent) -> None:
        self._studies = []
        self._ask_worker()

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

    def _make_room(self, length: int) -> None:
        """Widen the two columns of values for long numbers, none of whose digits can be spared."""
        header, modes = self._table.horizontalHeader(), QHeaderView.ResizeMode
        width = self._table.fontMetrics().horizontalAdvance("0" * (length + 1))
        mode = modes.Fixed if length > _USUAL_LENGTH else modes.Stretch
        for index in (1, 2):
            if header.sectionResizeMode(index) != mode:
                header.setSectionResizeMode(index, mode)
            if mode == modes.Fixed:
                header.resizeSection(index, width)

    def _show_baseline_notes(self, dataset: Dataset) -> None:
        # Finding a baseline reads every row, so it is not done for every frame.
        if self._coded and self._coded() is dataset:
            return
        self._coded, sentences = ref(dataset), baseline_notes(dataset)
        self._coding.setText(shorten(" ".join(sentences), _EQUATION_LENGTH, placeholder=" …"))
        self._coding.setToolTip(as_markup("\n".join(sentences)))
        self._coding.setVisible(bool(sentences))

    def _predict(self, problem: Problem, fit: Fit | None) -> None:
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
                answer = f"{own}  (exact: {exact})"
                answer = with_units(answer, problem.dataset, fit or problem.exact, cells)
            except InputError as error:
                answer = str(error)
        self._prediction.setText(answer)


def _prediction(problem: Problem, fit: Fit, cells: Sequence[str]) -> str:
    return number(predict_row(problem.dataset, fit, cells), digits_needed(problem, fit))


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


def _values(problem: Problem, fit: Fit, maes: Sequence[float] | None) -> list[str]:
    """`maes` is None until the worker has found them."""
    line = [fit.intercept] * problem.model.intercept + fit.coefficients.tolist()
    digits = digits_needed(problem, fit)
    texts = [number(value, digits) for value in line]
    mae = [number(value, DIGITS) for value in maes] if maes else ["…", "…"]
    own, held = fit.metrics, fit.holdout_metrics
    texts += [number(own.r2, DIGITS), number(own.rmse, DIGITS), mae[0], number(own.rss, DIGITS)]
    return texts + ([number(held.r2, DIGITS), number(held.rmse, DIGITS), mae[1]] if held else [])
