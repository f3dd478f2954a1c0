"""Short questions. None starts an event loop of its own; the answer comes as a call."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

Answers = Mapping[str, Callable[[], object] | None]


def ask(parent: QWidget, question: str, detail: str, answers: Answers) -> QMessageBox:
    """The first answer is the default, and Escape means one that does nothing, or the last."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("linreg-gui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    role = QMessageBox.ButtonRole.ActionRole
    buttons = {box.addButton(text, role): answer for text, answer in answers.items()}
    first, *_, last = buttons
    box.setDefaultButton(first)
    escape = next((each for each, answer in buttons.items() if answer is None), last)
    box.setEscapeButton(escape)

    def answered() -> None:
        if answer := buttons[next((b for b in buttons if b is box.clickedButton()), escape)]:
            answer()

    box.finished.connect(answered)
    box.open()
    return box


class TextDialog(QInputDialog):
    """Asks for a text about the current experiment, and closes when another is opened."""

    def __init__(self, parent: QWidget, title: str, label: str, text: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setLabelText(label)
        self.setTextValue(text)
        self._offered = text

    def enter(self) -> None:
        """Take what has been typed, if anything, as the answer."""
        if self.textValue() != self._offered:
            self.accept()


def ask_for_text(
    parent: QWidget, title: str, label: str, text: str, use: Callable[[str], None]
) -> None:
    dialog = TextDialog(parent, title, label, text)
    dialog.textValueSelected.connect(use)
    dialog.show()


def enter_typed_answers(window: QWidget) -> None:
    for dialog in window.findChildren(TextDialog):
        if dialog.isVisible():
            dialog.enter()


def bring_forward(dialog: QWidget) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
