from itertools import combinations

import numpy as np
import pytest

from linreg_gui.charts.colours import INK, PAPER, Colour
from linreg_gui.charts.key import run_entry
from linreg_gui.charts.marks import Lines, PathSoFar, Points, Polygons, Text
from tests.charts.charting import EXACT, Charted, X, Y, Z, descend, half_mse, scene, table

BLUE = Colour(0)


def contours(*rows, **settings):
    return Charted("contours", scene(*rows, **settings))


def costs(points):
    return np.array([half_mse(point) for point in np.reshape(points, (-1, 2))])


def stars(plot):
    centres = [mark.shapes[0].mean(axis=0) for mark in plot.marks("landmarks", Polygons)]
    return plot.viewport.points(np.array(centres))


def test_a_zigzag_has_no_dashes_and_is_told_apart_by_the_shape_of_its_dots():
    plot = contours(runs=[{"alpha": alpha} for alpha in (0.073, 0.002, 0.07, 0.068)], step=12)
    dashed = [
        any(m.pen.dashes for m in plot.marks("paths", Lines) if m.pen.colour == Colour(run))
        for run in range(4)
    ]
    assert dashed == [False, True, False, False]
    shapes = {(m.fill, m.shape) for m in plot.marks("paths", Points) if m.fill != PAPER}
    assert len(shapes) == len({shape for _, shape in shapes}) == 4
    assert shapes == {(e.line.colour, e.shape) for e in map(run_entry, plot.frame.runs)}


def test_the_dips_of_a_long_noisy_run_are_not_blotted_with_dots():
    run = {"alpha": 0.001, "batch_size": 1, "steps": 1000}
    plot = Charted("cost", scene(runs=[run], step=1000, cost_scale="excess", step_scale="linear"))
    (path,) = (mark.path for mark in plot.layer("paths").marks if isinstance(mark, PathSoFar))
    assert path.dot_steps.max(initial=0) < 150


def test_the_contour_through_the_run_has_no_run_s_colour():
    def pens(selected):
        plot = contours(runs=[{"alpha": 0.002}, {"alpha": 0.01}], step=2, selected=selected)
        return [mark.pen for mark in plot.marks("current contour", Lines)]

    assert pens(0) == pens(1) != []


@pytest.mark.parametrize("step", range(0, 40, 4))
def test_the_next_step_s_label_lies_on_no_path(step):
    runs = [{"alpha": 0.0005}, {"alpha": 0.074}]
    plot = Charted("contours", scene(runs=runs, step=step), size=(500, 280))
    pixels = plot.viewport.pixels(plot.segments("paths ahead"))
    along = np.linspace(pixels[:, 0], pixels[:, 1], 200).reshape(-1, 2)
    (label,) = plot.marks("next step", Text)
    assert not ((along > label.box.corners[0]) & (along < label.box.corners[2])).all(1).any()


@pytest.mark.parametrize("hidden", [False, True])
def test_the_cost_at_the_start_keeps_off_the_start_s_name_from_the_first_picture(hidden):
    plot = contours(table(x=X, z=Z, y=Y), model={}, hide_answers=hidden)
    (cost,) = plot.marks("current contour", Text)
    assert not any(cost.box.overlaps(name.box) for name in plot.marks("landmarks", Text))


def test_a_path_is_solid_up_to_the_cursor_and_faint_beyond():
    plot, thetas = contours(runs=[{"alpha": 0.005}], step=5), descend(9, 0.005)
    assert plot.segments("paths") == pytest.approx(np.stack([thetas[:5], thetas[1:6]], axis=1))
    assert plot.points("paths", BLUE)[-1] == pytest.approx(thetas[5])
    assert plot.passes_through("paths ahead", *thetas[9])
    assert not plot.passes_through("paths ahead", *thetas[9], colour=BLUE)
    plot.look(step=0)
    assert not len(plot.segments("paths"))


def test_each_cost_is_written_on_its_own_contour():
    plot = contours()
    labels = plot.marks("contours", Text)
    assert len(labels) >= 3
    for label in labels:
        place = plot.viewport.points(np.array(label.box.centre))
        assert half_mse(place) == pytest.approx(float(label.text), rel=0.02)
        assert plot.passes_through("contours", *place)


def test_the_start_and_the_minimum_are_marked_and_named_clear_of_each_other():
    plot = contours(runs=[{"start": (4, -1)}])
    assert plot.points("landmarks") == pytest.approx(np.array([[4, -1]]))
    assert stars(plot) == pytest.approx(EXACT[None])
    labels = {mark.text: mark.box for mark in plot.marks("landmarks", Text)}
    for name, point in (("start", (4, -1)), ("minimum", EXACT)):
        assert 10 < np.hypot(*(labels[name].centre - plot.pixel(*point))) < 45
    assert all(map(plot.viewport.box.contains, labels.values()))
    assert not any(one.overlaps(other) for one, other in combinations(labels.values(), 2))


def test_a_ridge_shows_the_minimum_with_and_without_it():
    plot = contours(model={"scale": "none", "l2": 3.0})
    weight = np.cov(X, Y, bias=True)[0, 1] / (X.var() + 3)
    assert stars(plot) == pytest.approx(np.array([EXACT, (Y.mean() - weight * X.mean(), weight)]))
    assert [mark.fill for mark in plot.marks("landmarks", Polygons)] == [PAPER, INK]


def test_the_current_contour_has_the_cost_at_the_cursor():
    plot = contours(step=3)
    points = plot.segments("current contour").reshape(-1, 2)
    points = points[plot.viewport.holds(plot.viewport.pixels(points), 0)]
    assert len(points) > 5
    assert costs(points) == pytest.approx(half_mse(descend(3)[3]))


def test_on_equal_axes_the_arrow_is_the_next_step():
    plot, thetas = contours(runs=[{"alpha": 0.02}], equal_axes=True, step=1), descend(2, 0.02)
    assert plot.viewport.pixel[0] == pytest.approx(-plot.viewport.pixel[1])
    (head,) = plot.marks("next step", Polygons)
    assert plot.segments("next step")[0, 0] == pytest.approx(thetas[1])
    assert plot.viewport.points(head.shapes[0][0]) == pytest.approx(thetas[2])
    assert not plot.texts("next step")


def test_a_short_step_is_enlarged_by_as_much_as_it_says():
    plot, thetas = contours(runs=[{"alpha": 0.0002}], step=200), descend(201, 0.0002)
    (words,), (head,) = plot.texts("next step"), plot.marks("next step", Polygons)
    factors = (plot.viewport.points(head.shapes[0][0]) - thetas[200]) / (thetas[201] - thetas[200])
    assert factors == pytest.approx(float(words.removeprefix("next step ×")), rel=0.05)


def test_the_frame_holds_start_and_minimum_and_ignores_play_and_divergence():
    plot = contours()
    before = plot.ranges
    assert (before[:, 0] < 0).all()
    assert (before[:, 1] > EXACT).all()
    plot.edit(lambda e: e.adding(e.with_run(0, alpha=1.0).runs))
    plot.look(step=40)
    assert plot.frame.runs[1].now.status == "diverged"
    assert (plot.ranges == before).all()


def test_playing_makes_nothing_again_that_stands_still_and_zooming_does():
    def kept():
        still = [layer for layer in plot.chart.layers if layer.static]
        (so_far,) = (mark for mark in plot.layer("paths").marks if isinstance(mark, PathSoFar))
        return {*still, plot.chart.surround[0], so_far.path}

    plot = contours(step=1)
    before = kept()
    assert len(before) == 6
    plot.look(step=2)
    assert kept() == before
    plot.zoom((0, 1), (0, 2))
    assert not kept() & before
    assert plot.ranges.tolist() == [[0, 1], [0, 2]]


def test_the_selected_run_lies_on_top():
    plot = contours(runs=[{"alpha": 0.01}, {"alpha": 0.02}], step=2)
    for selected in (0, 1):
        plot.look(selected=selected)
        assert plot.marks("paths", Lines)[-1].pen.colour == Colour(selected)


def test_hovering_over_a_path_tells_its_step_and_values():
    plot, theta = contours(), descend(2)[2]
    tooltip = plot.plot.hover(plot.pixel(*theta)).tooltip
    for words in ("α 0.01", "Step 2", f"J = {half_mse(theta):.6g}", f"θ₁ = {theta[1]:.6g}"):
        assert words in tooltip
    assert plot.plot.hover(plot.pixel(0, 0)).tooltip == "Drag to move the start"
    assert plot.plot.hover(plot.pixel(2, 0)) is None


def test_of_two_starts_in_one_place_the_selected_run_s_is_dragged():
    runs = [{"start": (0, 0, 5)}, {"start": (0, 0, 7)}]
    plot = contours(table(x=X, z=Z, y=Y), runs)
    plot.drag((0, 0), (1, 1))
    for run in plot.experiment.runs:
        assert run.start == pytest.approx((1, 1, 5), abs=0.02)


def test_more_parameters_are_named_as_typed_and_said_to_be_held():
    plot = contours(table(**{"a<b": X, "R&D": Z, "y": Y}), model={}, across=1, up=9)
    names = [plot.chart.axes[side].name for side in ("bottom", "left")]
    assert names == ["θ₁: scaled a<b", "θ₂: scaled R&D"]
    assert plot.key == ["1 other parameter held at the minimum; paths projected"]
