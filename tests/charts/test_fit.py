import numpy as np
import pytest

from linreg_gui.charts.colours import INK, PAPER, Colour
from linreg_gui.charts.density import Density
from linreg_gui.charts.marks import Image, Polygons
from tests.charts.charting import EXACT, Charted, X, Y, Z, descend, scene, table

ROWS = np.column_stack([X, Y])


def fit(*rows, **options):
    return Charted("fit", scene(*rows, **options))


def in_order(points):
    return points[np.lexsort(points.round(6).T[::-1])]


def line_of(plot, layer, colour=None):
    """The intercept and the slope."""
    return np.polyfit(*plot.segments(layer, colour).reshape(-1, 2).T, 1)[::-1]


def test_each_run_has_its_line_at_the_cursor_among_the_points():
    plot = fit(runs=({"alpha": 0.01}, {"alpha": 0.003}), step=3)
    assert in_order(plot.points("rows")) == pytest.approx(ROWS)
    assert line_of(plot, "exact fit") == pytest.approx(EXACT)
    for colour, alpha in enumerate((0.01, 0.003)):
        assert line_of(plot, "runs", Colour(colour)) == pytest.approx(descend(3, alpha)[-1])


def test_a_polynomial_is_drawn_as_its_curve():
    plot = fit(model={"degree": 3}, runs=({"method": "momentum"},), step=10**6)
    for x in (1.5, 3.5, 7.5):
        assert plot.passes_through("runs", x, np.polyval(np.polyfit(X, Y, 3), x))


def test_a_diverging_run_leaves_an_arrowhead_without_moving_the_view():
    plot = fit(runs=({"alpha": 1.0},))
    before = plot.ranges
    for step in (1, 20):
        plot.look(step=step)
        assert not len(plot.segments("runs"))
        assert len(plot.marks("runs", Polygons)) == 1
        assert (plot.ranges == before).all()


def test_several_features_give_predicted_against_actual_or_one_at_the_others_means():
    design = np.column_stack([np.ones(8), X, Z])
    exact = np.linalg.lstsq(design, Y)[0]
    plot = fit(table(x=X, z=Z, y=Y), model={}, step=10**6)
    expected = in_order(np.column_stack([Y, design @ exact]))
    assert in_order(plot.points("runs")) == pytest.approx(expected, abs=1e-3)
    plot.look(fit_feature="z")
    assert plot.plot.axes()["bottom"].name == "z, other features at their means"
    assert line_of(plot, "exact fit") == pytest.approx([exact[:2] @ [1, X.mean()], exact[2]])


def test_an_outliers_square_at_the_edge_turns_inwards():
    x = np.arange(20.0)
    plot = fit(table(x=x, y=np.where(x == 19, 0, x)), model={}, step=999, residuals="squares")
    across = plot.marks("residuals", Polygons)[0].shapes[..., 0]
    assert across.min() >= 0 and across.max() <= plot.viewport.width


def test_the_squares_are_square_and_their_areas_sum_to_the_rss():
    plot = fit(step=4, residuals="squares")
    intercept, slope = descend(4)[-1]
    rss = np.sum((intercept + slope * X - Y) ** 2)
    (squares,) = plot.marks("residuals", Polygons)
    widths, heights = np.ptp(squares.shapes, axis=1).T
    assert widths == pytest.approx(heights)
    assert np.sum((heights * plot.viewport.pixel[1]) ** 2) == pytest.approx(rss)
    assert plot.key[-1].endswith(f"RSS, {rss:.4g}")


def test_sticks_join_points_to_the_line():
    plot = fit(step=2)
    assert not plot.layer("residuals").marks
    plot.look(residuals="sticks")
    points, feet = plot.segments("residuals").transpose(1, 0, 2)
    assert in_order(points) == pytest.approx(ROWS)
    assert in_order(feet)[:, 1] == pytest.approx(np.polyval(descend(2)[-1][::-1], X))


def test_the_batch_is_highlighted_and_held_out_rows_are_hollow():
    plot = fit(runs=({"alpha": 0.001, "batch_size": 2},), model={"holdout": 0.25}, step=1)
    dataset = plot.frame.problem.dataset
    used = dataset.training.indices[plot.frame.selected.now.arrival.rows]
    assert in_order(plot.points("batch")) == pytest.approx(ROWS[np.sort(used)])
    assert in_order(plot.points("rows", PAPER)) == pytest.approx(ROWS[dataset.holdout.indices])
    assert plot.layer("rows").marks[-1].outline.colour == INK


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_dragging_a_handle_swings_the_line_and_starts_every_run_there(scale):
    plot = fit(runs=({"alpha": 0.01}, {"alpha": 0.003}), model={"scale": scale}, step=3)
    assert not plot.layer("handles").marks
    plot.plot.pointer = np.zeros(2)
    plot.refresh()
    (left, low), (right, high) = plot.points("handles")
    plot.drag((right, high), (right, 10), (right, 15))
    assert plot.frame.step == 0
    for run in plot.frame.runs:
        line = run.now.fit.intercept + run.now.fit.coefficients[0] * np.array([left, right])
        assert line == pytest.approx([low, 15])
    assert plot.texts("handles")[0].startswith("cost ")


def test_without_an_intercept_the_line_swings_about_the_origin():
    plot = fit(model={"scale": "none", "intercept": False})
    ((x, y),) = plot.points("handles")
    plot.drag((x, y), (x, 14))
    assert plot.experiment.runs[0].start == pytest.approx((14 / x,))


def test_a_large_table_is_a_density_in_which_a_lone_outlier_shows():
    x, y = np.random.default_rng(1).normal(size=(2, 50_000))
    x[777], y[777] = 2, 12
    plot = fit(table(x=x, y=y))
    (image,) = plot.marks("rows", Image)
    (column,) = np.flatnonzero(image.opacities[0] >= 0.25)
    across = image.box.left + image.box.width * column / image.opacities.shape[1]
    assert (across, image.box.top) == pytest.approx(plot.pixel(2, 12), abs=3)
    *_, counts = Density("x")(plot.frame.problem)
    expected = np.histogram2d(y, x, counts.bins.shape, (counts.up, counts.across))[0]
    assert (counts.bins == expected).all()
