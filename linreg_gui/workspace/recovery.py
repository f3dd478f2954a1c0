"""Keep a copy of unsaved work, to offer back after a crash.

Each window holds a lock on each of its copies. A copy whose lock can be taken has lost its window.
"""

import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.experiment.view import Scene
from linreg_gui.files.drafts import remove_abandoned_drafts
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.files.os_text import os_text
from linreg_gui.workspace.document import Version
from linreg_gui.workspace.preferences import home_folder
from linreg_gui.workspace.workspace import Workspace

_DELAY_MS = 500


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.version: Version | None = None
        """What this window last wrote there."""
        self._lock = QLockFile(f"{os_text(path)}.lock")
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def _folder() -> Path:
    return home_folder() / "recovery"


def abandoned_copy() -> Copy | None:
    """Claim one copy that a crash left behind, and clear away those that it cut short."""
    remove_abandoned_drafts(_folder())
    names = {path.name.removesuffix(".lock") for path in _folder().glob("[!.]*")}
    for copy in (Copy(_folder() / name) for name in sorted(names) if name.endswith(SUFFIX)):
        if copy.claim():
            if copy.path.exists():
                return copy
            copy.release()
    return None


class Recovery(QObject):
    """Keeps a copy for each piece of the document's unsaved work."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._copies: dict[int, Copy] = {}
        self._writing = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        workspace.edited.connect(self.schedule)
        workspace.saved.connect(self.schedule)
        self.schedule()

    def schedule(self) -> None:
        # Not restarted, so that a long drag cannot put the copy off for ever.
        if not self._timer.isActive():
            self._timer.start()

    def adopt(self, copy: Copy) -> None:
        """Take over the copy that was just recovered, so that a second crash loses nothing."""
        self._copies[self._workspace.document.origin.identity] = copy

    def close(self, keep: bool) -> None:
        """Call once the workspace has stopped."""
        unsaved = self._workspace.document.unsaved if keep else []
        self._timer.stop()
        self._discard_all_but(unsaved)
        for version in unsaved:
            copy = self._copy_for(version)
            with suppress(InputError):
                save_scene(self._scene_of(version), copy.path)
            copy.release()

    def _discard_all_but(self, unsaved: list[Version]) -> None:
        for identity in self._copies.keys() - {version.identity for version in unsaved}:
            self._copies.pop(identity).discard()

    def _copy_for(self, version: Version) -> Copy:
        with suppress(OSError):  # Writing the copy will name the fault.
            _folder().mkdir(parents=True, exist_ok=True)
        if version.identity not in self._copies:
            self._copies[version.identity] = Copy(_folder() / f"{uuid.uuid4().hex}{SUFFIX}")
        self._copies[version.identity].claim()
        return self._copies[version.identity]

    def _scene_of(self, version: Version) -> Scene:
        on_show = version is self._workspace.document.version
        return self._workspace.scene if on_show else Scene(version.experiment)

    def _keep(self) -> None:
        if self._writing or not self._workspace.frame_is_fresh:
            self.schedule()
            return
        unsaved = self._workspace.document.unsaved
        self._discard_all_but(unsaved)
        due = {}
        for version in unsaved:
            if (copy := self._copy_for(version)).version is not version:
                copy.version, due[copy.path] = version, self._scene_of(version)

        def write(progress: Progress) -> None:
            for path, scene in due.items():
                save_scene(scene, path, progress)

        if due:
            self._writing = True
            self._workspace.jobs.start("", write, self._kept, self._failed)

    def _kept(self, _: None) -> None:
        self._writing = False

    def _failed(self, error: InputError) -> None:
        self._writing = False
        for copy in self._copies.values():
            copy.version = None
        if not self._warned:
            self._warned = True
            self._workspace.refused.emit(InputError(f"No recovery copy can be kept. {error}"))
