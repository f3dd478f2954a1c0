"""The part of the cost surface that is worth showing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.charts.viewport import Span
from linreg_gui.experiment.view import View
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.optimize.trace import Trace

_HIGHEST = 3
"""A path is followed up to this many times the height of the highest start."""


@dataclass(frozen=True, eq=False)
class PlotBounds:
    low: Floats
    high: Floats
    needed: Floats
    """Two opposite corners around the starts, the paths and the minima."""
    height: float
    """The greatest cost above the minimum among them."""

    @property
    def spans(self) -> list[Span]:
        return list(zip(self.low.tolist(), self.high.tolist(), strict=True))

    def serves_for(self, other: "PlotBounds") -> bool:
        """Whether it shows the other well enough that the plot need not move."""
        size = self.high - self.low
        inside = (other.needed >= self.low + size / 50) & (other.needed <= self.high - size / 50)
        ratios = (other.high - other.low) / size
        if not 0.5 * self.height < other.height < 1.15 * self.height:
            return False
        return bool(inside.all() and (ratios > 0.7).all() and (ratios < 1.3).all())


def chosen_axes(view: View, problem: Problem) -> tuple[int, int]:
    """Two different parameters of a problem that has at least two."""
    last = problem.size - 1
    if last == 1:
        return 0, 1
    # Centring frees the intercept from the weights, so the valley lies between two weights.
    first = int(problem.model.intercept and problem.model.scale.startswith("zscore"))
    across = min(first if view.across is None else view.across, last)
    up = min(first + 1 if view.up is None else view.up, last)
    other = first if up != first else first + 1
    if across != up:
        return across, up
    return (across, other) if view.up is None else (other, up)


def bowl_axis(view: View, problem: Problem) -> int:
    return min(int(problem.model.intercept) if view.up is None else view.up, problem.size - 1)


@np.errstate(all="ignore")
def bounds_around(
    cost_slice: Slice,
    starts: Sequence[Floats],
    traces: Sequence[Trace],
    also: Sequence[Floats] = (),
    hides: bool = False,
) -> PlotBounds:
    """Around the minimum, these starts, paths and other points, with some bowl on every side.

    To hide the answers there is room for any overshoot, and the edges are too round to tell where
    the minimum is.
    """
    problem, axes = cost_slice.problem, list(cost_slice.axes)
    # Runs mostly share a start, and a cost may take a pass over every row.
    begun = np.array(
        [*{start.tobytes(): start for start in starts}.values()] or [np.zeros(problem.size)]
    )
    height = float(problem.excess(begun).max())
    if problem.converged(begun).all() or not height > 0:
        height = max(problem.minimum, float(problem.excess(np.zeros(problem.size))) / 100) or 1.0
    kept = [(trace, trace.excess <= (1 if hides else _HIGHEST) * height) for trace in traces]
    followed = (trace.thetas[:, axes][mask] for trace, mask in kept)
    minima = np.array([problem.optimum, problem.unpenalized.optimum])
    landmarks = [begun, minima, *([overshoots(problem, begun)] if hides else [])]
    points = np.concatenate([*(each[:, axes] for each in landmarks), *followed, *also])
    needed = np.array([points.min(axis=0), points.max(axis=0)])
    rise = float(cost_slice.excess(begun[:, axes]).max())
    reaches = cost_slice.reaches(max(min(rise, height), height / 100))
    around = np.fmax(0.33 * (needed[1] - needed[0]), np.nan_to_num(0.4 * reaches, posinf=0))
    around = np.maximum(around, 1e-12 * np.abs(cost_slice.base) + 1e-300)
    low = np.minimum(needed[0], cost_slice.base - around)
    high = np.maximum(needed[1], cost_slice.base + around)
    margin = 0.12 * (high - low)
    highest = max([height, *(float(trace.excess[mask].max(initial=0)) for trace, mask in kept)])
    if hides:
        return PlotBounds(*_rounded(low - margin / 2, high + margin / 2), needed, highest)
    return PlotBounds(low - margin, high + margin, needed, highest)


def overshoots(problem: Problem, starts: Floats) -> Floats:
    """Where the largest stable rate would throw each start: across every steep direction."""
    curvature = problem.curvature
    steep = curvature.eigenvectors[curvature.eigenvalues > curvature.steepest / 2]
    return np.asarray(starts - 2 * (starts - problem.optimum) @ steep.T @ steep)


def _rounded(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Outwards, to a grid of four to eight cells."""
    cell = 2 ** np.floor(np.log2((high - low) / 4))
    return np.floor(low / cell) * cell, np.ceil(high / cell) * cell


def bowl_spans(cost_slice: Slice, bounds: PlotBounds, hides: bool) -> tuple[Span, Span]:
    """For one parameter and the cost: both walls, as high as the highest path."""
    best, minimum = float(cost_slice.base[0]), cost_slice.problem.minimum
    half = float(np.abs(np.append(bounds.low, bounds.high) - best).max())
    rise = max(bounds.height, 1e-12 * minimum, 1e-300)
    # Where other parameters account for most of the cost, a narrower view would look flat.
    half = max(half, 0.9 * float(np.nan_to_num(cost_slice.reaches(rise)[0], posinf=0)))
    low, high = np.array(
        [(best - half, minimum - 0.1 * rise), (best + half, minimum + 1.25 * rise)]
    )
    if hides:
        # The cost may start from zero, but further down would be wasted.
        lowest, high = _rounded(low, high)
        low = np.maximum(lowest, (-np.inf, -0.1 * high[1]))
    (left, bottom), (right, top) = low.tolist(), high.tolist()
    return (left, right), (bottom, top)
