"""The selected run's equation, beside the exact one, and a box to predict from."""

from collections.abc import Sequence
from textwrap import shorten
from weakref import ref

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import equation, number
from linreg_gui.basics.typed import split_typed
from linreg_gui.data.dataset import Dataset
from linreg_gui.experiment.frame import Frame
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

    def draw(self, frame: Frame) -> None:
        problem, now = frame.problem, frame.selected.now if frame.selected else None
        fit = now.fit if now else None
        absence = "A diverged run has no fit." if now else "No run is selected."
        self._equation.setText(_short_equation(problem, fit) if fit else absence)
        self._show_baseline_notes(problem.dataset)

        exact = _values(problem, problem.exact)
        names = ["Intercept"] * problem.model.intercept + term_labels(problem.dataset)
        parameters = len(names)
        names += ["R²", "RMSE", "RSS"] + ["Hold-out R²", "Hold-out RMSE"] * bool(problem.holdout)
        columns = [names, _values(problem, fit) if fit else ["—"] * len(exact), exact]
        title = "Exact" if problem.model.l1 else "Normal equation"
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


def _values(problem: Problem, fit: Fit) -> list[str]:
    line = [fit.intercept] * problem.model.intercept + fit.coefficients.tolist()
    metrics = [fit.metrics.r2, fit.metrics.rmse, fit.metrics.rss]
    if fit.holdout_metrics:
        metrics += [fit.holdout_metrics.r2, fit.holdout_metrics.rmse]
    digits = digits_needed(problem, fit)
    return [number(value, digits) for value in line] + [number(m, DIGITS) for m in metrics]
