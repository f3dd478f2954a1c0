import numpy as np
import pytest

from linreg_gui.ui.theme import Theme
from tests.ui.plots.driving import Plot, X, Y, descend, half_mse, scene, table

BLUE = Theme().run_colour(0)
EXACT = np.polyfit(X, Y, 1)[::-1]
SHORT = ({"alpha": 0.003, "steps": 40},)


@pytest.fixture
def curve(qtbot, open_workspace):
    return lambda *rows, **options: Plot(qtbot, open_workspace(scene(*rows, **options)), "curve")


@pytest.mark.parametrize(
    ("scale", "height"),
    [("linear", float), ("log", np.log10), ("excess", lambda j: np.log10(j - half_mse(EXACT)))],
)
def test_the_cost_is_solid_up_to_the_cursor_and_faint_beyond(curve, scale, height):
    plot = curve(runs=SHORT, step=10, cost_scale=scale)
    heights = [height(half_mse(theta)) for theta in descend(40, 0.003)]
    assert all(plot.shows(BLUE, step, heights[step]) for step in (0, 4, 10))
    assert plot.inked(15, heights[15])
    assert not plot.shows(BLUE, 15, heights[15])


def test_the_minimum_is_the_floor_and_the_convention_is_named(curve):
    plot = curve(model={"cost": "rss"}, runs=({},))
    assert plot.pane.floor == pytest.approx(16 * half_mse(EXACT))
    assert plot.pane.getAxis("left").name == "cost J (RSS)"


@pytest.mark.parametrize("scale", ["log", "excess"])
def test_a_perfect_fit_stays_in_the_picture_on_a_log_axis(curve, scale):
    rows = table(x=[-1, 1], y=[1, 5])
    plot = curve(rows, runs=({"alpha": 1.0},), step=1, cost_scale=scale)
    assert plot.workspace.frame.selected.now.cost < 1e-28
    (point,) = plot.pane.paths.cursor_points()
    assert plot.range[1, 0] < point[1] < plot.range[1, 1]
    assert plot.shows(BLUE, *point)


def test_the_holdout_error_is_drawn_in_the_cost_s_units(curve):
    plot = curve(runs=SHORT, model={"scale": "none", "holdout": 0.25}, step=7)
    held = plot.workspace.frame.problem.dataset.holdout.indices
    theta = descend(7, 0.003, np.delete(X, held), np.delete(Y, held))[-1]
    assert plot.pane.bands.cursor_points()[0] == pytest.approx(
        [7, half_mse(theta, X[held], Y[held])]
    )


def test_a_click_or_a_drag_seeks(curve):
    plot = curve(runs=SHORT)
    plot.click(30, 60)
    assert plot.workspace.cursor == 30
    plot.drag((30, 60), (25, 60), (18, 60))
    assert plot.workspace.cursor == 18
    plot.look(step_scale="log")
    plot.click(np.log10(1 + 20), 70)
    assert plot.workspace.cursor == 20


def test_neither_playing_nor_a_diverging_run_moves_the_axes(curve):
    alone = curve(runs=SHORT).range
    plot = curve(runs=(*SHORT, {"alpha": 1.0}))
    for step in (0, 5, 10**6):
        plot.look(step=step)
        assert (plot.range == alone).all()


def test_the_step_axis_turns_logarithmic_when_the_early_steps_do_the_work(curve):
    assert not curve(runs=SHORT).pane.logarithmic
    plot = curve(runs=({"alpha": 0.01, "steps": 50}, {"alpha": 1e-8, "steps": 10**7}))
    ticks = plot.pane.getAxis("bottom").ticks
    assert dict(zip(ticks.labels, ticks.positions, strict=True))["100"] == np.log10(101)
    assert plot.pixel(np.log10(51), 0).x() - plot.pixel(0, 0).x() > 100
    plot.look(step_scale="linear")
    assert plot.range[0, 1] >= 10**7


def test_epochs_are_labelled_apart_from_steps(curve):
    plot = curve(runs=({"alpha": 0.001, "batch_size": 2, "steps": 40},), step=6)
    top, bottom = plot.pane.getAxis("top"), plot.pane.getAxis("bottom")
    assert top.isVisible()
    assert dict(zip(top.ticks.labels, top.ticks.positions, strict=True))["epoch 10"] == 40
    assert bottom.remark == "at step 6, epoch 1.5"


def test_each_parameter_is_drawn_with_its_exact_value(curve):
    plot = curve(runs=SHORT, curve_plot="parameters", step=20)
    assert plot.pane.exact == pytest.approx({"θ₀": EXACT[0], "θ₁": EXACT[1]})
    assert all(plot.shows(BLUE, 12, value) for value in descend(12, 0.003)[-1])
    plot.look(parameter=1)
    assert plot.pane.paths.cursor_points() == pytest.approx(
        np.array([[20, descend(20, 0.003)[-1, 1]]])
    )


def test_with_a_penalty_the_training_error_is_drawn_without_it(curve):
    plot = curve(runs=SHORT, model={"scale": "none", "holdout": 0.25, "l2": 5.0}, step=7)
    frame = plot.workspace.frame
    rows, theta = frame.problem.dataset.training.indices, frame.selected.now.theta
    error = half_mse(theta, X[rows], Y[rows])
    assert plot.pane.bands.cursor_points()[0, 1] == pytest.approx(error)
    assert plot.pane.paths.cursor_points()[0, 1] == pytest.approx(error + 2.5 * theta[1] ** 2)
