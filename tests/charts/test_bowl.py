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


def test_the_ball_is_at_the_cost_with_the_true_slope_and_the_next_step():
    plot, (*_, theta, following) = Charted("bowl", scene(step=2)), descend(3)
    assert plot.points("paths", Colour(0))[-1] == pytest.approx((theta[1], half_mse(theta)))
    slope = np.mean((theta[0] + theta[1] * X - Y) * X)
    ((first, last),) = plot.segments("slope", INK)
    assert (last[1] - first[1]) / (last[0] - first[0]) == pytest.approx(slope)
    assert plot.key == ["θ₀ as now", "θ₀ at best", f"slope −{-slope:.3g}"]
    (head,) = plot.marks("slope", Polygons)
    assert plot.viewport.points(head.shapes[0][0])[0] == pytest.approx(following[1])


def test_one_parameter_is_shown_as_a_bowl_whose_start_can_be_dragged():
    plot = Charted("contours", scene(model={"scale": "none", "intercept": False}))
    height = half_mse((0, 0))
    assert plot.points("landmarks") == pytest.approx(np.array([[0, height]]))
    plot.drag((0, height), (1, height))
    assert plot.experiment.runs[0].start == pytest.approx((1,), abs=0.02)
