"""Export a picture or an animation."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage, QKeyEvent, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QSizePolicy

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.figure_settings import LONGEST_TITLE, Figure
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import Scene
from linreg_gui.ui.export.page import Page
from linreg_gui.ui.fields import SettingsForm
from linreg_gui.ui.figures.animation import animation_turns, check_animation
from linreg_gui.ui.figures.stills import image_turns, still_turns
from linreg_gui.ui.layouts import button, row
from linreg_gui.workspace.workspace import Workspace

_PICTURES = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF", ".gif": "Animated GIF"}
_PREVIEW_PIXELS = 1280
_LABEL_WIDTH = 64


class FigurePage(Page):
    costly = True

    def __init__(self, workspace: Workspace) -> None:
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        super().__init__(workspace, self.preview)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.preview.installEventFilter(self)
        self.figure = Figure()
        self._rejected = False
        self._picture = QPixmap()
        self.format = self.chooser("Format")
        self.format.offer(_PICTURES, ".png")
        self.form.labelForField(self.format).setMinimumWidth(_LABEL_WIDTH + 6 - 10)
        self._add_title()
        self._contents = SettingsForm(Figure, ("plot", "equation", "speed"), _LABEL_WIDTH)
        self._shape = SettingsForm(Figure, ("size", "width", "height"))
        self.editors = self._contents.editors | self._shape.editors
        both = row(spacing=18)
        for form in (self._contents, self._shape):
            form.changed.connect(self._change)
            form.refused.connect(self._reject)
            both.addWidget(form, 1, Qt.AlignmentFlag.AlignTop)
        self.form.addRow(both)
        self._to_end = row(button("Go to the last step", self._go_to_end, flat=True), None)
        self.form.addRow(self._to_end)

    def present(self, frame: Frame) -> None:
        moves, view = self.format.chosen == ".gif", self.workspace.on_screen(frame)
        self._show_settings()
        self.can_copy, self.can_save = not moves, True
        can_skip = not (moves or view.hide_answers) and frame.step < frame.last_step
        self.form.setRowVisible(self._to_end, can_skip)
        self.sentence.setText(_sentence(frame, moves))
        self._stop_previewing()
        try:
            if moves:
                check_animation(Scene(frame.experiment, view), self.figure)
        except InputError as error:
            self._cannot_show(error)
            return
        longest = round(_PREVIEW_PIXELS * self.devicePixelRatioF())
        turns = image_turns(frame, view, self.figure, longest)
        jobs = self.workspace.jobs
        self._previewing = jobs.start_in_turns("", turns, self._show, self._cannot_show)

    def finish_typing(self) -> bool:
        self._rejected = False
        if isinstance(field := self.focusWidget(), QLineEdit):
            field.editingFinished.emit()
        return self.can_save and not self._rejected

    def copy(self, frame: Frame) -> None:
        turns = image_turns(frame, self.workspace.on_screen(frame), self.figure)
        self.workspace.jobs.start_in_turns("Copying", turns, self._copied, self.refuse)

    def save(self, frame: Frame) -> None:
        suffix, view = self.format.chosen, self.workspace.on_screen(frame)
        write = partial(self._write, frame, Scene(frame.experiment, view))
        self.ask_where("figure", suffix[1:].upper(), suffix, write)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_picture()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field shows its effect in the preview, and does not yet save."""
        enters = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        event.setAccepted(enters and isinstance(self.focusWidget(), QLineEdit))

    def hideEvent(self, _event: QHideEvent) -> None:
        self._stop_previewing()

    def _add_title(self) -> None:
        declared = Figure.declared()["title"]
        self.has_title = QCheckBox(declared.label)
        self.has_title.setChecked(True)
        self.title = QLineEdit(maxLength=LONGEST_TITLE, placeholderText="Automatic")
        self.title.setAccessibleName(declared.label)
        self.has_title.toggled.connect(self.title.setEnabled)
        self.has_title.toggled.connect(self._change_title)
        self.title.textChanged.connect(self._change_title)
        self.form.addRow(self.has_title, self.title)

    def _change_title(self) -> None:
        self._change("title", (self.title.text() or None) if self.has_title.isChecked() else "")

    def _change(self, name: str, value: Any) -> None:
        self.figure = replace(self.figure, **{name: value})
        self.changed.emit()

    def _reject(self, error: InputError) -> None:
        self._rejected = True
        self._show_settings()
        self.told.emit(str(error))

    def _show_settings(self) -> None:
        for form in (self._contents, self._shape):
            form.show_settings(self.figure)
        self._contents.rows.setRowVisible(self.editors["speed"], self.format.chosen == ".gif")

    def _go_to_end(self) -> None:
        self.workspace.look(step=self.workspace.frame.last_step)

    def _show(self, image: QImage) -> None:
        self._picture = QPixmap.fromImage(image)
        self._fit_picture()

    def _cannot_show(self, error: InputError) -> None:
        self._picture = QPixmap()
        self.preview.clear()
        self._cannot_export(error)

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

    def _copied(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.announce("Copied to the clipboard.")

    def _write(self, frame: Frame, scene: Scene, path: Path) -> None:
        if path.suffix.lower() == ".gif":
            turns = animation_turns(scene, self.figure, path, self.protected, frame.problem)
        else:
            turns = still_turns(frame, scene.view, self.figure, path, self.protected)
        self.workspace.jobs.start_in_turns(
            f"Saving {path.name}", turns, lambda _: self.announce_saved(path), self.refuse
        ).writes = True


def _sentence(frame: Frame, moves: bool) -> str:
    hidden = " The answers are hidden, as in the window." * frame.view.hide_answers
    if moves:
        return "Shows the descent from start to finish." + hidden
    now, last = map(frame.clock.reading, (frame.step, frame.last_step))
    of_last = "" if hidden else f" of {last}"
    return f"Shows {frame.clock.unit} {now}{of_last}, where the cursor is.{hidden}"
