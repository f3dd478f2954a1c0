"""Background work other than descent, such as reading and exporting, with progress and cancel."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from linreg_gui.basics.errors import CancelledError, InputError, Progress

Result = TypeVar("Result")


class Job(QThread):
    def __init__(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        refused: Callable[[InputError], None],
    ) -> None:
        super().__init__()
        self.title, self.done, self.refused = title, done, refused
        self.fraction = 0.0
        self.cancelled = False
        self.writes = False
        """Whether stopping it would cost the user a file that they asked for."""
        self.result: Any = None
        self.error: Exception | None = None
        self._work = work

    def cancel(self) -> None:
        """Stop soon; neither `done` nor `refused` will be called."""
        self.cancelled = True

    def run(self) -> None:
        try:
            self.result = self._work(self._progress)
        except Exception as error:  # The GUI thread decides what to make of it.
            # A traceback would keep all that abandoned work had made until the next collection.
            self.error = None if self.cancelled else error

    def _progress(self, fraction: float) -> None:
        self.fraction = fraction
        if self.cancelled:
            raise CancelledError


class Jobs(QObject):
    """Call from the GUI thread; `done` and `refused` are called there too."""

    changed = Signal()
    ended = Signal()
    """A job is over, however it went, and its `done` or `refused` has been called."""
    refused = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._turns: dict[Job, Generator[float, None, Any]] = {}
        self._turn_timer = QTimer(self, interval=0)
        self._turn_timer.timeout.connect(self._take_turns)

    def start(
        self,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> Job:
        """Do work on a thread of its own. A job without a title is never shown."""
        job = self._add(Job(title, work, done, refused or self.refused.emit))
        job.finished.connect(self._collect)
        job.start()
        return job

    def start_in_turns(
        self,
        title: str,
        turns: Generator[float, None, Result],
        done: Callable[[Result], None],
        refused: Callable[[InputError], None] | None = None,
    ) -> Job:
        """Do work that needs the GUI thread, between events. Each turn yields the fraction done."""
        job = self._add(Job(title, lambda _: None, done, refused or self.refused.emit))
        self._turns[job] = turns
        self._turn_timer.start()
        return job

    @property
    def watched(self) -> list[Job]:
        return [job for job in self.running if job.title and not job.cancelled]

    def stop(self) -> None:
        self._turn_timer.stop()
        for job in self.running:
            job.cancel()
        for job in self.running:
            job.wait()
        for turns in self._turns.values():
            turns.close()
        self.running, self._turns = [], {}

    def _add(self, job: Job) -> Job:
        self.running.append(job)
        self.changed.emit()
        return job

    def _take_turns(self) -> None:
        for job, turns in list(self._turns.items()):
            try:
                job.fraction = turns.throw(CancelledError()) if job.cancelled else next(turns)
                continue
            except StopIteration as end:
                job.result = end.value
            except Exception as error:
                job.error = error
            self._turns.pop(job).close()
            self._finish(job)
        self._turn_timer.stop()
        if self._turns:
            self._turn_timer.start()  # Afresh, which puts it behind timers that fell due meanwhile.

    def _collect(self) -> None:
        job = self.sender()
        if isinstance(job, Job) and job in self.running:
            job.wait()
            self._finish(job)

    def _finish(self, job: Job) -> None:
        self.running.remove(job)
        self.changed.emit()
        try:
            if job.cancelled:
                return
            if isinstance(job.error, InputError):
                job.refused(job.error)
            elif job.error:
                raise job.error
            else:
                job.done(job.result)
        finally:
            self.ended.emit()
