"""Keep Python's cycle collector on, but let it destroy objects only on the GUI thread.

The collector runs on whichever thread happens to allocate, and destroying a widget on another
thread crashes Qt. There it is told to save what it finds, which then waits for a later collection.

A full collection can take a tenth of a second, so most are left for when the window is at rest.
"""

import gc
import threading

_OLDEST = 2
_DUE, _PUT_OFF = 3, 20
"""Times Python's usual wait for a full collection: at rest, and otherwise."""


class CollectorGuard:
    """Call from the GUI thread."""

    def __init__(self) -> None:
        self._gui_thread = 0
        self._usual: tuple[int, int] | None = None
        """While another thread collects: the debugging flags, and the length of `gc.garbage`."""
        self._overdue = False
        self._thresholds = gc.get_threshold()

    def start(self) -> None:
        self._gui_thread = threading.get_ident()
        young, middle, oldest = self._thresholds = gc.get_threshold()
        gc.set_threshold(young, middle, _PUT_OFF * oldest)
        gc.callbacks.append(self._around_collection)

    def stop(self) -> None:
        gc.set_threshold(*self._thresholds)
        gc.callbacks.remove(self._around_collection)
        self._restore()

    def catch_up(self) -> None:
        """Make a full collection that is due, or that ran on another thread and freed nothing."""
        if self._overdue or gc.get_count()[_OLDEST] > _DUE * self._thresholds[_OLDEST]:
            self._overdue = False
            gc.collect()

    def _around_collection(self, phase: str, info: dict[str, int]) -> None:
        if threading.get_ident() == self._gui_thread:
            return
        if phase == "start":
            self._usual = gc.get_debug(), len(gc.garbage)
            gc.set_debug(gc.get_debug() | gc.DEBUG_SAVEALL)
        else:
            self._overdue |= info["generation"] == _OLDEST and info["collected"] > 0
            self._restore()

    def _restore(self) -> None:
        usual, self._usual = self._usual, None
        if usual:
            gc.set_debug(usual[0])
            # Their own cycles keep these alive.
            del gc.garbage[usual[1] :]
