"""The real window at 1280 × 720, driven by the intents that its widgets send."""

import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.app import open_window
from tests.benchmarks.bench import sample

STALL_SECONDS = 0.05
_PATIENCE_SECONDS = 300


def scene_of(rows, features, runs=({},), model=(), **view):
    experiment = Experiment(table_from_arrays(*sample(rows, features)), Model(**dict(model)))
    return Scene(experiment.with_runs(Run(**run) for run in runs), View(**view))


def _pass_on(_kind, _context, message):
    # The offscreen platform has no window manager to talk to, and says so.
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


class Driver:
    """A context. An error in a slot or a paint, which Qt would only print, fails the row."""

    def __init__(self, scene=None, refusals_fail=True):
        qInstallMessageHandler(_pass_on)
        self.app = QApplication.instance() or QApplication(["benchmark"])
        self.app.setStyle("Fusion")
        # An earlier window's unsaved work would be offered back.
        self._home = tempfile.TemporaryDirectory()
        os.environ["LINREG_GUI_HOME"] = self._home.name
        self._errors = []
        sys.excepthook = lambda _kind, error, _trace: self._errors.append(error)
        self.window = open_window(scene)
        self.window.resize(1280, 720)
        self.workspace = self.window.workspace
        if refusals_fail:
            self.workspace.refused.connect(self._errors.append)

    def __enter__(self):
        self.settle()
        return self

    def __exit__(self, *_):
        self.window.close_unasked()
        self._home.cleanup()
        sys.excepthook = sys.__excepthook__

    def until(self, condition):
        """Run events until the condition holds and the window has been painted."""
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while not (condition() or self._errors):
            if time.perf_counter() > deadline:
                raise TimeoutError("The window never finished.")
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        # A scene's change reaches its view, and then the screen, in a turn each.
        for _ in range(3):
            self.app.processEvents()
        if self._errors:
            raise self._errors[0]

    def settle(self):
        self.until(lambda: self.workspace.idle)

    def latency(self, intent, values):
        """The median and the worst time from an intent to its painted frame."""
        times = []
        for value in values:
            started = time.perf_counter()
            intent(value)
            self.until(lambda: self.workspace.current)
            times.append(time.perf_counter() - started)
        return statistics.median(times), max(times)

    def watch(self, action, seconds=None, at_most=None):
        """Act and wait: for `seconds`, or until idle but no more than `at_most` seconds.

        Return the time and the longest stall.
        """
        beats = [time.perf_counter()]
        pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
        pulse.start()
        action()
        if at_most is not None:
            self.until(lambda: beats[-1] - beats[0] > at_most or self._is_quiet(beats))
        elif seconds is None:
            self.settle()
        else:
            self.until(lambda: beats[-1] - beats[0] > seconds)
        pulse.stop()
        beats.append(time.perf_counter())
        return beats[-1] - beats[0], max(later - earlier for earlier, later in pairwise(beats))

    def _is_quiet(self, beats):
        """Whether the last few beats came on time, so that nothing is left for later turns."""
        return self.workspace.idle and len(beats) > 5 and beats[-1] - beats[-6] < 0.015
