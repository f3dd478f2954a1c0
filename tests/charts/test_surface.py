import numpy as np
import pytest

from linreg_gui.charts.marks import Lines, Polygons, Text
from linreg_gui.charts.surface_mesh import HEIGHT
from linreg_gui.experiment.view import View
from tests.charts.charting import EXACT, Charted, X, Y, descend, flattened, half_mse, scene, table


def surface(**settings):
    return Charted("surface", scene(**settings))


def part(chart, name, kind):
    (layer,) = (each for each in chart.layer("surface").marks if each.name == name)
    return [mark for mark in flattened(layer.marks) if isinstance(mark, kind)]


def parameters_at(chart, points):
    """Seen from above, the box's −1 to 1 covers the bounds."""
    bounds = chart.plot.bounds
    return bounds.low + (points + 1) / 2 * (bounds.high - bounds.low)


def height_of(chart, theta, cost=half_mse, lowest=None):
    lowest = cost(EXACT) if lowest is None else lowest
    across, up = chart.plot.bounds.spans
    highest = max(cost((a, b)) for a in across for b in up)
    return HEIGHT * (cost(theta) - lowest) / (highest - lowest)


def test_from_above_the_start_the_ball_and_the_star_are_at_their_parameters():
    chart = surface(step=2, azimuth=-90, elevation=90)
    (star,) = chart.marks("minimum", Polygons)
    centre = chart.viewport.points(star.shapes[0].mean(axis=0))
    assert parameters_at(chart, centre) == pytest.approx(EXACT)
    assert parameters_at(chart, chart.points("starts")[0]) == pytest.approx([0, 0], abs=1e-9)
    assert parameters_at(chart, chart.points("paths")[-1]) == pytest.approx(descend(2)[2])


def test_from_the_side_the_ball_is_at_its_cost():
    chart = surface(step=2, elevation=0)
    assert chart.points("paths")[-1, 1] == pytest.approx(height_of(chart, descend(2)[2]))


def test_the_tiles_and_the_contours_lie_on_the_cost():
    above, side = (surface(azimuth=-90, elevation=degrees) for degrees in (90, 0))
    lines = [c.viewport.points(part(c, "contours", Lines)[0].segments[:, 0]) for c in (above, side)]
    assert len(lines[0]) > 100
    heights = [height_of(above, theta) for theta in parameters_at(above, lines[0])]
    assert lines[1][:, 1] == pytest.approx(heights)
    tiles = above.viewport.points(np.vstack([m.shapes for m in part(above, "tiles", Polygons)]))
    assert np.ptp(tiles, axis=1).prod(axis=1).sum() == pytest.approx(4)


def test_the_edges_are_named_and_their_numbers_do_not_touch():
    texts = part(surface(), "axes", Text)
    assert {"cost J", "θ₀: intercept", "θ₁: x"} <= {text.text for text in texts}
    boxes = [text.box for text in texts if not text.angle]
    assert len(boxes) >= 6
    assert not any(a.overlaps(b) for i, a in enumerate(boxes) for b in boxes[:i])


def test_the_surface_is_made_again_for_a_turn_and_not_for_a_step():
    chart = surface()
    first, facing = chart.layer("surface"), chart.plot.camera.azimuth
    chart.look(step=5)
    assert chart.layer("surface") is first
    chart.plot.drag(np.array([300.0, 100]), chart)(np.array([340.0, 120]))
    assert (chart.view.azimuth, chart.view.elevation) == (facing - 18, View().elevation + 9)
    assert chart.layer("surface") is not first


@pytest.mark.parametrize("seed", range(12))
def test_small_steps_down_go_down_the_page_whatever_the_data(seed):
    random = np.random.default_rng(seed)
    x = random.normal(random.uniform(-3, 3), random.uniform(0.5, 2), 20)
    y = random.normal(0, 20) + random.normal(0, 10) * x + random.normal(size=20)
    run = {"alpha": 0.1 / (1 + np.mean(x**2)), "start": random.normal(0, 20, 2) * (seed % 2)}
    heights = surface(rows=table(x=x, y=y), runs=[run]).segments("paths ahead")[..., 1]
    rises = heights[:, 1] - heights[:, 0]
    assert rises.clip(0).sum() < -0.02 * rises.sum()


def test_an_angle_that_was_chosen_is_kept():
    camera = surface(azimuth=-55, elevation=28).plot.camera
    assert (camera.azimuth, camera.elevation) == (-55, 28)


def test_a_click_on_the_path_goes_to_that_step():
    chart = surface(step=1)
    ball = chart.points("paths")[-1]
    chart.look(step=0)
    chart.click(*ball)
    assert chart.view.step == 1


def test_under_absolute_loss_the_ball_and_the_contours_are_at_the_mean_absolute_error():
    def cost(theta):
        return np.abs(theta[0] + theta[1] * X - Y).mean()

    model = {"scale": "none", "loss": "absolute"}
    above, side = (surface(model=model, step=3, azimuth=-90, elevation=e) for e in (90, 0))
    lowest = min(
        cost(np.polyfit(X[[i, j]], Y[[i, j]], 1)[::-1]) for i in range(8) for j in range(i)
    )
    ball = height_of(side, side.frame.runs[0].now.theta, cost, lowest)
    assert side.points("paths")[-1, 1] == pytest.approx(ball)
    lines = [c.viewport.points(part(c, "contours", Lines)[0].segments[:, 0]) for c in (above, side)]
    heights = [height_of(above, theta, cost, lowest) for theta in parameters_at(above, lines[0])]
    assert len(heights) > 20
    assert lines[1][:, 1] == pytest.approx(heights)
