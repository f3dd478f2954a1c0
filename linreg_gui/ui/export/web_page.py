"""Export the experiment, or the lesson, as one web page."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit

from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.view import Scene
from linreg_gui.files.web.contents import data_in
from linreg_gui.files.web.document import SUFFIX, save_web_page
from linreg_gui.ui.export.page import Page
from linreg_gui.workspace.workspace import Workspace

_PARTS = {"lesson": "The whole lesson, with its questions", "scene": "Only what is on screen"}
_NOTHING_ELSE = "It holds no other column, no file’s name or path, and no program that fits."


class WebPage(Page):
    costly = True

    def __init__(self, workspace: Workspace) -> None:
        self.contents = QPlainTextEdit(readOnly=True)
        super().__init__(workspace, self.contents)
        self.can_copy = False
        self.part = self.chooser("Export")
        self.part.offer(_PARTS, "lesson")

    def present(self, frame: Frame) -> None:
        scene = self._scene(frame)
        self.form.setRowVisible(self.part, frame.experiment.lesson is not None)
        self.sentence.setText(
            "One file that plays in any browser, offline and on a phone. Anyone who has it can "
            "read all that is in it"
            + ", hidden answers too" * bool(scene.experiment.lesson or scene.view.hide_answers)
            + ":"
        )
        self._stop_previewing()
        listing = partial(data_in, scene, frame.problem)
        self._previewing = self.workspace.jobs.start("", listing, self._show, self.refuse)

    def save(self, frame: Frame) -> None:
        self.ask_where("page", "HTML", SUFFIX, partial(self._write, frame))

    def _scene(self, frame: Frame) -> Scene:
        experiment = frame.experiment
        if self.part.chosen == "scene":
            experiment = replace(experiment, lesson=None)
        return Scene(experiment, self.workspace.on_screen(frame))

    def _show(self, sentences: list[str]) -> None:
        self.contents.setPlainText("\n\n".join([*(f"• {s}" for s in sentences), _NOTHING_ELSE]))

    def _write(self, frame: Frame, path: Path) -> None:
        write = partial(save_web_page, self._scene(frame), path, self.protected, frame.problem)
        self.workspace.jobs.start(
            f"Saving {path.name}", write, lambda _: self.announce_saved(path), self.refuse
        ).writes = True
