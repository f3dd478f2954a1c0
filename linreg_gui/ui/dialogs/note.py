"""Edit the note. Each key edits the experiment at once, so closing the dialog loses nothing."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from linreg_gui.ui.dialogs.asking import TextDialog
from linreg_gui.workspace.document import Version
from linreg_gui.workspace.workspace import Workspace

_LABEL = (
    "Words to show beside the plots. A short first paragraph is the title.\n"
    r"LaTeX is typeset: $\alpha$ within a line, and $$J(\theta)$$ on a line of its own."
)


class NoteDialog(TextDialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, "Note", _LABEL, "")
        self._workspace = workspace
        self._before = workspace.experiment.note
        self._typed: Version | None = None
        self.setOption(self.InputDialogOption.UsePlainTextEditForTextInput)
        self.setTextValue(self._before)
        for editor in self.findChildren(QPlainTextEdit):
            editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.WidgetWidth)
            editor.setTabChangesFocus(True)
        self.textValueChanged.connect(self._type)
        self.rejected.connect(self._take_back)
        workspace.edited.connect(self._follow_undo)

    def enter(self) -> None:
        """Do nothing: the text is in the experiment already, and the dialog stays open."""

    def closeEvent(self, event: QCloseEvent) -> None:
        # Only Cancel and Escape give up the text.
        self.accept()

    def _type(self, note: str) -> None:
        workspace = self._workspace
        if note != workspace.experiment.note:
            amend = workspace.document.version is self._typed
            workspace.edit(lambda experiment: experiment.with_note(note), amend=amend)
            self._typed = workspace.document.version

    def _take_back(self) -> None:
        self._workspace.edit(lambda experiment: experiment.with_note(self._before))

    def _follow_undo(self) -> None:
        if (note := self._workspace.experiment.note) != self.textValue():
            with QSignalBlocker(self):
                self.setTextValue(note)
