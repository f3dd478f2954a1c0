import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import huber
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import cross_val_predict

from linreg_gui.charts.colours import ACCENT, INK, MUTED, Colour
from linreg_gui.charts.marks import Lines, Points, Text
from tests.charts.charting import Charted, X, Y, Z, scene, table


def penalty_path(rows=None, **model):
    rows = rows or table(x=X, z=Z, y=Y)
    return Charted("penalty", scene(rows, [{"steps": 1}], {"scale": "none", **model}))


def part(chart, name, kind):
    (layer,) = (each for each in chart.layer("path").marks if getattr(each, "name", "") == name)
    return [mark for mark in layer.marks if isinstance(mark, kind)]


def read_off(chart, name, pixels):
    """Strengths and values, as a reader would take them from the numbers on the axes."""
    ticks, points = chart.chart.ticks["left"], chart.viewport.points(pixels)
    pairs = zip(ticks.positions, ticks.labels, strict=True)
    own = [(h, float(t.replace("−", "-"))) for h, t in pairs if (h > 0.4) == (name == "weights")]
    return 10 ** points[:, 0], np.polyval(np.polyfit(*np.transpose(own), 1), points[:, 1])


def line(chart, name, colour):
    (found,) = (m for m in part(chart, name, Lines) if m.pen.colour == colour)
    return read_off(chart, name, found.segments[::7, 0])


def rmse(fitted, x, y):
    return np.sqrt(np.mean((fitted.predict(x) - y) ** 2))


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_lines_are_scikit_learns(penalty):
    chart = penalty_path(holdout=0.25, **{penalty: 0.5})
    dataset = chart.frame.problem.dataset
    training, held = [(np.column_stack(r.x), r.y) for r in (dataset.training, dataset.holdout)]

    def fitted(strength):
        lasso = Lasso(strength, tol=1e-12, max_iter=10**5)
        return (lasso if penalty == "l1" else Ridge(strength * len(training[1]))).fit(*training)

    for name in part(chart, "weights", Text):
        strengths, weights = line(chart, "weights", name.colour)
        expected = [fitted(each).coef_["xz".index(name.text)] for each in strengths]
        assert weights == pytest.approx(expected, abs=1e-5)
    assert len(part(chart, "weights", Text)) == 2
    for colour, rows in ((MUTED, training), (INK, held)):
        strengths, errors = line(chart, "errors", colour)
        assert errors == pytest.approx([rmse(fitted(s), *rows) for s in strengths], abs=1e-5)
    _, lowest = read_off(chart, "errors", part(chart, "lowest", Points)[0].centres)
    assert lowest == pytest.approx(min(rmse(fitted(s), *held) for s in chart.plot.path.strengths))
    weights = line(chart, "weights", Colour(0))[1]
    assert abs(weights[-1]) < 0.5 * abs(weights[0])


def test_a_click_sets_the_penalty_and_keeps_the_path_until_the_rows_change():
    chart = penalty_path()
    path = chart.plot.path
    assert chart.texts("now") == ["← now 0"]
    chart.click(math.log10(2), 0.5)
    assert chart.experiment.model.l2 == 2
    assert chart.passes_through("now", math.log10(2), 0.8)
    assert chart.plot.path is path
    assert "no hold-out" in chart.key
    chart.edit(lambda e: e.with_model(holdout=0.25))
    assert len(line(chart, "errors", INK)[0]) > 5


def test_a_change_of_loss_gives_its_own_path_scored_by_absolute_error():
    wild = np.where(X == 8, 90, Y)
    chart = penalty_path(table(x=X, y=wild))
    chart.edit(lambda e: e.with_model(loss="huber", delta=1.0))

    def fitted(l2):
        def cost(theta):
            return huber(1, theta[0] + theta[1] * X - wild).mean() + l2 / 2 * theta[1] ** 2

        return minimize(cost, [0, 0], method="Nelder-Mead", tol=1e-12).x

    strengths, weights = line(chart, "weights", Colour(0))
    thetas = np.array([fitted(strength) for strength in strengths])
    assert weights == pytest.approx(thetas[:, 1], abs=1e-4)
    expected = np.abs(thetas[:, :1] + thetas[:, 1:] * X - wild).mean(axis=1)
    assert line(chart, "errors", MUTED)[1][0] == pytest.approx(expected[0], abs=1e-4)
    assert "MAE" in [mark.text for mark in chart.chart.surround if isinstance(mark, Text)]


def test_with_folds_the_lowest_point_is_cross_validated_and_a_click_takes_it():
    chart, x = penalty_path(), np.column_stack([X, Z])
    chart.edit(lambda e: replace(e, folds=len(Y)))

    def left_out(strength):
        ridge = Ridge(strength * (len(Y) - 1))
        return np.sqrt(np.mean((cross_val_predict(ridge, x, Y, cv=len(Y)) - Y) ** 2))

    strengths, errors = line(chart, "errors", ACCENT)
    assert errors == pytest.approx([left_out(strength) for strength in strengths])
    assert chart.key == ["training", "8-fold cross-validation"]
    pixel = part(chart, "lowest", Points)[0].centres[0]
    chart.plot.click(pixel + np.array([2, 0]), chart)
    assert chart.experiment.model.l2 == min(chart.plot.path.strengths, key=left_out)


def test_more_folds_than_rows_leave_the_rest_of_the_path():
    chart = penalty_path()
    chart.edit(lambda e: replace(e, folds=9))
    assert chart.key == ["training", "9 folds cannot be fitted"]
    assert len(line(chart, "errors", MUTED)[0]) > 5
