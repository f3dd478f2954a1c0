import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QSplitter, QToolButton, QWidget

from linreg_gui.charts.chart import ChartBuilder
from linreg_gui.ui.plots.area import PlotArea
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace import pacer
from tests.charts.charting import X, Y, scene, table
from tests.ui.plots.driving import LEFT, ranges, settle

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


def offered(slot):
    controls = [*slot.findChildren(QComboBox), *slot.findChildren(QToolButton)]
    assert all(c.accessibleName() and c.focusPolicy() & Qt.FocusPolicy.TabFocus for c in controls)
    return {c.objectName() for c in controls if c.isVisible()} - {"reset_zoom", "filling"}


def wheel(view, notches=2):
    middle = QPointF(*view.drawing().charts[0].area.centre)
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(
        middle,
        view.viewport().mapToGlobal(middle),
        QPoint(),
        QPoint(0, 120 * notches),
        *still,
        False,
    )
    QApplication.sendEvent(view.viewport(), event)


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
    assert area.curve.view.drawing().key[0].text == "exact value"
    assert offered(area.curve) == {"curve_plot", "parameter", "step_scale"}


def test_with_one_parameter_the_bowl_stands_in(show):
    _, area, _ = show(model={"intercept": False})
    assert area.surface.view.drawing().charts[0].axes["left"].name == "cost J"
    assert area.findChild(QComboBox, "surface_plot").currentText() == "The bowl"


def test_a_plot_fills_the_area_naming_the_runs_and_goes_back(show, qtbot):
    workspace, area, corner = show(runs=runs(2))
    labels = {run.label for run in workspace.frame.runs}
    before = area.surface.size()
    for filling in (True, False):
        qtbot.mouseClick(area.surface.header.fill, LEFT)
        settle(qtbot, workspace)
        qtbot.waitUntil(lambda f=filling: area.surface.size() == (area.size() if f else before))
        assert corner.isVisible() == area.curve.isVisible() != filling
        assert (labels <= {entry.text for entry in area.surface.view.drawing().key}) == filling


def test_a_lecture_keeps_the_corner_and_takes_the_theme(show):
    _, area, corner = show()
    area.set_theme(Theme(dark=True, presenting=True))
    assert corner.isVisible()
    assert area.curve.view.grab().toImage().pixelColor(2, 2) == Theme(dark=True).paper


@pytest.mark.parametrize("by_button", [True, False])
def test_a_zoom_lasts_through_play_until_it_is_reset(show, qtbot, by_button):
    workspace, area, _ = show()
    view = area.surface.view
    whole = ranges(view)
    wheel(view)
    workspace.look(step=5)
    settle(qtbot, workspace)
    assert np.ptp(ranges(view)[0]) < 0.9 * np.ptp(whole[0])
    if by_button:
        qtbot.mouseClick(area.surface.header.reset, LEFT)
    else:
        qtbot.mouseDClick(view.viewport(), LEFT, pos=QPoint(100, 40))
    assert (ranges(view) == whole).all()


@pytest.mark.parametrize(("count", "repeated"), [(4, "contours"), (5, "cost"), (12, "fit")])
def test_side_by_side_plots_are_titled_and_share_their_axes(show, qtbot, count, repeated):
    workspace, area, corner = show(runs=runs(count), side_by_side=True, repeated=repeated)
    view = area.multiples.view
    drawing = view.drawing()
    headings = [mark for mark in drawing.marks if getattr(mark, "name", "") == "heading"]
    assert [h.marks[2].text for h in headings] == [run.label for run in workspace.frame.runs]
    boxes = [chart.area for chart in drawing.charts]
    assert len({(box.width, box.height) for box in boxes}) == 1
    assert min(boxes[0].width, boxes[0].height) > 120
    assert sum(one.overlaps(other) for one in boxes for other in boxes) == count
    whole = ranges(view)
    wheel(view)
    for index in range(count):
        assert (ranges(view, index) == ranges(view)).all()
        assert (ranges(view, index) != whole).all()
    if not corner.isVisible():
        qtbot.mouseClick(area.findChild(QToolButton, "run_table"), LEFT)
    qtbot.waitUntil(corner.isVisible)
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
    assert area.fit.view.drawing().charts[0].axes["left"].name == "R&D"
    assert area.surface.view.drawing().charts[0].axes["left"].name == "θ₂: scaled a<b"


def test_the_keyboard_pans_and_zooms_a_plot(show, qtbot):
    _, area, _ = show()
    view = area.curve.view
    left, right = ranges(view)[0]
    qtbot.keyClick(view, Qt.Key.Key_Right)
    assert ranges(view)[0, 0] == pytest.approx(left + (right - left) / 10)
    qtbot.keyClick(view, Qt.Key.Key_Plus)
    assert np.ptp(ranges(view)[0]) == pytest.approx(0.8 * (right - left))


@pytest.mark.parametrize(("scale", "pair"), [("zscore", (1, 2)), ("none", (0, 1))])
def test_the_first_pair_shown_is_one_with_a_valley(show, scale, pair):
    _, area, _ = show(table(x=X, z=X**2, y=Y), model={"scale": scale})
    assert area.surface.view.content.plots[0].slice.axes == pair
    assert tuple(area.findChild(QComboBox, n).currentIndex() for n in ("across", "up")) == pair


@pytest.mark.parametrize("size", [1e-150, 1.0, 1e150])
@pytest.mark.parametrize("notches", [10, -10])
def test_no_amount_of_zooming_upsets_a_plot(show, size, notches):
    _, area, _ = show(table(x=X, y=Y * size))
    for slot in (area.fit, area.surface, area.curve):
        whole = ranges(slot.view)
        for _ in range(16):
            wheel(slot.view, notches)
            slot.view.viewport().repaint()
        assert (ranges(slot.view) != whole).all()
        (left, right), (bottom, top) = ranges(slot.view)
        assert left < right and bottom < top and np.isfinite([right - left, top - bottom]).all()


def pictures(area):
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    return [slot.view.grab().toImage() for slot in (area.fit, area.surface, area.curve)]


def test_plots_that_are_prepared_over_many_turns_all_change_together(show, monkeypatch):
    later = pictures(show(runs=runs(3), step=20)[1])
    workspace, area, _ = show(runs=runs(3))
    earlier, prepare, seen = pictures(area), workspace.prepare, []
    assert all(old != new for old, new in zip(earlier, later, strict=True))

    def watched(frame):
        for _ in prepare(frame):
            seen.append((pictures(area) == earlier, workspace.current, workspace.idle))
            yield

    monkeypatch.setattr(pacer, "_TURN_SECONDS", 0)
    workspace.prepare = watched
    workspace.look(step=20)
    while not workspace.current:
        QApplication.processEvents()
    assert len(seen) > 9 and set(seen) == {(True, False, False)}
    assert pictures(area) == later


def test_a_theme_can_change_while_a_frame_is_prepared(qtbot, show, monkeypatch):
    workspace, area, _ = show(runs=runs(3))
    monkeypatch.setattr(pacer, "_TURN_SECONDS", 0)
    workspace.look(step=20)
    while workspace.frame.step != 20:
        QApplication.processEvents()
    assert not workspace.current
    area.set_theme(Theme(dark=True))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle(qtbot, workspace)
    _, fresh, _ = show(runs=runs(3), step=20)
    fresh.set_theme(Theme(dark=True))
    QApplication.processEvents()
    assert pictures(area) == pictures(fresh)


def test_frames_that_nobody_sees_are_not_drawn(qtbot, show, monkeypatch):
    workspace, area, _ = show(runs=runs(3))
    area.hide()
    workspace.look(step=1)
    settle(qtbot, workspace)
    built = []
    monkeypatch.setattr(ChartBuilder, "build", built.append)
    workspace.look(step=2)
    settle(qtbot, workspace)
    assert workspace.frame.step == 2 and not built
