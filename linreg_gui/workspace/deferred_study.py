"""A study's result for the problem on show: asked for once, and never during a drag."""

from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from linreg_gui.experiment.frame import Frame, Study
from linreg_gui.model.problem import Problem
from linreg_gui.workspace.workspace import Workspace

Result = TypeVar("Result")


class DeferredStudy(QObject, Generic[Result]):
    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace)
        self._workspace, self._name = workspace, name
        self._found: WeakKeyDictionary[Problem, tuple[Study[Result], Result]] = WeakKeyDictionary()
        # The frame that shows an edit must not wait for a study.
        workspace.edited.connect(self.withdraw)

    def of(self, frame: Frame, study: Study[Result]) -> Result | None:
        """None until a later frame brings it."""
        if (result := frame.result(study)) is not None:
            self._found[frame.problem] = study, result
        if (found := self._found.get(frame.problem)) and found[0] == study:
            return found[1]
        if self._workspace.frame_is_fresh and not frame.request.dragging:
            self._workspace.want([study], self._name)
        return None

    def withdraw(self) -> None:
        self._workspace.want([], self._name)
