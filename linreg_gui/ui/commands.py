"""What the Edit, Run and View commands do to the workspace, and when they apply."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import number
from linreg_gui.basics.typed import read_typed
from linreg_gui.experiment.document import MAX_RUNS
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.experiment.row_passes import has_many_rows
from linreg_gui.files.export.report import Export, as_json
from linreg_gui.optimize.ladder import next_rate
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.dialogs.asking import ask_for_text
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_PLACES = ("fit", "surface", "curve")
_SWITCHES = ("hide_answers", "side_by_side")
_MANY_PARAMETERS = 50
"""With more, finding the report's caution would keep the window waiting."""


class Commands(QObject):
    def __init__(
        self,
        window: QWidget,
        actions: Actions,
        workspace: Workspace,
        player: Player,
        runs: RunEdits,
    ) -> None:
        super().__init__(window)
        self._window, self._actions, self._workspace, self._runs = window, actions, workspace, runs
        actions.bind(
            undo=workspace.undo,
            redo=workspace.redo,
            copy_parameters=partial(workspace.when_current, self._copy_parameters),
            play=player.toggle,
            step=partial(player.step, 1),
            step_back=partial(player.step, -1),
            restart=player.restart,
            finish=player.finish,
            lower_rate=partial(runs.move_rate, -1),
            raise_rate=partial(runs.move_rate, 1),
            sweep=runs.compare_rates,
            compare_methods=runs.compare_methods,
            compare_batches=runs.compare_batches,
            compare_degrees=runs.compare_degrees,
            compare_losses=runs.compare_losses,
            compare_scalings=partial(workspace.look, surface_plot="scalings", filling="surface"),
            add_run=runs.add,
            branch=self._branch,
            remove_run=runs.remove,
            next_run=runs.select_next,
            **{name: partial(self._switch, name) for name in _SWITCHES},
            **{f"fill_{place}": partial(self._fill, place) for place in _PLACES},
        )
        player.toggled.connect(actions["play"].setChecked)
        workspace.edited.connect(self._update)
        workspace.looked.connect(self._update)
        workspace.looked.connect(self._tick_views)
        self._update()
        self._tick_views()

    def _update(self) -> None:
        document, count = self._workspace.document, len(self._workspace.experiment.runs)
        computed = self._workspace.selected_log is None
        for name, applies in {
            "lower_rate": computed,
            "raise_rate": computed,
            "undo": document.past,
            "redo": document.future,
            "add_run": count < MAX_RUNS,
            "branch": 0 < count < MAX_RUNS and computed,
            "remove_run": count,
            "reading": document.origin.source is not None,
        }.items():
            self._actions[name].setEnabled(bool(applies))

    def _tick_views(self) -> None:
        view = self._workspace.view
        for name in _SWITCHES:
            self._actions[name].setChecked(getattr(view, name))
        for place in _PLACES:
            self._actions[f"fill_{place}"].setChecked(view.filling == place)

    def _switch(self, name: str) -> None:
        self._workspace.look(**{name: not getattr(self._workspace.view, name)})

    def _fill(self, place: str) -> None:
        self._workspace.look(filling=None if self._workspace.view.filling == place else place)

    def _copy_parameters(self, frame: Frame) -> None:
        runs = [(each.plan, each.now) for each in frame.runs]
        first = frame.runs[0].plan.problem if frame.runs else frame.problem
        outcome = Outcome(first, runs, frame.experiment.folds)
        moment = f"{frame.clock.unit} {frame.clock.reading(frame.step)}"

        def write(progress: Progress) -> str:
            return as_json(Export(outcome, frame.experiment.notation, progress=progress).report)

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._workspace.announced.emit(f"Copied the parameters at {moment} as JSON.")

        if outcome.folds or has_many_rows(frame.problem) or frame.problem.size > _MANY_PARAMETERS:
            self._workspace.jobs.start("Copying", write, copy)
        else:
            copy(write(unwatched))

    def _branch(self) -> None:
        if (selected := self._workspace.frame.selected) and self._runs.require_rate():
            label = f"Add a run that goes on from step {selected.now.step:,} with α ="
            rate = number(next_rate(selected.plan.schedule.rate(selected.now.step), -1))
            # The cursor may play on while the question waits.
            use = partial(self._branch_at, selected.now.step)
            ask_for_text(self._window, "Continue from here", label, rate, use)

    def _branch_at(self, step: int, text: str) -> None:
        setting = Run.declared()["alpha"]
        try:
            self._runs.branch(
                setting.accept(setting.label, read_typed(text, setting) or text), step
            )
        except InputError as error:
            self._workspace.refused.emit(error)
