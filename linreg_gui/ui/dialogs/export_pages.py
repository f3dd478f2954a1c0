"""The Export dialog's pages: the choices for one subject, what it holds, and a preview."""

import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QFormLayout,
    QLabel,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from linreg_gui.core.errors import InputError
from linreg_gui.core.table import Table
from linreg_gui.files.atomic import write_text
from linreg_gui.files.formats import FORMATS
from linreg_gui.files.tables import SUFFIXES, read_table
from linreg_gui.ui import figures
from linreg_gui.ui.dialogs.export_source import Source
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.layouts import column
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.frame import Frame
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace

_PICTURES = {
    ".png": "PNG, at slide resolution",
    ".svg": "SVG",
    ".pdf": "PDF",
    ".gif": "Animated GIF",
}


class Page(QWidget):
    changed = Signal()
    told = Signal(str)
    """How a copy or a save went."""
    costly = False
    """Whether presenting takes long enough to make play stutter."""

    def __init__(self, workspace: Workspace, preview: QWidget) -> None:
        super().__init__()
        self.workspace = workspace
        self.can_copy = self.can_save = True
        preview.setAccessibleName("Preview")
        self.sentence = plain_label(wrap=True)
        self.form = QFormLayout(verticalSpacing=6, horizontalSpacing=10)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        layout = column(self.form, self.sentence, spacing=10)
        layout.addWidget(preview, 1)
        self.setLayout(layout)

    def present(self, frame: Frame) -> None:
        raise NotImplementedError

    def copy(self, frame: Frame) -> None:
        raise NotImplementedError

    def save(self, frame: Frame) -> None:
        raise NotImplementedError

    def chooser(self, label: str) -> Chooser:
        chooser = Chooser(label)
        chooser.currentIndexChanged.connect(self._chosen)
        self.form.addRow(label, chooser)
        return chooser

    def _chosen(self) -> None:
        self.changed.emit()

    @property
    def protected(self) -> list[Path]:
        document = self.workspace.document
        return [path for path in (document.source, document.origin.file) if path]

    def destination(self, subject: str, label: str, suffix: str) -> Path | None:
        table = self.workspace.experiment.table.name
        stem = re.sub(r"\W+", "-", Path(table).stem).strip("-")[:60]
        folder = self.protected[0].parent if self.protected else Path()
        suggestion = folder / f"{stem}-{subject.lower()}{suffix}".lstrip("-")
        name, _ = QFileDialog.getSaveFileName(
            self, "Export", str(suggestion), f"{label} (*{suffix})"
        )
        if not name:
            return None
        if Path(name).suffix:
            return Path(name)
        # The file dialog asked about replacing the name as typed, not this one.
        if (path := Path(name + suffix)).exists():
            self.refuse(
                InputError(f"“{path.name}” exists; choose it by its full name to replace it.")
            )
            return None
        return path

    def announce(self, news: str) -> None:
        self.told.emit(news)
        self.workspace.announced.emit(news)

    def refuse(self, error: InputError) -> None:
        self.told.emit(str(error))
        self.workspace.refused.emit(error)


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
        if path := self.destination(*source.format[:3]):
            self.workspace.jobs.start(
                f"Writing {path.name}",
                lambda progress: write_text(path, source.pieces(progress), protected),
                lambda _: self.announce(f"Saved {path.name}."),
                self.refuse,
            )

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
            kinds = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"
            if name := QFileDialog.getOpenFileName(self, "Predict for", "", kinds)[0]:
                self._read(Path(name))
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


class FigurePage(Page):
    costly = True

    def __init__(self, workspace: Workspace) -> None:
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        super().__init__(workspace, self.preview)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._picture = QPixmap()
        self.format, self.plot = self.chooser("Format"), self.chooser("Plot")
        self.format.offer(_PICTURES, ".png")
        self.plot.offer(figures.FIGURES, "all")

    def present(self, frame: Frame) -> None:
        self.can_copy = self.format.chosen != ".gif"
        still = "Shows the step at the cursor."
        self.sentence.setText(still if self.can_copy else "Shows the descent from start to finish.")
        # The frame may trail the cursor, and a preview must not wait for it.
        view = replace(frame.view, step=frame.step)
        self._picture = QPixmap.fromImage(figures.render_image(frame, view, self.plot.chosen))
        self._fit_picture()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_picture()

    def _fit_picture(self) -> None:
        if self._picture.isNull():
            return
        ratio = self.devicePixelRatioF()
        picture = self._picture.scaled(
            self.preview.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(picture)

    def copy(self, frame: Frame) -> None:
        image = figures.render_image(frame, frame.view, self.plot.chosen)
        QGuiApplication.clipboard().setImage(image)
        self.announce("Copied to the clipboard.")

    def save(self, frame: Frame) -> None:
        suffix, key = self.format.chosen, self.plot.chosen
        if not (path := self.destination("figure", suffix[1:].upper(), suffix)):
            return
        try:
            if path.suffix.lower() == ".gif":
                figures.save_animation(self.workspace, key, path)
            else:
                figures.save_figure(frame, frame.view, key, path, self.protected)
                self.announce(f"Saved {path.name}.")
        except InputError as error:
            self.refuse(error)
