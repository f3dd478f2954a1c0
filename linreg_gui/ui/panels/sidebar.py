"""The column of controls on the left."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.data import DataPanel
from linreg_gui.ui.panels.finding import FindingCard
from linreg_gui.ui.panels.hyperparameters import Hyperparameters
from linreg_gui.ui.panels.more import More
from linreg_gui.ui.panels.note import Note
from linreg_gui.ui.panels.panel import FoldingSection
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

SIDEBAR_WIDTH = 280


class Sidebar(QScrollArea):
    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions, examples: QMenu
    ) -> None:
        super().__init__(widgetResizable=True)
        self._workspace = workspace
        self._finding = FindingCard()
        self._note, self._text = Note(), ""
        self._data = FoldingSection("Data", DataPanel(workspace, theme, actions, examples))
        rates = FoldingSection("Hyperparameters", Hyperparameters(workspace, theme, runs, actions))
        more = More(workspace, theme, runs, actions)
        self.more = FoldingSection("More", more, open=False)
        # Its size is known only once it has been laid out.
        self._laid_out = QTimer(self, singleShot=True, interval=30)
        self._laid_out.timeout.connect(self._reveal_more)
        more.regrouped.connect(self._reveal_more_soon)
        self.more.heading.clicked.connect(self._reveal_more_soon)
        content = QWidget()
        content.setObjectName("sidebar")
        sections = self._finding, self._note, self._data, rates, self.more
        content.setLayout(column(*sections, None, spacing=10, margins=(10, 8)))
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(SIDEBAR_WIDTH)
        self._note.hide()
        workspace.edited.connect(self._show_note)
        workspace.edited.connect(self._show_finding)
        workspace.looked.connect(self._show_finding)
        self._show_note()
        self._show_finding()

    def _show_finding(self) -> None:
        log = None if self._workspace.view.hide_answers else self._workspace.selected_log
        if log and log.wording is not self._finding.wording:
            self.verticalScrollBar().setValue(0)
        self._finding.show_finding(log.wording if log else None)

    def _reveal_more_soon(self) -> None:
        self._laid_out.start()

    def _reveal_more(self) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(self.more.y(), bar.maximum()))

    def _show_note(self) -> None:
        note = self._workspace.experiment.note
        if note != self._text:
            self._text = note
            self._note.show_note(note)
            # A lesson has chosen its data, and its words need the room.
            self._data.unfold(not note)
            self.verticalScrollBar().setValue(0)
