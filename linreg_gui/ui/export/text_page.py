"""Export numbers, an equation or a script."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication, QHideEvent
from PySide6.QtWidgets import (
    QPlainTextEdit,
    QSpinBox,
)

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.history import EVERY
from linreg_gui.files.atomic import write_text
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.read import SUFFIXES
from linreg_gui.ui.dialogs.paths import ask_what_to_open
from linreg_gui.ui.export.page import Page
from linreg_gui.ui.export.source import OtherTable, Source
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.text import plain_label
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
        self.notices = plain_label(role="muted", wrap=True)
        self.form.addRow(self.notices)
        self.form.setRowVisible(self.notices, False)
        self.every = QSpinBox(minimum=1, maximum=int(EVERY.high), prefix="One step in ")
        self.every.setAccessibleName("Keep one step in")
        self.every.setToolTip("The last step is always kept")
        self.every.valueChanged.connect(self._chosen)
        self.form.addRow(EVERY.label, self.every)
        self.form.setRowVisible(self.every, subject == "History")
        self._other: OtherTable | None = None
        self._offer_tables(False)
        self._shown: Source | None = None

    @property
    def protected(self) -> list[Path]:
        return [*super().protected, *([self._other.path] if self._other else [])]

    def present(self, frame: Frame) -> None:
        if (source := self._source(frame)) == self._shown:
            return
        self._shown = source
        self.can_copy = self.can_save = not source.refusal
        answers = " Your answers to the lesson are in it too." * source.has_answers
        self.sentence.setText(source.refusal or source.sentence + answers)
        self._show_notices()
        self._stop_previewing()
        if source.refusal or source.pending:
            self.preview.clear()
        else:
            jobs = self.workspace.jobs
            self._previewing = jobs.start("", source.preview, self._show, self._cannot_show)

    def hideEvent(self, event: QHideEvent) -> None:
        # The preview of a thinned history may take the whole run, and nobody would see it.
        if not event.spontaneous():
            self._stop_previewing()
            self._shown = None

    def copy(self, frame: Frame) -> None:
        work = self._source(frame).for_clipboard
        self.workspace.jobs.start("Copying", work, self._copied, self.refuse)

    def save(self, frame: Frame) -> None:
        source, protected = self._source(frame), self.protected
        # Without a byte-order mark, Excel reads CSV in the computer's own code page.
        mark = ["\ufeff"] * (source.format.suffix == ".csv")

        def write(path: Path) -> None:
            self.workspace.jobs.start(
                f"Saving {path.name}",
                lambda progress: write_text(path, chain(mark, source.pieces(progress)), protected),
                lambda _: self.announce_saved(path),
                self.refuse,
            ).writes = True

        self.ask_where(source.format.subject, source.format.label, source.format.suffix, write)

    def _source(self, frame: Frame) -> Source:
        if self._other and self._other.like is not frame.experiment.table:
            self._other = self._table_at(frame, self._other.path)
        other = self._other if self.table.chosen == "other" else None
        format = FORMATS[self.format.chosen]
        return Source.of(frame, self.moment.chosen, format, other, self.every.value())

    def _table_at(self, frame: Frame, path: Path) -> OtherTable:
        options = replace(self.workspace.document.origin.options, sheet=None)
        return OtherTable(path, options, frame.experiment.table)

    def _show_notices(self) -> None:
        other = self._shown.other if self._shown else None
        self.notices.setText(" ".join(other.table.notices) if other and other.table else "")
        self.form.setRowVisible(self.notices, bool(self.notices.text()))

    def _show(self, text: str) -> None:
        self._show_notices()
        bar = self.preview.verticalScrollBar()
        place = bar.value()
        self.preview.setPlainText(text)
        bar.setValue(place)

    def _cannot_show(self, error: InputError) -> None:
        self.preview.clear()
        self._cannot_export(error)

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.announce("Copied to the clipboard.")

    def _offer_tables(self, other: bool) -> None:
        read = {"other": self._other.path.name} if self._other else {}
        choices = {"own": "This table", **read, "ask": "Another table with the same columns…"}
        self.table.offer(choices, "other" if other else "own")

    def _choose_table(self) -> None:
        if self.table.chosen == "ask":
            self._offer_tables(bool(self._shown and self._shown.other))
            ask_what_to_open(self, "Predict for", "Tables", SUFFIXES, self._read)
        self.changed.emit()

    def _read(self, path: Path) -> None:
        other = self._table_at(self.workspace.frame, path)

        def use(_table: object) -> None:
            self._other = other
            self._offer_tables(True)
            self.changed.emit()

        self.workspace.jobs.start(f"Reading {path.name}", other.read, use, self.refuse)
