"""The lasso's diamond and ridge's circle: the weights whose penalty is no more than the minimum's.

Within that region the minimum has the lowest error, so a contour of the error alone touches it
there. A diamond is often touched at a corner, where a weight is exactly zero.
"""

from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.colours import CAUTION, INK, MUTED, Pen
from linreg_gui.charts.key import KeyEntry
from linreg_gui.charts.levels import contour_at
from linreg_gui.charts.marks import Lines, Mark, Polygons
from linreg_gui.charts.shapes import curve, level_line, upright_line
from linreg_gui.charts.viewport import Viewport
from linreg_gui.model.problem import Slice

_TURNS = np.linspace(0, 2 * np.pi, 4 * 30 + 1)
"""A multiple of four, so that the corners are among them."""
_REGION_PEN, _ERROR_PEN, _ZERO_PEN = Pen(CAUTION, 2), Pen(INK, 1.3), Pen(MUTED.faded(0.5), 0)


@np.errstate(all="ignore")
def region_outline(cost_slice: Slice) -> Floats:
    """(count, 2). It is empty unless the slice is over two penalized weights, not both zero."""
    problem = cost_slice.problem
    penalty, alone = problem.objective.penalty, np.zeros(problem.size)
    alone[list(cost_slice.axes)] = cost_slice.base
    value = float(penalty.value(alone))
    if min(cost_slice.axes) < problem.model.intercept or not value > 0:
        return np.zeros((0, 2))
    # Along each heading, the radius r solves (l2 / 2) r² + pull r = value.
    headings = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
    pulls = penalty.l1 * np.abs(headings).sum(axis=1, keepdims=True)
    outline = headings * 2 * value / (pulls + np.sqrt(pulls**2 + 2 * penalty.l2 * value))
    return np.asarray(outline if np.isfinite(outline).all() else outline[:0])


def region_marks(outline: Floats, error: Slice, viewport: Viewport) -> Iterator[Mark]:
    """`error` is the cost without its penalty, sliced through the minimum."""
    pixels = viewport.pixels(outline)
    x, y = viewport.pixels(np.zeros(2)).clip(-1e4, 1e4).tolist()
    yield from (upright_line(viewport, x, _ZERO_PEN), level_line(viewport, y, _ZERO_PEN))
    if np.abs(pixels).max() < 1e6:
        yield Polygons([pixels], CAUTION.faded(0.16))
    yield curve(viewport, pixels, _REGION_PEN)
    yield Lines(contour_at(error, viewport, error.height).segments(viewport), _ERROR_PEN)


def region_key() -> list[KeyEntry]:
    return [KeyEntry("equal penalty", _REGION_PEN), KeyEntry("equal error", _ERROR_PEN)]
