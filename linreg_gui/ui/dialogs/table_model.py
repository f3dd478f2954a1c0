"""A table of any size, for Qt's views."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QTableView

from linreg_gui.basics.arrays import Indices
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.table import Column, Table
from linreg_gui.files.date_text import iso_dates
from linreg_gui.ui.theme import Theme

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_Select = QItemSelectionModel.SelectionFlag
_ROOT = QModelIndex()
_ROWS_MEASURED = 10
_CELLS_LISTED = 1000


def cell_text(column: Column, row: int) -> str:
    value = float(column.values[row])
    if math.isnan(value):
        return column.strays.get(row, "")
    if column.kind == "text":
        return column.levels[int(value)]
    if column.kind == "boolean":
        return "true" if value else "false"
    if column.kind == "date":
        return str(iso_dates(np.array([value]))[0]).replace("T", " ")
    return f"{value:.15g}"


class TableModel(QAbstractTableModel):
    """With a dataset, cells can be edited and a first column says what became of each row."""

    typed = Signal(int, object, str)
    """A row, a `Column`, and what was typed there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._table = Table("", ())
        self._dataset: Dataset | None = None
        self._rows: Any = range(0)

    def show_table(
        self, table: Table, dataset: Dataset | None = None, only_skipped: bool = False
    ) -> None:
        rows = dataset.skipped if dataset and only_skipped else range(table.rows)
        same_shape = len(rows) == len(self._rows) and table.names == self._table.names
        if not same_shape:
            self.beginResetModel()
        self._table, self._dataset, self._rows = table, dataset, rows
        if same_shape:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(rows) - 1, self.columnCount() - 1)
            )
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        else:
            self.endResetModel()

    def table_row(self, shown: int) -> int:
        return int(self._rows[shown])

    def selected_rows(self, selection: QItemSelection) -> Indices:
        """The table's rows that a selection touches."""
        shown = _covered(len(self._rows), ((s.top(), s.bottom()) for s in selection.toList()))
        return shown if isinstance(self._rows, range) else self._rows[shown]

    def selected_columns(self, selection: QItemSelection) -> list[Column]:
        shown = _covered(self.columnCount(), ((s.left(), s.right()) for s in selection.toList()))
        return [column for section in shown.tolist() if (column := self._column(section))]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._table.columns) + bool(self._dataset)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self._dataset and index.column() else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            row, lines = self.table_row(section), self._table.lines
            return str(row + 1 if lines is None else lines[row])
        if not (column := self._column(section)):
            return "In the fit\n"
        kind = f"{column.kind}{'?' * bool(column.doubt)}"
        return f"{column.name}\n{kind}, {column.unit}" if column.unit else f"{column.name}\n{kind}"

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (
            _Role.DisplayRole,
            _Role.EditRole,
            _Role.TextAlignmentRole,
            _Role.ForegroundRole,
        ):
            return None
        row, column = self.table_row(index.row()), self._column(index.column())
        if role == _Role.TextAlignmentRole:
            right = column and column.kind != "text"
            side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ForegroundRole:
            faulty = row in column.strays if column else self._use(row).startswith("skipped")
            return Theme(dark=True).bad.darker(115) if faulty else None
        return cell_text(column, row) if column else self._use(row)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if value != self.data(index):
            self.typed.emit(self.table_row(index.row()), self._column(index.column()), str(value))
        return True

    def _column(self, section: int) -> Column | None:
        section -= bool(self._dataset)
        return self._table.columns[section] if section >= 0 else None

    def _use(self, row: int) -> str:
        dataset = self._dataset
        if dataset and _among(row, dataset.skipped):
            return f"skipped: {dataset.why_skipped(row)}"
        held = dataset and dataset.holdout and _among(row, dataset.holdout.indices)
        return "held out" if held else "used"


class _TableView(QTableView):
    """Stays quick with huge selections, where Qt would ask the model about every cell."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(wordWrap=False)
        self.setModel(model)
        # A header asks whether each of its sections is wholly selected whenever it is painted.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(model, header))

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> _Select:
        command = super().selectionCommand(index, event)
        # So a header cannot tell what a Ctrl+click on it should do. Headers pass no event.
        if event is None and command & _Select.Toggle and self.selectionModel().isSelected(index):
            return command & ~_Select.Toggle | _Select.Deselect
        return command

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # For a screen reader, Qt lists every cell that has changed.
        spans = (*selected.toList(), *deselected.toList())
        if sum(span.width() * span.height() for span in spans) > _CELLS_LISTED:
            self.viewport().update()
        else:
            super().selectionChanged(selected, deselected)


def table_view(model: TableModel, name: str) -> QTableView:
    view = _TableView(model)
    view.setTabKeyNavigation(False)
    view.setAccessibleName(name)
    view.setCornerButtonEnabled(False)
    view.verticalHeader().setDefaultSectionSize(22)
    view.horizontalHeader().setMinimumSectionSize(84)
    view.horizontalHeader().setMaximumSectionSize(280)
    view.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
    model.modelReset.connect(view.resizeColumnsToContents)
    return view


def _covered(count: int, spans: Iterable[tuple[int, int]]) -> Indices:
    covered = np.zeros(count, dtype=bool)
    for first, last in spans:
        covered[first : last + 1] = True
    return np.flatnonzero(covered)


def _among(row: int, ordered: Any) -> bool:
    at = np.searchsorted(ordered, row)
    return bool(at < len(ordered) and ordered[at] == row)
