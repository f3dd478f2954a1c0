"""Lay a figure's plots out on a page of any shape, under its header."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from linreg_gui.basics.notation import counted, listed
from linreg_gui.charts.axes import has_room_for_name
from linreg_gui.charts.catalogue import drawable, plot_types
from linreg_gui.charts.colours import INK
from linreg_gui.charts.figure_settings import FIGURES, Figure
from linreg_gui.charts.figures import plots_in
from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.marks import Layer, Mark, Text
from linreg_gui.charts.slide_header import Equation, SlideHeader
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box
from linreg_gui.charts.wrapping import fitted
from linreg_gui.charts.zooms import Zooms
from linreg_gui.data.dataset import Dataset
from linreg_gui.experiment.frame import Frame, Study

# A page is measured in the window's pixels and then enlarged, so a smaller one has larger type.
_LONE_AREA, _SEVERAL_AREA = 720 * 405, 896 * 504
_PRINTED_INCH = 100
"""In a paper's column, which makes the numbers on the axes 8 points high."""
_GROWTH, _MOST_GROWTHS = 1.12, 24
_LEAST_WIDTH, _LEAST_HEIGHT = 80, 60
"""Inside a plot's axes."""
_MARGIN, _CAPTION, _GAP = 16, 18, 8
_CAPTION_FONT = Font(13, bold=True)
_MOST_NAMED = 3


def subject_of(dataset: Dataset) -> str:
    names = [feature.name for feature in dataset.features]
    features = listed(names) if len(names) <= _MOST_NAMED else counted(len(names), "feature")
    return f"{dataset.target.name} on {features}"


class Slide:
    """Give it frames whose view is `view_for` the figure's plot, and then its missing studies."""

    def __init__(
        self,
        frame: Frame,
        figure: Figure,
        style: Style,
        equation: Equation,
        first: Frame | None = None,
    ) -> None:
        """`first` is the first frame, if this is an animation."""
        style = replace(style, animated=first is not None)
        self._figure, self._style = figure, style
        self._names = [drawable(name, frame) for name in plots_in(frame, figure.plot)]
        self._zooms, self._repeats = Zooms(), frame.view.side_by_side
        self.layouts = [PlotLayout(style, self._zooms) for _ in self._names]
        for index, (name, layout) in enumerate(zip(self._names, self.layouts, strict=True)):
            layout.choose(name, self._repeats and not index, names_runs=False)
        self.update(frame)
        self.paper = figure.paper(len(self._names) + (self._repeats and len(frame.visible) > 2))
        self.title = self._automatic_title() if figure.title is None else figure.title.strip()
        counts_steps = not set(self._names) <= {"penalty", "degrees"} or figure.equation
        shown = equation if figure.equation else None
        self._header = SlideHeader(style, self.title, counts_steps, shown, first)

    @property
    def page(self) -> Box:
        """It is settled when first asked for, and is the same for every later frame."""
        return self._arrangement[0]

    def update(self, frame: Frame) -> None:
        self._frame = frame
        self._zooms.restore(frame.view.zooms)
        for layout in self.layouts:
            layout.update(frame)

    def missing_studies(self) -> list[Study[Any]]:
        """Those that the plots want and the latest frame does not have."""
        wanted = (study for layout in self.layouts for study in layout.studies(self._frame))
        return [study for study in dict.fromkeys(wanted) if study not in self._frame.results]

    def marks(self) -> Iterator[Mark]:
        """In small parts, so that whoever draws them can pause in between."""
        page, boxes = self._arrangement
        yield from self._words(page)[0]
        for name, layout, box in zip(self._names, self.layouts, boxes, strict=True):
            if len(boxes) > 1:
                above = Box(box.left + 4, box.top - _CAPTION, box.width - 4, _CAPTION)
                yield fitted(self._style, Text(FIGURES[name], above, INK, _CAPTION_FONT, "left"))
            for mark in layout.marks(box.width, box.height):
                yield Layer(name, [mark], (box.left, box.top), Box(0, 0, box.width, box.height))

    def _automatic_title(self) -> str:
        first, *others = self._names
        subject = "Gradient descent" if others else FIGURES[first]
        return f"{subject}: {subject_of(self._frame.problem.dataset)}"

    def _words(self, page: Box) -> tuple[list[Mark], Box]:
        """The header, and the room that it leaves."""
        margin = min(_MARGIN, round(page.width / 45))
        room = page.inset(margin, 0.75 * margin, margin, 0.75 * margin)
        # Side by side, each small plot's heading names its run.
        shows_runs = any(plot_types(name)[0].shows_every_run for name in self._names)
        runs = self._frame.visible if shows_runs and not self._repeats else ()
        marks, depth = self._header.lay_out(self._frame, runs, room)
        # A layout has margins of its own.
        return marks, room.inset(-4, round(depth) + 2, -min(10, margin), 0)

    @cached_property
    def _arrangement(self) -> tuple[Box, list[Box]]:
        """The page with the largest type at which the words leave every plot enough room."""
        width, height, dots_per_inch = self.paper
        area = _SEVERAL_AREA if len(self._names) > 1 or self._repeats else _LONE_AREA
        scale = min(1, math.sqrt(area / (width * height)))
        if self._figure.size == "column":
            scale = _PRINTED_INCH / dots_per_inch
        for growths in range(_MOST_GROWTHS):
            across = round(width * scale * _GROWTH**growths)
            page = Box(0, 0, across, across * height / width)
            room = self._words(page)[1]
            boxes = self._share_out(room, tall=width < 0.7 * height)
            if room.height >= 0.6 * page.height and all(map(self._has_room, self.layouts, boxes)):
                break
        return page, boxes

    def _share_out(self, room: Box, tall: bool) -> list[Box]:
        """A box for each plot, in rows or columns as the room's shape suits."""
        if len(self._names) == 1:
            return [room]
        room, shape = room.inset(top=4), room.width / max(1, room.height)
        paired = "scalings" in self._names
        if self._repeats:
            in_one_row = len(self._frame.visible) <= 3 and shape < 3
            boxes = _split(room, (1.8, 1), across=shape > 1.7 and not in_one_row)
        elif shape > 3.2:
            boxes = _split(room, (1, 1.8 if paired else 1, 1), across=True)
        elif shape > 1.35:
            left, surface = _split(room, (38, 62) if paired else (47, 53), across=True)
            fit, curve = _split(left, (1, 1))
            boxes = [fit, surface, curve]
        elif tall:
            boxes = _split(room, (1, 1.2, 0.9))
        elif paired:
            surface, below = _split(room, (54, 46))
            fit, curve = _split(below, (1, 1), across=True)
            boxes = [fit, surface, curve]
        else:
            above, curve = _split(room, (57, 43))
            boxes = [*_split(above, (1, 1), across=True), curve]
        return [box.inset(top=_CAPTION) for box in boxes]

    def _has_room(self, layout: PlotLayout, box: Box) -> bool:
        areas = layout.areas(box.width, box.height)
        width, height = min(area.width for area in areas), min(area.height for area in areas)
        # Small plots write their names once, along the whole box.
        upright = layout.plots[0].axes().get("left") if len(areas) <= 2 else None
        legible = not upright or has_room_for_name(self._style, upright.name, height)
        return legible and width >= _LEAST_WIDTH and height >= _LEAST_HEIGHT


def _split(room: Box, shares: tuple[float, ...], across: bool = False) -> list[Box]:
    length = (room.width if across else room.height) - _GAP * (len(shares) - 1)
    boxes, start = [], room.left if across else room.top
    for share in shares:
        size = int(length * share / sum(shares))
        moved = {"left": start, "width": size} if across else {"top": start, "height": size}
        boxes.append(room._replace(**moved))
        start += size + _GAP
    return boxes
