"""Opening tables, experiments and recovered work, without ever losing work unasked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import AmbiguousInputError, InputError, Progress
from linreg_gui.files.examples import Example, examples
from linreg_gui.files.experiments.suffix import SUFFIX, is_experiment
from linreg_gui.files.os_text import os_text
from linreg_gui.files.read import SUFFIXES
from linreg_gui.ui.actions import Actions, on_trigger
from linreg_gui.ui.dialogs.asking import Answers, ask
from linreg_gui.ui.dialogs.paths import ask_what_to_open, file_in
from linreg_gui.ui.saving import Saving
from linreg_gui.ui.text import as_caption
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.formulas import typeset_ahead
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.opening import Opened, Opening, keeping_settings, open_example
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.preferences import Preferences
from linreg_gui.workspace.recovery import Copy, Recovery, abandoned_copy
from linreg_gui.workspace.workspace import Workspace

Result = TypeVar("Result")


class FileCommands(QObject):
    check_wanted = Signal(object)
    """The user wants this file, or this text, checked as a log."""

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
        self.open_instead: Callable[[Opened], None] | None = None
        """While set, it is given whatever is opened, unless that is a lesson."""
        self.recovery = Recovery(workspace)
        self.saving = Saving(window, workspace)
        # An earlier read would ask again on top of the question, and then overrule its answer.
        self.saving.asking.connect(self._stop_reading)
        workspace.saved.connect(self.note_opened)
        actions.bind(
            open=partial(self._choose_file, self.open),
            open_with_options=partial(self._choose_file, self._ask_how_to_read),
            paste=lambda: self.take(QGuiApplication.clipboard().mimeData()),
            reading=self._read_again,
            save=self.saving.save,
            save_as=self.saving.save_as,
        )
        for example in examples():
            action = actions.menus["examples"].addAction(as_caption(example.title))
            action.setToolTip(example.description)
            on_trigger(action, partial(self._open_example, example))
        actions.menus["examples"].setToolTipsVisible(True)
        self._list_recent()
        self.note_opened(workspace.document.origin)

    def open(self, opening: Opening, as_data: bool = False) -> None:
        """Read in the background. Until that has worked, nothing changes."""

        def work(progress: Progress) -> Opened | None:
            if not as_data and opening.is_log():
                return None
            opened = opening.open(progress)
            typeset_ahead(opened.scene.experiment, progress)
            return opened

        def done(opened: Opened | None) -> None:
            self.show(opened) if opened else self._offer_check(opening)

        name = opening.source.name if isinstance(opening.source, Path) else "the table"
        self.read(name, work, done, partial(self.refuse, opening))

    def read(
        self,
        name: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> None:
        """Start a job, in place of any that is reading something else to open."""
        self._stop_reading()
        self._reading = self._workspace.jobs.start(f"Reading {name}", work, done, refused)

    def open_path(self, path: Path) -> None:
        self.open(Opening(path))

    def take(self, data: QMimeData | None) -> None:
        """Open what was dropped or pasted: a file, or cells."""
        if data and (path := file_in(data)):
            self.open_path(path)
        elif data and data.text().strip():
            self.open(Opening(data.text()))
        else:
            self._workspace.refused.emit(InputError("There is no table to paste; copy some cells."))

    def show(self, opened: Opened) -> None:
        if self.open_instead and not opened.scene.experiment.lesson:
            self.open_instead(opened)
        else:
            self.saving.once_safe(partial(self._load, opened))

    def refuse(self, opening: Opening, error: InputError) -> None:
        self._workspace.refused.emit(error)
        if isinstance(error, AmbiguousInputError):
            self._ask_how_to_read(opening)

    def note_opened(self, origin: Origin) -> None:
        if isinstance(path := origin.file or origin.source, Path):
            self._preferences.add_recent(path)
            self._list_recent()

    def offer_recovery(self, which: str = "your") -> None:
        """Offer in turn each copy that a crash left behind."""
        if copy := abandoned_copy():
            answers: Answers = {
                "Recover": partial(self._recover, copy),
                "Discard": partial(self._discard, copy),
                "Ask next time": copy.release,
            }
            detail = "It was being edited when linreg-gui last stopped."
            if self._workspace.document.at_risk:
                detail += " Undo will bring back what is open now."
            ask(self._window, f"Recover {which} unsaved work?", detail, answers)

    def _offer_check(self, opening: Opening) -> None:
        source, table = opening.source, self._workspace.experiment.table
        name = f"“{os_text(source.name)}”" if isinstance(source, Path) else "This"
        answers: Answers = {
            "Check my descent": partial(self.check_wanted.emit, source),
            "Open as data": partial(self.open, opening, as_data=True),
            "Cancel": None,
        }
        detail = f"It can be checked against {table.name}, the table that is open now."
        ask(self._window, f"{name} looks like the log of a descent.", detail, answers)

    def _recover(self, copy: Copy) -> None:
        def recovered(opened: Opened) -> None:
            # Nothing need be asked: the history keeps what this takes the place of.
            self.saving.update_unsaved()
            self._load(replace(opened, origin=Origin()))
            self.recovery.adopt(copy)
            self.offer_recovery("more")

        self._workspace.jobs.start("Recovering", Opening(copy.path).open, recovered)

    def _discard(self, copy: Copy) -> None:
        copy.discard()
        self.offer_recovery("more")

    def _load(self, opened: Opened) -> None:
        self._stop_reading()
        self._player.pause()
        self._workspace.load(opened.scene, opened.origin, opened.problem)
        self.note_opened(opened.origin)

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

        ReadingDialog(
            self._window, self._workspace, opening, partial(self.open, as_data=True)
        ).show()

    def _open_example(self, example: Example) -> None:
        self.show(open_example(example))

    def _list_recent(self) -> None:
        for action in self._recent.actions():
            self._recent.removeAction(action)
            action.deleteLater()
        for path in self._preferences.recent_files():
            action = self._recent.addAction(as_caption(f"{path.name}  ({path.parent})"))
            on_trigger(action, partial(self.open, Opening(path)))
        self._recent.setEnabled(not self._recent.isEmpty())
