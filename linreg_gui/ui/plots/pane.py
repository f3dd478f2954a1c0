"""What every plot has in common."""

from collections.abc import Sequence
from typing import Any, ClassVar

import pyqtgraph as pg

from linreg_gui.ui.text import as_markup
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.frame import Frame, RunFrame, Study
from linreg_gui.workspace.workspace import Workspace


class Pane(pg.PlotItem):  # type: ignore[misc]
    """One pair of axes that draws frames. A new theme makes a new pane.

    `workspace` takes the user's clicks and drags; it is None in an exported figure.
    """

    controls: ClassVar[tuple[str, ...]] = ()
    """The settings of `View` that the plot's header offers."""

    def __init__(self, theme: Theme, workspace: Workspace | None) -> None:
        super().__init__(enableMenu=False)
        self.theme, self.workspace = theme, workspace
        self.hideButtons()
        self.vb.disableAutoRange()
        self._axis_names = ("", "")
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.pen(theme.rule))
            axis.setTextPen(theme.muted)
            axis.setTickFont(theme.font(11))
            axis.label.setFont(theme.font(12))

    def studies(self, frame: Frame) -> Sequence[Study[Any]]:
        """The work that this plot wants from the worker; see `Frame.result`."""
        return ()

    def draw(self, frame: Frame, runs: Sequence[RunFrame]) -> None:
        """Draw these runs: all that are visible or, side by side, just one.

        The framing comes from the whole frame, so that small plots share their axes.
        """
        raise NotImplementedError

    def reframe(self) -> None:
        """Forget the user's zoom and pan, so that the next `draw` frames the plot afresh."""

    def name_axes(self, across: str, up: str) -> None:
        if (across, up) != self._axis_names:
            self._axis_names = (across, up)
            for side, name in (("bottom", across), ("left", up)):
                self.getAxis(side).setLabel(as_markup(name), color=self.theme.ink.name())
