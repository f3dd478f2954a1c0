"""Fit the menus to macOS, where one menu bar serves every window and sees each key first.

It offers the key to the focused control as a `ShortcutOverride`. If that is declined, it fires
the menu's item, whichever window is in front.
"""

from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.ui.actions import Actions

# Qt knows these items by their exact texts. The system's file dialogs edit only through them.
_EDITS = {
    "Cut": Qt.Key.Key_X,
    "Copy": Qt.Key.Key_C,
    "Paste": Qt.Key.Key_V,
    "Select All": Qt.Key.Key_A,
}
_COMMAND = Qt.KeyboardModifier.ControlModifier
_FULL_SCREEN = "Ctrl+Meta+F"
"""Qt calls the Command key Ctrl, and the Control key Meta. F11 shows the desktop."""


class MacMenus(QObject):
    def __init__(self, window: QWidget, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._paste_table = window, actions["paste"]
        actions["about"].setMenuRole(QAction.MenuRole.AboutRole)
        actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        actions["full_screen"].setShortcut(QKeySequence(_FULL_SCREEN))
        self._paste_table.setShortcut(QKeySequence())
        menu = actions.menus["edit"]
        for text, key in _EDITS.items():
            action = QAction(text, self)
            action.setShortcut(QKeyCombination(_COMMAND, key))
            action.triggered.connect(partial(self._edit, text))
            menu.insertAction(actions["copy_parameters"], action)
        menu.insertSeparator(actions["copy_parameters"])
        self._menus = actions.menus.values()
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusWindowChanged.connect(self._watch_dialog)

    def eventFilter(self, dialog: QObject, event: QEvent) -> bool:
        """Keep the arrows and other bare keys in a dialog, unless it shares their command."""
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        # macOS counts the arrows as part of the keypad.
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        key = QKeySequence(event.key())
        items = (item for menu in self._menus for item in menu.actions())
        if all(dialog in item.associatedObjects() for item in items if item.shortcut() == key):
            return False
        event.accept()
        return True

    def _watch_dialog(self) -> None:
        active = QApplication.activeWindow()
        if active in self._window.findChildren(QWidget):
            active.installEventFilter(self)

    def _edit(self, text: str) -> None:
        """Give the keys to the focused control. A paste that nothing here takes is a table."""
        press = QKeyEvent(QEvent.Type.KeyPress, _EDITS[text], _COMMAND)
        focused = QApplication.focusWidget()
        taken = focused is not None and focused.event(press) and press.isAccepted()
        if text == "Paste" and not taken and QApplication.activeWindow() is self._window:
            self._paste_table.trigger()
