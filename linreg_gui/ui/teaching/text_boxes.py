"""Boxes whose every key is an edit, so that nothing half-typed is lost and Undo is the window's."""

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit

from linreg_gui.ui.fields import Field

_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class LineBox(Field):
    typed = Signal(str)

    def __init__(self, name: str, label: str, most: int) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(label)
        self.setMaxLength(most)
        self.textEdited.connect(self._type)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _type(self, text: str) -> None:
        self.setModified(False)
        self.typed.emit(text)


class TextBox(QPlainTextEdit):
    typed = Signal(str)

    def __init__(self, name: str, label: str, lines: int, prompt: str = "") -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=prompt)
        self.setObjectName(name)
        self.setAccessibleName(label)
        self._lines = lines
        self.document().setDocumentMargin(1)
        self.textChanged.connect(self._type)

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def sizeHint(self) -> QSize:
        return QSize(200, self._lines * self.fontMetrics().lineSpacing() + 14)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS)):
            return False
        return super().event(event)

    def _type(self) -> None:
        self.typed.emit(self.toPlainText())
