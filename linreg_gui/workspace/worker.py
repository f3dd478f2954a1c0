"""The thread that steps the optimizer."""

import time
from dataclasses import dataclass
from queue import SimpleQueue

from PySide6.QtCore import QObject, QThread, Signal

from linreg_gui.basics.errors import CancelledError
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request

# A reply that somebody waits for comes within a frame; otherwise the worker keeps at it longer.
_HURRIED_SECONDS = 0.008
_PATIENT_SECONDS = 0.1
# In a drag the far ends of the runs can wait until the hand rests.
_DRAGGING_SECONDS = 0.003


@dataclass(frozen=True)
class Reply:
    generation: int
    outcome: Frame | Exception


class Worker(QThread):
    """Answers one request at a time. All methods but `run` are called on the GUI thread."""

    replied = Signal(object)

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.generation = 0
        """The newest generation; work on an older one is abandoned."""
        self.hurried = False
        self.fraction = 0.0
        """How much of a new table has been reduced."""
        self._engine = engine
        self._requests: SimpleQueue[tuple[int, Request] | None] = SimpleQueue()

    def ask(self, request: Request, hurried: bool) -> None:
        self.hurried, self.fraction = hurried, 0.0
        self._requests.put((self.generation, request))

    def stop(self) -> None:
        self.generation += 1
        self.hurried = True
        self._requests.put(None)
        self.wait()

    def run(self) -> None:
        while asked := self._requests.get():
            self.replied.emit(Reply(asked[0], self._answer(*asked)))

    def _answer(self, generation: int, request: Request) -> Frame | Exception:
        started = time.perf_counter()

        def time_is_up() -> bool:
            allowed = _HURRIED_SECONDS if self.hurried else _PATIENT_SECONDS
            return time.perf_counter() - started > allowed

        def future_can_wait() -> bool:
            hurried = request.dragging and self.hurried
            return hurried and time.perf_counter() - started > _DRAGGING_SECONDS

        def progress(fraction: float) -> None:
            self.fraction = fraction
            if generation != self.generation:
                raise CancelledError

        try:
            return self._engine.frame(request, time_is_up, progress, future_can_wait)
        except Exception as error:  # The GUI thread decides what to make of it.
            return error
