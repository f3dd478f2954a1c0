"""The grid of runs, whose type is as large as the theme asks and its room allows."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.theme import Theme

_SMALLEST = 13
"""Pixels of type. Below this the table scrolls, and cuts the names short, instead."""
_PADDING = 12
_NARROWEST = 40
_BOX_AND_SWATCH = 56
_ROW_HEIGHTS = (1.3, 1.6)
"""The least and the most, over the size of the type."""


class RunTable(TextTable):
    """Its first column, of names, gives way to the others. In play, columns only widen."""

    def __init__(self, text_columns: Sequence[int]) -> None:
        super().__init__("Runs", text_columns)
        self.setIconSize(QSize(28, 16))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._largest = _SMALLEST
        self._longest: list[str] = []

    def make_room(self, theme: Theme, expected: Sequence[str] | None = None) -> None:
        """Fit the texts. `expected` starts afresh, with a text that each column is to hold."""
        rows = [expected or self._longest, self.headings, *self.texts]
        width = self.fontMetrics().horizontalAdvance
        longest = [max(dict.fromkeys(texts), key=width) for texts in zip(*rows, strict=True)]
        if expected or longest != self._longest:
            self._longest, self._largest = longest, round(_SMALLEST * theme.zoom)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._longest:
            self._fit()

    def _fit(self) -> None:
        room, lines = self.contentsRect(), self.rowCount() + 1.4
        tight, loose = _ROW_HEIGHTS
        for pixels in range(self._largest, _SMALLEST - 1, -1):
            widths = self._widths(pixels)
            if sum(widths) <= room.width() and lines * tight * pixels <= room.height():
                break
        sheet = f"* {{ font-size: {pixels}px }}" if self._largest > _SMALLEST else ""
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
        height = min(max(room.height() // lines, tight * pixels), loose * pixels)
        self.verticalHeader().setDefaultSectionSize(round(height))
        spare = self.viewport().width() - sum(widths)
        shown = [index for index, width in enumerate(widths) if width]
        for index in shown:
            # What is to spare is shared, and what is short comes off the names.
            share = max(spare, 0) // len(shown) if index else min(spare, spare // len(shown))
            self.horizontalHeader().resizeSection(index, max(widths[index] + share, _NARROWEST))

    def _widths(self, pixels: int) -> list[int]:
        font = self.font()
        font.setPixelSize(pixels)
        width = QFontMetrics(font).horizontalAdvance
        widths = [max(width(text) + _PADDING, _NARROWEST) for text in self._longest]
        widths[0] = _BOX_AND_SWATCH + max((width(texts[0]) for texts in self.texts), default=0) + 6
        return [0 if self.isColumnHidden(index) else each for index, each in enumerate(widths)]
