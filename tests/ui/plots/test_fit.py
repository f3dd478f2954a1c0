import numpy as np
import pytest

from linreg_gui.charts.scatter import Density
from linreg_gui.ui.plots.layer import window_of
from linreg_gui.ui.theme import Theme
from tests.ui.plots.old_driving import LEFT, RIGHT, Plot, X, Y, descend, scene, table

BLUE, ORANGE = Theme().run_colour(0), Theme().run_colour(1)


@pytest.fixture
def fit(qtbot, open_workspace):
    return lambda *rows, **options: Plot(qtbot, open_workspace(scene(*rows, **options)), "fit")


def columns(plot):
    return [column.values for column in plot.workspace.experiment.table.columns]


def test_each_run_has_its_line_at_the_cursor_among_the_points(fit):
    plot = fit(runs=({"alpha": 0.01}, {"alpha": 0.003}), step=3)
    assert all(plot.inked(x, y) for x, y in zip(X, Y, strict=True))
    for alpha, colour in ((0.01, BLUE), (0.003, ORANGE)):
        intercept, slope = descend(3, alpha)[-1]
        assert any(plot.shows(colour, x, intercept + slope * x) for x in (5.5, 5.55))
        assert not plot.shows(colour, 5.5, intercept + slope * 5.5 + 1)


def test_a_polynomial_is_drawn_as_its_curve(fit):
    plot = fit(model={"degree": 3}, runs=({"method": "momentum"},), step=10**6)
    for x in (1.5, 3.5, 7.5):
        assert plot.shows(BLUE, x, np.polyval(np.polyfit(X, Y, 3), x))


def test_a_diverging_run_leaves_without_moving_the_view(fit):
    plot = fit(runs=({"alpha": 1.0},))
    before = plot.range
    for step in (1, 20, 10**6):
        plot.look(step=step)
        assert not plot.shows(BLUE, 5.5, 2)
        assert (plot.range == before).all()


def test_several_features_give_predicted_against_actual_or_one_at_the_others_means(fit):
    other = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])
    design = np.column_stack([np.ones(8), X, other])
    exact = np.linalg.lstsq(design, Y)[0]
    plot = fit(table(x=X, z=other, y=Y), model={}, step=10**6)
    assert all(plot.shows(BLUE, *point) for point in zip(Y, design @ exact, strict=True))
    plot.look(fit_feature="z")
    assert plot.pane.getAxis("bottom").name == "z, other features at their means"
    assert plot.shows(BLUE, 7.5, exact @ [1, X.mean(), 7.5])


def test_the_squares_are_square_and_their_areas_sum_to_the_rss(fit):
    plot = fit(step=4, residuals="squares")
    intercept, slope = descend(4)[-1]
    rss = np.sum((intercept + slope * X - Y) ** 2)
    window = window_of(plot.pane.vb)
    squares = plot.pane.lines.squares(window, plot.workspace.frame.selected)
    assert all(square.width() == square.height() for square in squares)
    assert sum((s.height() * window.pixel[1]) ** 2 for s in squares) == pytest.approx(rss)
    assert plot.canvas.legend.entries[-1].text.endswith(f"RSS, {rss:.4g}")


def test_sticks_join_points_to_the_line(fit):
    plot = fit()
    assert not plot.inked(6, 8)
    plot.look(residuals="sticks")
    assert plot.inked(6, 8)


def test_the_batch_is_highlighted_and_held_out_rows_are_hollow(fit):
    plot = fit(runs=({"alpha": 0.001, "batch_size": 2},), model={"holdout": 0.25}, step=1)
    frame = plot.workspace.frame
    dataset = frame.problem.dataset
    used = set(dataset.training.indices[frame.selected.now.arrival.rows])
    assert {row for row in range(8) if plot.shows(BLUE, X[row], Y[row])} == used
    hollow = {row for row in range(8) if plot.near(X[row], Y[row], reach=1).max() == 255}
    assert hollow == set(dataset.holdout.indices)


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_dragging_a_handle_swings_the_line_and_starts_every_run_there(fit, scale):
    plot = fit(runs=({"alpha": 0.01}, {"alpha": 0.003}), model={"scale": scale}, step=3)
    (left, right), (low, high) = plot.pane.hands.handles()
    plot.drag((right, high), (right, 10), (right, 15))
    frame = plot.workspace.frame
    assert frame.step == 0
    for run in frame.runs:
        line = run.now.fit.intercept + run.now.fit.coefficients[0] * np.array([left, right])
        assert line == pytest.approx([low, 15], abs=0.1)
    assert len(plot.workspace.document.past) == 1


def test_dragging_the_line_lifts_it(fit):
    plot = fit()
    plot.drag((4.5, 0), (4.5, 3), (4.5, 6))
    assert plot.workspace.experiment.runs[0].start == pytest.approx((6, 0), abs=0.1)


def test_without_an_intercept_the_line_swings_about_the_origin(fit):
    plot = fit(model={"scale": "none", "intercept": False})
    (x,), (y,) = plot.pane.hands.handles()
    plot.drag((x, y), (x, 14))
    assert plot.workspace.experiment.runs[0].start == pytest.approx((14 / x,), abs=0.02)


def test_points_are_left_alone_unless_editing_is_on(fit):
    plot = fit()
    plot.click(2.5, 15)
    plot.click(X[5], Y[5], RIGHT)
    assert not plot.workspace.document.past


def test_a_click_adds_a_point_and_a_right_click_deletes_one(fit):
    plot = fit(edit_points=True)
    plot.click(2.5, 15)
    assert [values[-1] for values in columns(plot)] == pytest.approx([2.5, 15], abs=0.07)
    plot.click(X[2], Y[2], RIGHT)
    assert columns(plot)[1][:-1].tolist() == np.delete(Y, 2).tolist()


def test_dragging_a_point_is_one_edit_under_a_view_that_holds_still(fit, qtbot):
    plot = fit(edit_points=True)
    before = plot.range
    plot.drag((X[7], Y[7]), (7, 10), (6, 3), (6, -1.5), release=False)
    assert (plot.range == before).all()
    qtbot.mouseRelease(plot.canvas.viewport(), LEFT, pos=plot.pixel(6, -1.5))
    plot.settle()
    assert [values[7] for values in columns(plot)] == pytest.approx([6, -1.5], abs=0.07)
    assert plot.range[1, 0] < -1.5
    plot.workspace.undo()
    assert columns(plot)[1].tolist() == Y.tolist()


def test_a_large_table_is_a_density_in_which_a_lone_outlier_shows(fit):
    x, y = np.random.default_rng(1).normal(size=(2, 50_000))
    x[777], y[777] = 2, 12
    plot = fit(table(x=x, y=y))
    assert plot.inked(2, 12, reach=3)
    assert not plot.inked(-2, 12, reach=3)
    *_, counts = Density(0)(plot.workspace.frame.problem)
    expected = np.histogram2d(y, x, counts.bins.shape, (counts.up, counts.across))[0]
    assert (counts.bins == expected).all()
