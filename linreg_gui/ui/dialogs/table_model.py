"""A table of any size, for Qt's views."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.notation import number
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import categories_of
from linreg_gui.data.table import Column, Table
from linreg_gui.files.date_text import iso_dates
from linreg_gui.files.predictions import predict_own_rows
from linreg_gui.model.fit import Fit
from linreg_gui.ui.theme import Theme

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_RESULTS = ("Predicted", "Residual")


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


class Predictor(NamedTuple):
    """A run's line, and the dataset that it was fitted on."""

    dataset: Dataset
    fit: Fit
    title: str

    @np.errstate(all="ignore")
    def results(self, rows: slice) -> tuple[Floats, Floats]:
        """The predictions and the residuals, which are actual less predicted."""
        predicted = predict_own_rows(self.dataset, self.fit, rows)
        return predicted, self.dataset.target.values[rows] - predicted


class TableModel(QAbstractTableModel):
    """With a dataset, cells can be edited and a first column says what became of each row.

    The table's columns are then followed by the derived ones, and by a run's results.
    """

    typed = Signal(int, object, str)
    """A row, a `Column`, and what was typed there."""
    reshaped = Signal()
    """There are other columns, or another number of rows."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._table = Table("", ())
        self._dataset: Dataset | None = None
        self._predictor: Predictor | None = None
        self._columns: tuple[Column, ...] = ()
        self._listed: Any = range(0)
        self._rows: Any = range(0)
        """The listed rows, in the order shown."""
        self.sorted_by, self.descending = -1, False
        """A section, or −1 for the table's own order."""

    def show_table(
        self, table: Table, dataset: Dataset | None = None, only_unused: bool = False
    ) -> None:
        listed: Any = range(table.rows)
        if dataset and only_unused:
            listed = np.sort(np.append(dataset.skipped, dataset.rows_left_out))
        chosen = (*dataset.chosen, dataset.target) if dataset else ()
        columns = (*table.columns, *(c for c in chosen if c.derivation and _has_one_value(c)))
        same_columns = [c.name for c in columns] == [c.name for c in self._columns]
        same_shape = same_columns and len(listed) == len(self._listed)
        if not same_shape:
            self.beginResetModel()
        self._table, self._dataset, self._columns, self._listed = table, dataset, columns, listed
        if same_shape:
            self.sort_again()
        else:
            self.sorted_by = self.sorted_by if same_columns else -1
            self._rows = self._in_order()
            self.endResetModel()
            self.reshaped.emit()

    def show_results(self, predictor: Predictor | None) -> None:
        """The rows keep their order until `sort_again`, since sorting takes longer than a frame."""
        self._predictor = predictor

    @property
    def sorted_by_results(self) -> bool:
        return self.sorted_by > len(self._columns)

    def sort_by(self, section: int, descending: bool) -> None:
        self.sorted_by, self.descending = section, descending
        self.sort_again()

    def sort_again(self) -> None:
        rows = self._in_order()
        both_ranges = isinstance(rows, range) and isinstance(self._rows, range)
        if both_ranges or (type(rows) is type(self._rows) and np.array_equal(rows, self._rows)):
            self.refresh()
        else:
            # A selection must not pass to whichever rows move into its place.
            self.beginResetModel()
            self._rows = rows
            self.endResetModel()

    def refresh(self, only_results: bool = False) -> None:
        first, last = (len(self._columns) + 1) * only_results, self.columnCount() - 1
        if len(self._rows):
            self.dataChanged.emit(self.index(0, first), self.index(len(self._rows) - 1, last))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, first, last)

    def table_row(self, shown: int) -> int:
        return int(self._rows[shown])

    def shown_row(self, row: int) -> int:
        """Where one of the table's rows is shown; −1 if it is not."""
        if isinstance(self._rows, range):
            return row
        return int(next(iter(np.flatnonzero(self._rows == row)), -1))

    def column_at(self, section: int) -> Column | None:
        section -= bool(self._dataset)
        return self._columns[section] if 0 <= section < len(self._columns) else None

    def selected_rows(self, selection: QItemSelection) -> Indices:
        """The table's rows that a selection touches."""
        shown = _covered(len(self._rows), ((s.top(), s.bottom()) for s in selection.toList()))
        return shown if isinstance(self._rows, range) else self._rows[shown]

    def selected_columns(self, selection: QItemSelection) -> list[Column]:
        shown = _covered(self.columnCount(), ((s.left(), s.right()) for s in selection.toList()))
        return [self._whole(section) for section in shown.tolist() if section]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns) + (1 + len(_RESULTS) if self._dataset else 0)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        own = self._dataset and 0 < index.column() <= len(self._table.columns)
        return flags | Qt.ItemFlag.ItemIsEditable if own else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._table.place_number(self.table_row(section)))
        # Qt's own indicator would widen every column.
        mark = (" ▼" if self.descending else " ▲") * (section == self.sorted_by)
        return self._heading(section).replace("\n", mark + "\n", 1)

    def _heading(self, section: int) -> str:
        if not (column := self.column_at(section)):
            if not section:
                return "In the fit\n"
            title = self._predictor.title if self._predictor else "no fit"
            return f"{_RESULTS[self._result(section)]}\n{title}"
        kind = "derived" if column.derivation else f"{column.kind}{'?' * bool(column.doubt)}"
        return f"{column.name}\n{kind}, {column.unit}" if column.unit else f"{column.name}\n{kind}"

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (
            _Role.DisplayRole,
            _Role.EditRole,
            _Role.TextAlignmentRole,
            _Role.ForegroundRole,
        ):
            return None
        row, section = self.table_row(index.row()), index.column()
        column = self.column_at(section)
        if role == _Role.TextAlignmentRole:
            right = column.kind != "text" if column else section
            side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ForegroundRole:
            faulty = row in column.strays if column else self._use(row).startswith("skipped")
            if faulty:
                return Theme(dark=True).bad.darker(115)
            return Theme(dark=True).muted.darker(125) if self._use(row) == "left out" else None
        if column:
            return number(column.values[row], 7) if _is_computed(column) else cell_text(column, row)
        if not section:
            return self._use(row)
        results = self._predictor and self._predictor.results(slice(row, row + 1))
        return number(results[self._result(section)][0] if results else None, 6)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if value != self.data(index):
            self.typed.emit(self.table_row(index.row()), self.column_at(index.column()), str(value))
        return True

    def _result(self, section: int) -> int:
        return section - len(self._columns) - 1

    def _whole(self, section: int) -> Column:
        """A section's values in every row; in the first, a number for what became of the row."""
        if column := self.column_at(section):
            return column
        values = np.full(self._table.rows, np.nan if section else 0.0)
        if section and self._predictor:
            values = self._predictor.results(slice(None))[self._result(section)]
        elif not section and (dataset := self._dataset):
            values[dataset.holdout.indices if dataset.holdout else []] = 1
            values[dataset.rows_left_out], values[dataset.skipped] = 2, 3
        return Column("", np.where(np.isfinite(values), values, np.nan))

    def _in_order(self) -> Any:
        """Equal rows keep the table's order, and those with no value come last."""
        if self.sorted_by < 0:
            return self._listed
        whole, keys = isinstance(self._listed, range), self._whole(self.sorted_by).values
        keys = keys if whole else keys[self._listed]
        order = np.argsort(-keys if self.descending else keys, kind="stable")
        return order if whole else self._listed[order]

    def _use(self, row: int) -> str:
        dataset = self._dataset
        if dataset and _among(row, dataset.skipped):
            return f"skipped: {dataset.why_skipped(row)}"
        if dataset and _among(row, dataset.rows_left_out):
            return "left out"
        held = dataset and dataset.holdout and _among(row, dataset.holdout.indices)
        return "held out" if held else "used"


def _has_one_value(derived: Column) -> bool:
    """A product with a category has a value for each level instead."""
    return derived.kind == "text" or not categories_of([derived])


def _is_computed(column: Column) -> bool:
    return column.derivation is not None and column.kind == "number"


def _covered(count: int, spans: Iterable[tuple[int, int]]) -> Indices:
    covered = np.zeros(count, dtype=bool)
    for first, last in spans:
        covered[first : last + 1] = True
    return np.flatnonzero(covered)


def _among(row: int, ordered: Any) -> bool:
    at = np.searchsorted(ordered, row)
    return bool(at < len(ordered) and ordered[at] == row)
