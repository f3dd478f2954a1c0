"""Where the parts of the window stand: at a desk, in a lesson and in a lecture."""

from PySide6.QtWidgets import QSplitter, QWidget

from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import column
from linreg_gui.ui.panels.caution import CautionPanel
from linreg_gui.ui.panels.finding import LectureFinding
from linreg_gui.ui.panels.hyperparameters import LectureRate
from linreg_gui.ui.panels.message_bar import MessageBar
from linreg_gui.ui.panels.note import Note
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.panels.readouts import Readouts
from linreg_gui.ui.panels.sidebar import Sidebar, freed_settings
from linreg_gui.ui.panels.transport import Transport
from linreg_gui.ui.plots.area import PlotArea
from linreg_gui.ui.teaching.commands import LessonCommands
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.run_edits import RunEdits
from linreg_gui.workspace.workspace import Workspace

_LESSON_WIDTH = 340
_LECTURE_SHARE = 0.29
_LEAST_SIDEBAR_HEIGHT = 150
"""Enough for α and its slider, however much the words need."""


class Arrangement(QSplitter):
    """The words stand above the sidebar and never scroll with it.

    A lecture has α in the sidebar's place. With no words, α and the caution go under the plots.
    """

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        theme: Theme,
        actions: Actions,
        player: Player,
        runs: RunEdits,
        lessons: LessonCommands,
        sidebar_width: int,
    ) -> None:
        # Given to the window later, every part would have the style sheet applied again.
        super().__init__(window, childrenCollapsible=False, handleWidth=1)
        self._workspace, self._theme, self._runs, self._lessons = workspace, theme, runs, lessons
        self._arranged: object = None
        self._placed: object = None
        self._desk_width, self._plain = sidebar_width, False
        self._lesson_panel: QWidget | None = None
        self._rate: LectureRate | None = None
        self._finding: LectureFinding | None = None
        self._note = Note()
        self.sidebar = Sidebar(workspace, theme, runs, actions, actions.menus["examples"])
        self.sidebar.setMinimumHeight(_LEAST_SIDEBAR_HEIGHT)
        self._caution = CautionPanel(workspace, theme)
        self._side = column(self._note, self.sidebar, self._caution, spacing=0)
        self._side.setStretchFactor(self.sidebar, 1)
        self.readouts = Readouts(workspace, theme, actions)
        self.plots = PlotArea(workspace, theme, self.readouts)
        transport = Transport(workspace, theme, player, actions)
        self._stage = column(self.plots, MessageBar(workspace, theme, runs), transport, spacing=0)
        self._stage.setStretch(0, 1)
        self._left, right = QWidget(), QWidget()
        right.setObjectName("stage")
        for part, layout in ((self._left, self._side), (right, self._stage)):
            part.setLayout(layout)
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        workspace.edited.connect(self._arrange)
        self._arrange()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._arrange()
        self.plots.set_theme(theme)
        for panel in self.findChildren(Panel):
            panel.set_theme(theme)

    @property
    def sidebar_width(self) -> int:
        """As the user left it, before any lesson or lecture."""
        return self.sizes()[0] if self._plain and self.isVisible() else self._desk_width

    def _arrange(self) -> None:
        experiment = self._workspace.experiment
        self._note.show_note(experiment.note)
        has_lesson = experiment.lesson is not None
        has_words = has_lesson or bool(experiment.note.strip()) or experiment.has_log
        self._rearrange(has_lesson, has_words)
        self._place_finding()
        self._place_rate(under_plots=self._theme.presenting and not has_words)

    def _rearrange(self, has_lesson: bool, has_words: bool) -> None:
        theme = self._theme
        if (has_lesson, has_words, theme) == self._arranged:
            return
        self._arranged = has_lesson, has_words, theme
        self._desk_width, self._plain = self.sidebar_width, not (has_lesson or theme.presenting)
        if has_lesson and not self._lesson_panel:
            self._lesson_panel = self._lessons.panel
            self._side.insertWidget(0, self._lesson_panel)
        if self._lesson_panel:
            self._lesson_panel.setVisible(has_lesson)
            self._lessons.panel.set_theme(theme)
        self._note.set_theme(theme)
        self.sidebar.setVisible(not theme.presenting)
        self._left.setVisible(has_words or not theme.presenting)
        if theme.presenting:
            self._set_width(round(_LECTURE_SHARE * self.width()))
        else:
            self._set_width(max(self._desk_width, _LESSON_WIDTH * has_lesson))

    def _place_finding(self) -> None:
        """A lecture has no sidebar to hold what the check of a log found."""
        if self._theme.presenting and self._workspace.experiment.has_log and not self._finding:
            self._finding = LectureFinding(self._workspace)
            self._side.insertWidget(self._side.indexOf(self.sidebar), self._finding)
        if self._finding:
            self._finding.set_theme(self._theme)

    def _place_rate(self, under_plots: bool) -> None:
        theme = self._theme
        names = freed_settings(self._workspace.experiment) if theme.presenting else []
        if (under_plots, names, theme) == self._placed:
            return
        self._placed = under_plots, names, theme
        if self._rate:
            self._rate.hide()
            self._rate.deleteLater()
            self._rate = None
        holder = self._stage if under_plots else self._side
        if holder.indexOf(self._caution) < 0:
            holder.insertWidget(1 if under_plots else -1, self._caution)
        if theme.presenting:
            self._rate = LectureRate(self._workspace, theme, self._runs, names, wide=under_plots)
            holder.insertWidget(holder.indexOf(self._caution), self._rate)

    def _set_width(self, width: int) -> None:
        self.setSizes([width, max(self.width() - self.handleWidth() - width, width)])
