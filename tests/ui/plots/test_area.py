import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QSplitter, QToolButton, QWidget

from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.ui.plots.area import PlotArea
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.theme import Theme
from tests.ui.plots.driving import LEFT, X, Y, scene, settle, table

AWKWARD = "<img src=x> R&D a<b " * 20


@pytest.fixture
def show(qtbot, open_workspace):
    def make(*rows, **options):
        workspace, corner = open_workspace(scene(*rows, **options)), QWidget()
        corner.setMinimumSize(470, 240)
        qtbot.addWidget(area := PlotArea(workspace, Theme(), corner))
        area.resize(1000, 570)
        area.show()
        settle(qtbot, workspace)
        return workspace, area, corner

    return make


def runs(count):
    return [{"alpha": 0.001 * (index + 1), "steps": 30} for index in range(count)]


def offered(place):
    controls = [*place.findChildren(QComboBox), *place.findChildren(QToolButton)]
    assert all(c.accessibleName() and c.focusPolicy() & Qt.FocusPolicy.TabFocus for c in controls)
    return {c.objectName() for c in controls if c.isVisible()} - {"reset_zoom", "filling"}


def wheel(canvas):
    middle = QPointF(canvas.mapFromScene(canvas.panes[0].vb.sceneBoundingRect().center()))
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        middle, canvas.viewport().mapToGlobal(middle), QPoint(), QPoint(0, 240), *still, False
    )
    QApplication.sendEvent(canvas.viewport(), event)


def test_controls_appear_only_when_they_apply(show):
    _, area, _ = show()
    assert offered(area.fit) == {"residuals", "edit_points"}
    assert not offered(area.surface) & {"across", "up"}
    _, area, _ = show(table(x=X, z=X**2, y=Y), model={})
    assert offered(area.fit) == {"residuals", "fit_feature"}
    assert offered(area.surface) >= {"across", "up"}


def test_the_keyboard_changes_the_plot(show, qtbot):
    workspace, area, _ = show()
    qtbot.keyClick(area.findChild(QComboBox, "curve_plot"), Qt.Key.Key_Down)
    settle(qtbot, workspace)
    assert type(area.curve.canvas.panes[0]).__name__ == "ParameterPane"
    assert offered(area.curve) == {"curve_plot", "parameter", "step_scale"}


def test_with_one_parameter_the_bowl_stands_in(show):
    _, area, _ = show(model={"intercept": False})
    assert type(area.surface.canvas.panes[0]).__name__ == "BowlPane"
    assert area.findChild(QComboBox, "surface_plot").currentText() == "The bowl"


def test_a_plot_fills_the_area_naming_the_runs_and_goes_back(show, qtbot):
    workspace, area, corner = show(runs=runs(2))
    labels = {run.label for run in workspace.frame.runs}
    before = area.fit.size()
    for filling in (True, False):
        qtbot.mouseClick(area.fit.header.fill, LEFT)
        settle(qtbot, workspace)
        qtbot.waitUntil(lambda f=filling: area.fit.size() == (area.size() if f else before))
        assert corner.isVisible() == area.curve.isVisible() != filling
        assert (labels <= {entry.text for entry in area.fit.canvas.legend.entries}) == filling


def test_presenting_gives_the_corner_to_the_cost_curve(show, qtbot):
    _, area, corner = show()
    area.set_theme(Theme(dark=True, presenting=True))
    qtbot.waitUntil(lambda: area.curve.width() == area.width())
    assert not corner.isVisible()
    assert area.curve.canvas.grab().toImage().pixelColor(2, 2) == Theme(dark=True).paper


@pytest.mark.parametrize("by_button", [True, False])
def test_a_zoom_lasts_through_play_until_it_is_reset(show, qtbot, by_button):
    workspace, area, _ = show()
    canvas = area.fit.canvas
    whole = canvas.panes[0].vb.viewRange()
    wheel(canvas)
    workspace.look(step=5)
    settle(qtbot, workspace)
    assert np.ptp(canvas.panes[0].vb.viewRange()[0]) < 0.9 * np.ptp(whole[0])
    if by_button:
        qtbot.mouseClick(area.fit.header.reset, LEFT)
    else:
        qtbot.mouseDClick(canvas.viewport(), LEFT, pos=QPoint(100, 40))
    assert canvas.panes[0].vb.viewRange() == whole


@pytest.mark.parametrize(("count", "repeated"), [(4, "contours"), (5, "cost"), (12, "fit")])
def test_side_by_side_plots_are_titled_and_share_their_axes(show, qtbot, count, repeated):
    workspace, area, corner = show(runs=runs(count), side_by_side=True, repeated=repeated)
    canvas = area.multiples.canvas
    assert [h.entries[0].text for h in canvas.headings] == [r.label for r in workspace.frame.runs]
    boxes = [pane.vb.geometry().translated(pane.pos()) for pane in canvas.panes]
    assert len({(box.width(), box.height()) for box in boxes}) == 1
    assert min(boxes[0].width(), boxes[0].height()) > 120
    assert sum(one.intersects(other) for one in boxes for other in boxes) == count
    whole = canvas.panes[0].vb.viewRange()
    wheel(canvas)
    for pane in canvas.panes:
        assert np.allclose(pane.vb.viewRange(), canvas.panes[0].vb.viewRange())
        assert pane.vb.viewRange() != whole
    if not corner.isVisible():
        qtbot.mouseClick(area.findChild(QToolButton, "run_table"), LEFT)
    assert corner.isVisible()
    qtbot.mouseClick(area.findChild(QToolButton, "overlay"), LEFT)
    qtbot.waitUntil(area.fit.isVisible)


def test_the_splitters_are_remembered(show):
    _, first, _ = show()
    for splitter in first.findChildren(QSplitter):
        splitter.setSizes([300, 700])
    _, second, _ = show()
    second.restore_state(b"not a state")
    assert second.fit.size() != first.fit.size()
    second.restore_state(first.save_state())
    assert second.fit.size() == first.fit.size()


def test_names_appear_as_typed_and_never_widen_the_area(show):
    rows = table(**{AWKWARD: X, "a<b": X**2, "R&D": Y})
    _, area, _ = show(rows, model={}, fit_feature=AWKWARD, curve_plot="parameters", parameter=1)
    assert area.minimumSizeHint().width() <= 900
    assert area.findChild(QComboBox, "fit_feature").currentText() == f"Against {AWKWARD}"
    assert area.fit.canvas.panes[0].getAxis("left").name == "R&D"


@pytest.mark.parametrize(
    "case",
    [
        {"runs": ()},
        {"runs": ({"hidden": True},)},
        {"runs": ({"alpha": 1e300},)},
        {"runs": ({"steps": 0},)},
        {"runs": ({"start": (0.0, 2.0)},), "rows": table(x=X, y=2 * X)},
        {"rows": table(x=[3], y=[4])},
        {"rows": table(x=X, y=0 * X)},
        {"rows": table(x=X, y=0 * X + 5)},
        {"rows": table(x=0 * X + 1, y=Y)},
        {"rows": table(x=1e150 * X, y=1e150 * Y), "model": {}},
        {"rows": table(x=1e-150 * X, y=1e-150 * Y), "model": {"holdout": 0.3}},
        {"rows": table(x=X, z=X**2, y=Y), "runs": ({"alpha": 1e300, "batch_size": 2},)},
    ],
)
def test_odd_problems_draw_without_complaint_and_without_a_workspace(qtbot, case):
    engine = Engine()
    qtbot.addWidget(canvas := Canvas(Theme(), None))
    canvas.resize(500, 300)
    for key, view in (
        ("fit", {"residuals": "squares"}),
        ("fit", {"residuals": "sticks", "side_by_side": True}),
        ("cost", {}),
        ("cost", {"cost_scale": "log", "step_scale": "log"}),
        ("cost", {"cost_scale": "excess", "side_by_side": True}),
        ("parameters", {}),
    ):
        for step in (0, 10**6):
            shown = scene(**case, **view, step=step)
            canvas.show_plot(key, shown.view.side_by_side)
            canvas.draw(engine.complete(Request(shown.experiment, shown.view)))
            canvas.grab()
            assert np.isfinite(canvas.panes[0].vb.viewRange()).all()
            assert len(canvas.panes[0].getAxis("left").ticks.labels) >= 2


def test_the_keyboard_pans_zooms_and_turns_a_plot(show, qtbot):
    workspace, area, _ = show(surface_plot="surface")
    box, azimuth = area.fit.canvas.panes[0].vb, workspace.view.azimuth
    left, right = box.viewRange()[0]
    qtbot.keyClick(area.fit.canvas, Qt.Key.Key_Right)
    assert box.viewRange()[0][0] == pytest.approx(left + (right - left) / 10)
    qtbot.keyClick(area.fit.canvas, Qt.Key.Key_Plus)
    assert np.ptp(box.viewRange()[0]) == pytest.approx(0.8 * (right - left))
    qtbot.keyClick(area.surface.canvas, Qt.Key.Key_Right)
    assert workspace.view.azimuth == azimuth - 5


@pytest.mark.parametrize(("scale", "pair"), [("zscore", (1, 2)), ("none", (0, 1))])
def test_the_first_pair_shown_is_one_with_a_valley(show, scale, pair):
    _, area, _ = show(table(x=X, z=X**2, y=Y), model={"scale": scale})
    assert area.surface.canvas.panes[0].cut.axes == pair
    assert tuple(area.findChild(QComboBox, n).currentIndex() for n in ("across", "up")) == pair


@pytest.mark.parametrize("size", [1e-150, 1.0, 1e150])
@pytest.mark.parametrize("key", [Qt.Key.Key_Plus, Qt.Key.Key_Minus])
def test_no_amount_of_zooming_upsets_a_plot(show, qtbot, size, key):
    _, area, _ = show(table(x=X, y=Y * size))
    for place in (area.fit, area.surface, area.curve):
        for press in range(200):
            qtbot.keyClick(place.canvas, key)
            if press % 50 == 0:
                place.canvas.repaint()
        (left, right), (bottom, top) = place.canvas.panes[0].vb.viewRange()
        assert left < right and bottom < top and np.isfinite([right - left, top - bottom]).all()
