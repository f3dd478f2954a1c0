"""Help ▸ Add to Applications: `linreg-gui desktop`, for those with no terminal."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import InputError
from linreg_gui.ui import desktop
from linreg_gui.ui.dialogs.asking import ask
from linreg_gui.workspace.workspace import Workspace


def offer_desktop(window: QWidget, workspace: Workspace) -> None:
    def carry_out(change: Callable[[], str]) -> None:
        try:
            workspace.announced.emit(change())
        except InputError as error:
            workspace.refused.emit(error)

    ask(
        window,
        f"Add linreg-gui to {desktop.PLACE}?",
        "A double-click on a .linreg file will then open it. This is for your account alone, and "
        "Remove undoes it. If you move the program, add it again.",
        {
            "Add": partial(carry_out, desktop.add),
            "Remove": partial(carry_out, desktop.remove),
            "Cancel": None,
        },
    )
