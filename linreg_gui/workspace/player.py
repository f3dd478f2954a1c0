"""Playback: move the cursor by the clock or by hand. The worker keeps ahead of it."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linreg_gui.optimize.settings import MAX_STEPS
from linreg_gui.workspace.workspace import Workspace

SPEEDS: dict[str, float | None] = {
    "Auto": None,
    "1 / s": 1,
    "3 / s": 3,
    "10 / s": 10,
    "30 / s": 30,
    "100 / s": 100,
    "1,000 / s": 1000,
    "10,000 / s": 10_000,
    "Flat out": float("inf"),
}
"""Steps a second. Auto starts slowly and gathers pace, as the steps themselves shrink."""

_TICK_MS = 16


class Player(QObject):
    toggled = Signal(bool)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.speed = "Auto"
        self._workspace = workspace
        self._owed = self._ticked_at = 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._workspace.playing

    def play(self) -> None:
        if self._at_end:
            self.seek(0)
        self._owed, self._ticked_at = 1.0, time.perf_counter()
        self._timer.start()
        self._workspace.playing = True
        self.toggled.emit(True)

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._workspace.playing = False
            if not self._workspace.frame.caught_up:
                self.seek(self._workspace.frame.step)
            self.toggled.emit(False)

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def seek(self, step: int) -> None:
        self._workspace.look(step=min(max(0, step), self._end))

    def step(self, count: int) -> None:
        self.pause()
        self.seek(min(self._workspace.view.step, self._end) + count)

    def restart(self) -> None:
        self.pause()
        self.seek(0)

    def finish(self) -> None:
        self.pause()
        self.seek(self._end)

    @property
    def _end(self) -> int:
        workspace = self._workspace
        return workspace.frame.last_step if workspace.frame_is_fresh else MAX_STEPS

    @property
    def _at_end(self) -> bool:
        return self._workspace.view.step >= self._end

    def _tick(self) -> None:
        workspace, now = self._workspace, time.perf_counter()
        elapsed, self._ticked_at = now - self._ticked_at, now
        if self._at_end and workspace.current:
            self.pause()
        elif workspace.frame.caught_up:
            cursor = workspace.view.step
            self._owed += (SPEEDS[self.speed] or max(6, 0.6 * cursor)) * max(elapsed, 1e-6)
            whole = int(min(self._owed, MAX_STEPS))
            self._owed = 0.0 if whole == MAX_STEPS else self._owed - whole
            self.seek(cursor + whole)
