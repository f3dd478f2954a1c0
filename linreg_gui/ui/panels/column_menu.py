"""A column's menu: what can be derived from it, as a feature or as the target."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.basics.errors import InputError
from linreg_gui.data.column_facts import is_category
from linreg_gui.data.derived import FUNCTIONS, can_apply, gives_away, inputs_of
from linreg_gui.data.parsing import column_for
from linreg_gui.data.table import Column
from linreg_gui.ui.dialogs.asking import ask_for_text
from linreg_gui.ui.text import as_caption
from linreg_gui.workspace.column_edits import choose_features, choose_target
from linreg_gui.workspace.workspace import Workspace

MENU_HINT = "Right-click for log, sqrt, a product or a category."


def show_column_menu(parent: QWidget, workspace: Workspace, name: str, at: QPoint) -> None:
    """`at` is a place on the screen."""
    dataset = workspace.frame.problem.dataset
    table, target = dataset.table, dataset.target
    try:
        column = column_for(table, name)
    except InputError:
        return  # The list that was clicked has yet to catch up with an edit.
    menu = QMenu(parent)
    menu.setObjectName("column_menu")
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    predict, add = partial(_predict, workspace), partial(_add, workspace)

    def offer(within: QMenu, caption: str, does: Callable[..., None], *given: object) -> None:
        within.addAction(as_caption(caption)).triggered.connect(lambda: attempt(does, *given))

    def attempt(does: Callable[..., None], *given: object) -> bool:
        try:
            does(*given)
        except InputError as error:
            workspace.refused.emit(error)
            return False
        return True

    def ask(title: str, use: Callable[[str], None], text: str = name) -> None:
        def answered(typed: str) -> None:
            if not attempt(use, typed):
                ask(title, use, typed)

        label = "A column, log(a), sqrt(a), a*b or category(a)"
        ask_for_text(parent.window(), title, label, text, answered)

    if gives_away(column, target):
        source = inputs_of([target])[0] if len(inputs_of([target])) == 1 else target
        forms = [f"{f}({source.name})" for f in ("log", "sqrt") if can_apply(f, source)]
        for form in (form for form in [source.name, *forms] if form != target.name):
            offer(menu, f"Predict {form}", predict, form)
    else:
        for form in (f"{f}({name})" for f in FUNCTIONS if can_apply(f, column)):
            offer(menu, f"Use {form}", add, form, (), name)
        others = [c for c in (*table.columns, *dataset.chosen) if _can_multiply(c, target)]
        if column in others and len(set(others)) > 1:
            times = menu.addMenu("Multiply by")
            times.setStyleSheet("QMenu { menu-scrollable: 1; }")
            for other in (c.name for c in dict.fromkeys(others) if c is not column):
                offer(times, other, add, f"({name})*({other})", (name, other))
    menu.addSeparator()
    offer(menu, "Type a feature…", ask, "Add a feature", add)
    offer(menu, "Type a target…", ask, "Predict", predict, target.name)
    menu.popup(at)


def _can_multiply(column: Column, target: Column) -> bool:
    return (column.kind != "text" or is_category(column)) and not gives_away(column, target)


def _add(
    workspace: Workspace, formula: str, along_with: tuple[str, ...] = (), instead_of: str = ""
) -> None:
    dataset = workspace.frame.problem.dataset
    new = column_for(dataset.table, formula).name
    names = [new if c.name == instead_of else c.name for c in dataset.chosen]
    choose_features(workspace, [*dict.fromkeys([*names, *along_with, new])], dataset.target.name)


def _predict(workspace: Workspace, formula: str) -> None:
    choose_target(workspace, column_for(workspace.frame.experiment.table, formula))
