import numpy as np
import pytest

from linreg_gui.charts.colours import INK, Colour
from linreg_gui.charts.marks import Polygons
from tests.charts.charting import EXACT, Charted, X, Y, descend, half_mse, scene


@pytest.mark.parametrize(
    ("layer", "intercept"), [("bowl", descend(2)[2, 0]), ("final bowl", EXACT[0])]
)
def test_one_bowl_has_the_intercept_as_it_is_and_one_as_it_will_be(layer, intercept):
    plot = Charted("bowl", scene(step=2))
    points = plot.segments(layer)[:, 0]
    weights, heights = points[plot.viewport.holds(plot.viewport.pixels(points), 0)].T
    assert len(weights) > 50
    assert heights == pytest.approx([half_mse((intercept, weight)) for weight in weights])


@pytest.mark.parametrize(("step", "worked"), [(0, 1), (1, 1), (2, 2)])
def test_the_tangent_and_the_arrow_are_those_of_the_step_that_is_worked_out(step, worked):
    plot, thetas = Charted("bowl", scene(step=step)), descend(2)
    theta, before, after = thetas[[step, worked - 1, worked]]
    assert plot.points("paths", Colour(0))[-1] == pytest.approx((theta[1], half_mse(theta)))
    slope = np.mean((before[0] + before[1] * X - Y) * X)
    ((first, last),) = plot.segments("slope", INK)
    assert (last[1] - first[1]) / (last[0] - first[0]) == pytest.approx(slope)
    assert (first + last) / 2 == pytest.approx((before[1], half_mse(before)), abs=1e-9)
    assert plot.key == ["θ₀ as now", "θ₀ at best", f"gradient in step {worked}: −{-slope:.5g}"]
    (head,) = plot.marks("slope", Polygons)
    assert plot.viewport.points(head.shapes[0][0])[0] == pytest.approx(after[1])


def test_a_batch_gives_the_gradient_that_the_step_used():
    plot = Charted("bowl", scene(runs=[{"alpha": 0.01, "batch_size": 1}], step=1))
    (row,) = plot.frame.selected.now.arrival.rows
    assert plot.key[-1] == f"batch gradient in step 1: −{X[row] * Y[row]:.5g}"


@pytest.mark.parametrize("step", [5, 6])
def test_a_ball_that_has_left_the_bowl_is_marked_on_the_side_where_it_went(step):
    plot, theta = Charted("bowl", scene(runs=[{"alpha": 0.1}], step=step)), descend(step, 0.1)[-1]
    (head,) = plot.marks("gone", Polygons)
    assert plot.viewport.holds(head.shapes[0], 0).all()
    assert (head.shapes[0][0, 0] > plot.viewport.width / 2) == (theta[1] > EXACT[1])
    (words,) = plot.texts("gone")
    assert f"{abs(theta[1]):.5g}, J = {half_mse(theta):.5g}" in words
    assert not Charted("bowl", scene(step=step)).layer("gone").marks


def test_one_parameter_is_shown_as_a_bowl_whose_start_can_be_dragged():
    plot = Charted("contours", scene(model={"scale": "none", "intercept": False}))
    height = half_mse((0, 0))
    assert plot.points("landmarks") == pytest.approx(np.array([[0, height]]))
    plot.drag((0, height), (1, height))
    assert plot.experiment.runs[0].start == pytest.approx((1,), abs=0.02)
