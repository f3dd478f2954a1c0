import numpy as np
import pytest

from linreg_gui.charts.colours import Colour
from linreg_gui.charts.marks import Polygons, Text
from tests.charts.charting import EXACT, Charted, X, Y, Z, descend, half_mse, scene, table
from tests.textbook import Textbook

BLUE = Colour(0)
SHORT = ({"alpha": 0.003, "steps": 40},)


def cost(*rows, **settings):
    return Charted("cost", scene(*rows, **settings))


def labelled(ticks):
    return dict(zip(ticks.labels, ticks.positions, strict=True))


@pytest.mark.parametrize(
    ("scale", "height"),
    [("linear", float), ("log", np.log10), ("excess", lambda j: np.log10(j - half_mse(EXACT)))],
)
def test_the_cost_is_solid_up_to_the_cursor_and_faint_beyond(scale, height):
    plot = cost(runs=SHORT, step=10, cost_scale=scale)
    points = np.array([(k, height(half_mse(theta))) for k, theta in enumerate(descend(40, 0.003))])
    assert plot.segments("paths", BLUE)[:, 1] == pytest.approx(points[1:11])
    assert plot.segments("paths ahead")[:, 1] == pytest.approx(points[1:])
    assert plot.segments("cursor")[0, :, 0] == pytest.approx([10, 10])


def test_the_minimum_is_the_floor_and_the_convention_is_named():
    plot, rss = cost(model={"cost": "rss"}, runs=({},)), 16 * half_mse(EXACT)
    assert plot.segments("minimum")[0, :, 1] == pytest.approx([rss, rss])
    assert plot.key == [f"minimum {rss:.4g}"]
    assert plot.chart.axes["left"].name == "cost J (RSS)"


@pytest.mark.parametrize("scale", ["log", "excess"])
def test_a_perfect_fit_stays_in_the_picture_on_a_log_axis(scale):
    plot = cost(table(x=[-1, 1], y=[1, 5]), runs=({"alpha": 1.0},), step=1, cost_scale=scale)
    assert plot.frame.selected.now.cost < 1e-28
    step, height = plot.points("paths", BLUE)[-1]
    assert step == pytest.approx(1)
    assert plot.ranges[1, 0] < height < -20


def test_the_holdout_error_is_drawn_in_the_cost_s_units():
    plot = cost(runs=SHORT, model={"scale": "none", "holdout": 0.25}, step=7)
    held = plot.frame.problem.dataset.holdout.indices
    theta = descend(7, 0.003, np.delete(X, held), np.delete(Y, held))[-1]
    assert plot.points("bands")[-1] == pytest.approx([7, half_mse(theta, X[held], Y[held])])


def test_with_a_penalty_the_training_error_is_drawn_without_it():
    plot = cost(runs=SHORT, model={"scale": "none", "holdout": 0.25, "l2": 500.0}, step=1)
    rows, theta = plot.frame.problem.dataset.training.indices, plot.frame.selected.now.theta
    error = half_mse(theta, X[rows], Y[rows])
    assert plot.segments("bands")[0, 1] == pytest.approx([1, error])
    assert plot.points("paths")[-1] == pytest.approx([1, error + 250 * theta[1] ** 2])


def test_a_click_seeks_on_either_step_axis():
    plot = cost(runs=SHORT)
    plot.click(30, 60)
    assert plot.view.step == 30
    plot.look(step_scale="log")
    plot.click(np.log10(1 + 20), 70)
    assert plot.view.step == 20


def test_once_zoomed_only_the_cursor_itself_can_be_dragged():
    plot = cost(runs=SHORT, step=10)
    plot.zoom((5, 25), (0, 80))
    assert plot.plot.drag(plot.pixel(20, 60), plot) is None
    plot.drag((10, 60), (15, 60))
    assert plot.view.step == 15


def test_neither_playing_nor_a_diverging_run_moves_the_axes():
    alone, plot = cost(runs=SHORT).ranges, cost(runs=(*SHORT, {"alpha": 1.0}))
    assert not plot.marks("diverged", Polygons)
    for step in (0, 5, 10**6):
        plot.look(step=step)
        assert (plot.ranges == alone).all()
    assert [mark.fill for mark in plot.marks("diverged", Polygons)] == [Colour(1)]


def test_a_cursor_past_the_end_of_the_axis_is_not_drawn_at_a_step_where_it_is_not():
    plot = cost(runs=[{"alpha": 1.0}], step=10)
    assert plot.segments("cursor")[0, :, 0] == pytest.approx(10)
    plot.look(step=12)
    assert plot.ranges[0, 1] < 12
    assert not plot.layer("cursor").marks
    assert plot.chart.axes["bottom"].remark == "step 12 is further right →"


def test_the_step_axis_turns_logarithmic_when_the_early_steps_do_the_work():
    assert cost(runs=SHORT).chart.axes["bottom"].name == "step"
    plot = cost(runs=({"alpha": 0.01, "steps": 50}, {"alpha": 1e-8, "steps": 10**7}))
    assert plot.chart.axes["bottom"].name == "step, logarithmic"
    assert labelled(plot.chart.ticks["bottom"])["100"] == np.log10(101)
    plot.look(step_scale="linear")
    assert plot.ranges[0, 1] >= 10**7


def test_epochs_are_labelled_apart_from_steps():
    plot = cost(runs=({"alpha": 0.001, "batch_size": 2, "steps": 40},), step=6)
    assert labelled(plot.chart.ticks["top"])["epoch 10"] == 40
    assert [m.text for m in plot.chart.surround if isinstance(m, Text)] == ["at step 6, epoch 1.5"]


def test_each_parameter_is_drawn_with_its_exact_value():
    plot, thetas = Charted("parameters", scene(runs=SHORT, step=20)), descend(20, 0.003)
    assert sorted(plot.segments("exact values")[:, 0, 1]) == pytest.approx(sorted(EXACT))
    assert set(plot.texts("names")) == {f"θ₀ = {EXACT[0]:.4g}", f"θ₁ = {EXACT[1]:.4g}"}
    assert plot.segments("paths")[:, 1, 1] == pytest.approx(thetas[1:].T.ravel())
    plot.look(parameter=1)
    assert plot.segments("paths")[:, 1, 1] == pytest.approx(thetas[1:, 1])
    assert plot.chart.axes["left"].name == "θ₁"


def test_by_epochs_each_curve_stands_at_the_rows_that_its_run_has_seen():
    runs = [{"alpha": 0.005, "batch_size": size, "epochs": 3} for size in (None, 4, 1)]
    plot = Charted("cost", scene(runs=runs, step=24, step_scale="epochs"))
    textbook = Textbook(X, Y, scale="none")
    for colour, (size, steps) in enumerate([(None, 1), (4, 2), (1, 8)]):
        cost = textbook.cost(textbook.descend(0.005, steps, batch_size=size)[-1])
        assert plot.passes_through("paths", 1, cost, Colour(colour))
    plot.click(2, plot.ranges[1, 1] * 0.99)
    assert [run.now.step for run in plot.frame.runs] == [2, 4, 16]


def test_runs_with_epochs_of_different_lengths_get_no_second_axis():
    runs = [{"alpha": 0.005, "batch_size": size, "steps": 40} for size in (None, 2)]
    assert "top" not in Charted("cost", scene(runs=runs)).chart.ticks


def test_under_another_loss_the_held_out_error_is_that_loss():
    model = {"scale": "none", "loss": "absolute", "holdout": 0.25}
    plot = Charted("cost", scene(runs=[{"alpha": 0.05, "steps": 9}], model=model, step=4))
    held, (bias, slope) = plot.frame.problem.dataset.holdout.indices, plot.frame.selected.now.theta
    assert plot.passes_through("bands", 4, np.abs(bias + slope * X[held] - Y[held]).mean())
    assert "absolute loss" in plot.plot.upright_axis().name


def test_with_many_parameters_the_only_cost_on_the_contours_is_the_run_s_own():
    plot = Charted("contours", scene(table(x=X, z=Z, y=Y), step=2))
    assert plot.texts("contours") == []
    (words,) = plot.texts("current contour")
    theta = plot.frame.selected.now.theta
    expected = np.mean((theta[0] + theta[1] * X + theta[2] * Z - Y) ** 2) / 2
    assert float(words.removeprefix("J = ")) == pytest.approx(expected, rel=1e-3)
