import pytest
from PySide6.QtWidgets import QApplication, QComboBox

from linreg_gui.data.synthetic import Recipe, generate
from tests.charts.charting import X, Y, scene
from tests.ui.plots.driving import LEFT, RIGHT, OnScreen


@pytest.fixture
def fit(qtbot, open_workspace):
    return lambda **options: OnScreen(qtbot, open_workspace(scene(**options)), "fit")


def columns(plot):
    return [column.values for column in plot.workspace.experiment.table.columns]


def test_dragging_the_line_lifts_it_in_one_edit(fit):
    plot = fit()
    plot.drag((4.5, 0), (4.5, 3), (4.5, 6))
    assert plot.workspace.experiment.runs[0].start == pytest.approx((6, 0), abs=0.1)
    assert len(plot.workspace.document.past) == 1


def test_points_are_left_alone_unless_editing_is_on(fit):
    plot = fit()
    plot.click(2.5, 15)
    plot.click(X[5], Y[5])
    plot.click(X[5], Y[5], RIGHT)
    assert not plot.workspace.document.past


def test_a_click_adds_a_point_and_a_right_click_deletes_one(fit):
    plot = fit(edit_points=True)
    plot.click(2.5, 15)
    assert [values[-1] for values in columns(plot)] == pytest.approx([2.5, 15], abs=0.07)
    plot.click(X[2], Y[2], RIGHT)
    assert columns(plot)[1][:-1].tolist() == [*Y[:2], *Y[3:]]


def test_dragging_a_point_is_one_edit_under_a_view_that_holds_still(fit, qtbot):
    plot = fit(edit_points=True)
    before = plot.ranges
    plot.drag((X[7], Y[7]), (7, 10), (6, 3), (6, -1.5), release=False)
    assert (plot.ranges == before).all()
    qtbot.mouseRelease(plot.view.viewport(), LEFT, pos=plot.pixel(6, -1.5))
    plot.settle()
    assert [values[7] for values in columns(plot)] == pytest.approx([6, -1.5], abs=0.07)
    assert plot.ranges[1, 0] < -1.5
    plot.workspace.undo()
    assert columns(plot)[1].tolist() == Y.tolist()


def test_the_menu_of_residuals_holds_the_other_options(fit, qtbot):
    plot = fit(rows=generate(Recipe()))
    chooser = plot.view.window().findChild(QComboBox, "residuals")

    def choose(text):
        qtbot.mouseClick(chooser, LEFT)
        menu = QApplication.activePopupWidget()
        actions = {action.text(): action for action in menu.actions()}
        enabled = {name for name, action in actions.items() if action.isEnabled()}
        qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(actions[text]).center())
        plot.settle()
        return enabled

    assert "Colour points by" not in choose("True line and fresh samples")
    assert plot.workspace.view.truth
    choose("Residuals against fitted")
    assert chooser.currentText() == "Residuals against fitted"
    assert "True line and fresh samples" not in choose("Sticks")
    assert plot.workspace.view.residuals == "sticks"


def test_a_click_on_a_point_being_edited_leaves_it_out_as_one_edit(fit):
    plot = fit(edit_points=True)
    plot.click(X[5], Y[5])
    assert plot.workspace.frame.problem.dataset.rows_left_out.tolist() == [5]
    plot.workspace.undo()
    assert plot.workspace.experiment.table.left_out == ()
