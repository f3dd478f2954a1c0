"""One plot given a box of pixels: its axes are laid out, and it becomes a chart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.charts.axes import Axis, AxisLayout, Side
from linreg_gui.charts.marks import Layer, LayerCache, Mark
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.ticks import Ticks
from linreg_gui.charts.viewport import Box, Ranges, Viewport

_SIDES: tuple[Side, ...] = ("left", "bottom", "top")
_LARGEST = 1e307


@dataclass(frozen=True, eq=False)
class Chart:
    """All that one plot shows at one moment."""

    area: Box
    """Inside the axes, in the drawing's pixels."""
    viewport: Viewport
    axes: dict[Side, Axis]
    ticks: dict[Side, Ticks]
    layers: list[Layer]
    """In the viewport's pixels."""
    surround: list[Mark]
    """The axes and whatever else is outside the area, in the drawing's pixels."""

    @property
    def marks(self) -> list[Mark]:
        """In the drawing's pixels."""
        corner = self.area.left, self.area.top
        return [*self.surround, Layer("plot", self.layers, corner, self.viewport.box)]


class ChartBuilder:
    """Call `update_axes` for a new frame, `place` until `margins` stay the same, then `build`."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        self.sides = {side: AxisLayout(side, plot.style) for side in _SIDES}
        self._axes: dict[Side, Axis] = {}
        self._box = self._area = Box(0, 0, 0, 0)
        self._cache = LayerCache()

    @property
    def margins(self) -> dict[Side, int]:
        return {side: self.sides[side].thickness if side in self._axes else 0 for side in _SIDES}

    def update_axes(self) -> None:
        self._axes = self.plot.axes()
        for side, axis in self._axes.items():
            self.sides[side].set_axis(axis)

    def place(self, box: Box) -> None:
        plot, margins = self.plot, self.margins
        self._box = box = Box(*map(round, box))
        above = margins["top"] + round(plot.headroom * plot.style.zoom)
        left, top, width, height = box.inset(margins["left"], above, 0, margins["bottom"])
        self._area = area = Box(left, top, max(width, 1), max(height, 1))
        across, up = _fitted(plot.zoomed_to or plot.ranges(*area[2:]), area, plot.equal_axes)
        plot.viewport = Viewport(across, up, area.width, area.height)
        for side in self._axes:
            span, length = (up, area.height) if side == "left" else (across, area.width)
            self.sides[side].choose_ticks(span, length)

    def build(self) -> Chart:
        plot, box, area = self.plot, self._box, self._area
        sides = [self.sides[side] for side in self._axes]
        # The outermost numbers may overhang the box a little.
        room = box.inset(0, -10 * plot.style.zoom, -9, -10 * plot.style.zoom)

        def axis_marks() -> Iterator[Mark]:
            for side in sides:
                yield from side.marks(area, room)

        looks = [(replace(s.axis, remark=""), s.ticks, s.numbered, s.named) for s in sides]
        surround = [
            self._cache.get("axes", (box, area, plot.viewport, *looks), axis_marks, room),
            *(mark for side in sides for mark in side.remark(area)),
            *plot.margin_marks(box, area),
        ]
        ticks = {side.side: side.ticks for side in sides}
        return Chart(area, plot.viewport, self._axes, ticks, plot.layers(), surround)


def _fitted(ranges: Ranges, area: Box, equal: bool) -> Ranges:
    """Ranges whose widths are finite, with one widened if the axes are to be equal."""
    ends = np.clip(ranges, -_LARGEST, _LARGEST)
    if equal:
        widths, sizes = ends[:, 1] - ends[:, 0], np.array([area.width, area.height])
        with np.errstate(over="ignore"):
            spare = ((widths / sizes).max() * sizes - widths) / 2
        ends = (ends + np.outer(spare, (-1, 1))).clip(-_LARGEST, _LARGEST)
    (left, right), (bottom, top) = ends.tolist()
    return (left, right), (bottom, top)
