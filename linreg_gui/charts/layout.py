"""A rectangle that holds one plot, a pair, or a small one for each run, under their key."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from linreg_gui.basics.notation import counted
from linreg_gui.charts.axes import axis_name, name_height
from linreg_gui.charts.catalogue import plot_types, shown_for
from linreg_gui.charts.chart import Chart, ChartBuilder
from linreg_gui.charts.comparable import frame_for, frame_of
from linreg_gui.charts.key import KeyEntry, lay_out_key, run_entry
from linreg_gui.charts.marks import Layer, Mark
from linreg_gui.charts.plot import Plot
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Box, Ranges
from linreg_gui.charts.zooms import Place, Zooms
from linreg_gui.experiment.frame import Frame, RunFrame, Study, StudyOf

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
    _drawn: list[RunFrame]

    def __init__(self, style: Style, zooms: Zooms | None = None) -> None:
        self.style, self._zooms = style, zooms or Zooms()
        self._name, self._side_by_side, self._names_runs = "fit", False, True
        self._builders: list[ChartBuilder] = []
        self._made: dict[Place, ChartBuilder] = {}
        self._places: dict[Plot, Place] = {}

    @property
    def plots(self) -> list[Plot]:
        return [builder.plot for builder in self._builders]

    def choose(self, name: str, side_by_side: bool = False, names_runs: bool = True) -> None:
        """`name` is one of `catalogue.PLOTS`; `names_runs` puts the runs in the key."""
        self._name, self._side_by_side, self._names_runs = name, side_by_side, names_runs

    def studies(self, frame: Frame) -> list[Study[Any]]:
        return [
            study if own.problem is frame.problem else StudyOf(study, own.problem)
            for builder, own, _ in self._parts(frame)
            for study in builder.plot.studies(own)
        ]

    def update(self, frame: Frame) -> None:
        for _ in self.update_in_parts(frame):
            pass

    def update_in_parts(self, frame: Frame) -> Iterator[None]:
        """With a pause after each plot. Nothing can be drawn until the last."""
        parts = self._parts(frame)
        self._frame, self._builders = frame, [builder for builder, _, _ in parts]
        self._drawn = [run for _, _, runs in parts for run in runs]
        for builder, own, runs in parts:
            plot, first = builder.plot, self._builders[0].plot
            plot.update(own, runs)
            before = plot.zoomed_to
            if self._shares_axes and plot is not first:
                plot.zoomed_to = first.zoomed_to
            else:
                self._zooms.exchange(self._places[plot], plot)
            if plot.zoomed_to != before:
                plot.update(own, runs)
            builder.update_axes()
            yield

    def zoom(self, plot: Plot, ranges: Ranges) -> None:
        """Small plots that share their axes zoom together."""
        for each in self.plots if self._shares_axes else [plot]:
            each.zoomed_to = ranges
        leader = self.plots[0] if self._shares_axes else plot
        self._zooms.record(self._places[leader], leader)

    def reframe(self) -> None:
        for plot in self.plots:
            plot.reframe()
            self._zooms.record(self._places[plot], plot)
        if self.plots:
            self.update(self._frame)

    def draw(self, width: float, height: float) -> Drawing:
        return next(filter(None, self.draw_in_parts(width, height)))

    def draw_in_parts(self, width: float, height: float) -> Iterator[Drawing | None]:
        """None as each chart is made, and then the drawing."""
        entries, charts = self._key(), []
        words = self._place(width, height, entries)
        for builder in self._builders:
            charts.append(builder.build())
            yield None
        yield Drawing(charts, entries, [*words, *(m for chart in charts for m in chart.marks)])

    def marks(self, width: float, height: float) -> Iterator[Mark]:
        """The drawing's marks alone, with each chart made only when its turn comes."""
        yield from self._place(width, height, self._key())
        for builder in self._builders:
            yield from builder.build().marks

    def areas(self, width: float, height: float) -> list[Box]:
        """The room that the words would leave inside each plot's axes."""
        self._place(width, height, self._key())
        return [plot.viewport.box for plot in self.plots]

    def _key(self) -> list[KeyEntry]:
        first, *others = self.plots
        entries = first.key()
        if self._side_by_side and not self._shares_axes:
            return [entry for entry in entries if all(entry in plot.key() for plot in others)]
        if self._side_by_side or not first.shows_every_run:
            return entries
        if left_out := len(self._frame.visible) - len(self._drawn):
            entries = [*entries, KeyEntry(f"{counted(left_out, 'run')} not comparable here")]
        return [*map(run_entry, self._drawn if self._names_runs else ()), *entries]

    @property
    def _shares_axes(self) -> bool:
        """Whether these are small plots of runs on one problem."""
        return self._side_by_side and len({run.plan.problem for run in self._drawn}) <= 1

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

    def _parts(self, frame: Frame) -> list[tuple[ChartBuilder, Frame, Sequence[RunFrame]]]:
        """Each plot, with the frame that it is given and the runs that it draws."""
        if self._side_by_side and frame.visible:
            parts: list[tuple[ChartBuilder, Frame, Sequence[RunFrame]]] = []
            for place, run in enumerate(frame.visible):
                own = frame_of(run, frame)
                parts.append((self._builder(shown_for(self._name, own), 0, place), own, (run,)))
            return parts
        own, name = frame_for(self._name, frame), shown_for(self._name, frame)
        count = len(plot_types(name))
        return [(self._builder(name, part, part), own, own.visible) for part in range(count)]

    def _builder(self, name: str, part: int, place: int) -> ChartBuilder:
        """For a `part` of the catalogue's plot, at a `place` in the layout."""
        if (key := (name, self._side_by_side, place)) not in self._made:
            self._made[key] = ChartBuilder(plot := plot_types(name)[part](self.style))
            self._places[plot] = key
        return self._made[key]

    def _arrange(self, room: Box, entries: list[KeyEntry]) -> list[Mark]:
        builders, zoom = self._builders, self.style.zoom
        indent = 6 if self._side_by_side or len(entries) > 3 else builders[0].margins["left"]
        key, depth = lay_out_key(self.style, entries, room.inset(left=indent))
        room = room.inset(top=depth + 4 * zoom)
        if self._side_by_side:
            return [key, *(self._tile(room) if self._shares_axes else self._tile_apart(room))]
        gap = 12 * zoom
        width = (room.width + gap) // len(builders)
        for index, builder in enumerate(builders):
            builder.place(Box(room.left + index * width, room.top, width - gap, room.height))
        return [key]

    def _tile(self, room: Box) -> list[Mark]:
        builders, style, runs = self._builders, self.style, self._frame.visible
        count, gap = len(builders), 10 * style.zoom
        left, bottom = builders[0].sides["left"], builders[-1].sides["bottom"]
        wide = name_height(style, left.title, room.height - 3 * name_height(style))
        deep = name_height(style, bottom.title, room.width - wide)
        room = room.inset(left=wide, bottom=deep)
        columns = _columns(count, room)
        for index, builder in enumerate(builders):
            left, bottom = builder.sides["left"], builder.sides["bottom"]
            left.numbered, bottom.numbered = index % columns == 0, index + columns >= count
            left.named = bottom.named = False
        left, bottom = builders[0].sides["left"], builders[-1].sides["bottom"]
        below, beside = room._replace(top=room.bottom, height=deep), room._replace(width=wide)
        room = room.inset(left.thickness, 0, -gap, bottom.thickness - gap / 2)
        width, height = room.width // columns, room.height // math.ceil(count / columns)
        words: list[Mark] = []
        # Plots that share their axes must be of one size, so the deepest heading counts for all.
        strip = Box(0, 0, width - gap, height)
        taken = max((self._heading(run, strip)[1] for run in runs), default=0)
        for index, builder in enumerate(builders):
            row, column = divmod(index, columns)
            box = Box(room.left, room.top, width - gap, height - gap / 2)
            box = box.moved(column * width, row * height)
            if runs:
                words.append(self._heading(runs[index], box)[0])
            box, margins = box.inset(top=taken), builder.margins
            builder.place(box.inset(left=-margins["left"], bottom=-margins["bottom"]))
        words.append(axis_name(style, below, bottom.title))
        words.append(axis_name(style, beside.moved(-wide, 0), left.title, upright=True))
        return words

    def _tile_apart(self, room: Box) -> list[Mark]:
        """Each with axes of its own."""
        count, gap = len(self._builders), 10 * self.style.zoom
        columns = _columns(count, room)
        width, height = (room.width + gap) // columns, room.height // math.ceil(count / columns)
        words: list[Mark] = []
        for index, (builder, run) in enumerate(zip(self._builders, self._drawn, strict=True)):
            for side in builder.sides.values():
                side.numbered = side.named = True
            row, column = divmod(index, columns)
            box = Box(room.left + column * width, room.top + row * height, width - gap, height)
            above = box.inset(left=builder.margins["left"])
            heading, taken = self._heading(run, above)
            words.append(heading)
            builder.place(box.inset(top=taken))
        return words

    def _heading(self, run: RunFrame, room: Box) -> tuple[Layer, float]:
        status = "" if run.now.status == "unfinished" else run.now.status
        # A figure's heading may take another row, which must not come and go in an animation.
        outcome = KeyEntry(status, reserve="converged" * self.style.animated)
        entries = [run_entry(run), *[outcome] * bool(outcome.text or outcome.reserve)]
        return lay_out_key(self.style, entries, room, heading=True)


def _columns(count: int, room: Box) -> int:
    """The number of columns that gives the largest plots; of equals, the fullest grid."""

    def merit(columns: int) -> tuple[float, int]:
        rows = math.ceil(count / columns)
        width, height = room.width / columns, room.height / rows
        return min(width / _SHAPE, height) * math.sqrt(count / (rows * columns)), -columns

    return max(range(1, count + 1), key=merit)
