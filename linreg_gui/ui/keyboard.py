"""Share Space, the arrows and Home between the transport and the focused control."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

_Key = Qt.Key
_CONTESTED = (_Key.Key_Space, _Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)


class KeySharing(QObject):
    """A control reached with Tab keeps its own keys until Escape. One that was clicked does not."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._tabbed_to: QWidget | None = None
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
        return False
