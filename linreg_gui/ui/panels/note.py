"""A lesson's words, or an instructor's own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.ui.layouts import column
from linreg_gui.ui.math_label import MathLabel

_TITLE_LENGTH = 60


class Note(QWidget):
    """A short first paragraph is a title, and a last one that starts with "Try:" stands out."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("note")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._labels = [MathLabel(role=role) for role in ("heading", "", "question")]
        for label in self._labels:
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(*self._labels, margins=(9, 7)))

    def show_note(self, note: str) -> None:
        paragraphs = note.strip().split("\n\n")
        titled = len(paragraphs) > 1 and len(paragraphs[0]) <= _TITLE_LENGTH
        title = paragraphs.pop(0) if titled else ""
        question = paragraphs.pop() if paragraphs[-1].startswith("Try:") else ""
        for label, text in zip(
            self._labels, (title, "\n\n".join(paragraphs), question), strict=True
        ):
            label.setText(text)
            label.setVisible(bool(text))
        self.setVisible(bool(note.strip()))
