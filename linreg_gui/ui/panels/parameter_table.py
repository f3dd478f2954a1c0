"""The table on the Parameters tab: the run's and the exact coefficients, and their errors."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from linreg_gui.basics.notation import signed
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.export.digits import DIGITS, digits_needed
from linreg_gui.files.export.equations import term_labels
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem
from linreg_gui.model.uncertainty import Uncertainty
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import HIDDEN, as_markup

Columns = dict[str, list[str]]
"""Each one's cells, under its heading."""

_METRICS = ("R²", "RMSE", "MAE", "RSS")
_HOLDOUT_METRICS = ("Hold-out R²", "Hold-out RMSE", "Hold-out MAE")
_PADDING = 10
_NAME_LETTERS = 13
"""So many show even if the table must scroll. No metric's name is longer."""


class ParameterTable(TextTable):
    def __init__(self) -> None:
        super().__init__("Parameters")
        self.horizontalHeader().setMinimumSectionSize(56)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._subject: list[str] = []
        """What the columns were last fitted to, short of what changes in play."""

    def show_fits(
        self, frame: Frame, maes: Sequence[Sequence[float] | None], folded: str, extra: Columns
    ) -> None:
        """`maes` are the run's and the exact fit's, and `folded` is the cross-validated RMSE."""
        problem, now = frame.problem, frame.selected.now if frame.selected else None
        names = ["Intercept"] * problem.model.intercept + term_labels(problem.dataset)
        count = len(names)
        names += _METRICS + _HOLDOUT_METRICS * bool(problem.holdout)
        exact = _values(problem, problem.exact, maes[1])
        if frame.hides_solution():
            exact = [HIDDEN] * len(exact)
        own = _values(problem, now.fit, maes[0]) if now and now.fit else ["—"] * len(exact)
        rows = list(zip_longest(names, own, exact, *extra.values(), fillvalue=""))
        parameters, metrics = rows[:count], rows[count:]
        if folds := frame.experiment.folds:
            label = f"{folds:,}-fold RMSE"
            metrics.insert(_METRICS.index("RMSE") + 1, (label, "—", folded, *[""] * len(extra)))
        # Comparing the errors is then the point, and many terms would push them out of sight.
        rows = metrics + parameters if problem.holdout or folds else parameters + metrics
        linear = problem.objective.loss.quadratic and not problem.model.l1
        step = f"Step {now.step:,}" if now else "Descent"
        self.fill(["Data\nunits", step, "Normal\nequation" if linear else "Exact", *extra], rows)
        subject = [row[0] for row in rows] + exact[:count] + list(extra)
        afresh, self._subject = subject != self._subject, subject
        self._fit_columns(afresh)
        for at, row in enumerate(rows if afresh else ()):
            self.cell(at, 0).setToolTip(as_markup(row[0]))

    def _fit_columns(self, afresh: bool) -> None:
        """No digit can be spared, so the names get what is left. In play, columns only widen."""
        header = self.horizontalHeader()
        for index in range(1, self.columnCount()):
            texts = {texts[index] for texts in self.texts} | {*self.headings[index].split("\n")}
            width = _PADDING + max(map(self.fontMetrics().horizontalAdvance, texts))
            least = 0 if afresh else header.sectionSize(index)
            header.resizeSection(index, max(width, least))
        self._fit_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_names()

    def _fit_names(self) -> None:
        starts = (texts[0][:_NAME_LETTERS] for texts in self.texts)
        least = max(map(self.fontMetrics().horizontalAdvance, starts), default=0)
        numbers = sum(map(self.columnWidth, range(1, self.columnCount())))
        self.setColumnWidth(0, max(self.viewport().width() - numbers, least + _PADDING))


def scaled_columns(frame: Frame) -> Columns:
    """θ as descent sees it, unless that is in the data's units."""
    problem = frame.problem
    if not frame.selected or (
        problem.model.scale == "none" and not problem.dataset.basis.recurrences
    ):
        return {}
    named = zip(problem.symbols(frame.experiment.notation), frame.selected.now.theta, strict=True)
    return {"Scaled": [f"{symbol} = {signed(value, 5)}" for symbol, value in named]}


def uncertainty_columns(uncertainty: Uncertainty) -> Columns:
    return {
        "Standard\nerror": [signed(error, 3) for error in uncertainty.standard_errors.tolist()],
        "95% interval": [_interval(*ends) for ends in uncertainty.intervals.tolist()],
    }


def why_no_uncertainty(problem: Problem) -> str:
    if not problem.objective.loss.quadratic:
        return "Standard errors need the squared loss."
    if problem.model.l1 or problem.model.l2:
        return "No standard errors: a penalty biases the coefficients."
    if problem.training.rows <= problem.size:
        return "Standard errors need more training rows than parameters."
    return "No standard errors: the features are collinear, so the fit is not unique."


def _interval(low: float, high: float) -> str:
    """With digits enough to show its width."""
    ratio = max(abs(low), abs(high)) / (high - low) if high > low else 10**DIGITS
    digits = min(DIGITS, 3 + int(math.log10(ratio))) if 1 < ratio < math.inf else 2
    return f"{signed(low, digits)} to {signed(high, digits)}"


def _values(problem: Problem, fit: Fit, maes: Sequence[float] | None) -> list[str]:
    """`maes` is None until the worker has found them."""
    line = [fit.intercept] * problem.model.intercept + fit.coefficients.tolist()
    digits = digits_needed(problem, fit)
    texts = [signed(value, digits) for value in line]
    mae = [signed(value, DIGITS) for value in maes] if maes else ["…", "…"]
    own, held = fit.metrics, fit.holdout_metrics
    texts += [signed(own.r2, DIGITS), signed(own.rmse, DIGITS), mae[0], signed(own.rss, DIGITS)]
    return texts + ([signed(held.r2, DIGITS), signed(held.rmse, DIGITS), mae[1]] if held else [])
