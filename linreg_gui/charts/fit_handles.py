"""The handles by which a run's line is dragged, to guess a fit."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.notation import number
from linreg_gui.charts.colours import PAPER, Colour
from linreg_gui.charts.guessing import line_moves, through
from linreg_gui.charts.labels import tag
from linreg_gui.charts.marks import Mark
from linreg_gui.charts.plot import DragHandler, Editor
from linreg_gui.charts.section import Section
from linreg_gui.charts.shapes import dots
from linreg_gui.charts.style import Style
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.frame import RunFrame

REACH = 8
"""How many pixels, before zoom, the mouse may miss by."""


class LineHandles:
    """One for each way that the line can move, at (`x`, `y`), kept within the view."""

    def __init__(self, run: RunFrame, section: Section, viewport: Viewport, style: Style) -> None:
        self._run, self._section, self._viewport, self._style = run, section, viewport, style
        self._problem = run.plan.problem
        count, inset = line_moves(section).shape[1], 7 * style.zoom
        corners = [(0.15 * viewport.width, inset), (0.85 * viewport.width, viewport.height - inset)]
        x, (top, bottom) = viewport.points(np.array(corners)).T
        x = np.sort(x[np.argsort(-np.abs(x))[:count]])
        self.x = x if np.isfinite(section.design(x)).all() else x[:0]
        self.y = np.clip(np.nan_to_num(self._heights(self.x, run.now.theta)), bottom, top)

    def marks(self, hovered: bool, names_minimum: bool) -> Iterator[Mark]:
        run, viewport, handles = self._run, self._viewport, np.column_stack([self.x, self.y])
        yield dots(viewport, handles, 5, PAPER, Colour(run.style.colour))
        if len(handles) and run.now.step == 0 and (hovered or run.run.start):
            x, y = viewport.pixels(handles[-1]).tolist()
            words = f"cost {number(run.now.cost)}"
            words += f", best {number(self._problem.minimum)}" * names_minimum
            # On the side of the line that is away from the data, if there is room.
            best = self._heights(self.x, self._problem.optimum)[-1]
            gap = 20 * self._style.zoom * (1 if self.y[-1] < best else -1)
            y += gap if 0 < y + 1.4 * gap < viewport.height else -gap
            yield tag(self._style, viewport, words if run.run.start else "drag to guess", x, y)

    def gripped(self, pixel: Floats) -> Floats | None:
        """1 for each handle that would move: a handle swings the line, and the rest lifts it."""
        if not len(self.x):
            return None
        reach, viewport = REACH * self._style.zoom, self._viewport
        offsets = viewport.pixels(np.column_stack([self.x, self.y])) - pixel
        if (near := np.hypot(*offsets.T) <= reach + 2).any():
            return np.asarray(near, dtype=float)
        beside = viewport.points(pixel)[0] + viewport.pixel[0] * np.array([-reach, 0, reach]) / 2
        line = np.column_stack([beside, self._heights(beside, self._run.now.theta)])
        gaps = viewport.pixels(line)[:, 1] - pixel[1]
        on_line = gaps.min() < reach / 2 + 1 and gaps.max() > -reach / 2 - 1
        return np.ones(len(self.x)) if on_line else None

    def drag(self, pixel: Floats, editor: Editor) -> DragHandler | None:
        if (moving := self.gripped(pixel)) is None:
            return None
        problem, now = self._problem, self._run.now
        theta = np.zeros(problem.size) if now.status == "diverged" else now.theta

        def move(to: Floats) -> None:
            heights = self.y + moving * (to[1] - pixel[1]) * self._viewport.pixel[1]
            start = tuple(through(self._section, theta, self.x, heights).tolist())
            editor.look(step=0)
            editor.edit(lambda e: e.with_start(self._run.index, start), dragging=True)

        return move

    def _heights(self, x: Floats, theta: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self._section.design(x)[0] @ theta)
