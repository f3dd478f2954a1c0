"""Opening and saving, without ever losing work unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linreg_gui.core.errors import AmbiguousInputError, InputError, Progress
from linreg_gui.files.examples import Example, examples
from linreg_gui.files.experiment_file import SUFFIX, is_experiment, save_scene
from linreg_gui.files.lessons import Lesson, lessons
from linreg_gui.files.tables import SUFFIXES
from linreg_gui.ui.actions import Actions, on_trigger
from linreg_gui.ui.dialogs.asking import Answers, ask
from linreg_gui.ui.dialogs.paths import ask_what_to_open, ask_where_to_save, name_after
from linreg_gui.ui.text import as_caption
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.frame import Frame
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.opening import Opened, Opening, keeping_settings, open_example
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.preferences import Preferences
from linreg_gui.workspace.recovery import Copy, Recovery, abandoned_copy
from linreg_gui.workspace.workspace import Workspace


class FileCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        actions: Actions,
        workspace: Workspace,
        player: Player,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._player = window, workspace, player
        self._preferences, self._recent = preferences, actions.menus["recent"]
        self._reading: Job | None = None
        self.recovery = Recovery(workspace)
        actions.bind(
            open=partial(self._choose_file, self.open),
            open_with_options=partial(self._choose_file, self._ask_how_to_read),
            paste=lambda: self.take(QGuiApplication.clipboard().mimeData()),
            reading=self._read_again,
            save=self.save,
            save_as=self._save_as,
        )
        for example in examples():
            action = actions.menus["examples"].addAction(as_caption(example.title))
            action.setToolTip(example.description)
            on_trigger(action, partial(self._open_example, example))
        actions.menus["examples"].setToolTipsVisible(True)
        for number, lesson in enumerate(lessons(), 1):
            action = actions.menus["lessons"].addAction(as_caption(f"{number}. {lesson.title}"))
            on_trigger(action, partial(self._open_lesson, lesson))
        self._list_recent()
        self.note_opened(workspace.document.origin)

    def open(self, opening: Opening) -> None:
        """Read in the background. Until that has worked, nothing changes."""
        self._stop_reading()
        name = opening.source.name if isinstance(opening.source, Path) else "the table"
        refused = partial(self.refuse, opening)
        self._reading = self._workspace.jobs.start(
            f"Reading {name}", opening.open, self.show, refused
        )

    def take(self, data: QMimeData | None) -> None:
        """Open what was dropped or pasted: a file, or cells."""
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open(Opening(Path(files[0])))
        elif data and data.text().strip():
            self.open(Opening(data.text()))
        else:
            self._workspace.refused.emit(InputError("There is no table to paste; copy some cells."))

    def show(self, opened: Opened, then: Callable[[], None] | None = None) -> None:
        def load() -> None:
            self._stop_reading()
            self._player.pause()
            self._workspace.load(opened.scene, opened.origin, opened.problem)
            self.note_opened(opened.origin)
            if then:
                then()

        self.once_safe(load)

    def refuse(self, opening: Opening, error: InputError) -> None:
        self._workspace.refused.emit(error)
        if isinstance(error, AmbiguousInputError):
            self._ask_how_to_read(opening)

    def note_opened(self, origin: Origin) -> None:
        if isinstance(path := origin.file or origin.source, Path):
            self._preferences.add_recent(path)
            self._list_recent()

    def once_safe(self, proceed: Callable[[], object]) -> None:
        """Go on at once if nothing would be lost; otherwise ask."""
        document = self._workspace.document
        if not document.at_risk:
            proceed()
            return
        # An earlier read would ask again on top of this question, and then overrule its answer.
        self._stop_reading()
        file = document.origin.file
        question = f"Save the changes to “{file.name}”?" if file else "Save this experiment?"
        detail = "They" if file else "The data or the note that you entered"
        answers: Answers = {"Save": partial(self.save, proceed), "Discard": proceed, "Cancel": None}
        ask(self._window, question, f"{detail} will otherwise be lost.", answers)

    @property
    def safe_to_quit(self) -> bool:
        return not (self._workspace.document.at_risk or self._writing)

    def once_safe_to_quit(self, proceed: Callable[[], object]) -> None:
        if not self._writing:
            self.once_safe(proceed)
            return
        answers: Answers = {"Wait": None, "Quit anyway": partial(self.once_safe, proceed)}
        detail = "If you quit now, that file will not be written."
        ask(self._window, f"{self._writing[0].title} has not finished.", detail, answers)

    @property
    def _writing(self) -> list[Job]:
        return [job for job in self._workspace.jobs.watched if job.writes]

    def save(self, then: Callable[[], object] | None = None) -> None:
        if file := self._workspace.document.origin.file:
            self._write(file, then)
        else:
            self._save_as(then)

    def offer_recovery(self) -> None:
        if copy := abandoned_copy():
            answers: Answers = {
                "Recover": partial(self._recover, copy),
                "Discard": copy.discard,
                "Ask next time": copy.release,
            }
            detail = "It was being edited when linreg-gui last stopped."
            ask(self._window, "Recover your unsaved work?", detail, answers)

    def _recover(self, copy: Copy) -> None:
        def recovered(opened: Opened) -> None:
            self.show(replace(opened, origin=Origin()), partial(self.recovery.adopt, copy))

        self._workspace.jobs.start("Recovering", Opening(copy.path).open, recovered)

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()
            self._reading = None

    def _choose_file(self, use: Callable[[Opening], None]) -> None:
        def chosen(path: Path) -> None:
            (self.open if is_experiment(path) else use)(Opening(path))

        kind, suffixes = "Tables and experiments", (*SUFFIXES, SUFFIX)
        ask_what_to_open(self._window, "Open", kind, suffixes, chosen)

    def _read_again(self) -> None:
        workspace = self._workspace
        origin = workspace.document.origin
        if origin.source is not None:
            adjust = partial(keeping_settings, workspace.scene)
            self._ask_how_to_read(Opening(origin.source, origin.options, adjust))

    def _ask_how_to_read(self, opening: Opening) -> None:
        from linreg_gui.ui.dialogs.reading import ReadingDialog

        ReadingDialog(self._window, self._workspace, opening, self.open).show()

    def _open_example(self, example: Example) -> None:
        self.show(open_example(example))

    def _open_lesson(self, lesson: Lesson) -> None:
        scene = lesson.scene()
        self.show(Opened(scene, Origin(scene.experiment)))

    def _list_recent(self) -> None:
        for action in self._recent.actions():
            self._recent.removeAction(action)
            action.deleteLater()
        for path in self._preferences.recent_files():
            action = self._recent.addAction(as_caption(f"{path.name}  ({path.parent})"))
            on_trigger(action, partial(self.open, Opening(path)))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _save_as(self, then: Callable[[], object] | None = None) -> None:
        document = self._workspace.document
        name = document.origin.file or name_after(document.experiment.table.name, SUFFIX)
        write = partial(self._write, then=then)
        ask_where_to_save(
            self._window, "Save Experiment", "Experiments", name.with_suffix(SUFFIX), write
        )

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        workspace = self._workspace
        origin, source = workspace.document.origin, workspace.document.source

        def retry(_: Frame) -> None:
            if workspace.document.origin is origin:
                self._write(path, then)

        if not workspace.frame_is_fresh:
            # The latest edit may yet be refused, and would then make a file that cannot be opened.
            workspace.when_current(retry)
            return
        scene, problem = workspace.scene, workspace.frame.problem

        def write(progress: Progress) -> None:
            save_scene(scene, path, progress, problem=problem, protect=[source] if source else [])

        def written(_: None) -> None:
            origin.kept, origin.file = scene.experiment, path
            self.note_opened(origin)
            workspace.saved.emit()
            workspace.announced.emit(f"Saved “{path.name}”.")
            if then:
                self.once_safe(then)

        workspace.jobs.start(f"Saving {path.name}", write, written).writes = True
