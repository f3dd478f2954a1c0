"""What the panels of settings share: forms that follow the selected run, and edit it."""

from dataclasses import replace
from typing import Any

from linreg_gui.basics.notation import counted, number
from linreg_gui.experiment.frame import Frame
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.fields import SettingsForm
from linreg_gui.ui.panels.panel import LABEL_WIDTH, Panel
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace


class SettingsPanel(Panel):
    """Forms for the model and for the selected run."""

    def __init__(self, workspace: Workspace, theme: Theme, runs: RunEdits) -> None:
        super().__init__(workspace, theme)
        self.runs, self._label_width = runs, round(LABEL_WIDTH * theme.zoom)
        self._run_forms: list[SettingsForm] = []
        self._model_forms: list[SettingsForm] = []
        self._drawn: object = None
        workspace.refused.connect(self._restore)

    def run_form(self, *names: str) -> SettingsForm:
        self._run_forms.append(form := SettingsForm(Run, names, self._label_width))
        form.changed.connect(self._change_run)
        form.refused.connect(self.workspace.refused)
        return form

    def model_form(self, *names: str) -> SettingsForm:
        self._model_forms.append(form := SettingsForm(Model, names, self._label_width))
        form.changed.connect(self._change_model)
        form.refused.connect(self.workspace.refused)
        return form

    def draw(self, frame: Frame) -> None:
        view = frame.view
        key = (
            frame.experiment,
            view.selected,
            view.own_models,
            view.hide_answers,
            frame.hides,
            self.theme,
        )
        if (key != self._drawn and self.workspace.frame_is_fresh) or frame.request.dragging:
            self._drawn = key
            run = frame.selected.run if frame.selected else Run()
            self.show_run(
                frame, run, frame.selected.plan if frame.selected else Plan(frame.problem, run)
            )

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        automatic = _automatic_values(plan)
        for form in self._run_forms:
            form.setVisible(not run.log)
            form.show_settings(replace(run, stop=run.stopping_rule), automatic)
        for form in self._model_forms:
            form.show_settings(frame.problem.model, automatic)

    def _restore(self) -> None:
        self._drawn = None
        self.redraw()

    def _change_model(self, name: str, value: Any) -> None:
        self._drawn = None
        index = self.workspace.selected or 0
        before = self.workspace.experiment.models[index]
        self.workspace.edit_model(**{name: value})
        if name == "loss" and self.workspace.experiment.models[index].cost != before.cost:
            self.workspace.announced.emit(
                f"The cost is no longer {before.convention.name}, which goes with squared loss."
            )

    def _change_run(self, name: str, value: Any) -> None:
        self._drawn = None
        changes = {name: value}
        selected = self.workspace.frame.selected
        run = selected.run if selected else Run()
        if (name, value) == ("stop", "steps"):
            # Exactly N steps needs an N, and a blank N cannot be exact.
            changes = {"stop": None} if run.has_length else {"stop": None, "steps": 100}
        elif (name, value) == ("stop", "converged"):
            changes = {"stop": None, "steps": None}
        elif name in ("steps", "epochs") and value is None:
            if getattr(run, name) is None:
                return  # Blanking the one that is blank must not clear the other.
            if run.stop == "steps":
                changes["stop"] = None
        self.runs.change(**changes)


def _automatic_values(plan: Plan) -> dict[str, str]:
    run = plan.run
    values = {
        name: f"{number(getattr(run, name), 6)} (automatic)"
        for name in ("alpha", "epsilon", "half_life", "tolerance")
    }
    if plan.automatic.decays_unasked:
        values["alpha"] = f"{number(plan.alpha, 6)} (decaying)"
    steps = "until converged" if run.stop == "converged" else f"at most {plan.last_step:,}"
    if plan.asked.epochs is not None:
        steps = f"{plan.last_step:,} ({counted(plan.asked.epochs, 'epoch')})"
    return values | {
        "steps": steps,
        "epochs": f"{counted(plan.batching.steps_per_epoch, 'step')} each",
        "delta": f"{number(plan.problem.objective.loss.delta, 6)} (automatic)",
        "stop": "",
        "decay": "Auto: exponential" if plan.automatic.decays_unasked else "Auto: none",
        "start": ", ".join(["0"] * len(plan.start)) if len(plan.start) < 5 else "all zero",
        "batch_size": f"all {plan.problem.training.rows:,} rows",
    }
