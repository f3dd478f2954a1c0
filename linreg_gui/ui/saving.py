"""Saving, and the questions that keep work from being lost: the user's, or anybody else's."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.files.experiments.archive import Fingerprint, fingerprint, save_scene
from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.ui.dialogs.asking import Answers, ask, enter_typed_answers
from linreg_gui.ui.dialogs.paths import ask_where_to_save, name_after
from linreg_gui.ui.keyboard import finish_typing
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace

Then = Callable[[], object]


class _FileChangedError(InputError):
    def __init__(self, path: Path, found: Fingerprint) -> None:
        super().__init__(f"“{path.name}” has changed since you opened or saved it here.")
        self.found = found


class Saving(QObject):
    asking = Signal()
    """The user is about to be asked whether to save."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._job: Job | None = None
        self._next: Then | None = None
        workspace.jobs.ended.connect(self._save_next)

    def update_unsaved(self) -> None:
        """Enter half-typed text, and notice an overwritten save, so that both count as unsaved."""
        finish_typing()
        enter_typed_answers(self._window)
        origin = self._workspace.document.origin
        if origin.saved_here and not self._writing and _foreign_content(origin) is not None:
            # The last save has been written over, so this window holds all that is left of it.
            origin.kept = None
            self._workspace.edited.emit()

    def save(self, then: Then | None = None) -> None:
        self.update_unsaved()
        if file := self._workspace.document.origin.file:
            self._write(file, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        self.update_unsaved()
        document = self._workspace.document
        name = document.origin.file or name_after(document.version.name, SUFFIX)
        write = partial(self._write, then=then)
        ask_where_to_save(
            self._window, "Save Experiment", "Experiments", name.with_suffix(SUFFIX), write
        )

    def once_safe(self, proceed: Then) -> None:
        """Go on at once if leaving what is on show loses nothing; otherwise ask."""
        self.update_unsaved()
        document = self._workspace.document
        if not document.at_risk:
            proceed()
            return

        def discard() -> None:
            document.discard()
            proceed()

        self.asking.emit()
        file, name = document.origin.file, document.version.name
        question = f"Save the changes to “{file.name}”?" if file else f"Save “{name}”?"
        detail = "They" if file else "The data or the note that you entered"
        if document.experiment.lesson and not file:
            detail = "Your changes to the lesson, its data or the note"
        if file and document.origin.kept is None:
            detail = "Another window or program has written over your last save, so they"
        answers: Answers = {"Save": partial(self.save, proceed), "Discard": discard, "Cancel": None}
        ask(self._window, question, f"{detail} will otherwise be lost.", answers)

    @property
    def safe_to_quit(self) -> bool:
        return not (self._workspace.document.unsaved or self._writing)

    def once_safe_to_quit(self, proceed: Then) -> None:
        settle = partial(self._ask_about_each, proceed)
        if not self._writing:
            settle()
            return
        detail = "If you quit now, that file will not be written."
        answers: Answers = {"Wait": None, "Quit anyway": settle}
        ask(self._window, f"{self._writing[0].title} has not finished.", detail, answers)

    def _ask_about_each(self, proceed: Then) -> None:
        """Ask about each piece of unsaved work, bringing it out of the history to be seen."""
        document = self._workspace.document
        if not (unsaved := document.unsaved):
            proceed()
            return
        if document.version not in unsaved:
            self._workspace.go_to(unsaved[0])
        self.once_safe(partial(self._ask_about_each, proceed))

    @property
    def _writing(self) -> list[Job]:
        return [job for job in self._workspace.jobs.watched if job.writes]

    def _write(self, path: Path, then: Then | None, may_replace: Fingerprint | None = None) -> None:
        workspace = self._workspace
        origin, source = workspace.document.origin, workspace.document.source

        def retry() -> None:
            if workspace.document.origin is origin:
                self._write(path, then, may_replace)

        if self._job in workspace.jobs.running:
            # Side by side, the older of two saves could be the one to finish last.
            self._next = retry
            return
        if not workspace.frame_is_fresh:
            # The latest edit may yet be refused, and would then make a file that cannot be opened.
            workspace.when_current(lambda _: retry())
            return
        scene, problem = workspace.scene, workspace.frame.problem
        check = partial(_check_unchanged, path, origin, may_replace)

        def write(progress: Progress) -> Fingerprint:
            protect = [source] if source else []
            return save_scene(
                scene, path, progress, problem=problem, protect=protect, last_check=check
            )

        def written(saved: Fingerprint) -> None:
            origin.kept, origin.file, origin.fingerprint = scene.experiment, path, saved
            origin.saved_here = True
            workspace.saved.emit(origin)
            workspace.announced.emit(f"Saved “{path.name}”.")
            if then:
                self.once_safe(then)

        def refused(error: InputError) -> None:
            if isinstance(error, _FileChangedError) and workspace.document.origin is origin:
                self._next = None
                self._ask_whose_to_keep(path, error, then)
            else:
                workspace.refused.emit(error)

        self._job = workspace.jobs.start(f"Saving {path.name}", write, written, refused)
        self._job.writes = True

    def _save_next(self) -> None:
        waiting, self._next = self._next, None
        if waiting:
            waiting()

    def _ask_whose_to_keep(self, path: Path, error: _FileChangedError, then: Then | None) -> None:
        answers: Answers = {
            "Save as…": partial(self.save_as, then),
            "Replace": partial(self._write, path, then, error.found),
            "Cancel": None,
        }
        detail = "Another window or program has written to it. To keep both, save under a new name."
        ask(self._window, str(error), detail, answers)


def _check_unchanged(path: Path, origin: Origin, may_replace: Fingerprint | None) -> None:
    """Refuse to replace the experiment's own file if it has changed. For others a dialog asked."""
    if origin.file and os.path.realpath(path) == os.path.realpath(origin.file):
        found = _foreign_content(origin)
        if found is not None and found != may_replace:
            raise _FileChangedError(path, found)


def _foreign_content(origin: Origin) -> Fingerprint | None:
    """What the experiment's file holds, if somebody else put that there."""
    found = fingerprint(origin.file) if origin.file else None
    return None if found == origin.fingerprint else found
