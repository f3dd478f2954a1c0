"""The words that go with an experiment."""

from PySide6.QtWidgets import QWidget

from linreg_gui.ui.layouts import column
from linreg_gui.ui.math_label import math_paragraph
from linreg_gui.ui.panels.words import WordsArea

_TITLE_LENGTH = 60


class Note(WordsArea):
    """A short first paragraph is a title, and a last one that starts with "Try:" stands out."""

    def __init__(self) -> None:
        super().__init__(content := QWidget())
        self.setObjectName("note")
        self._labels = [math_paragraph(role=role) for role in ("heading", "", "question")]
        content.setLayout(column(*self._labels, None, margins=(10, 8)))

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
