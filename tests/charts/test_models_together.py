"""Which plots show runs on different models together, and the plot of error by degree."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.charts.colours import INK, MUTED, Colour
from tests.charts.charting import Charted, X, Y, Z, scene, table

WAVE_X = np.linspace(-1, 1, 30)
WAVE_Y = np.sin(3 * WAVE_X) + np.random.default_rng(0).normal(0, 0.2, 30)


def two(changes, rows=None, model=None, **view):
    both = scene(rows, [{"steps": 40}] * 2, model or {}, step=40, **view)
    return replace(both, experiment=both.experiment.with_model(1, **changes))


@pytest.mark.parametrize(
    ("changes", "together"),
    [
        ({"degree": 2}, {"cost"}),
        ({"l2": 1}, {"parameters"}),
        ({"loss": "absolute"}, {"parameters"}),
    ],
)
@pytest.mark.parametrize("name", ["contours", "bowl", "surface", "cost", "parameters"])
def test_runs_share_a_plot_only_where_its_axes_mean_the_same(name, changes, together):
    chart = Charted(name, two(changes, selected=1))
    assert [run.index for run in chart.plot.runs] == ([0, 1] if name in together else [1])
    assert ("1 run not comparable here" in chart.key) == (name not in together)


def test_every_model_shares_the_fit_plot():
    chart = Charted("fit", two({"degree": 3}, table(x=WAVE_X, y=WAVE_Y), {"powers": "orthogonal"}))
    for index, degree in enumerate((1, 3)):
        height = np.polyval(np.polyfit(WAVE_X, WAVE_Y, degree), 0.5)
        assert chart.passes_through("runs", 0.5, height, Colour(index))


def test_costs_on_different_rows_are_not_comparable():
    rows = table(x=X, z=np.where(X == 3, np.nan, Z), y=Y)
    chart = Charted("cost", two({"features": ("x", "z")}, rows, {"features": ("x",)}))
    assert len(chart.plot.runs) == 1


def test_each_runs_held_out_cost_is_that_of_its_own_model():
    chart = Charted("cost", two({"degree": 3}, table(x=WAVE_X, y=WAVE_Y), {"holdout": 0.3}))
    held = chart.frame.problem.dataset.holdout.indices
    for run in chart.frame.runs:
        curve = [*run.now.fit.coefficients[::-1], run.now.fit.intercept]
        cost = np.mean((np.polyval(curve, WAVE_X[held]) - WAVE_Y[held]) ** 2) / 2
        (band,) = (c for c in chart.plot._bands.curves if c.run is run)
        assert band.point_at_cursor()[1] == pytest.approx(cost)


def test_side_by_side_each_model_has_its_own_picture_and_axes():
    both = two({"degree": 2}, model={"intercept": False}, side_by_side=True)
    chart = Charted("contours", both, (900, 400))
    bowl, contours = chart.layout.plots
    assert (bowl.slice.problem.size, contours.slice.problem.size) == (1, 2)
    chart.zoom((0, 1), (0, 1))
    assert contours.zoomed_to is None


def wave(**model):
    return scene(table(x=WAVE_X, y=WAVE_Y), [{"steps": 1}], {"powers": "orthogonal"} | model)


def test_the_errors_by_degree_are_those_of_polynomial_fits():
    chart = Charted("degrees", wave(holdout=0.3))
    dataset = chart.frame.problem.dataset
    used, held = dataset.training.indices, dataset.holdout.indices
    for degree in (1, 3, 6):
        misses = np.polyval(np.polyfit(WAVE_X[used], WAVE_Y[used], degree), WAVE_X) - WAVE_Y
        for rows, colour in ((used, MUTED), (held, INK)):
            drawn = chart.points("errors", colour)[degree - 1]
            assert drawn == pytest.approx([degree, np.sqrt(np.mean(misses[rows] ** 2))])


def test_with_a_fold_for_each_row_the_curve_is_the_leave_one_out_error():
    plain = wave()
    chart = Charted("degrees", replace(plain, experiment=replace(plain.experiment, folds=30)))
    misses = [
        np.polyval(np.polyfit(np.delete(WAVE_X, i), np.delete(WAVE_Y, i), 3), x) - WAVE_Y[i]
        for i, x in enumerate(WAVE_X)
    ]
    assert chart.points("errors", INK)[2] == pytest.approx([3, np.sqrt(np.mean(np.square(misses)))])
    assert chart.key == ["training", "cross-validated"]


def test_a_click_selects_the_run_with_that_degree_or_gives_it_to_the_selected_one():
    chart = Charted("degrees", two({"degree": 3}, table(x=WAVE_X, y=WAVE_Y)))
    chart.click(3.2, 0.1)
    assert chart.view.selected == 1
    chart.click(6.8, 0.1)
    assert [model.degree for model in chart.experiment.models] == [1, 7]
    assert chart.passes_through("runs", 7, 0.1, Colour(1))
