"""The learning rate, and the few settings that a first lesson needs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.rate_limits import slider_scale
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.settings_panel import SettingsPanel
from linreg_gui.ui.panels.track import RateSlider
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace


class RatePanel(SettingsPanel):
    """The selected run's α, as a box and a slider. A subclass lays them out."""

    def __init__(self, workspace: Workspace, theme: Theme, runs: RunEdits) -> None:
        super().__init__(workspace, theme, runs)
        self._box = self.run_form("alpha")
        self._slider = RateSlider(theme)
        self._slider.dragged.connect(self._drag)
        self._slider.released.connect(workspace.release)
        self._slider.nudged.connect(runs.move_rate)
        self._no_rate = plain_label(role="muted", wrap=True)
        self._no_rate.setObjectName("no_rate")
        self._no_rate.hide()

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        super().show_run(frame, run, plan)
        method = run.optimizer
        settable = method.takes_rate and not run.log
        self._slider.setVisible(settable)
        self._no_rate.setVisible(not settable)
        if run.log:
            self._no_rate.setText("Your descent comes from its log. Select another run to set α.")
        elif settable:
            self._slider.theme = self.theme
            self._slider.show_rate(plan.alpha, *slider_scale(frame, plan))
        else:
            self._no_rate.setText(
                f"{method.label} has no learning rate to set. It finds the best α for each "
                "step, and This step shows it."
            )

    def _drag(self, fraction: float) -> None:
        self.runs.change(dragging=True, alpha=self._slider.rate_at(fraction))


class Hyperparameters(RatePanel):
    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions
    ) -> None:
        super().__init__(workspace, theme, runs)
        self._compare = button("Compare rates", actions["sweep"])
        self._compare.setObjectName("sweep_button")
        rate = self._box, self._slider, self._compare, self._no_rate
        self.setLayout(column(*rate, self.model_form("scale"), self.run_form("steps", "start")))

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        super().show_run(frame, run, plan)
        self._compare.setVisible(run.optimizer.takes_rate)


class LectureRate(RatePanel):
    """What a lecture keeps of the sidebar: α, and the named settings, in a column or a row."""

    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, names: Sequence[str], wide: bool
    ) -> None:
        super().__init__(workspace, theme, runs)
        self.setObjectName("lecture_rate")
        forms = [
            self.run_form(name) if name in Run.declared() else self.model_form(name)
            for name in names
            if name in (Run.declared() | Model.declared()) and name not in ("alpha", "features")
        ]
        parts = *forms, self._box, self._slider, self._no_rate
        line = (row if wide else column)(*parts, margins=(10, 4))
        if wide:
            line.setAlignment(self._box, Qt.AlignmentFlag.AlignVCenter)
            self._box.setFixedWidth(round(250 * theme.zoom))
        self.setLayout(line)
