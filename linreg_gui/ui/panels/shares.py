"""Each row's share of the gradient, above what the shares add up to."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.mathematics.share_table import ShareTable
from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.maths import subject_of
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import as_markup, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_WIDEST_NUMBER = "−0.00088888"
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DISPLAY, _TOOLTIP, _ALIGNMENT = (
    int(Qt.ItemDataRole[name]) for name in ("DisplayRole", "ToolTipRole", "TextAlignmentRole")
)


class LazyCells(QAbstractTableModel):
    """Asks for a row's texts only when it is on show. The first of them labels the row."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._headings: Sequence[tuple[str, str]] = ()
        self._count = 0
        self._row: Callable[[int], Sequence[str]] = lambda _: ()

    def fill(
        self, headings: Sequence[tuple[str, str]], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        """Each heading comes with its tooltip."""
        same_shape = (headings, count) == (self._headings, self._count)
        if not same_shape:
            self.beginResetModel()
        self._headings, self._count, self._row = headings, count, lru_cache(maxsize=256)(row)
        if not same_shape:
            self.endResetModel()

    def rowCount(self, _parent: object = None) -> int:
        return self._count

    def columnCount(self, _parent: object = None) -> int:
        return len(self._headings)

    def data(self, index: Any, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self._row(index.row())[index.column() + 1]
        if role == _TOOLTIP:
            cells = zip(self._headings, self._row(index.row())[1:], strict=True)
            return as_markup("\n".join(f"{name}: {text}" for (name, _), text in cells if text))
        return _RIGHT if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation == Qt.Orientation.Vertical:
            return self._row(section)[0] if role == _DISPLAY and section < self._count else None
        if role == _TOOLTIP:
            return as_markup(self._headings[section][1])
        if role == _DISPLAY and section < len(self._headings):
            return self._headings[section][0]
        return _RIGHT if role == _ALIGNMENT else None


class CellsView(QTableView):
    def __init__(self, name: str, spoken_name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setObjectName(name)
        self.setAccessibleName(spoken_name)
        self.cells = LazyCells(self)
        self.setModel(self.cells)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setSectionsClickable(False)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setStyleSheet("QHeaderView::section { border: none; }")
        for header in (across, down):
            header.setHighlightSections(False)

    def make_room(self, label_width: int, number_width: int, height: int) -> None:
        self.horizontalHeader().setMinimumSectionSize(number_width)
        down = self.verticalHeader()
        down.setFixedWidth(label_width)
        if height != down.defaultSectionSize():
            down.setMinimumSectionSize(height)
            down.setDefaultSectionSize(height)

    def fill(
        self, headings: Sequence[tuple[str, str]], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        self.cells.fill(headings, count, row)
        self.viewport().update()
        self.verticalHeader().viewport().update()


class SharesPanel(Panel):
    """The row under the mouse, or else the selected one, is the view's `marked_row`."""

    rest = 0.2

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._table: ShareTable | None = None
        self._selected: int | None = None
        self._hovered: int | None = None
        self._following = False
        self._caption = plain_label(role="muted", wrap=True)
        self._caption.setObjectName("shares_caption")
        self._rows = rows = CellsView("shares", "Each row’s share of the gradient")
        self._totals = totals = CellsView("share_totals", "The sum of the shares")
        totals.horizontalHeader().hide()
        totals.setSelectionMode(QTableView.SelectionMode.NoSelection)
        # The two scroll sideways as one, by the lower one's bar, and must be equally wide.
        rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for each, other in ((rows, totals), (totals, rows)):
            each.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
            each.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        totals.verticalScrollBar().setStyleSheet("QScrollBar::handle { background: none; }")
        rule = QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Plain)
        rule.setFixedHeight(1)
        self.setLayout(column(self._caption, rows, rule, totals, spacing=2))
        rows.setMouseTracking(True)
        rows.entered.connect(self._hover)
        rows.selectionModel().currentRowChanged.connect(self._select)
        workspace.looked.connect(self._follow_plot)

    def draw(self, frame: Frame) -> None:
        if (subject := subject_of(frame)) is None:
            return
        self._table = table = ShareTable(subject)
        totals = table.totals()
        font, labels = self.fontMetrics(), (table.row(len(table.shares) - 1)[0], "Sum = g")
        height = font.height() + 3
        for view in (self._rows, self._totals):
            label_width = max(map(font.horizontalAdvance, labels)) + 8
            view.make_room(label_width, font.horizontalAdvance(_WIDEST_NUMBER) + 10, height)
        self._rows.fill(table.headings, len(table.shares), table.row)
        self._totals.fill(table.headings, len(totals), totals.__getitem__)
        bar = self._totals.horizontalScrollBar()
        self._totals.setFixedHeight(height * len(totals) + bar.sizeHint().height() + 1)
        self._fit_features()
        self._follow_plot(scroll=False)

    def _fit_features(self) -> None:
        """The shares matter most. Without room for all, the features are left to the tooltip."""
        if self._table is None:
            return
        count, rows = len(self._table.headings), self._rows
        beside = rows.verticalHeader().width() + rows.verticalScrollBar().sizeHint().width()
        crowded = count * rows.horizontalHeader().minimumSectionSize() > self.width() - beside
        for view in (rows, self._totals):
            for index in range(count):
                view.setColumnHidden(index, crowded and index in self._table.feature_columns)

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_features()
        self._rows.scrollTo(self._rows.currentIndex())

    def leaveEvent(self, event: QEvent) -> None:
        if self._hovered is not None:
            self._hovered = None
            self.workspace.look(marked_row=self._selected)

    def _hover(self, index: QModelIndex) -> None:
        if self._table:
            self._hovered = self._table.shares.row_at(index.row())
            self.workspace.look(marked_row=self._hovered)

    def _select(self, index: QModelIndex) -> None:
        if self._table and index.isValid() and not self._following:
            self._selected = self._table.shares.row_at(index.row())
            self.workspace.look(marked_row=self._selected)

    def _follow_plot(self, scroll: bool = True) -> None:
        if self._table is None or not self.isVisible():
            return
        marked, selected = self.workspace.view.marked_row, self._selected
        if marked != self._hovered:
            self._selected = marked
        place = None if self._selected is None else self._table.shares.place_of(self._selected)
        self._caption.setText(self._table.caption(self._selected if place is None else None))
        if (-1 if place is None else place) != self._rows.currentIndex().row():
            self._following = True
            self._rows.setAutoScroll(scroll or selected != self._selected)
            index = QModelIndex() if place is None else self._rows.cells.index(place, 0)
            self._rows.setCurrentIndex(index)
            self._rows.setAutoScroll(True)
            self._following = False
