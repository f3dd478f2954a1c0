"""The table as it was understood, open to editing."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.editing import with_cells, with_name, with_row, without_rows
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.export.clipboard import as_tab_separated
from linreg_gui.files.read import parse_cell
from linreg_gui.ui.dialogs.asking import ask_for_text
from linreg_gui.ui.dialogs.table_model import TableModel, cell_text, table_view
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.offers import plain_notices
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.workspace import Workspace

MAX_COPIED_CELLS = 2_000_000


class TableDialog(QDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        # A click on a button then enters what is being typed.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowTitle("Table")
        self._workspace = workspace
        self._drawn: object = None
        self._model = TableModel(self)
        self._model.typed.connect(self._set_cell)
        self._view = table_view(self._model, "Table")
        self._view.horizontalHeader().sectionDoubleClicked.connect(self._ask_for_name)
        QShortcut(QKeySequence.StandardKey.Copy, self._view).activated.connect(self._copy)
        self._only_skipped = QCheckBox("Only skipped rows")
        self._only_skipped.toggled.connect(self._draw)
        self._about = plain_label(role="muted", wrap=True)
        self._refusal = plain_label(role="bad", wrap=True)
        buttons = row(
            button("Add a row", self._add_row),
            button("Delete selected rows", self._delete_rows),
            button(
                "Rename the column…", lambda: self._ask_for_name(self._view.currentIndex().column())
            ),
            self._only_skipped,
            None,
            button("Close", self.close),
        )
        self.setLayout(column(self._view, self._about, self._refusal, buttons, margins=(10, 10)))
        self._refusal.hide()
        self.resize(780, 480)
        workspace.framed.connect(self._draw)
        workspace.refused.connect(self._refuse)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        problem, only_skipped = self._workspace.frame.problem, self._only_skipped.isChecked()
        if not self.isVisible() or (problem, only_skipped) == self._drawn:
            return
        self._drawn, dataset = (problem, only_skipped), problem.dataset
        place = self._view.verticalScrollBar().value()
        self._model.show_table(dataset.table, dataset, only_skipped)
        self._view.verticalScrollBar().setValue(place)
        self._view.setColumnWidth(0, 230 if len(dataset.skipped) else 70)
        about = [
            "Double-click a cell or a name to edit it.",
            *plain_notices(problem),
            dataset.table.credit,
        ]
        self._about.setText(" ".join(about))

    def _edit(self, change: Callable[[Table], Table]) -> None:
        self._refusal.hide()
        self._workspace.edit(lambda e: replace(e, table=change(e.table)))

    def _refuse(self, error: InputError) -> None:
        self._refusal.setText(str(error))
        self._refusal.setVisible(self.isVisible())

    def _set_cell(self, at: int, target: Column, text: str) -> None:
        self._edit(lambda table: with_cells(table, at, {target.name: parse_cell(text, target)}))

    def _ask_for_name(self, section: int) -> None:
        old = self._workspace.frame.experiment.table.names[max(0, section - 1)]
        ask_for_text(self, "Rename the column", "Name", old, partial(self._rename, old))

    def _rename(self, old: str, typed: str) -> None:
        dataset, new = self._workspace.frame.problem.dataset, typed.strip()
        *features, target = (
            new if c.name == old else c.name for c in (*dataset.features, dataset.target)
        )

        def rename(experiment: Experiment) -> Experiment:
            model = replace(experiment.model, target=target, features=tuple(features))
            return replace(experiment, table=with_name(experiment.table, old, new), model=model)

        self._refusal.hide()
        self._workspace.edit(rename)

    def _add_row(self) -> None:
        self._edit(lambda table: with_row(table, {}))
        self._workspace.when_current(lambda _: self._go_to_last_row())

    def _go_to_last_row(self) -> None:
        self._view.setCurrentIndex(self._model.index(self._model.rowCount() - 1, 1))
        self._view.scrollToBottom()
        self._view.setFocus()

    def _delete_rows(self) -> None:
        rows = self._model.selected_rows(self._view.selectionModel().selection())
        # The rows' numbers are those of the table on show.
        if len(rows) and self._workspace.frame_is_fresh:
            self._edit(lambda table: without_rows(table, rows.tolist()))

    def _copy(self) -> None:
        """Copy the selection's rows and columns, in the background."""
        selection = self._view.selectionModel().selection()
        rows = self._model.selected_rows(selection)
        columns = self._model.selected_columns(selection)
        self._refusal.hide()
        if (cells := len(rows) * len(columns)) > MAX_COPIED_CELLS:
            limit = f"At most {MAX_COPIED_CELLS:,} cells can be copied, and {cells:,} are selected"
            self._refuse(InputError(f"{limit}; select fewer."))
        elif cells:
            self._workspace.jobs.start("Copying", partial(_as_text, columns, rows), self._copied)

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._workspace.announced.emit("Copied the selected cells.")


def _as_text(columns: Sequence[Column], rows: Indices, progress: Progress) -> str:
    def cell(source: Column, at: int) -> str | Decimal:
        # As text, a negative number would be guarded like a formula.
        is_number = source.kind == "number" and not math.isnan(source.values[at])
        return Decimal(cell_text(source, at)) if is_number else cell_text(source, at)

    def lines() -> Iterator[list[str | Decimal]]:
        for done, at in enumerate(rows.tolist()):
            progress(done / len(rows))
            yield [cell(source, at) for source in columns]

    return as_tab_separated(lines())
