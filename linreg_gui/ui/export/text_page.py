"""Export numbers, an equation or a script."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import (
    QPlainTextEdit,
)

from linreg_gui.core.errors import InputError
from linreg_gui.core.table import Table
from linreg_gui.files.atomic import write_text
from linreg_gui.files.formats import FORMATS
from linreg_gui.files.tables import SUFFIXES, read_table
from linreg_gui.ui.dialogs.paths import ask_what_to_open
from linreg_gui.ui.export.page import Page
from linreg_gui.ui.export.source import Source
from linreg_gui.ui.fields import Chooser
from linreg_gui.workspace.frame import Frame
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace


class TextPage(Page):
    def __init__(self, workspace: Workspace, subject: str) -> None:
        self.preview = QPlainTextEdit(readOnly=True)
        super().__init__(workspace, self.preview)
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.preview.setTabChangesFocus(True)
        if subject != "Equation":
            self.preview.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        formats = {key: each.label for key, each in FORMATS.items() if each.subject == subject}
        first = FORMATS[next(iter(formats))]
        moments = {"final": "The selected run's final step", "cursor": "The step at the cursor"}
        if not first.needs_run:
            moments["exact"] = "The exact solution"
        self.format, self.moment = self.chooser("Format"), self.chooser("Holds")
        self.format.offer(formats, next(iter(formats)))
        self.moment.offer(moments, "final")
        self.table = Chooser("For")
        self.form.addRow("For", self.table)
        self.form.setRowVisible(self.table, first.takes_table)
        self.table.activated.connect(self._choose_table)
        self._other: tuple[Path, Table] | None = None
        self._offer_tables(False)
        self._shown: Source | None = None
        self._previewing: Job | None = None

    @property
    def protected(self) -> list[Path]:
        return [*super().protected, *(self._other[:1] if self._other else ())]

    def present(self, frame: Frame) -> None:
        if (source := self._source(frame)) == self._shown:
            return
        self._shown = source
        self.can_copy = self.can_save = not source.refusal
        self.sentence.setText(source.refusal or source.sentence)
        if self._previewing:
            self._previewing.cancel()
        if source.refusal or source.pending:
            self.preview.clear()
        else:
            jobs = self.workspace.jobs
            self._previewing = jobs.start("", source.preview, self._show, self._cannot_show)

    def copy(self, frame: Frame) -> None:
        work = self._source(frame).for_clipboard
        self.workspace.jobs.start("Copying", work, self._copied, self.refuse)

    def save(self, frame: Frame) -> None:
        source, protected = self._source(frame), self.protected

        def write(path: Path) -> None:
            self.workspace.jobs.start(
                f"Saving {path.name}",
                lambda progress: write_text(path, source.pieces(progress), protected),
                lambda _: self.announce_saved(path),
                self.refuse,
            ).writes = True

        self.ask_where(*source.format[:3], write)

    def _source(self, frame: Frame) -> Source:
        other = self._other[1] if self._other and self.table.chosen == "other" else None
        return Source.of(frame, self.moment.chosen, FORMATS[self.format.chosen], other)

    def _show(self, text: str) -> None:
        bar = self.preview.verticalScrollBar()
        place = bar.value()
        self.preview.setPlainText(text)
        bar.setValue(place)

    def _cannot_show(self, error: InputError) -> None:
        self.preview.clear()
        self.sentence.setText(str(error))
        self.can_copy = self.can_save = False
        self.changed.emit()

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.announce("Copied to the clipboard.")

    def _offer_tables(self, other: bool) -> None:
        read = {"other": self._other[0].name} if self._other else {}
        choices = {"own": "This table", **read, "ask": "Another table with the same columns…"}
        self.table.offer(choices, "other" if other else "own")

    def _choose_table(self) -> None:
        if self.table.chosen == "ask":
            self._offer_tables(bool(self._shown and self._shown.other))
            ask_what_to_open(self, "Predict for", "Tables", SUFFIXES, self._read)
        self.changed.emit()

    def _read(self, path: Path) -> None:
        options = replace(self.workspace.document.origin.options, sheet=None)

        def use(table: Table) -> None:
            self._other = path, table
            self._offer_tables(True)
            self.changed.emit()

        self.workspace.jobs.start(
            f"Reading {path.name}",
            lambda progress: read_table(path, options, progress=progress).table,
            use,
            self.refuse,
        )
