"""What stands in for a plot that is all answer, while the answers are hidden."""

from linreg_gui.charts.axes import Axis, Side
from linreg_gui.charts.colours import MUTED
from linreg_gui.charts.marks import Layer, Text
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.style import Font
from linreg_gui.charts.viewport import Ranges
from linreg_gui.charts.wrapping import contained


class HiddenPlot(Plot):
    shows_every_run = False

    def axes(self) -> dict[Side, Axis]:
        return {}

    def ranges(self, width: float, height: float) -> Ranges:
        return (0, 1), (0, 1)

    def layers(self) -> list[Layer]:
        words = "This plot would give the answer away, so it is hidden for now."
        notice = Text(words, self.viewport.box, MUTED, Font(12), wrapped=True)
        return [Layer("notice", [contained(self.style, notice)])]
