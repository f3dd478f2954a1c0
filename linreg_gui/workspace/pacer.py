"""Spread work that needs the GUI thread over short turns, with the window's events between them."""

import time
from collections.abc import Callable, Iterable, Iterator

from PySide6.QtCore import QObject, QTimer

_TURN_SECONDS = 0.005


class Pacer(QObject):
    """Work that fits in one turn is done before `run` returns."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._parts: Iterator[None] = iter(())
        self._done: Callable[[], None] = self.stop
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def run(self, parts: Iterable[None], done: Callable[[], None]) -> None:
        """`parts` yields wherever it can pause. `done` is called even if a part fails."""
        self._parts, self._done = iter(parts), done
        self._timer.start()
        self._take_turn()

    def stop(self) -> None:
        self._timer.stop()
        self._parts, self._done = iter(()), self.stop

    def _take_turn(self) -> None:
        deadline = time.perf_counter() + _TURN_SECONDS
        for _ in self._parts:
            if time.perf_counter() > deadline:
                return
        done = self._done
        self.stop()
        done()
