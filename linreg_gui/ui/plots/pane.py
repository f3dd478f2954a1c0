"""What every plot has in common."""

from collections.abc import Sequence
from typing import Any, ClassVar

import pyqtgraph as pg
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from linreg_gui.charts.ticks import Scale
from linreg_gui.charts.viewport import Span
from linreg_gui.experiment.frame import Frame, RunFrame, Study
from linreg_gui.ui.plots.axis import Axis
from linreg_gui.ui.plots.legend import Entry
from linreg_gui.ui.theme import Theme, faded
from linreg_gui.workspace.workspace import Workspace


class Pane(pg.PlotItem):  # type: ignore[misc]
    """One pair of axes that draws frames. A new theme makes a new pane.

    `workspace` takes the user's clicks and drags; it is None in an exported figure.
    """

    controls: ClassVar[tuple[str, ...]] = ()
    """The settings of `View` that the plot's header offers."""
    gridded: ClassVar[bool] = False
    shows_every_run: ClassVar[bool] = True

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        axes = {side: Axis(side, theme) for side in ("left", "bottom", "top")}
        super().__init__(enableMenu=False, axisItems=axes)
        self.theme, self.workspace = theme, workspace
        self.hideAxis("top")
        for axis in axes.values() if workspace else ():
            axis.setCacheMode(axis.CacheMode.DeviceCoordinateCache)
        self.hideButtons()
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.vb.disableAutoRange()
        self.moved_by_hand = False
        self._held: tuple[Span, Span] | None = None
        self.vb.sigRangeChangedManually.connect(self._note_move)

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        """The work that this plot wants from the worker; see `Frame.result`."""
        return ()

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        """Draw these runs: all that are visible or, side by side, just one.

        The framing comes from the whole frame, so that small plots share their axes.
        """
        raise NotImplementedError

    def key_entries(self, frame: Frame) -> Sequence[Entry]:
        """What the marks other than the runs' own mean, for the strip above the plot."""
        return ()

    def reframe(self) -> None:
        """Forget the user's zoom and pan, so that the next `draw` frames the plot afresh."""
        self.moved_by_hand, self._held = False, None

    def steer(self, across: int, up: int) -> None:
        """Answer an arrow key."""
        (left, right), (bottom, top) = self.vb.viewRange()
        self.vb.translateBy(x=across * (right - left) / 10, y=up * (top - bottom) / 10)
        self.vb.sigRangeChangedManually.emit([True, True])

    def magnify(self, factor: float) -> None:
        self.vb.scaleBy((1 / factor, 1 / factor))
        self.vb.sigRangeChangedManually.emit([True, True])

    def hold_view(self, across: Span, up: Span) -> None:
        """Frame the plot so, unless the user has zoomed or panned."""
        if not self.moved_by_hand and (across, up) != self._held:
            self._held = (across, up)
            self.vb.setRange(xRange=across, yRange=up, padding=0)

    def name_axes(self, across: str, up: str) -> None:
        self.getAxis("bottom").set_name(across)
        self.getAxis("left").set_name(up)

    def rule_axes(self, across: Scale, up: Scale) -> None:
        """Choose each axis's ticks from `ticks`; they are linear until then."""
        self.getAxis("bottom").set_ruling(across)
        self.getAxis("left").set_ruling(up)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.gridded:
            box = self.vb.geometry()
            painter.setPen(faded(self.theme.rule, 0.45))
            for place in self.getAxis("left").places():
                height = box.top() + place
                painter.drawLine(QLineF(box.left(), height, box.right(), height))

    def _note_move(self, _axes: object) -> None:
        self.moved_by_hand = True
