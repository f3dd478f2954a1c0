"""Sliders that generate data, and change it as they move."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QSlider, QWidget

from linreg_gui.basics.notation import number
from linreg_gui.data.synthetic import Recipe, generate
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.model.settings import Model
from linreg_gui.ui.file_commands import FileCommands
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.opening import Opened
from linreg_gui.workspace.workspace import Workspace

_NOTCHES_A_UNIT = {int: 1, float: 100}
_CLEARANCE = QPoint(40, 110)


class GeneratorDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace, files: FileCommands) -> None:
        super().__init__(window)
        self.setWindowTitle("Generate Data")
        self._workspace, self._files = workspace, files
        self._recipe = Recipe()
        self._form = QFormLayout()
        self._sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in Recipe.declared()}
        self._values = {name: plain_label() for name in Recipe.declared()}
        for name, setting in Recipe.declared().items():
            notches = _NOTCHES_A_UNIT[setting.kind]
            slider = self._sliders[name]
            slider.setToolTip(setting.help)
            slider.setObjectName(name)
            slider.setAccessibleName(setting.label)
            slider.setRange(round(setting.low * notches), round(setting.high * notches))
            slider.setMinimumSize(200, 20)
            slider.valueChanged.connect(self._move)
            slider.sliderReleased.connect(workspace.release)
            self._values[name].setMinimumWidth(40)
            self._form.addRow(setting.label, row(slider, self._values[name]))
        self.setLayout(
            column(self._form, None, row(None, button("Close", self.close)), margins=(12, 12))
        )
        self._show_recipe()
        workspace.edited.connect(self._follow_undo)
        # In the middle of the window it would hide the points that it moves.
        self.adjustSize()
        self.move(window.geometry().bottomRight() - self.rect().bottomRight() - _CLEARANCE)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and self._workspace.document.origin.recipe is None:
            self._start_afresh()

    def _start_afresh(self) -> None:
        experiment = Experiment(generate(self._recipe), Model(scale="none"))
        self._files.show(Opened(Scene(experiment), Origin(experiment, recipe=self._recipe)))

    def _move(self, position: int) -> None:
        slider: Any = self.sender()
        name = slider.objectName()
        value: Any = position / _NOTCHES_A_UNIT[Recipe.declared()[name].kind]
        self._recipe = replace(self._recipe, **{name: value})
        self._show_recipe()
        experiment, origin = self._workspace.experiment, self._workspace.document.origin
        # Points edited by hand, or another table, are not the sliders' to replace unasked.
        untouched = origin.kept and origin.kept.table is experiment.table and not origin.file
        if not (untouched and origin.recipe and origin.recipe.features == self._recipe.features):
            slider.setSliderDown(False)
            self._start_afresh()
            return
        changed = replace(experiment, table=generate(self._recipe))
        origin = replace(origin, kept=replace(changed, note="", lesson=None), recipe=self._recipe)
        self._workspace.edit(lambda _: changed, slider.isSliderDown(), origin)

    def _follow_undo(self) -> None:
        self._recipe = self._workspace.document.origin.recipe or self._recipe
        self._show_recipe()

    def _show_recipe(self) -> None:
        for index, (name, setting) in enumerate(Recipe.declared().items()):
            value, slider = getattr(self._recipe, name), self._sliders[name]
            with QSignalBlocker(slider):
                slider.setValue(round(value * _NOTCHES_A_UNIT[setting.kind]))
            self._values[name].setText(number(value))
            self._form.setRowVisible(index, setting.applies(self._recipe))
