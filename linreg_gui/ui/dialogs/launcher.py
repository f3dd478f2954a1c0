"""Open each dialog from its command. None is imported until then, which keeps launch quick."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from linreg_gui.ui.actions import Actions
from linreg_gui.ui.dialogs.asking import TextDialog, bring_forward
from linreg_gui.ui.file_commands import FileCommands
from linreg_gui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from linreg_gui.ui.dialogs.check import CheckDialog
    from linreg_gui.ui.export.dialog import ExportDialog


class Dialogs(QObject):
    def __init__(
        self, window: QWidget, actions: Actions, workspace: Workspace, files: FileCommands
    ) -> None:
        super().__init__(window)
        self._window, self._actions = window, actions
        self._workspace, self._files = workspace, files
        self._identity = workspace.document.origin.identity
        workspace.edited.connect(self._close_outdated)
        files.check_wanted.connect(self._check_log)
        actions.bind(
            check=lambda: bring_forward(self._check),
            edit_note=self._edit_note,
            table=lambda: bring_forward(self._table),
            generate=lambda: bring_forward(self._generator),
            export=lambda: bring_forward(self._export),
            mathematics=lambda: bring_forward(self._mathematics),
            guide=self._guide,
            desktop=self._desktop,
            about=self._about,
        )

    def export_web_page(self) -> None:
        bring_forward(self._export)
        self._export.choose("Web page")

    @cached_property
    def _table(self) -> QDialog:
        from linreg_gui.ui.dialogs.table import TableDialog

        return self._sharing_keys(TableDialog(self._window, self._workspace))

    @cached_property
    def _generator(self) -> QDialog:
        from linreg_gui.ui.dialogs.generator import GeneratorDialog

        return self._sharing_keys(GeneratorDialog(self._window, self._workspace, self._files))

    @cached_property
    def _mathematics(self) -> QDialog:
        from linreg_gui.ui.dialogs.maths import MathsDialog

        dialog = self._sharing_keys(MathsDialog(self._window, self._workspace))
        playback = ("play", "step", "step_back", "restart", "finish", "next_run", "hide_answers")
        dialog.addActions([self._actions[name] for name in playback])
        return dialog

    @cached_property
    def _export(self) -> "ExportDialog":
        from linreg_gui.ui.export.dialog import ExportDialog

        return ExportDialog(self._workspace, self._window)

    @cached_property
    def _check(self) -> "CheckDialog":
        from linreg_gui.ui.dialogs.check import CheckDialog

        return CheckDialog(self._window, self._workspace)

    def _check_log(self, source: Path | bytes | str) -> None:
        self._check.take(source)
        bring_forward(self._check)
        self._check.check()

    def _sharing_keys(self, dialog: QDialog) -> QDialog:
        dialog.addActions([self._actions[name] for name in ("undo", "redo", "save")])
        return dialog

    def _edit_note(self) -> None:
        from linreg_gui.ui.dialogs.note import NoteDialog

        showing = next((d for d in self._window.findChildren(NoteDialog) if d.isVisible()), None)
        bring_forward(showing or self._sharing_keys(NoteDialog(self._window, self._workspace)))

    def _close_outdated(self) -> None:
        """Close the dialogs about an earlier experiment, so that they cannot edit this one."""
        identity = self._workspace.document.origin.identity
        if identity != self._identity:
            self._identity = identity
            for dialog in self._window.findChildren(TextDialog):
                dialog.close()

    def _guide(self) -> None:
        from linreg_gui.ui.dialogs.pages import show_guide

        show_guide(self._window)

    def _desktop(self) -> None:
        from linreg_gui.ui.dialogs.desktop import offer_desktop

        offer_desktop(self._window, self._workspace)

    def _about(self) -> None:
        from linreg_gui.ui.dialogs.pages import show_about

        show_about(self._window)
