"""What the user can do to the set of runs, given which one is selected."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.experiment.clock import MAX_TICK
from linreg_gui.experiment.comparisons import (
    with_batches,
    with_degrees,
    with_ladder,
    with_losses,
    with_methods,
    with_something_to_test_on,
)
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.editing import with_model_edit
from linreg_gui.experiment.frame import Frame
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.ladder import next_rate
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.theory import refusal
from linreg_gui.workspace.workspace import Workspace

# A comparison is fair when the runs start and stop alike.
_SHARED_STOP = ("steps", "epochs", "stop", "tolerance")


class RunEdits:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.share_start_and_stop = True
        """Whether a change of start or stopping rule goes to every run."""

    def change(self, dragging: bool = False, **changes: Any) -> None:
        """Change the selected run, or make one if there is none."""
        if self._workspace.selected_log:
            reason = "Your descent comes from its log, and has no settings; select another run."
            self._workspace.refused.emit(InputError(reason))
            return
        index = self._workspace.selected or 0
        sharing = self.share_start_and_stop
        shared = {n: v for n, v in changes.items() if n in _SHARED_STOP and sharing}

        def edit(experiment: Experiment) -> Experiment:
            present = experiment if experiment.runs else experiment.adding([Run()])
            if "method" in changes:
                present = present.with_method(index, changes["method"])
            if "start" in changes and sharing:
                present = present.with_start(index, changes["start"])
            return present.with_run(None, **shared).with_run(index, **changes)

        self._workspace.edit(edit, dragging)

    def apply(self, remedy: Remedy) -> None:
        index, view = self._workspace.selected, self._workspace.view
        self._workspace.edit(
            lambda e: with_model_edit(e, view, **remedy.model).with_run(index, **remedy.run)
        )

    def share_model(self, shared: bool) -> None:
        """Give every run the selected one's model, or else let them differ."""
        self._workspace.look(own_models=not shared)
        if shared and (index := self._workspace.selected) is not None:
            self._workspace.edit(lambda experiment: experiment.with_one_model(index))

    def move_rate(self, direction: int) -> None:
        """Go to the next round rate above (1) or below (−1)."""

        def move(_: Frame, plan: Plan) -> None:
            if self.require_rate():
                self.change(alpha=next_rate(plan.alpha, direction))

        self._with_plan(move)

    def require_rate(self) -> bool:
        """Whether the selected run has an α to change. If it has none, the user is told."""
        method = self._selected_run.optimizer
        if not method.takes_rate:
            reason = f"{method.label} finds its own α at every step; to set one, change the method."
            self._workspace.refused.emit(InputError(reason))
        return method.takes_rate

    def add(self) -> None:
        """Add a copy of the selected run at the next lower rate that no run has.

        A run that has no rate gets plain descent to be compared with.
        """

        def add(frame: Frame, plan: Plan) -> None:
            if not plan.run.optimizer.takes_rate:
                self._append(replace(self._selected_run, method="gd", alpha=None, branches=()))
                return
            rate = plan.alpha
            while rate in {each.plan.alpha for each in frame.runs} and next_rate(rate, -1) < rate:
                rate = next_rate(rate, -1)
            self._append(replace(self._selected_run, alpha=rate, branches=()))

        self._with_plan(add)

    def branch(self, rate: float, step: int) -> None:
        """Add a run that follows the selected one to `step`, and goes on at a new rate."""

        def branch(_: Frame, plan: Plan) -> None:
            earlier = tuple(b for b in plan.run.branches if b[0] < step)
            run = replace(plan.pinned.computed, branches=(*earlier, (step, rate)))
            self._append(run if step else replace(run, alpha=rate, branches=()))

        if self.require_rate():
            self._with_plan(branch)

    def remove(self) -> None:
        if (index := self._workspace.selected) is not None:
            self._workspace.edit(lambda experiment: experiment.without_run(index))

    def select_next(self) -> None:
        if (index := self._workspace.selected) is not None:
            self._workspace.look(selected=(index + 1) % len(self._workspace.experiment.runs))

    def compare_rates(self) -> None:
        def compare(frame: Frame, plan: Plan) -> None:
            colour = frame.selected.style.colour if frame.selected else 0
            plans = [each.plan for each in frame.runs]
            self._workspace.edit(lambda experiment: with_ladder(experiment, plans, plan))
            colours = [style.colour for style in self._workspace.experiment.styles]
            self._workspace.look(selected=colours.index(colour), readout="runs")

        if self.require_rate():
            self._with_plan(compare)

    def compare_methods(self) -> None:
        self._workspace.edit(
            lambda e: with_methods(e, self._selected_run, self._workspace.frame.problem)
        )
        self._workspace.look(readout="runs")

    def compare_batches(self) -> None:
        problem, base = self._workspace.frame.problem, self._selected_run
        rows = problem.training.rows
        if reason := refusal(problem, base, Batching(rows, 1)):
            self._workspace.refused.emit(InputError(reason))
            return
        self._workspace.edit(lambda experiment: with_batches(experiment, base, rows))
        self._workspace.look(readout="runs", step_scale="epochs")

    def compare_degrees(self) -> None:
        def compare(frame: Frame) -> None:
            base = self._selected_run
            self._compare_models(
                lambda e: with_degrees(with_something_to_test_on(e), base, frame.problem),
                curve_plot="degrees",
            )

        self._workspace.when_current(compare)

    def compare_losses(self) -> None:
        self._compare_models(lambda experiment: with_losses(experiment, self._selected_run))

    def _compare_models(self, change: Callable[[Experiment], Experiment], **view: Any) -> None:
        """Models are told apart by where their runs end, so the cursor goes there if it may."""
        workspace = self._workspace
        try:
            compared = change(workspace.experiment)
        except InputError as error:
            workspace.refused.emit(error)
            return
        workspace.edit(lambda _: compared)
        stays = workspace.playing or workspace.view.hide_answers
        step = workspace.view.step if stays else MAX_TICK
        workspace.look(readout="errors", step=step, **view)

    @property
    def _selected_run(self) -> Run:
        """To be copied, and so never a log."""
        index = self._workspace.selected
        return Run() if index is None else self._workspace.experiment.runs[index].computed

    def _append(self, run: Run) -> None:
        workspace = self._workspace
        workspace.edit(lambda experiment: experiment.adding([run]))
        workspace.look(selected=len(workspace.experiment.runs) - 1)

    def _with_plan(self, use: Callable[[Frame, Plan], None]) -> None:
        """Automatic rates are known only once the worker has seen the latest edit."""

        def planned(frame: Frame) -> None:
            use(frame, frame.selected.plan if frame.selected else Plan(frame.problem, Run()))

        self._workspace.when_current(planned)
