"""A menu of settings of the view, for those that are too rarely wanted to have a control each."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.experiment.view import View
from linreg_gui.ui.text import as_caption
from linreg_gui.workspace.workspace import Workspace


def option_menu(
    parent: QWidget, workspace: Workspace, first: str, rest: Mapping[str, Mapping[Any, str] | None]
) -> QMenu:
    """One setting's choices, then the rest: a switch or a submenu, disabled if given None."""
    menu, declared = QMenu(parent, toolTipsVisible=True), View.declared()
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _add_choices(menu, workspace, first, declared[first].choices)
    menu.addSeparator()
    for name, choices in rest.items():
        setting = declared[name]
        if setting.kind is bool:
            on = getattr(workspace.view, name)
            action = _add_item(menu, workspace, setting.label, name, not on)
            action.setChecked(on and choices is not None)
        else:
            submenu = menu.addMenu(setting.label)
            _add_choices(submenu, workspace, name, choices or {})
            action = submenu.menuAction()
        action.setEnabled(choices is not None)
        action.setToolTip(setting.tooltip)
    return menu


def _add_choices(menu: QMenu, workspace: Workspace, name: str, choices: Mapping[Any, str]) -> None:
    group, chosen = QActionGroup(menu), getattr(workspace.view, name)
    for value, label in choices.items():
        action = group.addAction(_add_item(menu, workspace, label, name, value))
        action.setChecked(value == chosen or (value is None and chosen not in choices))


def _add_item(menu: QMenu, workspace: Workspace, label: str, name: str, value: object) -> QAction:
    action = menu.addAction(as_caption(label))
    action.setCheckable(True)
    action.triggered.connect(lambda: workspace.look(**{name: value}))
    return action
