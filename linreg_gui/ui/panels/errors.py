"""The table of each run's error, on the rows that it was trained on and on others."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHeaderView

from linreg_gui.basics.notation import number
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame, RunFrame, StudyOf
from linreg_gui.experiment.judging import FoldsStudy
from linreg_gui.experiment.models import OTHER_ROWS, on_the_same_rows
from linreg_gui.experiment.row_passes import has_many_rows
from linreg_gui.model.fit import METRICS
from linreg_gui.ui.icons import swatch
from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import as_markup, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_Values = list[float | None]
"""One for each run: NaN if it has none, and None until known."""


def has_errors_to_compare(experiment: Experiment) -> bool:
    return bool(experiment.models_differ or experiment.model.holdout or experiment.folds)


class ErrorsPanel(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._decorated: object = None
        self._table = TextTable("Errors")
        self._table.setIconSize(QSize(28, 16))
        self._table.currentCellChanged.connect(self._select)
        self._caption = plain_label(role="muted", wrap=True)
        self._caption.setObjectName("errors_caption")
        self.setLayout(column(self._table, self._caption, spacing=2, margins=(6, 3)))

    def draw(self, frame: Frame) -> None:
        table, runs, folds = self._table, frame.runs, frame.experiment.folds
        # The folds test the exact solutions.
        folds = None if frame.hides else folds
        studies = [StudyOf(FoldsStudy(folds), run.plan.problem) for run in runs] if folds else []
        self.workspace.want(studies, "errors")
        columns, found = _columns(frame), list(map(frame.results.get, studies))
        refusals = [each for each in found if isinstance(each, str)]
        if studies:
            columns[f"{folds:,}-fold\nRMSE"] = [math.nan if v in refusals else v for v in found]
        rows = [
            [run.label, *(_text(values[run.index]) for values in columns.values())] for run in runs
        ]
        table.blockSignals(True)
        table.fill(["Run", *columns], rows)
        if (state := (frame.experiment, table.headings, self.theme)) != self._decorated:
            self._decorated = state
            self._decorate(frame)
        for place, (heading, values) in enumerate(columns.items(), 1):
            tests = len(runs) > 1 and not heading.startswith("Training") and _same_rows(frame)
            lowest = _text(min((v for v in values if v is not None and v >= 0), default=-1))
            for index, row in enumerate(rows):
                font = table.font()
                font.setBold(tests and row[place] == lowest)
                table.cell(index, place).setFont(font)
        if frame.selected and table.currentRow() != self.workspace.selected:
            table.setCurrentCell(frame.selected.index, 0)
        table.blockSignals(False)
        self._caption.setText(" ".join([_caption(frame), *refusals[:1]]))

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.want([], "errors")

    def _decorate(self, frame: Frame) -> None:
        header = self._table.horizontalHeader()
        for place in range(1, header.count()):
            header.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(place, round(72 * self.theme.zoom))
        for run in frame.runs:
            name = self._table.cell(run.index, 0)
            name.setIcon(swatch(self.theme, run.style.colour))
            name.setToolTip(as_markup(f"{run.label}: {run.plan.problem.dataset.row_counts}"))

    def _select(self, index: int) -> None:
        if index >= 0:
            self.workspace.look(selected=index)


def _columns(frame: Frame) -> dict[str, _Values]:
    """The RMSE favours the squared loss, so the MAE joins it where the losses differ."""
    problems = {run.plan.problem for run in frame.runs}
    mixed = len({problem.model.loss for problem in problems}) > 1
    names = ["rmse", "mae"] if mixed and not any(map(has_many_rows, problems)) else ["rmse"]
    parts = {"Training": "metrics"}
    if frame.experiment.model.holdout:
        parts["Hold-out"] = "holdout_metrics"

    def value(run: RunFrame, part: str, name: str) -> float:
        return getattr(getattr(run.now.fit, part, None), name, math.nan)

    return {
        f"{title}\n{METRICS[name]}": [value(run, part, name) for run in frame.runs]
        for name in names
        for title, part in parts.items()
    }


def _text(value: float | None) -> str:
    return "…" if value is None else number(value, 5)


def _same_rows(frame: Frame) -> bool:
    return on_the_same_rows([run.plan.problem for run in frame.runs])


def _caption(frame: Frame) -> str:
    clock, experiment = frame.clock, frame.experiment
    sentences = [f"At {clock.unit} {clock.reading(frame.step)}."]
    if experiment.folds and frame.hides:
        sentences.append("The folds' errors are hidden.")
    elif experiment.folds:
        sentences.append("The folds test each model's exact solution.")
    elif not experiment.model.holdout:
        sentences.append("For a hold-out or folds, see Test on unseen rows, under More.")
    if not _same_rows(frame):
        sentences.append(OTHER_ROWS)
    return " ".join(sentences)
