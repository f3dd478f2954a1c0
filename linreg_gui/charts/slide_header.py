"""The words above a figure's plots: the title, the step, the runs' names and the equation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from linreg_gui.charts.colours import INK, MUTED
from linreg_gui.charts.key import KeyEntry, lay_out_key, run_entry
from linreg_gui.charts.marks import Mark, Text
from linreg_gui.charts.style import Font, Style
from linreg_gui.charts.viewport import Box
from linreg_gui.charts.wrapping import GLUE, fitted, wrapped_height
from linreg_gui.experiment.frame import Frame, RunFrame

Equation = Callable[[Frame], str]

_NARROW = 520
"""A page narrower than this has smaller words, and the step on a line of its own."""
_COEFFICIENT = re.compile(r"(?<=[=+−] )−?[\d.]+(e-?\d+)?(?= |$)")
_LINES, _SMALLEST = 2, 0.75
"""Words that need more lines than these first shrink, to this share of their size."""


@dataclass(frozen=True)
class SlideHeader:
    style: Style
    title: str
    counts_steps: bool
    equation: Equation | None
    first: Frame | None = None
    """An animation's. Room is then kept for any step's words, so that nothing moves."""

    def lay_out(
        self, frame: Frame, runs: Sequence[RunFrame], room: Box
    ) -> tuple[list[Mark], float]:
        """From the top of the room, naming these runs. Also return the height taken."""
        style, narrow = self.style, room.width < _NARROW
        title_font, font = Font(14 if narrow else 17, bold=True), Font(12 if narrow else 14)
        marks: list[Mark] = []
        top, (step, longest) = room.top, self._step(frame)

        def write(mark: Text, reserve: str) -> float:
            small = mark.font._replace(size=round(_SMALLEST * mark.font.size))
            full, least = (
                wrapped_height(style, reserve, mark.box.width, f) for f in (mark.font, small)
            )
            line = style.line_height(mark.font)
            box = mark.box._replace(top=top, height=min(full, max(_LINES * line, least)) + line / 3)
            marks.append(fitted(style, replace(mark, box=box)))
            return box.height

        beside = style.width(longest, font) + 12 if step and self.title and not narrow else 0
        if beside:
            strip = room._replace(height=4 / 3 * style.line_height(title_font))
            marks.append(Text(step, strip, MUTED, font, "right"))
        if self.title:
            title = Text(self.title, room.inset(right=beside), INK, title_font, "left")
            top += write(title, self.title)
        if step and not beside:
            top += write(Text(step, room, MUTED, font, "left"), longest)
        key, depth = lay_out_key(
            style, [self._entry(frame, run) for run in runs], room._replace(top=top)
        )
        marks.append(key)
        top += depth
        if self.equation:
            text = reserve = self.equation(frame)
            if self.first:
                reserve = _COEFFICIENT.sub("0.0000e-0", self.equation(self.first))
            if reserve:
                mark = Text(_with_whole_terms(text), room, INK, font, "left")
                top += write(mark, _with_whole_terms(reserve))
        return marks, top - room.top

    def _step(self, frame: Frame) -> tuple[str, str]:
        """The words, and the longest that they can become."""
        if not (self.counts_steps and frame.visible):
            return "", ""
        unit, reading = frame.clock.unit.capitalize(), frame.clock.reading
        now, last = f"{unit} {reading(frame.step)}", reading(frame.last_step)
        if frame.view.hide_answers or not frame.settled:
            return now, f"{unit} 00,000,000"
        return f"{now} of {last}", max(f"{unit} {last} of {last}", f"{now} of {last}", key=len)

    def _entry(self, frame: Frame, run: RunFrame) -> KeyEntry:
        entry, longer = run_entry(run), f"{run.label}, diverged"
        if run.now.status == "diverged":
            return replace(entry, text=longer)
        # With the answers hidden, a gap after one name would give that run away.
        may_diverge = frame.view.hide_answers or (run.final and run.final.status == "diverged")
        return replace(entry, reserve=longer) if self.first and may_diverge else entry


def _with_whole_terms(equation: str) -> str:
    """Lines are then broken before a sign, if they can be."""
    return re.sub(r" (?![+−=] )", GLUE, equation)
