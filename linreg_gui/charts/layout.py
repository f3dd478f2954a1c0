"""A rectangle that holds one plot, a pair, or a small one for each run, under their key."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linreg_gui.charts.axes import axis_name, name_height
from linreg_gui.charts.catalogue import drawable, plot_types
from linreg_gui.charts.chart import Chart, ChartBuilder
from linreg_gui.charts.key import KeyEntry, lay_out_key, run_entry
from linreg_gui.charts.marks import Mark
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.experiment.frame import Frame, RunFrame, Study

_SHAPE = 1.25
"""The width over the height that suits a small plot best."""
_MOST_PASSES = 4


@dataclass(frozen=True, eq=False)
class Drawing:
    charts: list[Chart]
    key: list[KeyEntry]
    marks: list[Mark]
    """Everything to be drawn, the charts and the key included."""


class PlotLayout:
    """Call `choose`, have the `studies` done, `update` with each frame, and then `draw`."""

    _frame: Frame

    def __init__(self, style: Style) -> None:
        self.style = style
        self._name, self._side_by_side, self._names_runs = "fit", False, True
        self._builders: list[ChartBuilder] = []
        self._made: dict[tuple[str, bool], list[ChartBuilder]] = {}

    @property
    def plots(self) -> list[Plot]:
        return [builder.plot for builder in self._builders]

    def choose(self, name: str, side_by_side: bool = False, names_runs: bool = True) -> None:
        """`name` is one of `catalogue.PLOTS`; `names_runs` puts the runs in the key."""
        self._name, self._side_by_side, self._names_runs = name, side_by_side, names_runs

    def studies(self, frame: Frame) -> list[Study[Any]]:
        return [study for each in self._builders_for(frame) for study in each.plot.studies(frame)]

    def update(self, frame: Frame) -> None:
        self._frame, self._builders = frame, self._builders_for(frame)
        for index, builder in enumerate(self._builders):
            runs = frame.visible[index : index + 1] if self._side_by_side else frame.visible
            builder.plot.update(frame, runs)
            builder.update_axes()

    def zoom(self, plot: Plot, ranges: Ranges) -> None:
        """Small plots share their axes, so they zoom together."""
        for each in self.plots if self._side_by_side else [plot]:
            each.zoomed_to = ranges

    def reframe(self) -> None:
        for plot in self.plots:
            plot.reframe()
        if self.plots:
            self.update(self._frame)

    def draw(self, width: float, height: float) -> Drawing:
        entries = self._key()
        words = self._place(width, height, entries)
        charts = [builder.build() for builder in self._builders]
        return Drawing(charts, entries, [*words, *(m for chart in charts for m in chart.marks)])

    def marks(self, width: float, height: float) -> Iterator[Mark]:
        """The drawing's marks alone, with each chart made only when its turn comes."""
        yield from self._place(width, height, self._key())
        for builder in self._builders:
            yield from builder.build().marks

    def _key(self) -> list[KeyEntry]:
        first = self.plots[0]
        named = self._names_runs and first.shows_every_run and not self._side_by_side
        return [*map(run_entry, self._frame.visible if named else ()), *first.key()]

    def _place(self, width: float, height: float, entries: list[KeyEntry]) -> list[Mark]:
        """Give every plot its box, and return the words around them."""
        zoom = self.style.zoom
        room = Box(0, 0, width, height).inset(4 * zoom, 2, 12 * zoom, 3 * zoom)
        # The ticks depend on the room that a plot has, and that on the width of their labels.
        for _ in range(_MOST_PASSES):
            margins = [builder.margins for builder in self._builders]
            words = self._arrange(room, entries)
            if margins == [builder.margins for builder in self._builders]:
                break
        return words

    def _builders_for(self, frame: Frame) -> list[ChartBuilder]:
        name = drawable(self._name, frame)
        kinds = plot_types(name)
        if self._side_by_side:
            kinds = kinds[:1] * max(1, len(frame.visible))
        made = self._made.setdefault((name, self._side_by_side), [])
        made += [ChartBuilder(kind(self.style)) for kind in kinds[len(made) :]]
        return made[: len(kinds)]

    def _arrange(self, room: Box, entries: list[KeyEntry]) -> list[Mark]:
        builders, zoom = self._builders, self.style.zoom
        indent = 6 if self._side_by_side or len(entries) > 3 else builders[0].margins["left"]
        key, depth = lay_out_key(self.style, entries, room.inset(left=indent))
        room = room.inset(top=depth + 4 * zoom)
        if self._side_by_side:
            return [key, *self._tile(room)]
        gap = 12 * zoom
        width = (room.width + gap) // len(builders)
        for index, builder in enumerate(builders):
            builder.place(Box(room.left + index * width, room.top, width - gap, room.height))
        return [key]

    def _tile(self, room: Box) -> list[Mark]:
        builders, style, runs = self._builders, self.style, self._frame.visible
        count, depth, gap = len(builders), name_height(style), 10 * style.zoom
        room = room.inset(left=depth, bottom=depth)
        columns = _columns(count, room)
        for index, builder in enumerate(builders):
            left, bottom = builder.sides["left"], builder.sides["bottom"]
            left.numbered, bottom.numbered = index % columns == 0, index + columns >= count
            left.named = bottom.named = False
        left, bottom = builders[0].sides["left"], builders[-1].sides["bottom"]
        below, beside = room._replace(top=room.bottom, height=depth), room._replace(width=depth)
        room = room.inset(left.thickness, 0, -gap, bottom.thickness - gap / 2)
        width, height = room.width // columns, room.height // math.ceil(count / columns)
        words: list[Mark] = []
        for index, builder in enumerate(builders):
            row, column = divmod(index, columns)
            box = Box(room.left, room.top, width - gap, height - gap / 2)
            box = box.moved(column * width, row * height)
            if runs:
                heading, taken = lay_out_key(style, _heading(runs[index]), box, heading=True)
                words.append(heading)
                box = box.inset(top=taken)
            margins = builder.margins
            builder.place(box.inset(left=-margins["left"], bottom=-margins["bottom"]))
        words.append(axis_name(style, below, bottom.title))
        words.append(axis_name(style, beside.moved(-depth, 0), left.title, upright=True))
        return words


def _heading(run: RunFrame) -> list[KeyEntry]:
    status = run.now.status
    return [run_entry(run), *([] if status == "unfinished" else [KeyEntry(status)])]


def _columns(count: int, room: Box) -> int:
    """The number of columns that gives the largest plots; of equals, the fullest grid."""

    def merit(columns: int) -> tuple[float, int]:
        rows = math.ceil(count / columns)
        width, height = room.width / columns, room.height / rows
        return min(width / _SHAPE, height) * math.sqrt(count / (rows * columns)), -columns

    return max(range(1, count + 1), key=merit)
