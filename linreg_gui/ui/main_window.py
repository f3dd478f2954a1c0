"""The main window: it lays the parts out, and applies the theme to them."""

import sys
from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QResizeEvent,
)
from PySide6.QtWidgets import QDialog, QMainWindow

from linreg_gui.files.os_text import os_text
from linreg_gui.ui.actions import Actions, on_trigger
from linreg_gui.ui.arrangement import Arrangement
from linreg_gui.ui.commands import Commands
from linreg_gui.ui.dialogs.launcher import Dialogs
from linreg_gui.ui.file_commands import FileCommands
from linreg_gui.ui.keyboard import KeySharing
from linreg_gui.ui.macos import MacMenus
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.sidebar import SIDEBAR_WIDTH
from linreg_gui.ui.style import RESOURCES, style_sheet
from linreg_gui.ui.teaching.commands import LessonCommands
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.preferences import Preferences
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_APPEARANCES = ("System", "Light", "Dark")
_LECTURE_ZOOMS = (1.3, 1.6, 1.9, 2.4, 3.0, 3.8)
_ZOOM_AT_720 = 1.4


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.player, self.runs = workspace, Player(workspace), RunEdits(workspace)
        self._preferences = Preferences()
        self._appearance = self._preferences.text("appearance", _APPEARANCES[0])
        self._may_close = self._keep_copy = self._stopped = False
        self.commands = actions = Actions(self)
        self.theme = self._chosen_theme()
        self.setStyleSheet(style_sheet(self.theme))
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)

        Commands(self, actions, workspace, self.player, self.runs)
        self.files = FileCommands(self, actions, workspace, self.player, self._preferences)
        self.lessons = LessonCommands(self, actions, workspace, self.player, self.files)
        dialogs = Dialogs(self, actions, workspace, self.files)
        self.lessons.web_page_wanted.connect(dialogs.export_web_page)
        KeySharing(self).escaped.connect(self._escape)
        actions.bind(quit=self.close, present=self._present, full_screen=self._toggle_full_screen)
        self._offer_appearances()
        if sys.platform == "darwin":
            MacMenus(self, actions)
        stored = self._preferences.text("sidebar_width", "")
        width = max(int(stored[:4]) if stored.isdecimal() else 0, SIDEBAR_WIDTH)
        self._parts = parts = Arrangement(
            self, workspace, self.theme, actions, self.player, self.runs, self.lessons, width
        )
        self.sidebar, self.readouts, self.plots = parts.sidebar, parts.readouts, parts.plots
        self.setCentralWidget(parts)
        self._restore_layout()
        self._name_window()
        workspace.edited.connect(self._name_window)
        workspace.saved.connect(self._name_window)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setFocus()

    def close_unasked(self) -> None:
        """Close without asking to save, as on Ctrl-C. The next launch offers unsaved work back."""
        self._may_close = self._keep_copy = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._stopped:
            return
        self.player.pause()
        self.files.saving.update_unsaved()
        if not (self._may_close or self.files.saving.safe_to_quit):
            event.ignore()
            self.files.saving.once_safe_to_quit(self._close_now)
            return
        self._stopped = True
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.workspace.close()
        self.files.recovery.close(keep=self._keep_copy)
        self._remember_layout()
        self.closed.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # The title bar's own button enters and leaves full screen too.
        if event.type() == QEvent.Type.WindowStateChange:
            self.commands["full_screen"].setChecked(self.isFullScreen())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.theme.presenting and self._chosen_theme() != self.theme:
            self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepted as a move, the cells or the file would vanish from where they came.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.files.take(event.mimeData())

    def _close_now(self) -> None:
        self._may_close = True
        self.close()

    def _restore_layout(self) -> None:
        stored = self._preferences
        if not self.restoreGeometry(stored.state("geometry")):
            self.resize(1280, 720)
            # With its title bar the window would hang off a screen that small.
            # Not self.screen(): PySide would destroy the screen along with this window.
            if QGuiApplication.primaryScreen().availableSize().height() < 760:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if plots := stored.state("plots"):
            self.plots.restore_state(plots)
        self.sidebar.more.unfold(stored.text("more", "") == "open")

    def _remember_layout(self) -> None:
        stored = self._preferences
        stored.remember("geometry", self.saveGeometry())
        stored.remember("more", "open" if self.sidebar.more.heading.isChecked() else "")
        stored.remember("sidebar_width", str(self._parts.sidebar_width))
        if not self.theme.presenting:
            stored.remember("plots", self.plots.save_state())

    def _name_window(self) -> None:
        document = self.workspace.document
        name = document.origin.file.name if document.origin.file else document.version.name
        # Qt takes [*] for the place of its unsaved mark, unless it is doubled.
        self.setWindowTitle(f"{os_text(name).replace('[*]', '[*][*]')}[*] — linreg-gui")
        self.setWindowModified(document.at_risk)

    def _offer_appearances(self) -> None:
        group = QActionGroup(self)
        for name in _APPEARANCES:
            action = group.addAction(self.commands.menus["appearance"].addAction(name))
            action.setObjectName(f"appearance_{name.lower()}")
            action.setCheckable(True)
            action.setChecked(name == self._appearance)
            on_trigger(action, partial(self._choose_appearance, name))

    def _choose_appearance(self, name: str) -> None:
        self._appearance = name
        self._preferences.remember("appearance", name)
        self._apply_theme()

    def _chosen_theme(self) -> Theme:
        dark = {"Light": False, "Dark": True}.get(self._appearance, Theme.of_system().dark)
        if not self.commands["present"].isChecked():
            return Theme(dark)
        # A projector's picture is as large whatever its pixels, so the type follows the window.
        size = min(self.width() / 1280, self.height() / 720)
        zoom = max((each for each in _LECTURE_ZOOMS if each <= _ZOOM_AT_720 * size), default=1.2)
        return Theme(dark, presenting=True, enlargement=zoom)

    def _apply_theme(self) -> None:
        if (theme := self._chosen_theme()) != self.theme:
            self.theme = theme
            self.workspace.jobs.start_in_turns("", self._restyle(), lambda _: None)

    def _restyle(self) -> Generator[float, None, None]:
        """In turns, since each part is slow. Nothing is painted until all of them are done."""
        self.setUpdatesEnabled(False)
        try:
            # Qt takes longer to replace a sheet than to remove one and apply another.
            self.setStyleSheet("")
            yield 0.0
            self.setStyleSheet(style_sheet(self.theme))
            yield 0.0
            self._parts.set_theme(self.theme)
            for dialog in self.findChildren(QDialog):
                for panel in dialog.findChildren(Panel):
                    panel.set_theme(self.theme)
            yield 0.0
        finally:
            self.setUpdatesEnabled(True)

    def _present(self) -> None:
        self._apply_theme()
        way_out = "Press Esc to leave lecture mode."
        self.workspace.announced.emit(way_out if self.theme.presenting else "")

    def _escape(self) -> None:
        """Leave whatever hides the usual window."""
        modes = [self.commands[name] for name in ("present", "full_screen")]
        if not any(mode.isChecked() for mode in modes):
            self.workspace.look(filling=None)
        for mode in filter(QAction.isChecked, modes):
            mode.trigger()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
