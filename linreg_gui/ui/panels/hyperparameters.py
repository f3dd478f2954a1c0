"""The learning rate, and the few settings that a first lesson needs."""

from dataclasses import replace
from typing import Any

from linreg_gui.basics.notation import number
from linreg_gui.experiment.frame import Frame
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.theory import full_batch_limit
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import SettingsForm
from linreg_gui.ui.layouts import button, column
from linreg_gui.ui.panels.panel import LABEL_WIDTH, Panel
from linreg_gui.ui.panels.track import RateSlider
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace


class SettingsPanel(Panel):
    """Forms for the model and for the selected run."""

    def __init__(self, workspace: Workspace, theme: Theme, runs: RunEdits) -> None:
        super().__init__(workspace, theme)
        self.runs = runs
        self._run_forms: list[SettingsForm] = []
        self._model_forms: list[SettingsForm] = []
        self._drawn: object = None
        workspace.refused.connect(self._restore)

    def run_form(self, *names: str) -> SettingsForm:
        self._run_forms.append(form := SettingsForm(Run, names, LABEL_WIDTH))
        form.changed.connect(self._change_run)
        form.refused.connect(self.workspace.refused)
        return form

    def model_form(self, *names: str) -> SettingsForm:
        self._model_forms.append(form := SettingsForm(Model, names, LABEL_WIDTH))
        form.changed.connect(self._change_model)
        form.refused.connect(self.workspace.refused)
        return form

    def draw(self, frame: Frame) -> None:
        key = (frame.experiment, frame.view.selected, self.theme)
        if (key != self._drawn and self.workspace.frame_is_fresh) or frame.request.dragging:
            self._drawn = key
            run = frame.selected.run if frame.selected else Run()
            self.show_run(
                frame, run, frame.selected.plan if frame.selected else Plan(frame.problem, run)
            )

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        automatic = _automatic_values(plan)
        for form in self._run_forms:
            form.show_settings(replace(run, stop=run.stopping_rule), automatic)
        for form in self._model_forms:
            form.show_settings(frame.experiment.model)

    def _restore(self) -> None:
        self._drawn = None
        self.redraw()

    def _change_model(self, name: str, value: Any) -> None:
        self._drawn = None
        self.workspace.edit(lambda experiment: experiment.with_model(**{name: value}))

    def _change_run(self, name: str, value: Any) -> None:
        self._drawn = None
        changes = {name: value}
        selected = self.workspace.frame.selected
        if (name, value) == ("stop", "steps"):
            # Exactly N steps needs an N, and a blank N cannot be exact.
            changes = {"stop": None, "steps": (selected.run.steps if selected else None) or 100}
        elif (name, value) == ("stop", "converged"):
            changes = {"stop": None, "steps": None}
        elif (name, value) == ("steps", None) and selected and selected.run.stop == "steps":
            changes["stop"] = None
        self.runs.change(**changes)


class Hyperparameters(SettingsPanel):
    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions
    ) -> None:
        super().__init__(workspace, theme, runs)
        self._slider = RateSlider(theme)
        self._slider.dragged.connect(self._drag)
        self._slider.released.connect(workspace.release)
        self._slider.nudged.connect(runs.move_rate)
        compare = button("Compare rates", actions["sweep"])
        compare.setObjectName("sweep_button")
        forms = self.model_form("scale"), self.run_form("steps", "start")
        self.setLayout(column(self.run_form("alpha"), self._slider, compare, *forms))

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        super().show_run(frame, run, plan)
        boundary = full_batch_limit(frame.problem, run)
        if not run.optimizer.stability:
            boundary = 10 * plan.automatic.rate
        self._slider.theme = self.theme
        self._slider.show_rate(plan.alpha, boundary, frame.ranges)

    def _drag(self, fraction: float) -> None:
        self.runs.change(dragging=True, alpha=self._slider.rate_at(fraction))


def _automatic_values(plan: Plan) -> dict[str, str]:
    run = plan.run
    values = {
        name: f"{number(getattr(run, name), 6)} (automatic)"
        for name in ("alpha", "epsilon", "half_life", "tolerance")
    }
    return values | {
        "steps": "until converged" if run.stop == "converged" else f"at most {plan.last_step:,}",
        "stop": "",
        "decay": "Auto: exponential" if plan.automatic.decays_unasked else "Auto: none",
        "start": ", ".join(["0"] * len(plan.start)) if len(plan.start) < 5 else "all zero",
        "batch_size": f"all {plan.problem.training.rows:,} rows",
    }
