import math

import pytest

from tests.charts.charting import scene
from tests.ui.plots.driving import OnScreen


def test_the_mouse_previews_a_penalty_and_a_click_sets_it(qtbot, open_workspace):
    plot = OnScreen(qtbot, open_workspace(scene(curve_plot="penalty")), "curve")
    plot.hover(math.log10(2), 0.5)
    (preview,) = plot.view.drawing().charts[0].layers[-1].marks
    x = plot.view.drawing().charts[0].viewport.points(preview.segments)[0, 0, 0]
    plot.click(math.log10(2), 0.5)
    assert plot.workspace.experiment.model.l2 == pytest.approx(10**x) == pytest.approx(2, abs=0.11)


def test_a_map_from_a_chosen_start_does_not_block_a_change_of_model(qtbot, open_workspace):
    workspace = open_workspace(scene(runs=[{"start": (1, 1), "steps": 5}], curve_plot="rates"))
    plot = OnScreen(qtbot, workspace, "curve")
    workspace.edit(lambda e: e.with_model(degree=2))
    plot.settle()
    problem = workspace.frame.problem
    assert problem.size == 3
    assert plot.view.content.plots[0].map.ranges.limit == problem.curvature.stability_limit
