"""Keep a copy of work that exists nowhere else, to offer back after a crash.

Each window holds a lock on its copy. A copy whose lock can be taken has lost its window.
"""

import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from linreg_gui.core.errors import InputError, Progress
from linreg_gui.files.experiment_file import SUFFIX, save_scene
from linreg_gui.workspace.preferences import home_folder
from linreg_gui.workspace.workspace import Workspace

_DELAY_MS = 500


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def abandoned_copy() -> Copy | None:
    """Claim one copy that a crash left behind."""
    copies = map(Copy, sorted((home_folder() / "recovery").glob(f"[!.]*{SUFFIX}")))
    return next((copy for copy in copies if copy.claim()), None)


class Recovery(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._copy = Copy(home_folder() / "recovery" / f"{uuid.uuid4().hex}{SUFFIX}")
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
        """Carry on in a recovered copy, so that the work is never without one."""
        self._workspace.jobs.wait_for_quiet_jobs()
        self._copy.discard()
        self._copy = copy

    def close(self, keep: bool) -> None:
        """Call once the workspace has stopped."""
        self._timer.stop()
        if not (keep and self._workspace.document.at_risk):
            self._copy.discard()
            return
        with suppress(InputError):
            save_scene(self._workspace.scene, self._claimed_path())
        self._copy.release()

    def _claimed_path(self) -> Path:
        with suppress(OSError):  # Writing the copy will name the fault.
            self._copy.path.parent.mkdir(parents=True, exist_ok=True)
        self._copy.claim()
        return self._copy.path

    def _keep(self) -> None:
        workspace = self._workspace
        if self._writing or not workspace.frame_is_fresh:
            self.schedule()
        elif workspace.document.at_risk:
            scene, path, self._writing = workspace.scene, self._claimed_path(), True

            def write(progress: Progress) -> None:
                save_scene(scene, path, progress)

            workspace.jobs.start("", write, self._kept, self._failed)
        else:
            self._copy.discard()

    def _kept(self, _: None) -> None:
        self._writing = False

    def _failed(self, error: InputError) -> None:
        self._writing = False
        if not self._warned:
            self._warned = True
            self._workspace.refused.emit(InputError(f"No recovery copy can be kept. {error}"))
