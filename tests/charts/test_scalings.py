import numpy as np
import pytest

from linreg_gui.charts.marks import Polygons, Text
from tests.charts.charting import Charted, X, Y, scene


def scalings(**settings):
    return Charted("scalings", scene(surface_plot="scalings", **settings), size=(800, 400))


def words(chart):
    return [mark.text for mark in chart.surround if isinstance(mark, Text)]


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_raw_is_on_the_left_whichever_is_being_fitted(scale):
    charts = scalings(runs=[{"alpha": 0.01, "steps": 7}], model={"scale": scale}).drawing.charts
    assert charts[0].area.right < charts[1].area.left
    features = {"Raw": X, "Normalized": (X - X.mean()) / X.std(ddof=1)}
    for chart, (name, x) in zip(charts, features.items(), strict=True):
        design = np.column_stack([np.ones(len(x)), x])
        condition = np.linalg.cond(design.T @ design)
        assert words(chart)[0] == f"{name}, condition number {condition:.3g}"
        (landmarks,) = (layer for layer in chart.layers if layer.name == "landmarks")
        (star,) = (mark.shapes[0] for mark in landmarks.marks if isinstance(mark, Polygons))
        assert chart.viewport.points(star.mean(axis=0)) == pytest.approx(np.polyfit(x, Y, 1)[::-1])
    assert words(charts[scale != "none"])[1] == "α 0.01, unfinished at 7 steps"


def test_the_rescaled_run_stands_for_the_selected_one_and_its_start_stays_put():
    both = scalings(runs=[{"alpha": 0.01}, {"alpha": 0.02}], selected=1)
    normalized, trace = both.layout.plots[1], both.frame.twin.runs[0].trace
    assert normalized.drag(normalized.viewport.pixels(trace.thetas[0]), both) is None
    normalized.click(normalized.viewport.pixels(trace.thetas[1]), both)
    assert (both.view.selected, both.view.step) == (1, 1)


def test_one_parameter_gets_a_notice_in_place_of_contours():
    for chart in scalings(model={"intercept": False}).drawing.charts:
        assert words(chart)[-1] == "One parameter has no contours; see the bowl."
        assert not chart.layers
        assert not chart.axes
