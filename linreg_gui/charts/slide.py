"""Lay plots out on a 16:9 slide, under a title, the step and the runs' names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from linreg_gui.basics.notation import counted, listed
from linreg_gui.charts.catalogue import drawable, plot_types
from linreg_gui.charts.colours import INK, MUTED
from linreg_gui.charts.figures import FIGURES, plots_in
from linreg_gui.charts.key import KeyEntry, lay_out_key, run_entry
from linreg_gui.charts.layout import PlotLayout
from linreg_gui.charts.marks import Layer, Mark, Text
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box
from linreg_gui.experiment.frame import Frame, RunFrame, Study

# In the window's pixels. A slide is these enlarged, so that a lone plot gets the larger type.
_LONE = Box(0, 0, 720, 405)
_SEVERAL = Box(0, 0, 896, 504)
_MARGIN, _TITLE, _CAPTION = 16, 26, 18
_TITLE_FONT, _STEP_FONT, _CAPTION_FONT = Font(17, bold=True), Font(14), Font(13, bold=True)
_MOST_NAMED = 3


class Slide:
    """One of `FIGURES`. Give it frames whose view is `view_for` the same figure."""

    def __init__(self, frame: Frame, figure: str, style: Style) -> None:
        self.page = _SEVERAL if figure == "all" else _LONE
        self._figure, self._style = figure, style
        self._room = self.page.inset(_MARGIN, _MARGIN - 4, _MARGIN, _MARGIN - 4)
        self.layouts = {
            drawable(name, frame): PlotLayout(style) for name in plots_in(frame.view, figure)
        }
        for name, layout in self.layouts.items():
            layout.choose(name, frame.view.side_by_side, names_runs=False)
        self.update(frame)
        self._boxes = self._plot_boxes()

    @property
    def title(self) -> str:
        dataset, (first, *others) = self._frame.problem.dataset, self.layouts
        names = [feature.name for feature in dataset.features]
        features = listed(names) if len(names) <= _MOST_NAMED else counted(len(names), "feature")
        subject = "Gradient descent" if others else FIGURES[first]
        return f"{subject}: {dataset.target.name} on {features}"

    def update(self, frame: Frame) -> None:
        self._frame = frame
        for layout in self.layouts.values():
            layout.update(frame)

    def missing_studies(self) -> list[Study[Any]]:
        """Those that the plots want and the latest frame does not have."""
        wanted = (s for layout in self.layouts.values() for s in layout.studies(self._frame))
        return [study for study in dict.fromkeys(wanted) if study not in self._frame.results]

    def marks(self) -> Iterator[Mark]:
        """In small parts, so that whoever draws them can pause in between."""
        yield from self._words()
        yield self._key()[0]
        for (name, layout), box in zip(self.layouts.items(), self._boxes, strict=True):
            for mark in layout.marks(box.width, box.height):
                yield Layer(name, [mark], (box.left, box.top), Box(0, 0, box.width, box.height))

    def _plot_boxes(self) -> list[Box]:
        # A layout has margins of its own.
        room = self._room.inset(-4, _TITLE + self._key()[1] + 2, -10, 0)
        if len(self.layouts) == 1:
            return [room]
        room = room.inset(top=4)
        share = 0.38 if "scalings" in self.layouts else 0.47
        left, half = round(share * room.width), (room.height - 6) // 2
        boxes = (
            Box(room.left, room.top, left, half),
            room.inset(left=left + 10),
            Box(room.left, room.bottom - half, left, half),
        )
        return [box.inset(top=_CAPTION) for box in boxes]

    def _key(self) -> tuple[Layer, float]:
        frame = self._frame
        shows_runs = any(plot_types(name)[0].shows_every_run for name in self.layouts)
        runs = frame.visible if shows_runs and not frame.view.side_by_side else ()
        return lay_out_key(self._style, list(map(_entry, runs)), self._room.inset(top=_TITLE))

    def _words(self) -> Iterator[Mark]:
        frame, style, strip = self._frame, self._style, self._room._replace(height=_TITLE)
        if frame.visible and self._figure not in ("penalty", "degrees"):
            clock = frame.clock
            last = clock.reading(frame.last_step)
            step = f"{clock.unit.capitalize()} {clock.reading(frame.step)}"
            step += f" of {last}" * frame.settled
            yield Text(step, strip, MUTED, _STEP_FONT, "right")
            strip = strip.inset(right=style.width(f"Step {last} of {last}", _STEP_FONT))
        title = style.elided(self.title, strip.width - 12, _TITLE_FONT)
        yield Text(title, strip, INK, _TITLE_FONT, "left")
        if len(self.layouts) > 1:
            for name, box in zip(self.layouts, self._boxes, strict=True):
                above = Box(box.left + 4, box.top - _CAPTION, box.width, _CAPTION)
                yield Text(FIGURES[name], above, INK, _CAPTION_FONT, "left")


def _entry(run: RunFrame) -> KeyEntry:
    entry, longer = run_entry(run), f"{run.label}, diverged"
    if run.now.status == "diverged":
        return replace(entry, text=longer)
    # An animation's key must not shuffle when a run diverges.
    will_diverge = run.final and run.final.status == "diverged"
    return replace(entry, reserve=longer) if will_diverge else entry
