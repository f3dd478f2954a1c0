"""Share the keyboard between the window's commands and the focused control."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget

_Key = Qt.Key
_CONTESTED = (_Key.Key_Space, _Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)


def finish_typing() -> None:
    """Enter a value that has only been typed, so that a command acts on what the user sees."""
    focused = QApplication.focusWidget()
    line = focused.findChild(QLineEdit) if isinstance(focused, QAbstractSpinBox) else focused
    if focused and isinstance(line, QLineEdit) and line.isModified():
        focused.clearFocus()


class KeySharing(QObject):
    """A control reached with Tab keeps its own keys until Escape. One that was clicked does not."""

    escaped = Signal()
    """Escape was pressed with no control to leave."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._tabbed_to: QWidget | None = None
        # A click on anything that takes no focus then ends the typing in a field.
        window.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        focused = self._window.focusWidget()
        tabbed = focused is not None and focused is self._tabbed_to
        if event.type() == QEvent.Type.KeyRelease:
            if event.key() in (_Key.Key_Tab, _Key.Key_Backtab):
                self._tabbed_to = focused
        elif event.type() == QEvent.Type.ShortcutOverride:
            if tabbed and event.key() in _CONTESTED:
                event.accept()
                return True
        elif event.key() == _Key.Key_Escape or (
            event.key() in (_Key.Key_Return, _Key.Key_Enter) and not tabbed
        ):
            self._tabbed_to = None
            self._window.setFocus()
            if event.key() == _Key.Key_Escape and not (tabbed or isinstance(focused, QLineEdit)):
                self.escaped.emit()
        return False
