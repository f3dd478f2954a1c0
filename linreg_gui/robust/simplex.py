"""The exact minimum under absolute loss, by Barrodale and Roberts's simplex method.

The cost is a bowl of flat faces, with a crease wherever a row's residual is zero. The method holds
some rows at zero, and goes down the steepest edge that frees one of them, past any number of
creases, to its lowest point. Under ridge the faces are curved, and the minimum may lie within one,
so Newton steps along the face come between the edges: an active-set method.
"""

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices, Mask, squared_length
from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.robust.piecewise import Minimum, NoMinimumError, Piecewise

_FREE = -1
_ROUNDING = 64 * np.finfo(float).eps
_NEAREST = 256


def minimize_absolute(cost: Piecewise, progress: Progress = unwatched) -> Minimum:
    columns, (size, rows) = cost.columns, cost.columns.shape
    point, residuals = np.zeros(size), cost.residuals.copy()
    # Edge j moves row held[j] by one, and no other held row. The free edges span the face.
    held, normals, edges = np.full(size, _FREE), np.eye(size), np.eye(size)
    curved, quadratic_sizes = bool(cost.quadratic.any()), np.abs(cost.quadratic)
    face_is_level = False
    sums = np.sqrt(rows * squared_length(columns)) * (1 + rows**0.5 / 100) + np.abs(cost.linear)
    ties = _TieBreaker(cost.residuals)
    for step in range(1, 1000 + 200 * size):
        progress(step / (step + 4 * size))
        free = held == _FREE
        ties.separate(residuals, held[~free])
        slopes = np.sign(residuals)
        gradient = columns @ slopes + cost.linear + cost.quadratic @ point
        noise = _ROUNDING * (sums + quadratic_sizes @ np.abs(point))
        edge_slopes = edges @ gradient
        # Leaving zero costs a held row a slope of one.
        gains = np.abs(edge_slopes) - ~free - np.abs(edges) @ noise
        if gains.max() <= 0:
            slopes[held[~free]] = -edge_slopes[~free]
            drift = cost.residuals[held[~free]] + point @ columns[:, held[~free]]
            point = ties.rejoined(point - drift @ edges[~free])
            return Minimum(point, ties.rejoined(residuals), slopes.clip(-1, 1))
        if curved and not face_is_level and (gains[free] > 0).any():
            direction = _along_face(edges[free], edge_slopes[free], cost.quadratic)
            slope, face_is_level = float(gradient @ direction), True
        else:
            edge = int((gains / np.sqrt(squared_length(edges))).argmax())
            direction = -np.sign(edge_slopes[edge]) * edges[edge]
            slope, face_is_level = (not free[edge]) - abs(edge_slopes[edge]), False
            held[edge], free[edge] = _FREE, True
        moves = direction @ columns
        moves[held[~free]] = 0
        curvature = cost.curvature_along(direction)
        level = slope + np.abs(direction) @ noise / 2
        length, row = _lowest_along(residuals, moves, slope, level, curvature)
        point += length * direction
        residuals += length * moves
        if row is not None:
            face_is_level = False
            edge = _pivot(edges, columns[:, row], free)
            held[edge], normals[edge] = row, columns[:, row]
        if step % max(size, 20) == 0:
            edges[:] = np.linalg.inv(normals).T
    raise NoMinimumError


class _TieBreaker:
    """Moves rows off zero by less than rounding, since ties could send the method in circles."""

    def __init__(self, residuals: Floats) -> None:
        self._least = 1e-40 * np.abs(residuals[residuals != 0]).min(initial=1e-60)
        self._random: np.random.Generator | None = None

    def separate(self, residuals: Floats, held: Indices) -> None:
        residuals[held] = 1
        if not residuals.all():
            self._random = self._random or np.random.default_rng(0)
            tied = np.flatnonzero(residuals == 0)
            residuals[tied] = self._least * self._random.normal(size=len(tied))
        residuals[held] = 0

    def rejoined(self, values: Floats) -> Floats:
        """Put back to zero whatever has left it only because ties were broken."""
        return np.where(np.abs(values) < 1e20 * self._least, 0, values)


def _along_face(edges: Floats, edge_slopes: Floats, quadratic: Floats) -> Floats:
    """Newton's direction. Where the face has no curvature it is very long, and downhill."""
    hessian = edges @ quadratic @ edges.T
    damping = 1e-14 * np.abs(quadratic).max() * squared_length(edges)
    direction = -np.linalg.solve(hessian + np.diag(damping), edge_slopes) @ edges
    return np.asarray(direction / np.abs(direction).max())


def _lowest_along(
    residuals: Floats, moves: Floats, slope: float, level: float, curvature: float
) -> tuple[float, int | None]:
    """How far to go, and the row on whose crease that is, if any: a weighted median.

    `level` is the slope less its rounding, so that a level stretch is not taken for a fall.
    """
    nearness = -moves / residuals
    ahead = np.flatnonzero((nearness > 0) & (residuals != 0))
    nearness, count = nearness[ahead], _NEAREST
    while True:
        some = np.argpartition(-nearness, count)[:count] if 2 * count < len(ahead) else slice(None)
        rows = ahead[some][np.argsort(-nearness[some])]
        lengths = -residuals[rows] / moves[rows]
        rises = np.append(0, 2 * np.abs(moves[rows]).cumsum())
        passed = int(np.searchsorted(level + rises[1:] + curvature * lengths, 0))
        if passed < len(rows) or len(rows) == len(ahead):
            break
        count *= 8
    if passed < len(rows) and slope + rises[passed] + curvature * lengths[passed] <= 0:
        return lengths[passed], int(rows[passed])
    if not curvature:
        raise NoMinimumError
    return -(slope + rises[passed]) / curvature, None


def _pivot(edges: Floats, normal: Floats, free: Mask) -> int:
    """Give a row the free edge that moves it most, and make the others leave it still."""
    moves = edges @ normal
    edge = int((free * moves**2 / squared_length(edges)).argmax())
    own = edges[edge] / moves[edge]
    edges -= moves[:, None] * own
    edges[edge] = own
    return edge
