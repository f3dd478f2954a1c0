"""The plots' part of the window: fit and cost surface above, progress and the tables below."""

from collections.abc import Iterator

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from linreg_gui.experiment.frame import Frame
from linreg_gui.ui.layouts import column
from linreg_gui.ui.plots.header import flat_button
from linreg_gui.ui.plots.slot import PlotSlot
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.workspace import Workspace


class PlotArea(QWidget):
    def __init__(self, workspace: Workspace, theme: Theme, corner: QWidget) -> None:
        super().__init__()
        self._workspace, self._corner = workspace, corner
        self.fit = PlotSlot("fit", "Fit", None, workspace)
        self.surface = PlotSlot("surface", "Cost surface", "surface_plot", workspace)
        self.curve = PlotSlot("curve", "Progress", "curve_plot", workspace)
        self.multiples = PlotSlot("multiples", "Side by side", "repeated", workspace)
        self._slots = (self.fit, self.surface, self.multiples, self.curve)
        self._showing: list[PlotSlot] = []
        self._theme: Theme | None = None

        self._table = flat_button("run_table", "Run table", "Show the runs' table underneath")
        self._table.setCheckable(True)
        self._table.clicked.connect(self._want_table)
        self.multiples.header.fill.hide()
        back = flat_button("overlay", "Overlay", "Go back to one plot for all of the runs")
        back.clicked.connect(self._overlay)
        for button in (self._table, back):
            self.multiples.header.row.addWidget(button)

        self._upper = _splitter(Qt.Orientation.Horizontal, self.fit, self.surface)
        self._lower = _splitter(Qt.Orientation.Horizontal, self.curve, corner)
        self._top = QWidget()
        self._top.setLayout(column(self._upper, self.multiples))
        self._rows = _splitter(Qt.Orientation.Vertical, self._top, self._lower)
        self.setLayout(column(self._rows))
        self._upper.splitterMoved.connect(self._align)
        self._lower.splitterMoved.connect(self._align)
        for slot in self._slots:
            slot.zoomed.connect(self._ask)
            slot.zoomed.connect(workspace.zoomed)
        workspace.prepare = self._prepare
        workspace.framed.connect(self._draw)
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        if theme == self._theme:
            return
        self._theme = theme
        for slot in self._slots:
            slot.set_theme(theme)
        self._draw(self._workspace.frame)

    def save_state(self) -> bytes:
        return b" ".join(bytes(each.saveState().toHex().data()) for each in self._splitters)

    def restore_state(self, state: bytes) -> None:
        for splitter, saved in zip(self._splitters, state.split(), strict=False):
            splitter.restoreState(QByteArray.fromHex(saved))

    @property
    def _splitters(self) -> tuple[QSplitter, ...]:
        return self._rows, self._upper, self._lower

    def _prepare(self, frame: Frame) -> Iterator[None]:
        """The plots go on showing the last frame, until all of them change together."""
        theme, (slots, tables) = self._theme, self._choose(frame)
        for slot in slots:
            names_runs = _names_runs(slot, slots, tables)
            for _ in slot.prepare(frame, names_runs, keeps_size=slots == self._showing):
                yield
                if self._theme is not theme:
                    return

    def _draw(self, frame: Frame) -> None:
        self._frame = frame
        self._showing, tables = self._choose(frame)
        shown: list[QWidget] = [*self._showing, *[self._corner] * tables]
        for holder, held in (
            (self._upper, (self.fit, self.surface)),
            (self._top, (self._upper, self.multiples)),
            (self._lower, (self.curve, self._corner)),
        ):
            shown += [holder] * any(widget in shown for widget in held)
        parts = (*self._slots, self._corner, self._upper, self._top, self._lower)
        # Hiding comes first, so that the window is never asked for room for both.
        for part in sorted(parts, key=lambda part: part in shown):
            if part.isHidden() == (part in shown) or not self.isVisible():
                part.setVisible(part in shown)
        self._table.setChecked(tables)
        self.curve.header.fill.setHidden(frame.view.side_by_side)
        for slot in self._showing:
            slot.draw(frame, _names_runs(slot, self._showing, tables))
        self._ask()

    def _choose(self, frame: Frame) -> tuple[list[PlotSlot], bool]:
        """The slots to show, and whether the corner is shown too."""
        view = frame.view
        if view.side_by_side:
            table = view.shows_run_table(len(frame.runs))
            return [self.multiples, *[self.curve] * table], table
        if view.filling:
            return [getattr(self, view.filling)], False
        return [self.fit, self.surface, self.curve], True

    def _ask(self) -> None:
        # A frame that is being prepared will ask when it is drawn.
        if self._frame is self._workspace.frame:
            self._workspace.want(s for slot in self._showing for s in slot.studies(self._frame))

    def _want_table(self, wanted: bool) -> None:
        self._workspace.look(run_table=wanted)

    def _overlay(self) -> None:
        self._workspace.look(side_by_side=False)

    def _align(self) -> None:
        moved, other = self._upper, self._lower
        if self.sender() is other:
            moved, other = other, moved
        other.setSizes(moved.sizes())


def _names_runs(slot: PlotSlot, showing: list[PlotSlot], tables: bool) -> bool:
    """The run table names the runs; without it the last plot does, once for all."""
    return not tables and slot is showing[-1]


def _splitter(orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    for widget in widgets:
        splitter.addWidget(widget)
    splitter.setSizes([10_000] * len(widgets))
    return splitter
