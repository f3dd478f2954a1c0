"""The selected run's equation, beside the exact one, and a box to predict from."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from linreg_gui.core.errors import InputError
from linreg_gui.core.notation import equation, number, symbols
from linreg_gui.core.problem import Fit, Problem
from linreg_gui.core.typed import split_typed
from linreg_gui.files.predictions import predict_row
from linreg_gui.ui.layouts import column, row
from linreg_gui.ui.panels.grid import Grid
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import as_markup, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.frame import Frame
from linreg_gui.workspace.workspace import Workspace

_EQUATION_LENGTH = 96


class ParametersPanel(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._equation = plain_label(role="heading", wrap=True)
        self._equation.setObjectName("equation")
        self._equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._grid = Grid("Parameters")
        self._inputs = QLineEdit()
        self._inputs.setObjectName("predict")
        self._inputs.setAccessibleName("Values to predict from")
        self._inputs.textChanged.connect(self.redraw)
        self._prediction = plain_label(wrap=True)
        self._prediction.setObjectName("prediction")
        for label in (self._equation, self._prediction):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        predict = row(plain_label("Predict at"), self._inputs, self._prediction)
        predict.setStretch(1, 1)
        predict.setStretch(2, 1)
        self.setLayout(column(self._equation, self._grid, predict, spacing=3, margins=(8, 4)))

    def draw(self, frame: Frame) -> None:
        problem, now = frame.problem, frame.selected.now if frame.selected else None
        fit = now.fit if now else None
        text = "A diverged run has no fit." if now else "No run is selected."
        if fit:
            terms = list(zip(problem.dataset.term_names, fit.coefficients.tolist(), strict=True))
            bias = fit.intercept if problem.model.intercept else None
            text = equation(problem.dataset.target.name, bias, terms, 5)
        self._equation.setText(textwrap.shorten(text, _EQUATION_LENGTH, placeholder=" …"))

        exact = _values(problem, problem.exact)
        names = ["Intercept"] * problem.model.intercept + list(problem.dataset.term_names)
        names += ["R²", "RMSE", "RSS"] + ["Hold-out R²", "Hold-out RMSE"] * bool(problem.holdout)
        columns = [names, _values(problem, fit) if fit else ["—"] * len(exact), exact]
        title = "Exact" if problem.model.l1 else "Normal equation"
        headings = ["In the data's units", f"Step {now.step:,}" if now else "Descent", title]
        if now and problem.model.scale != "none":
            named = symbols(
                frame.experiment.notation, len(problem.dataset.terms), problem.model.intercept
            )
            scaled = [
                f"{s} = {number(value, 5)}" for s, value in zip(named, now.theta, strict=True)
            ]
            columns.append(scaled + [""] * (len(names) - len(scaled)))
            headings.append("Scaled")
        self._grid.fill(headings, list(zip(*columns, strict=True)))
        self._predict(problem, fit)

    def _predict(self, problem: Problem, fit: Fit | None) -> None:
        dataset, typed = problem.dataset, self._inputs.text().strip()
        names = ", ".join(each.name for each in dataset.features)
        self._inputs.setPlaceholderText(names)
        self._inputs.setToolTip(as_markup(names))
        answer = ""
        cells = split_typed(typed) if len(dataset.features) > 1 else [typed]
        if typed and len(cells) != len(dataset.features):
            answer = f"{len(cells)} of {len(dataset.features)} values, between commas"
        elif typed:
            try:
                exact = number(predict_row(dataset, problem.exact, cells), 7)
                own = number(predict_row(dataset, fit, cells), 7) if fit else "—"
                answer = f"{own}  (exact: {exact})"
            except InputError as error:
                answer = str(error)
        self._prediction.setText(answer)


def _values(problem: Problem, fit: Fit) -> list[str]:
    values: list[float | None] = [fit.intercept] if problem.model.intercept else []
    values += [*fit.coefficients.tolist(), fit.metrics.r2, fit.metrics.rmse, fit.metrics.rss]
    if fit.holdout_metrics:
        values += [fit.holdout_metrics.r2, fit.holdout_metrics.rmse]
    return [number(value, 7) for value in values]
