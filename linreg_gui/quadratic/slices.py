"""The cost over one or two parameters with the rest held still, and its exact level sets.

Since |w| is the larger of w and −w, the cost is the largest of a few quadratics, one for each
choice of signs. So a line meets a level set in a chord that the quadratic formula gives, whether
the set is an ellipse, a band between parallel lines, or has the lasso's corners.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from linreg_gui.basics.arrays import Floats, squared_length
from linreg_gui.model.problem import Problem, Slice
from linreg_gui.quadratic.objective import QuadraticObjective

_CHORDS = 36
# Crowded towards the ends, where an outline turns fastest.
_SHARES = (1 - np.cos((np.arange(_CHORDS) + 0.5) * np.pi / _CHORDS)) / 2


class QuadraticSlice(Slice):
    @np.errstate(all="ignore")
    def __init__(
        self,
        problem: Problem,
        objective: QuadraticObjective,
        slopes_at_optimum: Floats,
        axes: Sequence[int],
        theta: Floats,
    ) -> None:
        chosen = list(axes)
        self.problem, self.axes, self.base = problem, tuple(axes), theta[chosen]
        self.height = float(problem.excess(theta))
        columns = objective.matrix[:, chosen]
        self._root = np.sqrt(objective.factor / 2) * np.linalg.qr(columns, mode="r")
        slopes = objective.factor * (objective.matrix @ (theta - problem.optimum)) @ columns
        slopes += slopes_at_optimum[chosen]
        l1s = np.zeros(problem.size)
        l1s[objective.penalty.weights] = objective.penalty.l1
        l1s = l1s[chosen]
        signs = np.array(list(product(*((-1, 1) if l1 else (0,) for l1 in l1s))))
        self._gradients = slopes + signs * l1s
        """A row for each choice of signs: the linear term of that quadratic."""
        self._constants = (signs * self.base - np.abs(self.base)) @ l1s
        self.slopes: Floats = slopes + l1s * np.sign(self.base)

    @np.errstate(all="ignore")
    def excess(self, points: Floats) -> Floats:
        offsets = points - self.base
        linear = (offsets @ self._gradients.T + self._constants).max(axis=-1)
        return np.asarray(squared_length(offsets @ self._root.T) + linear + self.height)

    @np.errstate(all="ignore")
    def reaches(self, rise: float) -> Floats:
        """How far each parameter must move alone for its curvature to add this much cost."""
        return np.asarray(np.sqrt(rise) / np.hypot.reduce(self._root, axis=0))

    @np.errstate(all="ignore")
    def outlines(self, levels: Floats, low: Floats, high: Floats) -> list[Floats]:
        rises, corner, size = (levels - self.height)[:, None], low - self.base, high - low
        found = []
        for axis, other in ((0, 1), (1, 0)):
            first, last = self._extent(rises, corner, size, axis)
            always = np.tile([0, 1, np.clip(-low[axis] / size[axis], 0, 1)], (len(levels), 1))
            shares = np.hstack([first + (last - first) * _SHARES, always])
            across, along = np.diag(size)[[axis, other]]
            ends = self._chords(rises, corner + shares[..., None] * across, along)
            missed = ~((ends[0] <= ends[1]) & (ends[0] <= 1) & (ends[1] >= 0))
            for end in ends:
                places = np.stack([shares, np.where(missed, np.nan, end.clip(0, 1))], axis=-1)
                found.append(places[..., [axis, other]])
        return [low + _in_order(places) * size for places in np.concatenate(found, axis=1)]

    def _chords(self, rises: Floats, starts: Floats, stride: Floats) -> tuple[Floats, Floats]:
        """Between which t the line start + t · stride is below each rise; NaN if it never is."""
        direction, placed = self._root @ stride, starts @ self._root.T
        curvature, gradients = direction @ direction, self._gradients @ stride
        # The lowest point of the quadratic part first, so that a narrow valley keeps its digits.
        centres = -(placed @ direction) / curvature
        floors = squared_length(placed + centres[..., None] * direction) - rises
        linear = starts @ self._gradients.T + centres[..., None] * gradients + self._constants
        depths, shifts = (floors[..., None] + linear) / curvature, gradients / curvature / 2
        far = -shifts - np.copysign(np.sqrt(shifts**2 - depths), shifts)
        near = np.where(far == 0, 0, depths / far)
        first, last = np.minimum(near, far).max(axis=-1), np.maximum(near, far).min(axis=-1)
        return centres + first, centres + last

    def _extent(
        self, rises: Floats, corner: Floats, size: Floats, axis: int
    ) -> tuple[Floats, Floats]:
        """The shares of the rectangle's side between which each level set lies.

        Its tips are on a valley floor, or on the crease where the other parameter is zero.
        """
        other = 1 - axis
        own, cross = self._root[:, other] @ self._root[:, [other, axis]]
        gradients = set(self._gradients[:, other].tolist())
        floors = [(-gradient / own / 2, -cross / own) for gradient in gradients]
        creases = [(-self.base[other], 0.0)] * (len(floors) > 1)
        firsts, lasts = [], []
        for offset, slope in floors + creases:
            start = np.array([corner[axis], offset + slope * corner[axis]])[[axis, other]]
            stride = np.array([size[axis], slope * size[axis]])[[axis, other]]
            first, last = self._chords(rises, start[None, None], stride)
            firsts.append(np.where(first <= last, first, np.nan))
            lasts.append(np.where(first <= last, last, np.nan))
        first, last = np.fmin.reduce(firsts), np.fmax.reduce(lasts)
        # A level floor gives no answer, and the set runs right across.
        return np.fmin(np.fmax(first, 0), 1), np.fmax(np.fmin(last, 1), 0)


def _in_order(places: Floats) -> Floats:
    """Points on a convex outline, sorted around it."""
    places = places[~np.isnan(places).any(axis=1)]
    if len(places) < 3:
        return places[:0]
    x, y = (places - places.mean(axis=0)).T
    return np.asarray(places[np.arctan2(y, x).argsort()])
