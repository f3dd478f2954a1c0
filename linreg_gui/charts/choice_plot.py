"""A plot on which a click chooses a positive value, along a logarithmic bottom axis."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.rounding import significant
from linreg_gui.charts.colours import MUTED, Pen
from linreg_gui.charts.marks import Layer
from linreg_gui.charts.plot import Editor, Hint, Plot
from linreg_gui.charts.shapes import upright_line

_SNAP_REACH = 3


class ChoicePlot(Plot):
    follows_pointer = True

    @abstractmethod
    def describe(self, value: float) -> str:
        """The tooltip."""

    @abstractmethod
    def choose(self, value: float, editor: Editor) -> None: ...

    def snap_values(self) -> Sequence[float]:
        """Values that a click nearby gives exactly. Any other is rounded to two digits."""
        return ()

    def x_of(self, value: float) -> float:
        """The pixel of a value, kept within what can be drawn."""
        return float(np.clip(self.viewport.x_of(np.log10(value)), -1e4, 1e4))

    def preview(self) -> Layer:
        """A line at the value that a click would choose."""
        if self.pointer is None:
            return Layer("preview", [])
        x = self.x_of(self._value_at(self.pointer))
        return Layer("preview", [upright_line(self.viewport, x, Pen(MUTED.faded(0.6), 0))])

    def hover(self, pixel: Floats) -> Hint | None:
        return Hint("point", self.describe(self._value_at(pixel)))

    def click(self, pixel: Floats, editor: Editor) -> None:
        self.choose(self._value_at(pixel), editor)

    def _value_at(self, pixel: Floats) -> float:
        gaps = {value: abs(self.x_of(value) - pixel[0]) for value in self.snap_values()}
        if gaps and min(gaps.values()) <= _SNAP_REACH * self.style.zoom:
            return min(gaps, key=gaps.__getitem__)
        exponent = self.viewport.points(pixel)[0].clip(-300, 300)
        return significant(10**exponent, 2)
