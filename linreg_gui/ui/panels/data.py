"""Where the data come from, and which columns are fitted."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QPushButton,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
)

from linreg_gui.basics.notation import counted
from linreg_gui.data.column_facts import is_numeric
from linreg_gui.data.dataset import Dataset
from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.fields import Chooser
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.offers import Offers, choose_features, plain_notices
from linreg_gui.ui.panels.panel import Panel
from linreg_gui.ui.text import as_caption, as_markup, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace

_LISTED_ROWS = 5
_EASILY_UNTICKED = 3
_NOTICE_LENGTH = 200
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class DataPanel(Panel):
    def __init__(
        self, workspace: Workspace, theme: Theme, actions: Actions, examples: QMenu
    ) -> None:
        super().__init__(workspace, theme)
        self._drawn: object = None
        self._listed: object = None
        self._source = QPushButton()
        self._source.setAccessibleName("Examples")
        self._source.setProperty("role", "chooser")
        self._source.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._source.setMenu(examples)
        self._target = Chooser("Target")
        self._target.setObjectName("target")
        self._target.activated.connect(self._choose_target)
        self._features = QTreeWidget(columnCount=2)
        self._features.setHeaderHidden(True)
        self._features.setRootIsDecorated(False)
        self._features.setObjectName("features")
        self._features.setAccessibleName("Features")
        self._features.setUniformRowHeights(True)
        self._features.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._features.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._features.header().setStretchLastSection(False)
        self._features.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._features.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._features.itemChanged.connect(self._choose_features)
        self._rows = plain_label(role="muted", wrap=True)
        self._rows.setObjectName("rows")
        self._notices = plain_label(role="muted", wrap=True)
        self._notices.setObjectName("notices")
        self._notices.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._reading = button("Reading options…", actions["reading"], flat=True)
        self._clear = button("Untick all", self._untick_all, flat=True)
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
        if (frame.problem, self.theme) == self._drawn:
            return
        self._drawn = (frame.problem, self.theme)
        dataset, table = frame.problem.dataset, frame.experiment.table
        self._name_source()
        self._source.setToolTip(as_markup(table.credit or table.name))
        numeric = [c.name for c in table.columns if is_numeric(c)]
        self._target.offer({name: name for name in numeric}, dataset.target.name)
        self._list_features(dataset)
        self._clear.setVisible(len(dataset.features) > _EASILY_UNTICKED)
        parts = [f"{counted(dataset.rows_used, 'row')} used"]
        parts += [f"{len(dataset.holdout):,} held out"] if dataset.holdout else []
        parts += [f"{len(dataset.skipped):,} skipped"] if len(dataset.skipped) else []
        reading = self.workspace.document.origin.reading
        if reading and len(reading.sheets) > 1:
            parts.insert(0, f"Sheet “{reading.understood.sheet}”")
        self._rows.setText(", ".join(parts))
        self._offers.draw(frame.problem)
        notices = " ".join(plain_notices(frame.problem))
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

    def _list_features(self, dataset: Dataset) -> None:
        tree = self._features
        others = [c for c in dataset.table.columns if c is not dataset.target]
        listed = ([(c.name, c.kind) for c in others], self.theme)
        tree.blockSignals(True)
        if listed != self._listed:
            self._listed = listed
            tree.clear()
            for each in others:
                item = QTreeWidgetItem(tree, [each.name, each.kind])
                item.setToolTip(0, as_markup(each.name))
                item.setForeground(1, self.theme.muted)
                item.setFont(1, Theme().font(11))
        for item, each in zip(self._items(), others, strict=True):
            item.setCheckState(0, _CHECKED if each in dataset.features else _UNCHECKED)
        tree.blockSignals(False)
        tree.setFixedHeight(min(len(others), _LISTED_ROWS) * tree.sizeHintForRow(0) + 4)

    def _items(self) -> list[QTreeWidgetItem]:
        return self._features.findItems("", Qt.MatchFlag.MatchContains)

    def _restore(self) -> None:
        self._drawn = None
        self.redraw()

    def _choose_target(self) -> None:
        dataset, target = self.workspace.frame.problem.dataset, self._target.chosen
        # If the new target was the only feature, the two change places.
        features = [c.name for c in dataset.features if c.name != target] or [dataset.target.name]
        # Default features follow the target, as they do in the command.
        self.workspace.edit(
            lambda e: e.with_model(target=target, features=e.model.features and features)
        )

    def _untick_all(self) -> None:
        with QSignalBlocker(self._features):
            for item in self._items():
                item.setCheckState(0, _UNCHECKED)
        self._choose_features()

    def _choose_features(self) -> None:
        features = [item.text(0) for item in self._items() if item.checkState(0) == _CHECKED]
        # Unticking the last feature is a step towards ticking another, so it waits for that.
        if features:
            choose_features(self.workspace, features, self._target.chosen)
        else:
            self._drawn = None
            self.workspace.announced.emit("Tick at least one column to predict from.")
