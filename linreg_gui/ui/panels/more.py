"""The More section: other optimizers, penalties, and a course's conventions."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import SettingsForm
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.hyperparameters import SettingsPanel
from linreg_gui.ui.panels.panel import LABEL_WIDTH
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_COEFFICIENTS = ("momentum", "rho", "beta1", "beta2", "epsilon")


class More(SettingsPanel):
    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions
    ) -> None:
        super().__init__(workspace, theme, runs)
        self._notation = SettingsForm(Experiment, ["notation"], LABEL_WIDTH)
        self._notation.changed.connect(self._change_notation)
        self._share = QCheckBox("Runs start and stop alike")
        self._share.setChecked(runs.share_start_and_stop)
        self._share.setObjectName("share_start_and_stop")
        self._share.setToolTip("Untick to give the selected run its own start or stopping rule")
        self._share.toggled.connect(self._set_sharing)
        compare = row(
            plain_label("Compare"),
            None,
            button("methods", actions["compare_methods"]),
            button("batches", actions["compare_batches"]),
            spacing=4,
        )
        self.setLayout(
            column(
                self.run_form("method", *_COEFFICIENTS, "batch_size", "seed", "decay", "half_life"),
                self.run_form("stop", "tolerance"),
                self._share,
                compare,
                plain_label("Overfitting", "muted"),
                self.model_form("degree", "powers", "l2", "l1", "holdout", "holdout_seed"),
                plain_label("Match my course", "muted"),
                self.model_form("cost", "intercept"),
                self._notation,
            )
        )

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        super().show_run(frame, run, plan)
        self._notation.show_settings(frame.experiment)
        self._share.setVisible(len(frame.runs) > 1)

    def _change_notation(self, _name: str, notation: Any) -> None:
        self.workspace.edit(lambda experiment: replace(experiment, notation=notation))

    def _set_sharing(self, shared: bool) -> None:
        self.runs.share_start_and_stop = shared
