"""Every plot, on problems that leave little or nothing to show."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.charts.catalogue import PLOTS
from linreg_gui.charts.marks import Image, Lines, Points, Polygons, Text
from tests.charts.charting import Charted, X, Y, flattened, scene, table

_BRIEF = [{"steps": 30}]
AWKWARD = {
    "no runs": scene(runs=[]),
    "all hidden": scene(runs=[{"hidden": True}]),
    "one row": scene(table(x=[2], y=[3]), _BRIEF),
    "a constant target": scene(table(x=X, y=0 * X), _BRIEF),
    "at the optimum": scene(table(x=X, y=2 * X), [{"start": (0, 2)}]),
    "singular": scene(table(x=X, twice=2 * X, y=Y), _BRIEF),
    "huge": scene(table(x=1e-150 * X, y=1e150 * Y), _BRIEF),
    "tiny": scene(table(x=1e150 * X, y=1e-150 * Y), _BRIEF),
    "wild rates": scene(runs=[{"alpha": 1e300}, {"alpha": 1e150, "method": "adam", "steps": 9}]),
    "a cost near overflow": scene(runs=[{"start": (3e153, 0), "steps": 30}]),
    "a constant feature": scene(table(x=0 * X + 1, y=Y), _BRIEF),
    "a level target": scene(table(x=X, y=0 * X + 5), _BRIEF),
    "all huge": scene(table(x=1e150 * X, y=1e150 * Y), _BRIEF, {}),
    "all tiny": scene(table(x=1e-150 * X, y=1e-150 * Y), _BRIEF, {"holdout": 0.3}),
    "a wild batch": scene(table(x=X, z=X**2, y=Y), [{"alpha": 1e300, "batch_size": 2}]),
    "a huge penalty": scene(
        table(x=1e-100 * X, z=1e100 * X**2, y=Y), _BRIEF, {"l1": 1, "l2": 1e200}
    ),
    "no steps": scene(runs=[{"steps": 0}]),
}
VIEWS = [
    *((name, {}) for name in PLOTS if name != "scalings"),
    ("scalings", {"surface_plot": "scalings"}),
    ("fit", {"residuals": "squares"}),
    ("fit", {"residuals": "sticks", "side_by_side": True}),
    ("contours", {"equal_axes": True, "side_by_side": True}),
    ("cost", {"cost_scale": "log", "step_scale": "log"}),
    ("cost", {"cost_scale": "excess", "side_by_side": True}),
]


def positions(mark):
    match mark:
        case Lines():
            return mark.segments
        case Points():
            return mark.centres
        case Polygons():
            return np.concatenate([np.zeros((0, 2)), *mark.shapes])
        case Text() | Image():
            return mark.box.corners


@pytest.mark.parametrize(("name", "view"), VIEWS, ids=str)
def test_axes_are_finite_and_numbered_and_no_mark_is_far_away(name, view):
    for case, awkward in AWKWARD.items():
        plot = Charted(name, replace(awkward, view=replace(awkward.view, across=2, **view)))
        for step, hidden in ((3, False), (10**6, False), (0, True), (3, True)):
            plot.look(step=step, hide_answers=hidden)
            for chart in plot.drawing.charts:
                widths = np.diff([chart.viewport.across, chart.viewport.up])
                assert ((widths > 0) & (widths < np.inf)).all(), case
                assert "left" not in chart.ticks or len(chart.ticks["left"].labels) >= 2, case
            marks = list(flattened(plot.drawing.marks))
            assert any(isinstance(mark, Text) for mark in marks), case
            assert all((np.abs(positions(mark)) < 1e7).all() for mark in marks), case


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_survives_having_no_room(name):
    plot = Charted(name, scene(runs=_BRIEF, surface_plot="scalings", step=3), size=(20, 10))
    assert min(plot.chart.area.width, plot.chart.area.height) == 1
    assert all(np.isfinite(positions(mark)).all() for mark in flattened(plot.drawing.marks))
