"""Widgets send their edits here, and get back frames to draw. It lives on the GUI thread."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linreg_gui.basics.errors import InputError
from linreg_gui.charts.zooms import Zooms
from linreg_gui.experiment.clock import MAX_TICK, Clock
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Frame, Request, Study
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.log import Log
from linreg_gui.workspace.document import Document, Origin, Version
from linreg_gui.workspace.jobs import Jobs
from linreg_gui.workspace.pacer import Pacer
from linreg_gui.workspace.worker import Reply, Worker

_FIRST_FRAME_SECONDS = 0.02
# Beside a busy worker, painting waits for the GIL at every call. So the worker rests.
_PAINT_FIRST_MS = 3
# In a drag, the far ends of long runs are worth computing only once the hand has stopped.
_HAND_RESTS_MS = 60
_LOG_REMOVED = (
    "Your descent is no longer shown. It belongs to the rows and the model that it was checked on, "
    "and Undo brings it back."
)


class Workspace(QObject):
    framed = Signal(object)
    """A new `Frame` to draw."""
    edited = Signal()
    """The document has a new version, whose frame is still to come."""
    looked = Signal()
    """The view has changed, and likewise."""
    zoomed = Signal()
    """A plot has been zoomed or panned, which brings no new frame."""
    saved = Signal(object)
    """The `Origin` whose file has been written."""
    refused = Signal(object)
    """An `InputError` to show; nothing has changed."""
    announced = Signal(str)
    """Passing good news, such as that a file was written."""

    def __init__(
        self, scene: Scene, origin: Origin | None = None, problem: Problem | None = None
    ) -> None:
        super().__init__()
        self.document = Document(scene.experiment, origin or Origin(scene.experiment))
        self.view = scene.view
        self._counted = scene.experiment.runs, scene.view
        """What decided the clock whose ticks `view.step` counts."""
        self.playing = False
        self.zooms = Zooms(scene.view.zooms)
        """The plots keep these up to date, apart from `view`, so that a pan asks for no frame."""
        self._zooms_are_due = False
        """Whether `view` has brought new zooms, which wait for its first frame."""
        engine, deadline = Engine(advises=True), time.perf_counter() + _FIRST_FRAME_SECONDS
        first = Request(scene.experiment, scene.view, built=problem)
        self.frame = engine.frame(first, lambda: time.perf_counter() > deadline)
        self.asked_at: float | None = None
        """When the request in flight, if there is one, was sent."""
        self._framed = self._asked = self.document.snapshot()
        self._shown = self.document.version
        self._studies: dict[str, tuple[Study[Any], ...]] = {}
        self._built_problem: Problem | None = None
        self._dragging = self._outdated = self._closed = False
        self._waiting: list[Callable[[Frame], None]] = []
        self.prepare: Callable[[Frame], Iterable[None]] = lambda _: ()
        """Does a frame's slow drawing out of sight, in parts, before `framed` is emitted."""

        self._preparing = Pacer(self)
        self.jobs = Jobs(self)
        self.jobs.refused.connect(self.refused)
        self._ask_timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._ask_timer.timeout.connect(self._ask)
        self.worker = Worker(engine, self)
        self.worker.replied.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.worker.start()
        self._ask_timer.start()

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def scene(self) -> Scene:
        zooms = self.view.zooms if self._zooms_are_due else self.zooms.saved
        return Scene(self.experiment, replace(self.view, step=self.cursor, zooms=zooms))

    def on_screen(self, frame: Frame) -> View:
        """The view of a frame as the window shows it, for a figure."""
        return replace(frame.view, step=frame.step, zooms=self.zooms.saved)

    @property
    def cursor(self) -> int:
        """The tick being looked at. The view may ask for a later one, in case the runs lengthen."""
        last = self.frame.whole.last_step
        return min(self.view.step, last if self.frame_shares_clock else MAX_TICK)

    @property
    def clock(self) -> Clock:
        return Clock.of(self.experiment.runs, self.view, self._rows)

    @property
    def frame_shares_clock(self) -> bool:
        """Whether the frame's ticks are those of `clock`."""
        return self.frame.clock.rows_per_tick == self.clock.rows_per_tick

    @property
    def batching(self) -> Batching:
        """The selected run's, whose steps the user counts in."""
        index = self.selected
        size = None if index is None else self.experiment.runs[index].batch_size
        return Batching(self._rows, size)

    @property
    def _rows(self) -> int:
        return self.frame.problem.training.rows

    @property
    def selected(self) -> int | None:
        runs = self.experiment.runs
        return min(self.view.selected, len(runs) - 1) if runs else None

    @property
    def selected_log(self) -> Log | None:
        return None if self.selected is None else self.experiment.runs[self.selected].log

    @property
    def current(self) -> bool:
        """Whether the frame shows the latest edit at the cursor."""
        arrived = self.frame.caught_up and self.frame.request.view is self.view
        return arrived and self.frame_is_fresh and not self._preparing.busy

    @property
    def frame_is_fresh(self) -> bool:
        """Whether the widgets show the latest edit, so that their row numbers are its own."""
        return self._shown is self._framed.version is self.document.version

    @property
    def idle(self) -> bool:
        busy = self._outdated or self._awaits_frame or self.jobs.running
        return self._closed or (self.frame.settled and not busy)

    @property
    def _awaits_frame(self) -> bool:
        return self.asked_at is not None or self._preparing.busy

    def edit(
        self,
        change: Callable[[Experiment], Experiment],
        dragging: bool = False,
        origin: Origin | None = None,
        amend: bool = False,
    ) -> None:
        """Apply a change, or show why not.

        All the edits of a drag, up to `release`, are one undo step. An edit that amends joins
        the undo step before it.
        """
        try:
            experiment = change(self.experiment)
        except InputError as error:
            self.refused.emit(error)
            return
        if experiment != self.experiment:
            merge = dragging and self._dragging
            loses_log = self.experiment.has_log and not experiment.has_log
            self.document.replace(experiment, origin, merge or amend)
            self._dragging = dragging
            # Within a drag a reply that is a little behind is still worth drawing.
            self._changed(new_generation=not merge)
            if loses_log:
                self.announced.emit(_LOG_REMOVED)

    def edit_model(self, **changes: Any) -> None:
        self.edit(lambda experiment: with_model_edit(experiment, self.view, **changes))

    def release(self) -> None:
        if self._dragging:
            self._dragging = False
            self._refresh()

    def load(self, scene: Scene, origin: Origin, problem: Problem | None = None) -> None:
        self.document.replace(scene.experiment, origin, merge=False)
        self.view, self._built_problem, self._dragging = scene.view, problem, False
        self._counted, self._zooms_are_due = (scene.experiment.runs, scene.view), True
        self._changed()
        self.looked.emit()

    def undo(self) -> None:
        if self.document.past:
            self.go_to(self.document.past[-1])

    def redo(self) -> None:
        if self.document.future:
            self.go_to(self.document.future[0])

    def go_to(self, version: Version) -> None:
        self.document.go_to(version)
        self._dragging = False
        self._changed()

    def abandon_edit(self, forget: bool = False) -> None:
        """Go back to what the window shows. With `forget`, undo and redo will skip the edit."""
        document, abandoned = self.document, self.document.version
        document.revert(self._framed)
        # Words that were typed meanwhile have no part in the trouble.
        is_new = abandoned not in (*document.past, *document.future)
        typed = _with_words_of(abandoned.experiment, self.experiment)
        if is_new and abandoned.origin is document.origin and typed != self.experiment:
            document.replace(typed, None, merge=False)
        if forget:
            document.forget(abandoned)
        self._dragging, self._built_problem = False, None
        self._changed()

    def look(self, **changes: Any) -> None:
        """Change the view; `step=` seeks, and `zooms=` replaces every plot's zoom."""
        view = replace(self.view, **changes)
        if view != self.view or "zooms" in changes:
            self.view = view
            self._zooms_are_due |= "zooms" in changes
            if "step" in changes:
                self._counted = self.experiment.runs, view
            self._refresh()
            self.looked.emit()

    def tick_of(self, step: int) -> int:
        """The tick by which the selected run has taken this many steps."""
        return min(self.clock.tick_of(step, self.batching), MAX_TICK)

    def step_at(self, tick: int) -> int:
        """The selected run's step at a tick, were it never to stop."""
        return self.clock.step_at(tick, self.batching)

    def want(self, studies: Iterable[Study[Any]], asker: str = "plots") -> None:
        """Ask the worker to compute these studies, and to put their results in later frames."""
        wanted = tuple(dict.fromkeys(studies))
        if wanted != self._studies.get(asker, ()):
            self._studies[asker] = wanted
            self._refresh()

    def when_current(self, use: Callable[[Frame], None]) -> None:
        if self.current:
            use(self.frame)
        else:
            self._waiting.append(use)

    def close(self) -> None:
        self._closed = True
        self._ask_timer.stop()
        self._preparing.stop()
        self.jobs.stop()
        self.worker.stop()

    def _changed(self, new_generation: bool = True) -> None:
        self.worker.generation += new_generation
        self._refresh()
        self.edited.emit()

    def _keep_place(self) -> None:
        """When the clock changes, count the cursor in the new one's ticks."""
        old, new = Clock.of(*self._counted, self._rows), self.clock
        if old.rows_per_tick != new.rows_per_tick:
            self.view = replace(self.view, step=new.tick_like(self.view.step, old, self.batching))
        self._counted = self.experiment.runs, self.view

    def _refresh(self) -> None:
        self._keep_place()
        self._outdated = self.worker.hurried = True
        if not self._closed:
            self._ask_timer.start(0)

    def _ask(self) -> None:
        if self._awaits_frame or (self.frame.settled and not self._outdated):
            return
        self._asked, self.asked_at = self.document.snapshot(), time.perf_counter()
        studies = tuple(study for wanted in self._studies.values() for study in wanted)
        request = Request(self.experiment, self.view, studies, self._dragging, self._built_problem)
        self.worker.ask(request, hurried=self._outdated)
        self._outdated = False

    def _receive(self, reply: Reply) -> None:
        self.asked_at = None
        if self._closed:
            return
        outcome, stale = reply.outcome, reply.generation != self.worker.generation
        if isinstance(outcome, Exception) and not stale:
            self._refuse(outcome)
        elif isinstance(outcome, Frame) and not stale:
            self.frame, self._framed, self._built_problem = outcome, self._asked, None
            if self._zooms_are_due and outcome.view.zooms == self.view.zooms:
                self._zooms_are_due = False
                self.zooms.restore(self.view.zooms)
            self._preparing.run(self.prepare(outcome), self._show)
        else:
            self._ask_soon()

    def _show(self) -> None:
        self._shown = self._framed.version
        self.framed.emit(self.frame)
        while self._waiting and self.current:
            self._waiting.pop(0)(self.frame)
        self._ask_soon()

    def _ask_soon(self) -> None:
        if not self._closed:
            rest = _HAND_RESTS_MS if self._dragging else _PAINT_FIRST_MS
            self._ask_timer.start(0 if self._outdated else rest)

    def _refuse(self, error: Exception) -> None:
        # Asking again for a version that has already been drawn would only fail again.
        if not self.frame_is_fresh:
            self.abandon_edit(forget=True)
        if not isinstance(error, InputError):
            raise error
        self.refused.emit(error)


def _with_words_of(other: Experiment, experiment: Experiment) -> Experiment:
    """With its note, and with its lesson turned back to the page that is on show."""
    lesson, shown = other.lesson, experiment.lesson
    if lesson and shown and len(lesson.pages) == len(shown.pages):
        lesson = lesson.turned_to(shown.current)
    return replace(experiment, note=other.note, lesson=lesson)
