"""What the fit plot shows of the model: other losses, residuals, categories and the truth."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import least_squares

from linreg_gui.charts.colours import MUTED, Colour
from linreg_gui.charts.marks import Points, Polygons
from linreg_gui.charts.other_fits import FreshFits, OtherLosses
from linreg_gui.data.synthetic import Recipe, generate
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import Scene, View
from tests.charts.charting import EXACT, Charted, X, Y, Z, descend, flattened, scene, table
from tests.charts.test_awkward import AWKWARD, positions
from tests.charts.test_fit import fit, in_order, line_of

SMOKES = np.array([0.0, 1, 0, 1, 1, 0, 0, 1])
PEOPLE = Table(
    "people",
    (Column("x", X), Column("smoker", SMOKES, "text", ("no", "yes")), Column("y", Y + SMOKES * X)),
    lines=range(2, 10),
)
RAW = {"scale": "none", "target": "y"}


def keyed(plot, words):
    (entry,) = (entry for entry in plot.drawing.key if entry.text == words)
    return entry.dot or entry.line.colour


def least_absolute(x, y):
    """The best line passes through two of the points."""
    lines = (np.polyfit(x[[i, j]], y[[i, j]], 1) for i, j in combinations(range(len(x)), 2))
    return min(lines, key=lambda line: np.abs(np.polyval(line, x) - y).sum())[::-1]


def test_the_squared_fit_follows_a_dragged_point_while_the_others_stay():
    plot = fit(model=RAW | {"loss": "huber", "delta": 1.0}, edit_points=True)
    robust, start = [], (X[5], Y[5])
    for height in (40, 400):
        plot.drag(start, (X[5], height))
        y, start = plot.experiment.table.columns[1].values, (X[5], height)
        huber = least_squares(lambda t, y=y: t[0] + t[1] * X - y, EXACT, loss="huber", ftol=1e-14).x
        squared, absolute = (
            line_of(plot, "other losses", keyed(plot, f"{name} loss"))
            for name in ("squared", "absolute")
        )
        assert y[5] == pytest.approx(height, abs=0.1)
        assert squared == pytest.approx(np.polyfit(X, y, 1)[::-1])
        errors = [np.abs(a + b * X - y).sum() for a, b in (absolute, least_absolute(X, y))]
        assert errors[0] == pytest.approx(errors[1])
        robust.append(line_of(plot, "exact fit"))
        assert robust[-1] == pytest.approx(huber, abs=1e-4)
        plot.refresh()
    assert robust[0] == pytest.approx(robust[1])
    assert plot.key[0] == "exact fit, Huber loss"


def test_on_a_small_table_the_other_losses_come_with_the_first_frame():
    shown = scene(model={"loss": "absolute"})
    request = Request(shown.experiment, shown.view, studies=(OtherLosses(),))
    frame = Engine().frame(request, time_is_up=lambda: True)
    assert set(frame.result(OtherLosses())) == {"squared", "huber"}


@pytest.mark.parametrize("model", [{"cost": "rss"}, {"l1": 0.1}])
def test_the_other_losses_are_passed_over_where_the_model_cannot_have_them(model):
    shown = scene(model=model)
    request = Request(shown.experiment, shown.view, studies=(OtherLosses(),))
    frame = Engine().frame(request, time_is_up=lambda: False)
    assert frame.result(OtherLosses()) == {}


def test_squared_loss_is_shown_alone_and_only_its_squares_are_the_cost():
    plot = fit(residuals="squares")
    assert not plot.layer("other losses").marks
    assert "RSS" in plot.key[-1]
    plot.edit(lambda e: e.with_model(loss="absolute"))
    assert plot.key[-1] == "squared errors, not the cost under absolute loss"


def test_residuals_against_fitted_follow_the_cursor_in_a_view_that_holds_still():
    plot = fit(residuals="fitted")
    before, fitted = plot.ranges, EXACT[0] + EXACT[1] * X
    assert in_order(plot.points("rows")) == pytest.approx(np.column_stack([fitted, Y - fitted]))
    assert len(plot.marks("runs", Polygons)) == 1
    for step in (30, 300):
        plot.look(step=step)
        fitted = np.polyval(descend(step)[-1][::-1], X)
        points = np.column_stack([fitted, Y - fitted])
        expected = points[plot.viewport.holds(plot.viewport.pixels(points))]
        assert len(expected) > 5
        assert in_order(plot.points("runs")) == pytest.approx(expected)
        assert (plot.ranges == before).all()
    assert plot.segments("no error")[..., 1] == pytest.approx(0)


def test_a_click_leaves_a_row_out_and_another_brings_it_back():
    y = PEOPLE.columns[-1].values
    plot = fit(PEOPLE, model=RAW | {"features": ("x",)}, residuals="fitted")

    def point_of_row_3(rows):
        fitted = np.polyval(np.polyfit(X[rows], y[rows], 1), X[3])
        return fitted, y[3] - fitted

    point = point_of_row_3(np.arange(8))
    assert plot.plot.hover(plot.pixel(*point)).tooltip == "Line 5: y 16\nClick to leave it out"
    plot.click(*point)
    point = point_of_row_3(np.arange(8) != 3)
    assert plot.experiment.table.left_out == (3,)
    assert plot.segments("left out").mean(axis=(0, 1)) == pytest.approx(point)
    assert len(plot.points("rows")) == 7
    assert plot.plot.hover(plot.pixel(*point)).tooltip.endswith("left out\nClick to bring it back")
    plot.click(*point)
    assert plot.experiment.table.left_out == ()


def test_against_a_feature_a_row_is_named_always_and_left_out_while_editing():
    plot = fit()
    assert plot.plot.hover(plot.pixel(X[7], Y[7])).tooltip == "Row 8: y 19"
    plot.look(edit_points=True)
    plot.click(X[7], Y[7])
    assert line_of(plot, "exact fit") == pytest.approx(np.polyfit(X[:7], Y[:7], 1)[::-1])
    plot.look(edit_points=False)
    assert plot.segments("left out").mean(axis=(0, 1)) == pytest.approx((X[7], Y[7]))


def test_the_outlier_among_very_many_residuals_can_be_named_and_left_out():
    x, z, noise = np.random.default_rng(1).normal(size=(3, 100_000))
    noise[77_777] = 30
    plot = fit(table(x=x, z=z, y=x + z + noise), [], residuals="fitted")
    point = x[77_777] + z[77_777], 30
    assert plot.plot.hover(plot.pixel(*point)).tooltip.startswith("Row 77778:")
    plot.click(*point)
    assert plot.experiment.table.left_out == (77_777,)
    assert plot.segments("left out").mean(axis=(0, 1)) == pytest.approx(point, abs=0.05)


@pytest.mark.parametrize("residuals", ["none", "fitted"])
def test_rows_take_the_keyed_colour_of_a_category_that_the_model_need_not_use(residuals):
    model = RAW | {"features": ("x",)}
    plot = fit(PEOPLE, model=model, colour_by="smoker", residuals=residuals, step=10**6)
    layer = "rows" if residuals == "none" else "runs"
    for level, name in enumerate(("no", "yes")):
        colour = keyed(plot, name)
        points = plot.points(layer, colour.faded(0.8))
        heights = points[:, 1] if residuals == "none" else points.sum(axis=1)
        assert sorted(heights) == pytest.approx(sorted((Y + SMOKES * X)[level == SMOKES]))
        assert colour != Colour(0)


def test_rare_levels_and_blanks_are_grey():
    codes = np.array([*np.repeat(np.arange(2, 8), 3), 0, 1, np.nan])
    x = np.arange(len(codes), dtype=float)
    rows = Table("t", (Column("c", codes, "text", tuple("abcdefgh")), *table(x=x, y=x**2).columns))
    plot = fit(rows, model=RAW | {"features": ("x",)}, colour_by="c")
    assert plot.key[1:] == ["c:", *"cdefgh", "other or no value"]
    assert sorted(plot.points("rows", MUTED.faded(0.8))[:, 0]) == pytest.approx([18, 19, 20])
    assert len({mark.fill for mark in plot.marks("rows", Points)}) == 7


def test_an_interaction_is_a_named_line_for_each_level():
    plot = fit(PEOPLE, model=RAW | {"features": ("x", "smoker", "x*smoker")}, fit_feature="x")
    for level in (0, 1):
        own = level == SMOKES
        line = np.polyfit(X[own], (Y + SMOKES * X)[own], 1)
        assert all(plot.passes_through("exact fit", x, np.polyval(line, x)) for x in (2, 4, 7))
    assert plot.texts("levels") == ["smoker: no", "smoker: yes"]
    assert plot.plot.axes()["bottom"].name == "x"


def test_a_product_of_numbers_is_drawn_at_the_other_factors_mean():
    design = np.column_stack([np.ones(8), X, X * Z])
    a, b, c = np.linalg.lstsq(design, Y)[0]
    plot = fit(table(x=X, z=Z, y=Y), model=RAW | {"features": ("x", "x*z")}, fit_feature="x")
    assert line_of(plot, "exact fit") == pytest.approx([a, b + c * Z.mean()])


def test_a_logarithm_is_straight_against_itself_and_curved_against_its_input():
    line = np.polyfit(np.log(X), Y, 1)
    plot = fit(model=RAW | {"features": ("log(x)",)})
    assert line_of(plot, "exact fit") == pytest.approx(line[::-1])
    plot.look(fit_feature="x")
    plot.zoom((-3, 9), (-20, 20))
    x, y = plot.segments("exact fit").reshape(-1, 2)[2:-1].T
    assert y == pytest.approx(np.polyval(line, np.log(x)))
    assert not plot.layer("runs").marks[1:]


def test_points_placed_on_derived_axes_are_written_to_the_tables_own_columns():
    plot = fit(model=RAW | {"features": ("log(x)",), "target": "sqrt(y)"}, edit_points=True)
    plot.drag((np.log(X[2]), np.sqrt(Y[2])), (1.5, 2))
    plot.click(0.5, 4)
    x, y = (column.values[[2, 8]] for column in plot.experiment.table.columns)
    assert (*np.log(x), *np.sqrt(y)) == pytest.approx((1.5, 0.5, 2, 4), abs=0.01)


def test_each_run_is_drawn_from_its_own_problem_with_that_problems_exact_fit():
    rows, runs = table(x=X, z=Z, y=Y), [{"method": "momentum"}] * 2
    plot = fit(rows, runs, RAW | {"features": ("x",)}, step=10**6)
    cubic = fit(rows, runs, {"features": ("x",), "degree": 3}, step=10**6).frame
    plot.layout.update(replace(plot.frame, runs=(plot.frame.runs[0], cubic.runs[1])))
    plot.drawing = plot.layout.draw(*plot.size)
    plot.chart = plot.drawing.charts[0]
    for colour, degree in enumerate((1, 3)):
        for x in (1.2, 3.5, 7.8):
            y = np.polyval(np.polyfit(X, Y, degree), x)
            assert plot.passes_through("runs", x, y, Colour(colour))
            assert plot.passes_through("exact fit", x, y, Colour(colour))
    assert plot.key == ["each run’s exact fit"]


def test_generated_data_show_their_trend_even_after_an_edit():
    plot = Charted("fit", scene(generate(Recipe(curvature=1)), edit_points=True))
    assert not plot.layer("true line").marks
    plot.look(truth=True)
    plot.click(2, 14)
    x, y = plot.segments("true line").reshape(-1, 2)[1:-1].T
    assert plot.experiment.table.rows == 41
    assert y == pytest.approx(4 + 1.5 * x + (x - 2) ** 2)
    assert len(plot.segments("fresh fits")) > 20
    plot.edit(lambda e: e.with_model(target="x", features=("y",)))
    assert not plot.layer("true line").marks
    assert not plot.layer("fresh fits").marks


def test_fits_to_fresh_samples_scatter_about_the_truth_as_theory_says():
    rows = generate(Recipe(features=2))
    *_, optima = FreshFits()(fit(rows, []).frame.problem)
    design = np.column_stack([np.ones(40), *(column.values for column in rows.columns[:2])])
    errors = 0.8 * np.sqrt(np.diag(np.linalg.inv(design.T @ design)))
    assert np.std(optima, axis=0, ddof=1) == pytest.approx(errors, rel=0.4)
    assert (np.abs(np.mean(optima, axis=0) - (4, 1.5, -1)) < 3 * errors / np.sqrt(20)).all()


def test_the_band_is_the_textbook_interval_of_the_mean_where_there_is_one():
    plot = fit(model={}, band=True)
    ((shape,),) = (mark.shapes for mark in plot.marks("band", Polygons))
    x, y = plot.viewport.points(shape).T
    noise = np.sqrt(np.sum((EXACT[0] + EXACT[1] * X - Y) ** 2) / 6)
    errors = noise * np.sqrt(1 / 8 + (x - X.mean()) ** 2 / np.sum((X - X.mean()) ** 2))
    signs = np.repeat([-1, 1], len(x) // 2)
    assert len(x) > 100
    assert y == pytest.approx(EXACT[0] + EXACT[1] * x + signs * stats.t.ppf(0.975, 6) * errors)
    assert "95% band" in plot.key
    plot.edit(lambda e: e.with_model(l2=0.5))
    assert not plot.layer("band").marks
    assert "95% band" not in plot.key


@pytest.mark.parametrize(
    "view", [{"residuals": "fitted"}, {"band": True, "truth": True, "fit_feature": "x"}], ids=str
)
@pytest.mark.parametrize(("loss", "runs"), [("squared", 2), ("huber", 0)])
def test_awkward_problems_leave_no_mark_far_away(view, loss, runs):
    for case, awkward in AWKWARD.items():
        # Only squared loss takes the lasso.
        l1 = awkward.experiment.model.l1 if loss == "squared" else 0.0
        experiment = awkward.experiment.with_model(loss=loss, l1=l1)
        experiment = experiment.with_runs(experiment.runs[:runs])
        plot = Charted("fit", Scene(experiment, View(step=3, **view)))
        assert (np.diff(plot.ranges) > 0).all(), case
        assert all((abs(positions(m)) < 1e7).all() for m in flattened(plot.drawing.marks)), case
        assert "Row " in plot.plot.hover(plot.pixel(*plot.points("rows")[0])).tooltip, case


def test_a_guess_starts_every_run_for_which_theta_means_the_same():
    plot = fit(model=RAW)
    plot.edit(lambda e: e.with_runs(e.runs * 3).with_model(1, l2=0.1).with_model(2, degree=2))
    plot.drag((X.mean(), 0), (X.mean(), 5))
    starts = [run.start for run in plot.experiment.runs]
    assert starts == [pytest.approx((5, 0), abs=0.1)] * 2 + [None]
