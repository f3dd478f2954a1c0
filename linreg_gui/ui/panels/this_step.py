"""The update that led to the cursor, with its numbers; and the steps around it, as a table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollArea, QWidget

from linreg_gui.basics.notation import counted, number
from linreg_gui.diagnosis.explanation import (
    cost_name,
    remark,
    rule_in_numbers,
    rule_in_symbols,
    update_on_show,
)
from linreg_gui.experiment.frame import Frame, RunFrame
from linreg_gui.files.export.clipboard import as_tab_separated
from linreg_gui.optimize.snapshot import Update
from linreg_gui.optimize.trace import Trace
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.panel import BuiltWhenShown, Panel
from linreg_gui.ui.panels.text_table import TextTable
from linreg_gui.ui.text import plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_MAX_ELEMENTS = 12


def _symbols(frame: Frame) -> tuple[str, ...]:
    return frame.problem.symbols(frame.experiment.notation)


class ThisStep(Panel):
    rest = 0.1

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._title = plain_label(role="heading", wrap=True)
        self._rule = plain_label(role="muted", wrap=True)
        self._rule.setObjectName("step_rule")
        self._cost = plain_label(wrap=True)
        self._cost.setObjectName("step_cost")
        self._numbers = plain_label(wrap=True)
        self._numbers.setObjectName("step_numbers")
        self._numbers.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._numbers.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("The update in numbers")
        scroller.setWidget(self._numbers)
        self._opener = button("", self._toggle_shares, flat=True)
        self._opener.setObjectName("open_shares")
        self._shares = BuiltWhenShown(self._make_shares)
        self._shares.hide()
        heading = row(self._title, self._opener)
        heading.setStretch(0, 1)
        parts = heading, self._cost, self._rule, scroller, self._shares
        self.setLayout(column(*parts, margins=(10, 6)))

    def draw(self, frame: Frame) -> None:
        each = frame.selected
        if each is None:
            texts = "No step", "", "", ""
        elif update := update_on_show(each.now):
            texts = self._describe(frame, each, update)
        else:
            texts = _standing(frame, each)
        labels = self._title, self._rule, self._numbers, self._cost
        for label, text in zip(labels, texts, strict=True):
            label.setText(text)
        opened = frame.view.shares and each is not None
        self._opener.setVisible(each is not None)
        self._opener.setText("The update" if opened else "Each row’s share")
        for widget in (self._cost, self._rule, self._scroller):
            widget.setVisible(not opened)
        self._shares.setVisible(opened)

    def _toggle_shares(self) -> None:
        self.workspace.look(shares=not self.workspace.view.shares)

    def _make_shares(self) -> QWidget:
        from linreg_gui.ui.panels.shares import SharesPanel

        return SharesPanel(self.workspace, self.theme)

    def _describe(self, frame: Frame, each: RunFrame, update: Update) -> tuple[str, str, str, str]:
        plan, names = each.plan, _symbols(frame)
        title = f"Step {update.number:,}" if each.now.arrival else "The first step will be"
        if update.rows is not None:
            epoch = (update.number - 1) // plan.batching.steps_per_epoch + 1
            title += f", in epoch {epoch:,}, on {counted(len(update.rows), 'row')}"
        worked = rule_in_numbers(plan, update, names[:_MAX_ELEMENTS])
        blocks = ["\n".join(lines) for lines in worked]
        if len(names) > _MAX_ELEMENTS:
            blocks.append(f"… and likewise for {len(names) - _MAX_ELEMENTS} more")
        change = update.cost_after - update.cost_before
        moved = f"{'up' if change > 0 else 'down'} {number(abs(change))}" if change else "unchanged"
        costs = f"{number(update.cost_before, 7)} → {number(update.cost_after, 7)}"
        cost = f"J ({cost_name(frame.problem)}): {costs}, {moved}"
        gap = "\n\n" if plan.run.optimizer.memory else "\n"
        return title, f"{rule_in_symbols(plan)}\n{remark(plan)}".strip(), gap.join(blocks), cost


def _standing(frame: Frame, each: RunFrame) -> tuple[str, str, str, str]:
    """Where θ is, when there is no update to show."""
    now, named = each.now, zip(_symbols(frame)[:_MAX_ELEMENTS], each.now.theta, strict=False)
    if each.run.log:
        title = f"Step {now.step:,} of your descent"
        rule = "A log tells where θ went. Select the right descent to see an update worked out."
    else:
        title, rule = "The start", rule_in_symbols(each.plan)
        rule += "\nTake a step to see it worked out." * each.cut
    return (
        title,
        rule,
        "\n".join(f"{name} = {number(float(value), 7)}" for name, value in named),
        f"J ({cost_name(frame.problem)}): {number(now.cost, 7)}",
    )


class Iterations(Panel):
    rest = 0.25

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._drawn: object = None
        self._table = TextTable("Iterations", text_columns=())
        self._table.horizontalHeader().setMinimumSectionSize(94)
        self._table.currentCellChanged.connect(self._seek)
        self._caption = plain_label(role="muted")
        copy = button("Copy these rows", self._copy, flat=True)
        copy.setObjectName("copy_iterations")
        self.setLayout(
            column(self._table, row(self._caption, None, copy), spacing=2, margins=(6, 3))
        )

    def draw(self, frame: Frame) -> None:
        page, table = frame.nearby, self._table
        table.blockSignals(True)
        if (page, frame.experiment.notation) != self._drawn:
            self._drawn = (page, frame.experiment.notation)
            rows = _rows(page) if page else []
            shown = [
                [str(s), *(number(v, 6) for v in values[: _MAX_ELEMENTS + 1])]
                for s, *values in rows
            ]
            table.fill(["Step", "Cost", *_symbols(frame)[:_MAX_ELEMENTS]], shown)
            self._caption.setText(f"Steps {rows[0][0]:,} to {rows[-1][0]:,}" if rows else "")
        if page and frame.selected:
            table.setCurrentCell(int(page.steps.searchsorted(frame.selected.now.step)), 0)
        table.blockSignals(False)

    def _seek(self, index: int) -> None:
        if index >= 0:
            self.workspace.look(step=self.workspace.tick_of(int(self._table.texts[index][0])))

    def _copy(self) -> None:
        frame = self.workspace.frame
        if frame.nearby:
            headings = ["step", "cost", *_symbols(frame)]
            QGuiApplication.clipboard().setText(as_tab_separated([headings, *_rows(frame.nearby)]))
            self.workspace.announced.emit("Copied the rows, with every digit.")


def _rows(page: Trace) -> list[list[float]]:
    columns = page.steps.tolist(), page.costs.tolist(), page.thetas.tolist()
    return [[step, cost, *theta] for step, cost, theta in zip(*columns, strict=True)]
