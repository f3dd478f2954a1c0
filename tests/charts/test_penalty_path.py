import math

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge

from linreg_gui.charts.colours import INK, MUTED, Colour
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
