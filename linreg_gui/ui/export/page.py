"""What every page of the Export dialog has: choices, a sentence on what it holds, a preview."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QFormLayout,
    QWidget,
)

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.dialogs.paths import ask_where_to_save, name_after
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.layouts import column
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace


class Page(QWidget):
    changed = Signal()
    allowed = Signal()
    """`can_copy` or `can_save` has changed since the page was presented."""
    told = Signal(str)
    """How a copy or a save went."""
    costly = False
    """Whether presenting takes long enough to make play stutter."""

    def __init__(self, workspace: Workspace, preview: QWidget) -> None:
        super().__init__()
        self.workspace = workspace
        self.can_copy = self.can_save = True
        self._previewing: Job | None = None
        preview.setAccessibleName("Preview")
        self.sentence = plain_label(wrap=True)
        self.form = QFormLayout(verticalSpacing=6, horizontalSpacing=10)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        layout = column(self.form, self.sentence, spacing=10)
        layout.addWidget(preview, 1)
        self.setLayout(layout)

    def present(self, frame: Frame) -> None:
        raise NotImplementedError

    def finish_typing(self) -> bool:
        """Take what is being typed, since the buttons leave it the focus. Say if all is well."""
        return True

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
        return self.workspace.document.files

    def ask_where(self, subject: str, kind: str, suffix: str, use: Callable[[Path], None]) -> None:
        name = name_after(self.workspace.document.version.name, f"-{subject.lower()}{suffix}")
        ask_where_to_save(self, "Export", kind, name, use)

    def _stop_previewing(self) -> None:
        if self._previewing:
            self._previewing.cancel()

    def _cannot_export(self, error: InputError) -> None:
        self.sentence.setText(str(error))
        self.can_copy = self.can_save = False
        self.allowed.emit()

    def announce_saved(self, path: Path) -> None:
        self.announce(f"Saved “{path.name}”.")

    def announce(self, news: str) -> None:
        self.told.emit(news)
        self.workspace.announced.emit(news)

    def refuse(self, error: InputError) -> None:
        self.told.emit(str(error))
        self.workspace.refused.emit(error)
