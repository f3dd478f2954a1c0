import numpy as np
import pytest

from linreg_gui.charts.bounds import bounds_around, chosen_axes
from linreg_gui.charts.levels import contours_in
from linreg_gui.charts.polyline import Polyline, clipped
from linreg_gui.charts.viewport import Viewport
from linreg_gui.experiment.view import View
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.charts.charting import X, Y, table

Z = np.array([2.0, -1, 4, 0, 3, 1, -2, 5])
CASES = {
    "ellipses": ({"x": X}, {}, (0, 1)),
    "narrow": ({"x": X + 1e4}, {}, (0, 1)),
    "ridge": ({"x": X}, {"l2": 2.0, "cost": "rss"}, (0, 1)),
    "lasso": ({"x": X, "z": Z}, {"l1": 3.0}, (2, 1)),
    "singular": ({"x": X, "twice": 2 * X}, {"intercept": False}, (0, 1)),
    "singular lasso": ({"x": X, "twice": 2 * X}, {"intercept": False, "l1": 5.0}, (0, 1)),
}
SCREEN = Viewport((0, 400), (0, 300), 400, 300)


def posed(name):
    columns, settings, axes = CASES[name]
    problem = build_problem(table(**columns, y=Y), Model(scale="none", **settings))
    model, features = problem.model, np.column_stack(list(columns.values()))

    def cost(points, through=problem.optimum):
        thetas = np.tile(through, (len(points), 1))
        thetas[:, axes] = points
        w = thetas[:, int(model.intercept) :]
        errors = w @ features.T + thetas[:, :1] * model.intercept - Y
        penalty = model.l2 / 2 * (w**2).sum(axis=1) + model.l1 * np.abs(w).sum(axis=1)
        return ((errors**2).mean(axis=1) / 2 + penalty) * (2 * len(Y) if model.cost == "rss" else 1)

    return problem.slice(axes), cost


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    ("zoom", "at"), [(1, None), (1e-3, None), (1e4, None), (1e3, (0.5, 0.5)), (1e7, (0.3, 0.2))]
)
def test_every_contour_joins_points_of_one_cost(name, zoom, at):
    cost_slice, cost = posed(name)
    bounds = bounds_around(cost_slice, [], [])
    size = bounds.high - bounds.low
    middle = cost_slice.base if at is None else bounds.low + size * at
    viewport = Viewport(
        *zip(middle - size / zoom / 2, middle + size / zoom / 2, strict=True), 440, 220
    )
    contours = contours_in(cost_slice, viewport)
    assert len(contours) >= 6
    nudges = 0.5 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1)])
    for contour in contours:
        level, segments = cost_slice.problem.minimum + contour.excess, contour.segments(viewport)
        corners = segments[viewport.holds(segments, 0)]
        assert cost(viewport.points(corners)) == pytest.approx(level, rel=1e-9)
        # Between its corners too, the true level passes within about half a pixel.
        middles = segments.mean(axis=1)
        around = np.array([cost(viewport.points(middles + nudge)) for nudge in nudges])
        assert (around.max(axis=0) >= level * (1 - 1e-12)).all()
        if contour.label:
            assert float(contour.label) == pytest.approx(level, rel=1e-9)


@pytest.mark.parametrize("name", CASES)
def test_a_slice_through_any_point_has_the_true_costs(name):
    cost_slice, cost = posed(name)
    generator = np.random.default_rng(1)
    theta, points = generator.normal(size=cost_slice.problem.size), generator.normal(size=(20, 2))
    excess = cost_slice.problem.slice(cost_slice.axes, theta).excess(points)
    assert cost_slice.problem.minimum + excess == pytest.approx(cost(points, theta))


@pytest.mark.parametrize(
    ("asked", "size", "bounds"),
    [((5, 9), 2, (0, 1)), ((9, 9), 4, (0, 3)), ((0, 0), 3, (1, 0)), ((2, 1), 3, (2, 1))],
)
def test_the_axes_are_two_different_parameters(asked, size, bounds):
    columns = {f"x{power}": X**power for power in range(1, size)}
    problem = build_problem(table(**columns, y=Y), Model(scale="none"))
    assert chosen_axes(View(across=asked[0], up=asked[1]), problem) == bounds


def test_a_segment_from_far_away_keeps_its_direction():
    segments = np.array([[[3e150, 1e150], [100.0, 50.0]], [[-1e150, -50.0], [1e150, -50.0]]])
    (left,), kept = clipped(segments, SCREEN)
    assert kept.tolist() == [0]
    assert left.ravel() == pytest.approx([408, 50 + 308 / 3, 100, 50])


def test_thinning_keeps_a_zigzag_its_whole_width():
    steps = np.arange(100_000)
    line = Polyline(np.column_stack([steps / 250, np.where(steps % 2, 40, 260)]), SCREEN)
    assert len(line.segments) < 1000
    assert np.ptp(line.segments[..., 1], axis=1) == pytest.approx(220)
    assert np.diff(np.sort(line.segments[:, 0, 0])).max() < 2
