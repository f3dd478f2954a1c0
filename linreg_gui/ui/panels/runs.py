"""The table of runs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QTableWidgetItem, QWidget

from linreg_gui.basics.typed import read_typed
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.summaries import run_cells
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.icons import swatch
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.run_table import RunTable
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_HEADINGS = ("Run", "α", "Status", "Step", "Cost", "  Converges")
_NAME, _RATE, _STATUS, _STEP, _COST, _END = range(6)
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class RunsPanel(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme, actions: Actions) -> None:
        super().__init__(workspace, theme)
        self._drawn: object = None
        self._table = table = RunTable(text_columns=(_NAME, _RATE, _STATUS, _END))
        table.setEditTriggers(table.EditTrigger.DoubleClicked | table.EditTrigger.EditKeyPressed)
        table.setToolTip("Untick a run to hide it; double-click its α to change it")
        table.itemChanged.connect(self._edit)
        table.currentCellChanged.connect(self._select)
        self._side_by_side = QCheckBox("Side by side")
        self._side_by_side.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._side_by_side.clicked.connect(actions["side_by_side"].trigger)
        buttons = row(
            button("Add", actions["add_run"], flat=True),
            button("Remove", actions["remove_run"], flat=True),
            button("Continue from here…", actions["branch"], flat=True),
            None,
            self._side_by_side,
        )
        self._buttons = QWidget()
        self._buttons.setLayout(buttons)
        self.setLayout(column(table, self._buttons, spacing=2, margins=(6, 3)))
        workspace.refused.connect(self._restore)

    def draw(self, frame: Frame) -> None:
        table = self._table
        table.blockSignals(True)
        table.fill(
            _HEADINGS, [[*cells[:-1], f"  {cells[-1]}"] for cells in map(run_cells, frame.runs)]
        )
        if (frame.experiment, self.theme) != self._drawn:
            self._drawn = (frame.experiment, self.theme)
            self._decorate(frame)
        table.make_room(self.theme)
        colours = {"converged": self.theme.good, "diverged": self.theme.bad}
        for each in frame.runs:
            table.cell(each.index, _STATUS).setForeground(
                colours.get(each.now.status, self.theme.ink)
            )
        if frame.selected and table.currentRow() != self.workspace.selected:
            table.setCurrentCell(frame.selected.index, _RATE)
        table.blockSignals(False)
        self._side_by_side.setChecked(frame.view.side_by_side)

    def _decorate(self, frame: Frame) -> None:
        table = self._table
        for each in frame.runs:
            name = table.cell(each.index, _NAME)
            name.setIcon(swatch(self.theme, each.style.colour))
            name.setCheckState(_UNCHECKED if each.style.hidden else _CHECKED)
            name.setToolTip(each.label)
            name.setData(Qt.ItemDataRole.AccessibleTextRole, f"Show {each.label}")
            table.cell(each.index, _RATE).setText(table.texts[each.index][_RATE])
            table.cell(each.index, _END).setForeground(self.theme.muted)
            for index in range(len(_HEADINGS)):
                cell = table.cell(each.index, index)
                cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if index == _RATE and each.run.optimizer.takes_rate and not each.run.log:
                    cell.setFlags(cell.flags() | Qt.ItemFlag.ItemIsEditable)
        named = any(texts[_NAME] for texts in table.texts)
        # There is room for the runs' names or for their ends, and the verdict tells the end too.
        table.setColumnHidden(_END, named)
        table.make_room(self.theme, ["", "", "unfinished", "0,000", "0.00000", ""])
        self._buttons.setVisible(not self.theme.presenting)

    def _restore(self) -> None:
        self._drawn = None
        self.redraw()

    def _select(self, index: int) -> None:
        if index >= 0:
            self.workspace.look(selected=index)

    def _edit(self, item: QTableWidgetItem) -> None:
        index, self._drawn = item.row(), None
        if item.column() == _RATE:
            rate = read_typed(item.text(), Run.declared()["alpha"])
            self.workspace.edit(lambda e: e.with_run(index, alpha=rate))
        else:
            hidden = item.checkState() == _UNCHECKED
            self.workspace.edit(lambda e: e.with_hidden(index, hidden))
