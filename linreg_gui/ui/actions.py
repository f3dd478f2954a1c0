"""Every command of the window, with its menu and its shortcut."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linreg_gui.ui.keyboard import finish_typing


class Command(NamedTuple):
    name: str
    """Its `objectName`."""
    text: str
    shortcut: str = ""
    checkable: bool = False


class Submenu(NamedTuple):
    name: str
    text: str


_MENUS: Mapping[Submenu, tuple[Command | Submenu | None, ...]] = {
    Submenu("file", "&File"): (
        Command("open", "&Open…", "Ctrl+O"),
        Command("open_with_options", "Open with Reading O&ptions…"),
        Submenu("recent", "Open &Recent"),
        Submenu("examples", "E&xamples"),
        Command("generate", "&Generate Data…", "Ctrl+G"),
        None,
        Command("save", "&Save Experiment", "Ctrl+S"),
        Command("save_as", "Save Experiment &As…", "Ctrl+Shift+S"),
        Command("export", "&Export…", "Ctrl+E"),
        None,
        Command("hand_out", "&Hand Out the Lesson…"),
        Command("lesson_as_page", "Export the Lesson as a &Web Page…"),
        Command("leave_lesson", "&Leave the Lesson"),
        None,
        Command("quit", "&Quit", "Ctrl+Q"),
    ),
    Submenu("edit", "&Edit"): (
        Command("undo", "&Undo", "Ctrl+Z"),
        Command("redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y"),
        None,
        Command("copy_parameters", "&Copy Parameters", "Ctrl+Shift+C"),
        Command("paste", "&Paste Table", "Ctrl+V"),
        None,
        Command("table", "&Table…", "Ctrl+T"),
        Command("reading", "Reading &Options…"),
        Command("edit_note", "&Note…"),
        Command("edit_lesson", "Write a &Lesson…"),
    ),
    Submenu("run", "&Run"): (
        Command("play", "&Play or Pause", "Space", checkable=True),
        Command("step", "&Step", "Right"),
        Command("step_back", "Step &Back", "Left"),
        Command("restart", "&Restart", "Home"),
        Command("finish", "Go to the &End", "End"),
        None,
        Command("lower_rate", "&Lower α", "["),
        Command("raise_rate", "&Higher α", "]"),
        None,
        Command("sweep", "&Compare Rates", "Ctrl+R"),
        Command("compare_methods", "Compare &Methods"),
        Command("compare_batches", "Compare Ba&tch Sizes"),
        Command("compare_degrees", "Compare De&grees"),
        Command("compare_losses", "Compare L&osses"),
        Command("compare_scalings", "Compare Ra&w and Normalized"),
        None,
        Command("check", "Check My &Descent…", "Ctrl+K"),
        None,
        Command("add_run", "&Add a Run", "Ctrl+D"),
        Command("branch", "Continue &from Here…", "Ctrl+B"),
        Command("remove_run", "Remo&ve the Run", "Ctrl+Shift+D"),
        Command("next_run", "Select the &Next Run", "N"),
    ),
    Submenu("view", "&View"): (
        Command("next_page", "&Next Page", "PgDown"),
        Command("previous_page", "&Previous Page", "PgUp"),
        Command("answer", "Go to the &Question", "A"),
        Command("restart_page", "Start the Pa&ge Again"),
        Command("restart_lesson", "Start the L&esson Again"),
        Command("hide_answers", "&Hide the Answers", "Ctrl+Shift+H", checkable=True),
        None,
        Command("side_by_side", "&Side by Side", "Ctrl+L", checkable=True),
        Command("fill_fit", "Fill with the &Fit", "Ctrl+1", checkable=True),
        Command("fill_surface", "Fill with the &Contours", "Ctrl+2", checkable=True),
        Command("fill_curve", "Fill with the Cost C&urve", "Ctrl+3", checkable=True),
        Command("mathematics", "The &Mathematics…", "Ctrl+4"),
        None,
        Command("present", "&Lecture Mode", "F5", checkable=True),
        Command("full_screen", "Full Sc&reen", "F11", checkable=True),
        Submenu("appearance", "&Appearance"),
    ),
    Submenu("lessons", "&Lessons"): (),
    Submenu("help", "&Help"): (
        Command("guide", "&Quick Guide", "F1"),
        Command("desktop", "Add to A&pplications…"),
        Command("about", "&About linreg-gui"),
    ),
}


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self.menus: dict[str, QMenu] = {}
        self._window = window
        self._actions: dict[str, QAction] = {}
        for top, entries in _MENUS.items():
            window.menuBar().addMenu(menu := self._menu(top))
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, Submenu):
                    menu.addMenu(self._menu(entry))
                else:
                    menu.addAction(self._action(entry))

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, **handlers: Callable[[], object]) -> None:
        for name, handler in handlers.items():
            on_trigger(self[name], handler)

    def _menu(self, entry: Submenu) -> QMenu:
        self.menus[entry.name] = menu = QMenu(entry.text, self._window, toolTipsVisible=False)
        menu.setObjectName(entry.name)
        return menu

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checkable)
        action.setObjectName(command.name)
        if command.shortcut:
            action.setShortcuts(QKeySequence.listFromString(command.shortcut))
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{action.iconText()} ({keys})")
        self._actions[command.name] = action
        return action


def on_trigger(action: QAction, handler: Callable[[], object]) -> None:
    def triggered() -> None:
        finish_typing()
        handler()

    action.triggered.connect(triggered)
