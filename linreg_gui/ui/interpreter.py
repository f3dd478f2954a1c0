"""What the Python process must do differently while a window is open, and undo afterwards."""

import atexit
import gc
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import TracebackType

from PySide6.QtCore import QSocketNotifier, QTimer

from linreg_gui.ui.collector import CollectorGuard
from linreg_gui.ui.main_window import MainWindow

# At Python's usual 5 ms, a busy worker makes a frame wait for the GIL dozens of times.
_SWITCH_SECONDS = 0.0002
_COLLECT_MS = 1000


class Interpreter:
    """Keeps open windows alive, and keeps the worker threads from harming them."""

    def __init__(self) -> None:
        self._windows: list[MainWindow] = []
        self._usual_switch = sys.getswitchinterval()
        self._guard = CollectorGuard()
        # Qt aborts if a thread outlives the interpreter.
        atexit.register(self._close_all)

    def host(self, window: MainWindow) -> None:
        if not self._windows:
            self._usual_switch = sys.getswitchinterval()
            sys.setswitchinterval(_SWITCH_SECONDS)
            self._guard.start()
            # A full collection would go through every module, and stall the window for two frames.
            # What is frozen is never freed, so an earlier window's remains must go first.
            gc.collect()
            gc.freeze()
        self._windows.append(window)
        collector = QTimer(window, interval=_COLLECT_MS)
        collector.timeout.connect(partial(self._collect_at_rest, window))
        collector.start()
        window.workspace.framed.connect(lambda _: collector.start())
        window.closed.connect(collector.stop)
        window.closed.connect(partial(self._release, window))

    def _collect_at_rest(self, window: MainWindow) -> None:
        if not window.workspace.jobs.running:
            self._guard.catch_up()

    def _release(self, window: MainWindow) -> None:
        self._windows.remove(window)
        if not self._windows:
            sys.setswitchinterval(self._usual_switch)
            self._guard.stop()
            gc.unfreeze()

    def _close_all(self) -> None:
        for window in list(self._windows):
            window.close_unasked()


@contextmanager
def reporting_errors(window: MainWindow) -> Iterator[None]:
    """Show an unexpected error in the window, as well as on the terminal."""
    usual = sys.excepthook

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        from linreg_gui.ui.dialogs.pages import show_error

        usual(kind, error, trace)
        # The error may have come from another thread, or from the middle of a paint.
        QTimer.singleShot(0, window, partial(show_error, window, error))

    sys.excepthook = report
    try:
        yield
    finally:
        sys.excepthook = usual


@contextmanager
def closing_on_signals(window: MainWindow) -> Iterator[None]:
    """Let Ctrl-C and a request to terminate close the window, and then take their usual course."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # Qt's loop runs no Python while it waits, so a socket wakes it.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    caught: set[int] = set()

    def signalled() -> None:
        caught.update(handlers.keys() & reader.recv(64))
        if caught:
            window.close_unasked()

    notifier.activated.connect(signalled)
    handlers = {n: signal.signal(n, lambda *_: None) for n in (signal.SIGINT, signal.SIGTERM)}
    usual_wakeup = signal.set_wakeup_fd(writer.fileno())
    try:
        yield
    finally:
        notifier.setEnabled(False)
        notifier.activated.disconnect(signalled)
        signal.set_wakeup_fd(usual_wakeup)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        reader.close()
        writer.close()
    for received in caught:
        signal.raise_signal(received)
