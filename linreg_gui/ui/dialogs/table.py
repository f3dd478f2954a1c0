"""The table as it was understood, open to editing."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from linreg_gui.basics.arrays import Indices
from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.editing import (
    follow_rename,
    with_cells,
    with_left_out,
    with_name,
    with_row,
    without_rows,
)
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.export.clipboard import as_tab_separated
from linreg_gui.files.read import parse_cell
from linreg_gui.ui.dialogs.asking import ask_for_text
from linreg_gui.ui.dialogs.table_model import Predictor, TableModel, cell_text
from linreg_gui.ui.dialogs.table_view import table_view
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.column_menu import show_column_menu
from linreg_gui.ui.panels.offers import plain_notices
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.workspace import Workspace

MAX_COPIED_CELLS = 2_000_000
_CELLS_COPIED_AT_ONCE = 2_000_000
_FIT_RESTS_MS = 300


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
        self._view = table_view(self._model, "Table", self._copy)
        header = self._view.horizontalHeader()
        # A press may scroll the view, and the release then misses the name.
        header.sectionPressed.connect(self._sort)
        header.sectionDoubleClicked.connect(self._sort)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_header_menu)
        self._fit_rested = QTimer(self, singleShot=True, interval=_FIT_RESTS_MS)
        self._fit_rested.timeout.connect(self._follow_results)
        self._scored: object = None
        self._only_unused = QCheckBox("Only rows not used")
        self._only_unused.toggled.connect(self._draw)
        self._about = plain_label(role="muted", wrap=True)
        self._refusal = plain_label(role="bad", wrap=True)
        self._derive = button("Derive a column", self._show_button_menu)
        buttons = row(
            button("Leave out", partial(self._leave_out, True)),
            button("Bring back", partial(self._leave_out, False)),
            button("Add a row", self._add_row),
            button("Delete selected rows", self._delete_rows),
            button("Rename the column…", self._ask_for_name),
            self._derive,
            self._only_unused,
            None,
            button("Close", self.close),
        )
        self.setLayout(column(self._view, self._about, self._refusal, buttons, margins=(10, 10)))
        self._refusal.hide()
        self.resize(1000, 520)
        workspace.framed.connect(self._draw)
        workspace.refused.connect(self._refuse)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        if not self.isVisible():
            return
        frame, only_unused = self._workspace.frame, self._only_unused.isChecked()
        problem, now = frame.problem, frame.selected.now if frame.selected else None
        scored = problem, frame.selected and frame.selected.plan, now and now.step
        if rescored := scored != self._scored:
            self._scored = scored
            self._model.show_results(_predictor(frame))
        if (problem, only_unused) == self._drawn:
            if rescored:
                self._model.refresh(only_results=True)
                self._fit_rested.start()
            return
        self._drawn, dataset = (problem, only_unused), problem.dataset
        self._keeping_place(lambda: self._model.show_table(dataset.table, dataset, only_unused))
        self._view.setColumnWidth(0, 250 if len(dataset.skipped) else 70)
        about = [
            "Click a name to sort, and double-click a cell to edit it.",
            f"A residual is the actual {dataset.target.name} less the predicted.",
            *plain_notices(problem, frame.view.hide_answers),
            dataset.table.credit,
        ]
        self._about.setText(" ".join(about))

    def _keeping_place(self, change: Callable[[], None]) -> None:
        place = self._view.verticalScrollBar().value()
        change()
        self._view.verticalScrollBar().setValue(place)

    def _sort(self, section: int) -> None:
        """Rising, then falling, then as the table is. With Ctrl or Shift a click only selects."""
        model = self._model
        if not QGuiApplication.keyboardModifiers():
            again = section == model.sorted_by
            model.sort_by(-1 if again and model.descending else section, again)
            self._view.selectColumn(section)
            self._view.verticalScrollBar().setValue(0)

    def _follow_results(self) -> None:
        if self._view.state() == self._view.State.EditingState:
            self._fit_rested.start()
        elif self._model.sorted_by_results:
            self._keeping_place(self._model.sort_again)

    def _show_header_menu(self, at: QPoint) -> None:
        header = self._view.horizontalHeader()
        self._show_menu(header.logicalIndexAt(at), header.mapToGlobal(at))

    def _show_button_menu(self) -> None:
        below = self._derive.mapToGlobal(self._derive.rect().bottomLeft())
        self._show_menu(self._view.currentIndex().column(), below)

    def _show_menu(self, section: int, at: QPoint) -> None:
        self._refusal.hide()
        source = (
            self._model.column_at(max(1, section)) or self._workspace.frame.problem.dataset.target
        )
        show_column_menu(self, self._workspace, source.name, at)

    def _edit(self, change: Callable[[Table], Table]) -> None:
        self._refusal.hide()
        self._workspace.edit(lambda e: replace(e, table=change(e.table)))

    def _edit_rows(
        self, change: Callable[[Table], Table], then: Callable[[], None] = lambda: None
    ) -> None:
        """This may copy every column, so for a large table it is a job."""
        table = self._workspace.experiment.table

        def done(changed: Table) -> None:
            if self._workspace.experiment.table is table:
                self._edit(lambda _: changed)
                then()
            else:
                self._refuse(InputError("The table changed in the meantime; try again."))

        if table.rows * len(table.columns) > _CELLS_COPIED_AT_ONCE:
            self._workspace.jobs.start("Editing the table", lambda _: change(table), done)
        else:
            self._edit(change)
            then()

    def _refuse(self, error: InputError) -> None:
        self._refusal.setText(str(error))
        self._refusal.setVisible(self.isVisible())

    def _set_cell(self, at: int, target: Column, text: str) -> None:
        self._edit(lambda table: with_cells(table, at, {target.name: parse_cell(text, target)}))

    def _ask_for_name(self) -> None:
        source = self._model.column_at(max(1, self._view.currentIndex().column()))
        if source is None or source.derivation:
            self._refuse(InputError("Only the table's own columns can be renamed; select one."))
        else:
            rename = partial(self._rename, source.name)
            ask_for_text(self, "Rename the column", "Name", source.name, rename)

    def _rename(self, old: str, typed: str) -> None:
        frame = self._workspace.frame
        problems = [run.plan.problem for run in frame.runs] or [frame.problem]
        datasets = {problem.model.features: problem.dataset for problem in problems}

        def rename(experiment: Experiment) -> Experiment:
            table = with_name(experiment.table, old, typed.strip())
            models = {}
            for model in set(experiment.models):
                dataset = datasets.get(model.features, frame.problem.dataset)
                *features, target = (
                    follow_rename(experiment.table, table, column.name)
                    for column in (*dataset.chosen, dataset.target)
                )
                models[model] = replace(model, target=target, features=tuple(features))
            return replace(experiment, table=table).with_models(
                [models[model] for model in experiment.models]
            )

        self._refusal.hide()
        self._workspace.edit(rename)

    def _add_row(self) -> None:
        go_there = partial(self._workspace.when_current, lambda _: self._go_to_last_row())
        self._edit_rows(lambda table: with_row(table, {}), go_there)

    def _go_to_last_row(self) -> None:
        last = self._model.shown_row(self._workspace.frame.experiment.table.rows - 1)
        self._view.setCurrentIndex(self._model.index(last, 1))
        self._view.scrollTo(self._view.currentIndex())
        self._view.setFocus()

    def _edit_selected(self, change: Callable[[Table, list[int]], Table]) -> None:
        rows = self._model.selected_rows(self._view.selectionModel().selection())
        if not len(rows):
            self._refuse(InputError("No row is selected; click a cell in each."))
        # The rows' numbers are those of the table on show.
        elif self._workspace.frame_is_fresh:
            self._edit_rows(lambda table: change(table, rows.tolist()))

    def _delete_rows(self) -> None:
        self._edit_selected(without_rows)

    def _leave_out(self, leaving: bool) -> None:
        combine = set.union if leaving else set.difference
        self._edit_selected(lambda t, rows: with_left_out(t, combine(set(t.left_out), rows)))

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


def _predictor(frame: Frame) -> Predictor | None:
    if (run := frame.selected) is None:
        exact = Predictor(frame.problem.dataset, frame.problem.exact, "exact")
        return None if frame.hides_solution() else exact
    fit = run.now.fit
    return Predictor(run.plan.problem.dataset, fit, f"step {run.now.step:,}") if fit else None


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
