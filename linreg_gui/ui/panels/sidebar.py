"""The column of controls on the left."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.lesson.freedoms import FREEDOMS
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.data import DataPanel
from linreg_gui.ui.panels.finding import SelectedFinding
from linreg_gui.ui.panels.hyperparameters import Hyperparameters
from linreg_gui.ui.panels.more import More
from linreg_gui.ui.panels.panel import FoldingSection
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

SIDEBAR_WIDTH = 280
_ROOM_FOR_THE_SLIDER = 58


def freed_settings(experiment: Experiment) -> list[str]:
    """The chief settings that the goal on show, if there is one, lets a student change."""
    question = experiment.lesson.page.question if experiment.lesson else None
    free = question.free if isinstance(question, Goal) else ()
    return [FREEDOMS[name].settings[0] for name in free]


class Sidebar(QScrollArea):
    def __init__(
        self, workspace: Workspace, theme: Theme, runs: RunEdits, actions: Actions, examples: QMenu
    ) -> None:
        super().__init__(widgetResizable=True)
        self._workspace = workspace
        self._finding = SelectedFinding(workspace)
        self._finding.changed.connect(self._reveal_finding)
        self._words: object = False
        self._needed: list[QWidget] = []
        """The controls that the page's goal frees, kept in view until the user scrolls."""
        self._opened_more = False
        self._data = FoldingSection("Data", DataPanel(workspace, theme, actions, examples))
        rates = FoldingSection("Hyperparameters", Hyperparameters(workspace, theme, runs, actions))
        more = More(workspace, theme, runs, actions)
        self.more = FoldingSection("More", more, open=False)
        # Its size is known only once it has been laid out.
        self._laid_out = QTimer(self, singleShot=True, interval=30)
        self._laid_out.timeout.connect(self._reveal_more)
        more.regrouped.connect(self._reveal_more_soon)
        self.more.heading.clicked.connect(self._reveal_more_soon)
        self._settled = QTimer(self, singleShot=True, interval=30)
        self._settled.timeout.connect(self._reveal_needed)
        self.verticalScrollBar().actionTriggered.connect(self._forget_needed)
        content = QWidget()
        content.setObjectName("sidebar")
        sections = self._finding, self._data, rates, self.more
        content.setLayout(column(*sections, None, spacing=10, margins=(10, 8)))
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(SIDEBAR_WIDTH)
        workspace.edited.connect(self._make_room_for_words)
        self._make_room_for_words()
        self._finding.follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._needed:
            self._settled.start()

    def _reveal_finding(self) -> None:
        if self._finding.wording:
            self.verticalScrollBar().setValue(0)

    def _reveal_more_soon(self) -> None:
        self._forget_needed()
        self._laid_out.start()

    def _reveal_more(self) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(self.more.y(), bar.maximum()))

    def _make_room_for_words(self) -> None:
        """A lesson or a note has chosen its data, and its words need the room."""
        experiment, identity = self._workspace.experiment, self._workspace.document.origin.identity
        worded = bool(experiment.note or experiment.lesson)
        page = experiment.lesson.current if experiment.lesson else None
        if (words := worded and (identity, page)) != self._words:
            self._words = words
            self._data.unfold(not worded)
            self.verticalScrollBar().setValue(0)
            self._open_at(freed_settings(experiment))

    def _open_at(self, settings: list[str]) -> None:
        if self._opened_more:
            self.more.unfold(False)
        was_open = self.more.heading.isChecked()
        controls = (self.findChild(QWidget, name) for name in settings)
        needed = [control for control in controls if control]
        for section in self.findChildren(FoldingSection) if needed else ():
            if section.isAncestorOf(needed[0]) and not section.heading.isChecked():
                section.heading.click()
        self._opened_more = self.more.heading.isChecked() and not was_open
        self._needed = needed
        self._laid_out.stop()
        self._settled.start()

    def _reveal_needed(self) -> None:
        # The first matters most, so it is scrolled to last.
        for control in filter(QWidget.isVisible, reversed(self._needed)):
            self.ensureWidgetVisible(control, 0, _ROOM_FOR_THE_SLIDER)

    def _forget_needed(self) -> None:
        self._needed = []
