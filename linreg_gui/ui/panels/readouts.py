"""The tabs of numbers beside the plots."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from linreg_gui.experiment.view import READOUTS
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.panels.parameters import ParametersPanel
from linreg_gui.ui.panels.runs import RunsPanel
from linreg_gui.ui.panels.this_step import Iterations, ThisStep
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class Readouts(QTabWidget):
    def __init__(self, workspace: Workspace, theme: Theme, actions: Actions) -> None:
        super().__init__(documentMode=True)
        self.setObjectName("readouts")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabBar().setDrawBase(False)
        self.tabBar().setAccessibleName("Read-outs")
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._workspace = workspace
        panels = {
            "runs": RunsPanel(workspace, theme, actions),
            "parameters": ParametersPanel(workspace, theme),
            "step": ThisStep(workspace, theme),
            "iterations": Iterations(workspace, theme),
        }
        for key, title in READOUTS.items():
            self.addTab(panels[key], title)
        self._follow_view()
        workspace.looked.connect(self._follow_view)
        self.currentChanged.connect(self._choose)

    def _follow_view(self) -> None:
        self.setCurrentIndex(list(READOUTS).index(self._workspace.view.readout))

    def _choose(self, index: int) -> None:
        self._workspace.look(readout=list(READOUTS)[index])
