"""Take a learner's log, as a file or as text, and check it against the table on show."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.basics.notation import counted, listed
from linreg_gui.basics.typed import read_typed
from linreg_gui.diagnosis.check.checker import check_log
from linreg_gui.diagnosis.check.finding import Finding
from linreg_gui.experiment.checked import scene_of
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.os_text import os_text
from linreg_gui.files.read import SUFFIXES
from linreg_gui.files.read_log import read_log
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.dialogs.paths import ask_what_to_open, file_in
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.finding import FindingCard
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace

_EXAMPLE = """Paste what your loop printed, or drop its log here. For example:

Iteration 0: cost 32.07, w 0.00, b 0.00
Iteration 100: cost 5.48, w 0.86, b -0.58"""
_KEPT = ("notation", "note", "lesson")
_RESCALED = "This is a copy of the table, scaled as your loop scaled it. Undo brings back your own."
_NO_PATH = "This log does not say enough to draw its path, so the plots are as they were."


class _LogText(QPlainTextEdit):
    file_given = Signal(object)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if path := file_in(source):
            self.file_given.emit(path)
        else:
            super().insertFromMimeData(source)


class CheckDialog(QDialog):
    """It keeps the log when it closes, so that it can be checked again with another α."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.setWindowTitle("Check my descent")
        self._workspace = workspace
        self._file: Path | bytes | None = None
        self._job: Job | None = None
        self._against = plain_label(wrap=True)
        self._text = text = _LogText(placeholderText=_EXAMPLE, tabChangesFocus=True)
        text.setObjectName("log_text")
        text.setAccessibleName("Your log")
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        text.textChanged.connect(self._forget_file)
        text.file_given.connect(self.take)
        self._alpha = QLineEdit(placeholderText="optional")
        self._alpha.setObjectName("believed_alpha")
        self._alpha.setAccessibleName("The α that you used")
        self._alpha.setFixedWidth(110)
        self._message = plain_label(role="bad", wrap=True)
        self._message.setObjectName("check_message")
        self._card, self._no_path = FindingCard(), plain_label(_NO_PATH, "muted", wrap=True)
        content = QWidget()
        content.setObjectName("page")
        content.setLayout(column(self._card, None))
        self._result = QScrollArea(widgetResizable=True)
        self._result.setAccessibleName("The finding")
        self._result.setWidget(content)
        self._check = button("Check", self.check)
        self._check.setProperty("role", "primary")
        self._check.setDefault(True)
        choose = button("Choose a file…", self._choose_file)
        given = row(choose, None, plain_label("The α that you used"), self._alpha)
        buttons = row(None, button("Cancel", self.reject), self._check)
        parts = self._against, text, given, self._message, self._result, self._no_path, buttons
        self.setLayout(layout := column(*parts, spacing=8, margins=(12, 12)))
        layout.setStretchFactor(text, 1)
        layout.setStretchFactor(self._result, 2)
        self.resize(600, 480)
        self._clear()
        self._describe(workspace.frame)
        workspace.framed.connect(self._describe)
        workspace.jobs.changed.connect(self._show_progress)

    def take(self, source: Path | bytes | str) -> None:
        """Put a file, or pasted text, in place of the log that was here."""
        self._clear()
        self._text.setPlainText(source if isinstance(source, str) else "")
        if not isinstance(source, str):
            name = f"“{os_text(source.name)}”" if isinstance(source, Path) else "What was piped in"
            self._file = source
            self._text.setPlaceholderText(f"{name} will be checked. Or paste a log here instead.")

    def check(self) -> None:
        self._clear()
        source, setting = self._file or self._text.toPlainText(), Run.declared()["alpha"]
        try:
            if isinstance(source, str) and not source.strip():
                raise InputError("There is no log yet; paste one, or choose its file.")
            alpha = setting.accept("α", read_typed(self._alpha.text(), setting))
        except InputError as error:
            self._refuse(error)
            return
        experiment = self._workspace.experiment
        shown = experiment.models[self._workspace.selected or 0]
        # The columns and rows are those on show. What the loop minimizes is for the log to tell.
        model = replace(shown, loss="squared", delta=None, l1=0.0, l2=0.0)

        def work(progress: Progress) -> Finding:
            records = read_log(source, alpha, lambda done: progress(done / 4))
            return check_log(
                experiment.table, model, records, (), lambda f: progress(0.25 + f * 0.75)
            )

        self._job = self._workspace.jobs.start(
            "Checking your descent", work, partial(self._found, experiment.table), self._refuse
        )
        self._show_progress()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            # The log of the mended loop is then pasted over the last one.
            self._text.setFocus()
            self._text.selectAll()

    def done(self, result: int) -> None:
        self._clear()
        super().done(result)

    def _found(self, table: object, finding: Finding) -> None:
        workspace = self._workspace
        if table is not workspace.experiment.table:
            self._refuse(InputError("The table changed during the check; check again."))
        elif finding.log is None:
            self._card.show_finding(finding.wording)
            self._result.show()
            self._no_path.show()
        else:
            scene = scene_of(finding)
            kept = {name: getattr(workspace.experiment, name) for name in _KEPT}
            experiment = replace(scene.experiment, **kept)
            # A rescaled copy is another document, so that saving cannot replace the user's table.
            origin = None if experiment.table is table else Origin(experiment)
            workspace.edit(lambda _: experiment, origin=origin)
            if origin:
                workspace.announced.emit(_RESCALED)
            workspace.look(selected=0, step=scene.view.step, step_scale="auto", readout="runs")
            self.accept()

    def _refuse(self, error: InputError) -> None:
        self._message.setText(str(error))
        self._message.show()

    def _clear(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        for part in (self._message, self._result, self._no_path):
            part.hide()
        self._show_progress()

    def _show_progress(self) -> None:
        busy = self._job in self._workspace.jobs.watched
        self._check.setText("Checking…" if busy else "Check")
        self._check.setEnabled(not busy)

    def _describe(self, frame: Frame) -> None:
        dataset = frame.problem.dataset
        rows = counted(len(dataset.training), "training row" if dataset.holdout else "row")
        self._against.setText(
            f"Your loop should have fitted {dataset.target.name} to "
            f"{listed(dataset.term_names, 6)}, on the {rows} of {dataset.table.name}. "
            "Its log may hold the parameters, the costs or both."
        )

    def _choose_file(self) -> None:
        ask_what_to_open(self, "Choose a log", "Logs", (*SUFFIXES, ".log", ".out"), self.take)

    def _forget_file(self) -> None:
        self._file = None
        self._text.setPlaceholderText(_EXAMPLE)
