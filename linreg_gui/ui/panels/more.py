"""The More section: the other settings, grouped by what they are for, one group open at a time."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from linreg_gui.diagnosis.cross_validation import check_folds
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.editing import shares_one_model
from linreg_gui.experiment.frame import Frame
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import SettingsForm
from linreg_gui.ui.layouts import Part, button, column, row
from linreg_gui.ui.panels.panel import LABEL_WIDTH, FoldingSection
from linreg_gui.ui.panels.settings_panel import SettingsPanel
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_COEFFICIENTS = ("momentum", "rho", "beta1", "beta2", "epsilon")


class More(SettingsPanel):
    regrouped = Signal()
    """Another group has been opened, or a choice has brought further settings."""

    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions
    ) -> None:
        super().__init__(workspace, theme, runs)
        self._notation = SettingsForm(Experiment, ["notation"], LABEL_WIDTH)
        self._notation.changed.connect(self._change_notation)
        self._folds = SettingsForm(Experiment, ["folds"], LABEL_WIDTH)
        self._folds.changed.connect(self._change_folds)
        self._folds.refused.connect(workspace.refused)
        self._one_model = QCheckBox("Runs share one model")
        self._one_model.setObjectName("share_model")
        self._one_model.setToolTip(
            "Untick to give the selected run its own features, degree, loss or penalty. "
            "Tick to give every run the selected one's."
        )
        self._one_model.clicked.connect(self._share_model)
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
        method = "method", *_COEFFICIENTS, "batch_size", "seed", "decay", "half_life"
        groups: dict[str, tuple[Part, ...]] = {
            "Try another method": (self.run_form(*method), compare),
            "Choose when to stop": (self.run_form("epochs", "stop", "tolerance"), self._share),
            "Resist outliers": (
                button("Compare losses", actions["compare_losses"]),
                self.model_form("loss", "delta"),
            ),
            "Explore overfitting": (
                button("Compare degrees", actions["compare_degrees"]),
                self.model_form("degree", "powers", "l2", "l1"),
            ),
            "Test on unseen rows": (self.model_form("holdout", "holdout_seed"), self._folds),
            "Match my course": (self.model_form("cost", "intercept"), self._notation),
        }
        self._groups: dict[str, FoldingSection] = {}
        for title, parts in groups.items():
            content = QWidget()
            content.setLayout(column(*parts, margins=(0, 1)))
            self._groups[title] = group = FoldingSection(title, content, open=not self._groups)
            group.heading.setStyleSheet("font-weight: normal; padding-left: 8px")
            group.heading.clicked.connect(self._fold_the_others)
        self.setLayout(column(self._one_model, *self._groups.values(), spacing=0))

    def show_run(self, frame: Frame, run: Run, plan: Plan) -> None:
        super().show_run(frame, run, plan)
        self._notation.show_settings(frame.experiment)
        self._folds.show_settings(frame.experiment, {"folds": "no cross-validation"})
        self._share.setVisible(len(frame.runs) > 1)
        self._one_model.setVisible(len(frame.runs) > 1)
        self._one_model.setChecked(shares_one_model(frame.experiment, frame.view))
        changed = {
            name
            for settings in (run, frame.problem.model, frame.experiment)
            for name, value in settings.in_effect().items()
            if value != settings.declared()[name].default
        }
        # A folded group must not hide the fact that something in it is at work.
        for title, group in self._groups.items():
            forms = group.findChildren(SettingsForm)
            count = sum(name in changed for form in forms for name in form.declared)
            group.heading.setText(f"{title}  ·  {count} set" if count else title)

    def resizeEvent(self, event: QResizeEvent) -> None:
        in_use = (focused := self.focusWidget()) and focused.hasFocus()
        if in_use and event.size().height() > event.oldSize().height():
            self.regrouped.emit()

    def _fold_the_others(self) -> None:
        for group in self._groups.values():
            if group.heading is not self.sender():
                group.unfold(False)
        self.regrouped.emit()

    def _change_notation(self, _name: str, notation: Any) -> None:
        self.workspace.edit(lambda experiment: replace(experiment, notation=notation))

    def _change_folds(self, _name: str, folds: Any) -> None:
        def change(experiment: Experiment) -> Experiment:
            if folds:
                check_folds(self.workspace.frame.problem, folds)
            return replace(experiment, folds=folds)

        self._drawn = None
        self.workspace.edit(change)

    def _share_model(self, shared: bool) -> None:
        self._drawn = None
        self.runs.share_model(shared)

    def _set_sharing(self, shared: bool) -> None:
        self.runs.share_start_and_stop = shared
