"""The tabs of numbers beside the plots."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from linreg_gui.experiment.view import READOUTS
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import button
from linreg_gui.ui.panels.errors import ErrorsPanel, has_errors_to_compare
from linreg_gui.ui.panels.iterations import Iterations
from linreg_gui.ui.panels.panel import BuiltWhenShown
from linreg_gui.ui.panels.parameters import ParametersPanel
from linreg_gui.ui.panels.runs import RunsPanel
from linreg_gui.ui.panels.this_step import ThisStep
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
            "maths": BuiltWhenShown(lambda: _maths(workspace, theme, actions)),
            "iterations": Iterations(workspace, theme),
            "errors": ErrorsPanel(workspace, theme),
        }
        for key, title in READOUTS.items():
            self.addTab(panels[key], title)
        self._follow_view()
        workspace.looked.connect(self._follow_view)
        workspace.edited.connect(self._follow_view)
        self.currentChanged.connect(self._choose)

    def _follow_view(self) -> None:
        """The Errors tab shows only while there are errors to compare."""
        names, wanted = list(READOUTS), self._workspace.view.readout
        compares = has_errors_to_compare(self._workspace.experiment)
        with QSignalBlocker(self):
            if self.isTabVisible(names.index("errors")) != compares:
                self.setTabVisible(names.index("errors"), compares)
            self.setCurrentIndex(names.index(wanted if compares or wanted != "errors" else "runs"))

    def _choose(self, index: int) -> None:
        self._workspace.look(readout=list(READOUTS)[index])


def _maths(workspace: Workspace, theme: Theme, actions: Actions) -> QWidget:
    from linreg_gui.ui.panels.maths import MathsPanel

    return MathsPanel(workspace, theme, button("Larger…", actions["mathematics"], flat=True))
