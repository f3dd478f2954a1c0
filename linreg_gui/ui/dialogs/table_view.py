"""The view of a `TableModel`."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from linreg_gui.ui.dialogs.table_model import Index, TableModel
from linreg_gui.workspace.pacer import Pacer

_Select = QItemSelectionModel.SelectionFlag
_ROWS_MEASURED = 10
_COLUMNS_IN_SIGHT = 16
_CELLS_LISTED = 1000


class _TableView(QTableView):
    """Stays quick with huge selections, where Qt would ask the model about every cell."""

    def __init__(self, model: TableModel, copy: Callable[[], None] | None) -> None:
        super().__init__(wordWrap=False)
        self._copy = copy
        self._fitting = Pacer(self)
        self.setModel(model)
        model.reshaped.connect(self._fit_columns)
        # A header asks whether each of its sections is wholly selected whenever it is painted.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(model, header))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt would copy the current cell alone.
        if event.matches(QKeySequence.StandardKey.Copy) and self._copy:
            self._copy()
        else:
            super().keyPressEvent(event)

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

    def _fit_columns(self) -> None:
        """Those that are likely to be in sight are fitted at once, and the rest in later turns."""

        def parts() -> Iterator[None]:
            for index in range(self.model().columnCount()):
                self.resizeColumnToContents(index)
                if index >= _COLUMNS_IN_SIGHT:
                    yield

        self._fitting.run(parts(), self.viewport().update)


def table_view(model: TableModel, name: str, copy: Callable[[], None] | None = None) -> QTableView:
    view = _TableView(model, copy)
    view.setTabKeyNavigation(False)
    view.setAccessibleName(name)
    view.setCornerButtonEnabled(False)
    view.verticalHeader().setDefaultSectionSize(22)
    view.horizontalHeader().setMinimumSectionSize(88)
    view.horizontalHeader().setMaximumSectionSize(280)
    view.horizontalHeader().setResizeContentsPrecision(_ROWS_MEASURED)
    return view
