"""The controls with which a student answers: a button for each option, or a box for a number."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QSizePolicy,
    QStyle,
    QStyleOption,
    QWidget,
)

from linreg_gui.ui.fields import Field
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.math_label import math_paragraph
from linreg_gui.ui.style import set_state
from linreg_gui.ui.text import plain_label

_Key = Qt.Key
_MOST_KEYS = 9
_MARKS = {"right": "✓", "wrong": "✗"}


class OptionButton(QAbstractButton):
    """Its text wraps and may hold formulas. A click takes no focus, so Space still plays."""

    def __init__(self, number: int, text: str) -> None:
        super().__init__()
        self._number = number
        self._mark, label = plain_label(role="mark"), math_paragraph()
        self._mark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        label.setText(text)
        self._said = label.accessibleName() or text
        line = row(self._mark, label, margins=(7, 4), spacing=7)
        line.setStretch(1, 1)
        self.setLayout(line)
        self.setObjectName(f"option_{number}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        if number <= _MOST_KEYS:
            QShortcut(QKeySequence(str(number)), self).activated.connect(self.click)
        self.mark("")

    def mark(self, state: str) -> None:
        self._mark.setText(_MARKS.get(state, str(self._number)))
        self.setAccessibleName(f"{self._said}: {state}" if state in _MARKS else self._said)
        for part in (self, self._mark):
            set_state(part, state)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self.click()
            event.ignore()  # The window then takes the keys back, as it does from a box.
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOption()
        option.initFrom(self)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_Widget, option, painter, self)


class Options(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[OptionButton] = []
        self._texts: Sequence[str] = []
        self._column = column(spacing=4)
        self.setLayout(self._column)

    def offer(self, texts: Sequence[str], marks: Mapping[str, str], closed: bool) -> None:
        """`marks` says "right" or "wrong" by text. Once it is closed, only the right one stays."""
        if texts != self._texts:
            for old in self.buttons:
                old.hide()
                old.setObjectName("")
                old.deleteLater()
            self._texts = texts
            self.buttons = [OptionButton(number, text) for number, text in enumerate(texts, 1)]
            for new in self.buttons:
                self._column.addWidget(new)
                new.clicked.connect(self._choose)
        for each, text in zip(self.buttons, texts, strict=True):
            each.mark(marks.get(text, ""))
            each.setVisible(not closed or marks.get(text) == "right")
        self.setVisible(bool(texts))

    def _choose(self) -> None:
        self.chosen.emit([each is self.sender() for each in self.buttons].index(True))


class NumberBox(QWidget):
    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.field = Field()
        self.field.setObjectName("answer_number")
        self.field.setAccessibleName("Your answer")
        self.field.setPlaceholderText("Your answer")
        self.field.returnPressed.connect(self._enter)
        check = button("Check", self._enter)
        check.setObjectName("check_answer")
        self.setLayout(row(self.field, check))

    def _enter(self) -> None:
        self.field.setModified(False)
        self.entered.emit(self.field.text())
