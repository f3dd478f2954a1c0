"""Editors built from the declarations of settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QStyleOptionComboBox,
    QWidget,
)

from linreg_gui.basics.declaration import Setting, Settings
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import number
from linreg_gui.basics.typed import read_typed
from linreg_gui.ui.text import plain_label

# On Linux a line of text would take Ctrl with these for moving and deleting.
_EMACS_KEYS = (Qt.Key.Key_B, Qt.Key.Key_D, Qt.Key.Key_E)
_CHOOSER_TRIM = 28
_UNDO_KEYS = (Qt.Key.Key_Y, Qt.Key.Key_Z)


class Chooser(QComboBox):
    """A drop-down that no text can widen, and that scrolling past does not change."""

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(20)
        # Or each change of style would measure every item, and there may be hundreds.
        self.view().setProperty("uniformItemSizes", True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._choices: dict[Any, str] = {}

    def offer(self, choices: Mapping[Any, str], chosen: Any) -> None:
        if list(choices.items()) != list(self._choices.items()):
            self._choices = dict(choices)
            self.clear()
            self.addItems(list(choices.values()))
        self.setCurrentIndex(list(choices).index(chosen) if chosen in choices else -1)

    @property
    def chosen(self) -> Any:
        return list(self._choices)[self.currentIndex()]

    def showPopup(self) -> None:
        texts = map(self.itemText, range(self.count()))
        widest = max(map(self.view().fontMetrics().horizontalAdvance, texts), default=0)
        self.view().setMinimumWidth(min(widest + 38, 480))
        super().showPopup()

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        super().initStyleOption(option)
        room, mode = self.width() - _CHOOSER_TRIM, Qt.TextElideMode.ElideRight
        option.currentText = self.fontMetrics().elidedText(self.currentText(), mode, room)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QLineEdit):
    """A line of text that leaves the window its shortcuts. Escape gives up what was typed."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: str | None = None
        self._clicked_into = False

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        # A value is usually replaced, not added to.
        if self._clicked_into and not self.hasSelectedText():
            self.selectAll()
        self._clicked_into = False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride and self._leaves(event):
                return False
            if event.key() == Qt.Key.Key_Escape and self._shown is not None:
                self.setText(self._shown)
        return super().event(event)

    def _leaves(self, event: QKeyEvent) -> bool:
        keys = _EMACS_KEYS if self.isModified() else (*_EMACS_KEYS, *_UNDO_KEYS)
        return Qt.KeyboardModifier.ControlModifier in event.modifiers() and event.key() in keys


class SettingsForm(QWidget):
    """A row for each setting, shown only while the setting applies."""

    changed = Signal(str, object)
    """A setting's name, and a value that suits it but may clash with another setting."""
    refused = Signal(object)
    """An `InputError` that calls the setting by its label."""

    def __init__(self, kind: type[Settings], names: Iterable[str], label_width: int = 0) -> None:
        super().__init__()
        self.declared = {name: kind.declared()[name] for name in names}
        self.editors: dict[str, Chooser | QCheckBox | Field] = {}
        self.rows = QFormLayout(self, verticalSpacing=5, horizontalSpacing=6)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for name, setting in self.declared.items():
            self.editors[name] = editor = self._editor(setting)
            editor.setObjectName(name)
            editor.setAccessibleName(setting.label)
            editor.setToolTip(setting.tooltip)
            label = plain_label(setting.label)
            label.setMinimumWidth(label_width)
            self.rows.addRow(label, editor)

    def show_settings(self, settings: Settings, automatic: Mapping[str, str] | None = None) -> None:
        """`automatic` says, by name, what a value of None comes to; blank withholds that choice."""
        for name, setting in self.declared.items():
            editor, value = self.editors[name], getattr(settings, name)
            meaning = (automatic or {}).get(name, "Automatic") if setting.default is None else ""
            if editor.isHidden() == setting.applies(settings):
                self.rows.setRowVisible(editor, setting.applies(settings))
            if isinstance(editor, Chooser):
                unset: dict[Any, str] = {None: meaning} if meaning else {}
                editor.offer(unset | dict(setting.choices), value)
            elif isinstance(editor, QCheckBox):
                editor.setChecked(value)
            else:
                editor.setPlaceholderText(meaning)
                editor.show_text(_written(value))

    def _editor(self, setting: Setting) -> Chooser | QCheckBox | Field:
        if setting.choices:
            chooser = Chooser()
            chooser.activated.connect(self._commit)
            return chooser
        if setting.kind is bool:
            box = QCheckBox()
            box.clicked.connect(self._commit)
            return box
        line = Field()
        line.editingFinished.connect(self._commit)
        return line

    def _commit(self) -> None:
        editor = self.sender()
        name = editor.objectName()
        if isinstance(editor, Chooser):
            self.changed.emit(name, editor.chosen)
        elif isinstance(editor, QCheckBox):
            self.changed.emit(name, editor.isChecked())
        elif isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            setting = self.declared[name]
            try:
                value = setting.accept(setting.label, read_typed(editor.text(), setting))
            except InputError as error:
                self.refused.emit(error)
            else:
                self.changed.emit(name, value)


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(number(item, 6) for item in value)
    if isinstance(value, float):
        return number(value, 10)
    return "" if value is None else str(value)
