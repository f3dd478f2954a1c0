"""The side from which the 3D surface is first seen: one from which going down looks like it."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.basics.arrays import Floats, Mask
from linreg_gui.charts.surface_mesh import Camera, SurfaceMesh

_AZIMUTHS = [float(quarter + turn) for quarter in (-90, 0, 90, -180) for turn in range(20, 71, 5)]
"""None looks straight along an edge of the floor, whose numbers would then have no room."""
_TIMES = 40
_CLIMB_WEIGHT, _COVER_WEIGHT = 40, 2
"""What it costs to seem to climb, and to be behind the near wall, against being spread out."""
_CLEARANCE = 0.1


@np.errstate(all="ignore")
def best_azimuth(mesh: SurfaceMesh, starts: Sequence[Floats], elevation: float) -> float:
    """Whatever moves away from the eye rises on the page, so the way down should come nearer.

    The way down is that of very small steps, so the view holds still as α changes.
    """
    problem = mesh.slice.problem
    rates, directions = problem.curvature.eigenvalues, problem.curvature.eigenvectors
    times = np.append(0, np.geomspace(0.1 / rates[0], 8 / rates[-1], _TIMES))
    errors = (np.array(starts or [np.zeros(problem.size)]) - problem.optimum) @ directions.T
    thetas = problem.optimum + errors[:, None] * np.exp(-np.outer(times, rates)) @ directions
    places = mesh.lift(thetas[..., list(mesh.slice.axes)])

    def merit(azimuth: float) -> float:
        camera = Camera(azimuth, elevation)
        across, up = np.diff(camera.project(places), axis=1).transpose(2, 0, 1)
        climb, covered = up.clip(0).sum(axis=1), _covered(mesh, camera, places[:, ::4]).mean(axis=1)
        merits = np.hypot(across, up).sum(axis=1) - _CLIMB_WEIGHT * climb - _COVER_WEIGHT * covered
        return float(np.nan_to_num(merits).sum())

    return max(_AZIMUTHS, key=merit)


def _covered(mesh: SurfaceMesh, camera: Camera, places: Floats) -> Mask:
    """Whether the near wall is in the way. If it is, the line of sight leaves under the rim."""
    eye, cells = camera.axes[2], len(mesh.vertices) - 1
    distances = ((np.sign(eye[:2]) - places[..., :2]) / eye[:2]).min(axis=-1)
    exits = np.nan_to_num(places + distances[..., None] * eye)
    columns, rows = np.moveaxis(((exits[..., :2].clip(-1, 1) + 1) / 2 * cells).round(), -1, 0)
    rim = mesh.vertices[rows.astype(int), columns.astype(int), 2]
    return np.asarray(exits[..., 2] < rim + _CLEARANCE)
