"""Where the data come from, and which columns are fitted."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from linreg_gui.data.column_facts import is_numeric
from linreg_gui.data.parsing import column_for
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.column_menu import MENU_HINT, show_column_menu
from linreg_gui.ui.panels.feature_list import FeatureList
from linreg_gui.ui.panels.offers import Offers, plain_notices
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import as_caption, as_markup, paragraph, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.column_edits import choose_features, choose_target
from linreg_gui.workspace.workspace import Workspace

_EASILY_UNTICKED = 3
_NOTICE_LENGTH = 200


class DataPanel(Panel):
    def __init__(
        self, workspace: Workspace, theme: Theme, actions: Actions, examples: QMenu
    ) -> None:
        super().__init__(workspace, theme)
        self._drawn: object = None
        self._source = QPushButton()
        self._source.setAccessibleName("Examples")
        self._source.setProperty("role", "chooser")
        self._source.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._source.setMenu(examples)
        self._target = Chooser("Target")
        self._target.setObjectName("target")
        self._target.activated.connect(self._choose_target)
        self._target.setToolTip(MENU_HINT)
        self._target.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._target.customContextMenuRequested.connect(self._show_target_menu)
        self._features = FeatureList()
        self._features.ticked.connect(self._choose_features)
        self._features.menu_wanted.connect(self._show_menu)
        self._rows = plain_label(role="muted", wrap=True)
        self._rows.setObjectName("rows")
        self._notices = paragraph("notices", "muted")
        self._reading = button("Reading options…", actions["reading"], flat=True)
        self._clear = button("Untick all", self._features.untick_all, flat=True)
        counts = row(self._rows, self._clear)
        counts.setStretch(0, 1)
        source = row(self._source, button("Open…", actions["open"]))
        target = row(plain_label("Predict"), self._target, plain_label("from"))
        source.setStretch(0, 1)
        target.setStretch(1, 1)
        links = row(button("Table…", actions["table"], flat=True), self._reading, None)
        self._offers = offers = Offers(workspace)
        chosen = target, offers.guess, self._features, offers.fallback
        left_out = offers.left_out, offers.unsuitable, counts, offers.costly
        self.setLayout(column(source, *chosen, *left_out, self._notices, links))
        workspace.refused.connect(self._restore)

    def draw(self, frame: Frame) -> None:
        # By the switch, since a notice that came and went in play would move the controls.
        hides = frame.view.hide_answers
        if (frame.problem, hides, self.theme) == self._drawn:
            return
        self._drawn = (frame.problem, hides, self.theme)
        dataset, table = frame.problem.dataset, frame.experiment.table
        self._name_source()
        self._source.setToolTip(as_markup(table.credit or table.name))
        numeric = [c.name for c in (*table.columns, dataset.target) if is_numeric(c)]
        self._target.offer({name: name for name in numeric}, dataset.target.name)
        self._features.show_choice(dataset, self.workspace.document.origin.identity, self.theme)
        self._clear.setVisible(len(dataset.chosen) > _EASILY_UNTICKED)
        parts = [dataset.row_counts]
        reading = self.workspace.document.origin.reading
        if reading and len(reading.sheets) > 1:
            parts.insert(0, f"Sheet “{reading.understood.sheet}”")
        self._rows.setText(", ".join(parts))
        self._offers.draw(frame.problem)
        notices = " ".join(plain_notices(frame.problem, hides))
        cut = "…" if len(notices) > _NOTICE_LENGTH else ""
        self._notices.setText(notices[:_NOTICE_LENGTH] + cut)
        self._notices.setToolTip(as_markup(notices) if cut else "")
        self._notices.setVisible(bool(notices))
        self._reading.setVisible(self.workspace.document.origin.source is not None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_source()

    def _name_source(self) -> None:
        name, room = self.workspace.frame.experiment.table.name, self._source.width() - 30
        self._source.setText(
            " "
            + as_caption(
                self._source.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
            )
        )

    def _show_menu(self, name: str, at: QPoint) -> None:
        show_column_menu(self, self.workspace, name, at)

    def _show_target_menu(self, at: QPoint) -> None:
        self._show_menu(self._target.chosen, self._target.mapToGlobal(at))

    def _restore(self) -> None:
        self._drawn = None
        self.redraw()

    def _choose_target(self) -> None:
        table = self.workspace.frame.experiment.table
        choose_target(self.workspace, column_for(table, self._target.chosen))

    def _choose_features(self, features: list[str]) -> None:
        # Unticking the last feature is a step towards ticking another, so it waits for that.
        if features:
            choose_features(self.workspace, features, self._target.chosen)
        else:
            self._drawn = None
            self.workspace.announced.emit("Tick at least one column to predict from.")
