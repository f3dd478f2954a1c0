import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

from linreg_gui.charts.colours import CAUTION, INK
from tests.charts.charting import Charted, X, Y, Z, scene, table

SCALED = np.column_stack([(x - x.mean()) / x.std(ddof=1) for x in (X, Z)])


def contours(model, **view):
    return Charted("contours", scene(table(x=X, z=Z, y=Y), [{}], model, **view))


@pytest.mark.parametrize(("l1", "l2"), [(0.3, 0), (2, 0), (0, 1), (0.5, 0.5)])
def test_the_region_and_a_contour_of_the_error_both_pass_through_the_minimum(l1, l2):
    def penalty(w):
        return l1 * np.abs(w).sum(axis=-1) + l2 / 2 * (w**2).sum(axis=-1)

    def error(w):
        return ((w @ SCALED.T + Y.mean() - Y) ** 2).mean(axis=-1)

    fitted = ElasticNet(l1 + l2, l1_ratio=max(l1 / (l1 + l2), 1e-12), tol=1e-9).fit(SCALED, Y)
    plot, best = contours({"l1": l1, "l2": l2}), fitted.coef_
    edge, contour = (plot.segments("penalty", colour)[:, 0] for colour in (CAUTION, INK))
    assert penalty(edge) == pytest.approx(penalty(best), rel=1e-5)
    assert len(edge) == 120
    assert plot.viewport.holds(plot.viewport.pixels(edge), 0).all()
    inside = plot.viewport.holds(plot.viewport.pixels(contour), 0)
    assert inside.sum() > 30
    assert error(contour[inside]) == pytest.approx(error(best), rel=1e-5)
    assert plot.key[:2] == ["equal penalty", "equal error"]


@pytest.mark.parametrize(
    ("model", "view"),
    [({}, {}), ({"l1": 99}, {}), ({"l1": 1}, {"across": 0}), ({"l1": 1}, {"hide_answers": True})],
)
def test_there_is_none_without_two_penalized_weights_or_while_the_minimum_is_hidden(model, view):
    plot = contours(model, **view)
    assert not plot.layer("penalty").marks
    assert "equal penalty" not in plot.key
