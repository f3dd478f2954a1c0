"""Short questions. None starts an event loop of its own; the answer comes as a call."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QPlainTextEdit, QWidget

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


def ask_for_text(
    parent: QWidget,
    title: str,
    label: str,
    text: str,
    use: Callable[[str], None],
    paragraphs: bool = False,
) -> QInputDialog:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput, paragraphs)
    dialog.setTextValue(text)
    for editor in dialog.findChildren(QPlainTextEdit):
        editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
        editor.setTabChangesFocus(True)
    dialog.textValueSelected.connect(use)
    dialog.show()
    return dialog
