import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolTip

from linreg_gui.ui.theme import Theme
from tests.charts.charting import descend, scene
from tests.ui.plots.driving import LEFT, OnScreen

BLUE = Theme().run_pen(0).color()


@pytest.fixture
def show(qtbot, open_workspace):
    return lambda place, **more: OnScreen(qtbot, open_workspace(scene(**more)), place)


def test_a_path_is_solid_up_to_the_cursor_whichever_way_that_moves(show):
    plot, thetas = show("surface", runs=[{"alpha": 0.005}]), descend(5, 0.005)
    between = (thetas[2] + thetas[3]) / 2
    for step in (5, 1, 4, 0):
        plot.look(step=step)
        assert plot.shows(BLUE, *between) == (step > 2)


def test_clicking_a_path_selects_its_run_and_seeks(show):
    plot = show("surface", runs=[{"alpha": 0.01, "start": (5, 0)}, {"alpha": 0.005}])
    plot.click(*descend(3, 0.005)[3])
    assert (plot.workspace.view.selected, plot.workspace.view.step) == (1, 3)


def test_hovering_shows_a_tooltip_and_a_cursor(show):
    plot = show("surface")
    plot.hover(2, 0)
    plot.hover(*descend(2)[2])
    assert "Step 2" in QToolTip.text()
    assert plot.view.viewport().cursor().shape() == Qt.CursorShape.PointingHandCursor
    plot.hover(2, 0)
    assert plot.view.viewport().cursor().shape() == Qt.CursorShape.ArrowCursor


def test_dragging_the_start_moves_every_run_as_one_edit_on_still_axes(show, qtbot):
    plot = show("surface", runs=[{"alpha": 0.01}, {"alpha": 0.02}])
    before = plot.ranges
    plot.drag((0, 0), (0.5, 0.3), (2, 1), release=False)
    assert (plot.ranges == before).all()
    qtbot.mouseRelease(plot.view.viewport(), LEFT, pos=plot.pixel(2, 1))
    plot.settle()
    for run in plot.workspace.experiment.runs:
        assert run.start == pytest.approx((2, 1), abs=0.03)
    assert len(plot.workspace.document.past) == 1
    assert not plot.workspace.frame.request.dragging


def test_a_shaky_click_on_the_start_goes_there_and_moves_nothing(show, qtbot):
    plot = show("surface", step=4)
    viewport, start = plot.view.viewport(), plot.pixel(0, 0)
    qtbot.mousePress(viewport, LEFT, pos=start)
    qtbot.mouseMove(viewport, start + QPoint(2, 1))
    qtbot.mouseRelease(viewport, LEFT, pos=start + QPoint(2, 1))
    assert (plot.workspace.view.step, len(plot.workspace.document.past)) == (0, 0)


def test_dragging_elsewhere_pans_and_leaves_the_start(show):
    plot = show("surface")
    before = plot.ranges
    plot.drag((2, 0), (2.3, 0.2), (2.6, 0.4))
    assert plot.workspace.experiment.runs[0].start is None
    assert (plot.ranges - before).ravel() == pytest.approx([-0.6, -0.6, -0.4, -0.4], abs=0.03)


def test_a_click_or_a_drag_on_the_cost_curve_seeks(show):
    plot = show("curve", runs=[{"alpha": 0.003, "steps": 40}])
    plot.click(30, 60)
    assert plot.workspace.cursor == 30
    plot.drag((30, 60), (25, 60), (18, 60))
    assert plot.workspace.cursor == 18
