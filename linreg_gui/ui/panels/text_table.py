"""A small table of text that is cheap to refill."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TextTable(QTableWidget):
    def __init__(self, name: str, text_columns: Sequence[int] = (0,)) -> None:
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setObjectName(name.lower())
        self.setAccessibleName(name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(16)
        self.verticalHeader().setDefaultSectionSize(21)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self._text_columns = text_columns
        self.headings: list[str] = []
        self.texts: list[Sequence[str]] = []

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.verticalHeader().setDefaultSectionSize(max(21, self.fontMetrics().height() + 4))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and (cell := self.currentItem()):
            # Spreadsheets and programs do not read a true minus sign.
            QGuiApplication.clipboard().setText(cell.text().replace("−", "-"))
        else:
            super().keyPressEvent(event)

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        if len(headings) != len(self.headings):
            self.texts = []
            self.setRowCount(0)
            self.setColumnCount(len(headings))
        if list(headings) != self.headings:
            self.headings = list(headings)
            for index, heading in enumerate(headings):
                self.setHorizontalHeaderItem(index, self._new_cell(index, heading))
        self.setRowCount(len(rows))
        for at, texts in enumerate(rows):
            for index, text in enumerate(texts):
                if at >= len(self.texts):
                    self.setItem(at, index, self._new_cell(index, text))
                elif text != self.texts[at][index]:
                    self.cell(at, index).setText(text)
        self.texts = list(rows)

    def cell(self, at: int, index: int) -> QTableWidgetItem:
        item = self.item(at, index)
        assert item is not None
        return item

    def _new_cell(self, index: int, text: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setTextAlignment(_LEFT if index in self._text_columns else _RIGHT)
        return item
