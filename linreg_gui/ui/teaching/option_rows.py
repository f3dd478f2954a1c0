"""The editor of a choice's options: each one's text, and what makes it right."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from linreg_gui.basics.notation import exactly
from linreg_gui.basics.typed import readings_of
from linreg_gui.experiment.lesson.drafting import next_option
from linreg_gui.experiment.lesson.quantities import Measure, Value
from linreg_gui.experiment.lesson.questions import MAX_OPTIONS, MAX_TEXT, Choice, Option
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.teaching.text_boxes import LineBox
from linreg_gui.ui.text import plain_label

_LONGEST_NUMBER = 40


class ValueBox(QWidget):
    """A value that a measure can have: one of its choices, or a number."""

    changed = Signal()

    def __init__(self, name: str, label: str) -> None:
        super().__init__()
        self._line, self._chooser = LineBox(name, label, _LONGEST_NUMBER), Chooser(label)
        self._chooser.setObjectName(f"{name}_choice")
        self._line.typed.connect(self.changed)
        self._chooser.activated.connect(self.changed)
        self.setToolTip(label)
        self.setLayout(row(self._line, self._chooser))

    @property
    def value(self) -> Value:
        """What is no number comes as its text, for the measure to refuse."""
        if self._line.isHidden():
            return str(self._chooser.chosen)
        return next(reversed(readings_of(self._line.text())), self._line.text())

    def show_value(self, measure: Measure, value: Value | None) -> None:
        choices = measure.declaration.choices
        self._line.setHidden(bool(choices))
        self._chooser.setHidden(not choices)
        self._chooser.offer(choices, value)
        self._line.show_text(exactly(value) if isinstance(value, float) else "")


class _OptionRow(QWidget):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.right = QRadioButton()
        self.right.setObjectName(f"right_{number}")
        self.right.setToolTip("The right option")
        self.right.setAccessibleName(f"Option {number} is right")
        self.text = LineBox(f"option_text_{number}", f"Option {number}", MAX_TEXT)
        self.value = ValueBox(f"option_value_{number}", f"The value that option {number} claims")
        self.remove = button("×", lambda: None, flat=True)
        self.remove.setObjectName(f"remove_option_{number}")
        self.remove.setAccessibleName(f"Remove option {number}")
        line = row(self.right, self.text, self.value, self.remove)
        line.setStretch(1, 2)
        line.setStretch(2, 1)
        self.setLayout(line)


class OptionRows(QWidget):
    changed = Signal(object, object)
    """The question's new settings by name, and the box that is being typed in, if one is."""

    def __init__(self) -> None:
        super().__init__()
        self._question: Choice | None = None
        self._rows: list[_OptionRow] = []
        self._add = button("Add an option", self._append, flat=True)
        self._rule = plain_label(role="muted")
        self._column = column(row(self._add, None, self._rule), spacing=4)
        self.setLayout(self._column)

    def show_options(self, question: Choice) -> None:
        self._question, count = question, len(question.options)
        while len(self._rows) < count:
            self._make_row()
        for index, each in enumerate(self._rows):
            each.setVisible(index < count)
        for index, (each, option) in enumerate(zip(self._rows, question.options, strict=False)):
            each.text.show_text(option.text)
            each.right.setChecked(index == question.right)
            each.right.setVisible(not question.measure)
            each.value.setVisible(bool(question.measure))
            each.remove.setEnabled(count > 2)
            if question.measure:
                each.value.show_value(question.measure, option.value)
        rule = "Mark the right one."
        if measure := question.measure:
            rule = (
                f"The {'nearest' if measure.declaration.is_number else 'matching'} value is right."
            )
        self._rule.setText(rule)
        self._add.setEnabled(count < MAX_OPTIONS and next_option(question) is not None)

    def _make_row(self) -> None:
        self._column.insertWidget(len(self._rows), made := _OptionRow(len(self._rows) + 1))
        self._rows.append(made)
        made.right.clicked.connect(self._choose_right)
        made.remove.clicked.connect(self._remove)
        made.text.typed.connect(self._type)
        made.value.changed.connect(self._type)
        # A new widget would come last of all for the Tab key.
        for part in made.findChildren(QWidget):
            if part.window() is made.window() and part.focusPolicy() != Qt.FocusPolicy.NoFocus:
                QWidget.setTabOrder(self._add, part)
                QWidget.setTabOrder(part, self._add)

    @property
    def _typed(self) -> list[Option]:
        assert self._question
        rows, measured = self._rows[: len(self._question.options)], self._question.measure
        return [Option(each.text.text(), each.value.value if measured else None) for each in rows]

    @property
    def _index(self) -> int:
        return [each is self.sender().parent() for each in self._rows].index(True)

    def _type(self) -> None:
        self.changed.emit({"options": tuple(self._typed)}, self.sender())

    def _choose_right(self) -> None:
        self.changed.emit({"options": tuple(self._typed), "right": self._index}, None)

    def _remove(self) -> None:
        assert self._question
        options, right = self._typed, self._question.right
        del options[self._index]
        if right is not None:
            right = min(right - (self._index < right), len(options) - 1)
        self.changed.emit({"options": tuple(options), "right": right}, None)

    def _append(self) -> None:
        assert self._question
        options = tuple(self._typed)
        self.changed.emit({"options": (*options, next_option(self._question))}, None)
        for added in self._rows[len(options) :][:1]:
            added.text.setFocus()
            added.text.selectAll()
