"""Export a picture or an animation."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QLabel,
    QSizePolicy,
)

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui import figures
from linreg_gui.ui.export.page import Page
from linreg_gui.ui.layouts import button, row
from linreg_gui.workspace.workspace import Workspace

_PICTURES = {
    ".png": "PNG, at slide resolution",
    ".svg": "SVG",
    ".pdf": "PDF",
    ".gif": "Animated GIF",
}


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
        to_end = button("Go to the last step", self._go_to_end, flat=True)
        self._to_end = row(to_end, None)
        self.form.addRow("", self._to_end)

    def present(self, frame: Frame) -> None:
        self.can_copy = self.format.chosen != ".gif"
        now, last = map(frame.clock.reading, (frame.step, frame.last_step))
        still = f"Shows {frame.clock.unit} {now} of {last}, where the cursor is."
        self.form.setRowVisible(self._to_end, self.can_copy and frame.step < frame.last_step)
        self.sentence.setText(still if self.can_copy else "Shows the descent from start to finish.")
        # The frame may trail the cursor, and a preview must not wait for it.
        view = replace(frame.view, step=frame.step)
        self._picture = QPixmap.fromImage(figures.render_image(frame, view, self.plot.chosen))
        self._fit_picture()

    def _go_to_end(self) -> None:
        self.workspace.look(step=self.workspace.frame.last_step)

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
        suffix = self.format.chosen
        self.ask_where("figure", suffix[1:].upper(), suffix, partial(self._write, frame))

    def _write(self, frame: Frame, path: Path) -> None:
        try:
            if path.suffix.lower() == ".gif":
                figures.save_animation(self.workspace, self.plot.chosen, path).writes = True
            else:
                figures.save_figure(frame, frame.view, self.plot.chosen, path, self.protected)
                self.announce_saved(path)
        except InputError as error:
            self.refuse(error)
