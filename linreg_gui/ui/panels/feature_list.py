"""The columns that could be features, each with a tick."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import gives_away, is_product
from linreg_gui.data.table import Column
from linreg_gui.ui.fields import Field
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.panels.column_menu import MENU_HINT
from linreg_gui.ui.text import as_markup
from linreg_gui.ui.theme import Theme

_LISTED_ROWS = 8
_MANY_COLUMNS = 12
_KIND_MARGIN = 8
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FeatureList(QWidget):
    """A wide table also gets a search box."""

    ticked = Signal(object)
    """The names that are now ticked."""
    menu_wanted = Signal(str, QPoint)
    """A column's name, and a place on the screen."""

    def __init__(self) -> None:
        super().__init__()
        self._subject: object = None
        self._listed: object = None
        self._derived: dict[str, str] = {}
        """The kind of each derived feature, which stays in the list when it is unticked."""
        self._tree = tree = QTreeWidget(columnCount=2)
        tree.setHeaderHidden(True)
        tree.setRootIsDecorated(False)
        tree.setObjectName("features")
        tree.setAccessibleName("Features")
        tree.setUniformRowHeights(True)
        tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        tree.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tree.customContextMenuRequested.connect(self._ask_for_menu)
        tree.itemChanged.connect(self._announce)
        self._search = Field()
        self._search.setObjectName("find_feature")
        self._search.setAccessibleName("Find a column")
        self._search.setClearButtonEnabled(True)
        self._search.textChanged.connect(self._filter)
        self._finder = QWidget()
        self._finder.setLayout(row(self._search, button("Tick all", self._tick_all, flat=True)))
        self.setLayout(column(self._finder, tree))

    def show_choice(self, dataset: Dataset, identity: int, theme: Theme) -> None:
        """`identity` tells apart the things that were opened."""
        tree, table, target = self._tree, dataset.table, dataset.target
        subject = identity, table.names, target.name
        fresh, self._subject = subject != self._subject, subject
        known = {} if fresh else self._derived
        self._derived = known | {c.name: _kind(c) for c in dataset.chosen if c.derivation}
        kinds = {c.name: str(c.kind) for c in table.columns if not gives_away(c, target)}
        kinds |= self._derived
        chosen = {c.name for c in dataset.chosen}
        with QSignalBlocker(tree):
            if (list(kinds.items()), theme) != self._listed:
                self._listed = list(kinds.items()), theme
                self._fill(kinds, theme)
            for item in self._items():
                item.setCheckState(0, _CHECKED if item.text(0) in chosen else _UNCHECKED)
        tree.setFixedHeight(min(len(kinds), _LISTED_ROWS) * tree.sizeHintForRow(0) + 4)
        self._finder.setVisible(len(kinds) > _MANY_COLUMNS)
        self._search.setPlaceholderText(f"Find ({len(chosen)} of {len(kinds)} ticked)")
        if fresh or self._derived != known:
            self._search.clear()
            self._filter()
            (tree.scrollToTop if fresh else tree.scrollToBottom)()

    def untick_all(self) -> None:
        """Like Tick all, this leaves alone what a search has hidden."""
        self._tick_all(_UNCHECKED)

    def _fill(self, kinds: dict[str, str], theme: Theme) -> None:
        self._tree.clear()
        # Left to Qt, every row would be measured again at each change of style or size.
        font = Theme().font(11)
        widths = map(QFontMetrics(font).horizontalAdvance, {*kinds.values()})
        self._tree.setColumnWidth(1, max(widths, default=0) + _KIND_MARGIN)
        for name, kind in kinds.items():
            item = QTreeWidgetItem(self._tree, [name, kind])
            item.setToolTip(0, as_markup(f"{name}\n{MENU_HINT}"))
            item.setForeground(1, theme.muted)
            item.setFont(1, font)
        self._filter()

    def _items(self) -> list[QTreeWidgetItem]:
        return self._tree.findItems("", Qt.MatchFlag.MatchContains)

    def _filter(self) -> None:
        wanted = self._search.text().strip().casefold()
        for item in self._items():
            item.setHidden(wanted not in item.text(0).casefold())

    def _tick_all(self, state: Qt.CheckState = _CHECKED) -> None:
        with QSignalBlocker(self._tree):
            for item in self._items():
                if not item.isHidden():
                    item.setCheckState(0, state)
        self._announce()

    def _announce(self) -> None:
        self.ticked.emit([item.text(0) for item in self._items() if item.checkState(0) == _CHECKED])

    def _ask_for_menu(self, at: QPoint) -> None:
        if item := self._tree.itemAt(at) or self._tree.currentItem():
            self.menu_wanted.emit(item.text(0), self._tree.viewport().mapToGlobal(at))


def _kind(derived: Column) -> str:
    return "product" if is_product(derived) else "category" if derived.levels else derived.kind
