"""Playback: move the cursor by the clock or by hand. The worker keeps ahead of it."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linreg_gui.experiment.clock import MAX_TICK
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
"""The selected run's steps a second. Auto starts slowly and gathers pace, as steps shrink."""

_TICK_MS = 16


class Player(QObject):
    toggled = Signal(bool)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.speed = "Auto"
        self._workspace = workspace
        self._ticks_due = self._ticked_at = 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._workspace.playing

    def play(self) -> None:
        if self._at_end:
            self.seek(0)
        self._ticks_due, self._ticked_at = 1.0, time.perf_counter()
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

    def seek(self, tick: int) -> None:
        self._workspace.look(step=min(max(0, tick), self._end))

    def step(self, count: int) -> None:
        """Take steps of the selected run, forwards or back."""
        self.pause()
        here = min(self._workspace.view.step, self._end)
        step, log = self._workspace.step_at(here), self._workspace.selected_log
        there = self._workspace.tick_of(log.step_from(step, count) if log else step + count)
        # An epoch's short last batch can end in the same tick as the batch before it.
        self.seek(there if count > 0 else min(there, here - 1))

    def restart(self) -> None:
        self.pause()
        self.seek(0)

    def finish(self) -> None:
        self.pause()
        self.seek(self._end)

    @property
    def _end(self) -> int:
        workspace = self._workspace
        known = workspace.frame_is_fresh and workspace.frame_shares_clock
        return workspace.frame.whole.last_step if known else MAX_TICK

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
            self._ticks_due += self._ticks_a_second(cursor) * max(elapsed, 1e-6)
            whole = int(min(self._ticks_due, MAX_TICK))
            self._ticks_due = 0.0 if whole == MAX_TICK else self._ticks_due - whole
            self.seek(cursor + whole)

    def _ticks_a_second(self, cursor: int) -> float:
        if (steps := SPEEDS[self.speed]) is None:
            return max(6, 0.6 * cursor)
        per_epoch = self._workspace.batching.steps_per_epoch
        return steps * self._workspace.tick_of(per_epoch) / per_epoch
