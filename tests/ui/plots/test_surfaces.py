import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QToolTip

from linreg_gui.charts.relief import Camera
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import View
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.theme import Theme
from tests.ui.plots.driving import LEFT, Plot, X, Y, descend, half_mse, scene, table

BLUE = Theme().run_colour(0)
Z = np.array([2.0, -1, 4, 0, 3, 1, -2, 5])


class Surface(Plot):
    def draw(self, frame):
        self.canvas.show_plot(frame.view.surface_plot, names_runs=False)
        self.canvas.draw(frame)


@pytest.fixture
def show(qtbot, open_workspace):
    return lambda *rows, **more: Surface(qtbot, open_workspace(scene(*rows, **more)), "surface")


def test_a_path_is_solid_up_to_the_cursor_whichever_way_that_moves(show):
    plot, thetas = show(runs=[{"alpha": 0.005}], step=5), descend(5, 0.005)
    between = (thetas[2] + thetas[3]) / 2
    assert plot.pane.paths.cursor_points()[0] == pytest.approx(thetas[5])
    assert plot.shows(BLUE, *between)
    plot.look(step=0)
    assert not plot.shows(BLUE, *between)
    plot.look(step=5)
    assert plot.shows(BLUE, *between)


def test_clicking_a_path_selects_its_run_and_seeks(show):
    plot = show(runs=[{"alpha": 0.01, "start": (5, 0)}, {"alpha": 0.005}])
    plot.click(*descend(3, 0.005)[3])
    assert (plot.workspace.view.selected, plot.workspace.view.step) == (1, 3)


def test_hovering_over_a_path_tells_its_step_and_values(show, qtbot):
    plot, theta = show(), descend(2)[2]
    for point in ((2, 0), theta):
        qtbot.wait(12)
        qtbot.mouseMove(plot.canvas.viewport(), plot.pixel(*point))
    for words in ("α 0.01", "Step 2", f"J = {half_mse(theta):.6g}", f"θ₁ = {theta[1]:.6g}"):
        assert words in QToolTip.text()


def test_dragging_the_start_moves_every_run_as_one_edit_on_still_axes(show, qtbot):
    plot = show(runs=[{"alpha": 0.01}, {"alpha": 0.02}])
    before = plot.range
    plot.drag((0, 0), (0.5, 0.3), (2, 1), release=False)
    assert (plot.range == before).all()
    qtbot.mouseRelease(plot.canvas.viewport(), LEFT, pos=plot.pixel(2, 1))
    plot.settle()
    for run in plot.workspace.experiment.runs:
        assert run.start == pytest.approx((2, 1), abs=0.03)
    assert len(plot.workspace.document.past) == 1
    assert not plot.workspace.frame.request.dragging


def test_dragging_elsewhere_pans_and_leaves_the_start(show):
    plot = show()
    before = plot.range
    plot.drag((2, 0), (2.3, 0.2), (2.6, 0.4))
    assert plot.workspace.experiment.runs[0].start is None
    assert (plot.range[:, 0] < before[:, 0]).all()


def test_the_frame_holds_start_and_minimum_and_ignores_play_and_divergence(show):
    plot = show()
    before, best = plot.range, np.polyfit(X, Y, 1)[::-1]
    assert (before[:, 0] < 0).all()
    assert (best < before[:, 1]).all()
    plot.workspace.edit(lambda e: e.adding(e.with_run(0, alpha=1.0).runs))
    plot.look(step=40)
    assert plot.workspace.frame.runs[1].now.status == "diverged"
    assert (plot.range == before).all()


def test_on_equal_axes_the_arrow_is_square_to_the_contour(show):
    plot, theta = show(runs=[{"alpha": 0.02}], equal_axes=True, step=1), descend(2, 0.02)
    across, up = plot.pane.paths.view.pixel
    assert across == pytest.approx(-up)
    step = theta[2] - theta[1]
    assert plot.shows(Theme().ink, *(theta[1] + step / 2))
    along = np.array([-step[1], step[0]]) / np.hypot(*step) * 25 * across
    assert any(red < blue - 60 for red, _, blue in plot.near(*(theta[1] + along), reach=1))


def test_more_parameters_are_named_as_typed_and_said_to_be_held(show):
    rows = table(**{"a<b": X, "R&D": Z, "y": Y})
    plot = show(rows, model={}, across=1, up=9)
    names = [plot.pane.getAxis(side).name for side in ("bottom", "left")]
    assert names == ["θ₁: scaled a<b", "θ₂: scaled R&D"]
    assert "1 other parameter held at the minimum" in plot.canvas.legend.entries[0].text


def test_the_ball_lies_on_the_bowl_with_the_true_slope_while_the_intercept_moves(show):
    plot, theta = show(surface_plot="bowl", step=2), descend(2)[2]
    assert plot.pane.paths.cursor_points()[0] == pytest.approx((theta[1], half_mse(theta)))
    assert plot.pane.here.slopes[0] == pytest.approx(np.mean((theta[0] + theta[1] * X - Y) * X))
    for weight in (0.5, 3.5):
        ink = plot.near(weight, half_mse((theta[0], weight)))
        assert ink.max(axis=1).min() < 150


def test_one_parameter_is_shown_as_a_bowl_whose_start_can_be_dragged(show):
    plot = show(model={"scale": "none", "intercept": False})
    height = half_mse((0, 0))
    plot.drag((0, height), (0.5, height), (1, height))
    assert plot.workspace.experiment.runs[0].start == pytest.approx((1,), abs=0.02)


def test_dragging_turns_the_surface_and_the_ball_stays_at_its_cost(show, qtbot):
    plot, theta = show(surface_plot="surface", step=2), descend(2)[2]
    viewport = plot.canvas.viewport()
    qtbot.mousePress(viewport, LEFT, pos=QPoint(300, 100))
    for point in (QPoint(320, 150), QPoint(340, 340)):
        qtbot.wait(12)
        qtbot.mouseMove(viewport, point)
    qtbot.mouseRelease(viewport, LEFT, pos=point)
    plot.settle()
    assert plot.workspace.view.azimuth < View().azimuth
    assert plot.workspace.view.elevation == 90
    plot.look(elevation=0.0)
    relief, lowest = plot.pane.relief, half_mse(np.polyfit(X, Y, 1)[::-1])
    corners = [(a, b) for a in relief.shown.spans[0] for b in relief.shown.spans[1]]
    share = (half_mse(theta) - lowest) / (max(map(half_mse, corners)) - lowest)
    height = plot.pane.paths.cursor_points()[0, 1]
    assert height == pytest.approx(share * relief.mesh[..., 2].max())


def test_from_above_the_surface_is_not_mirrored():
    assert Camera(-90, 90).project(np.eye(3)) == pytest.approx(np.eye(3)[:, :2])


@pytest.mark.parametrize("scale", ["none", "zscore"])
def test_raw_is_on_the_left_whichever_is_being_fitted(show, scale):
    plot = show(runs=[{"alpha": 0.01, "steps": 7}], model={"scale": scale}, surface_plot="scalings")
    for pane, x in zip(plot.canvas.panes, (X, (X - X.mean()) / X.std(ddof=1)), strict=True):
        design = np.column_stack([np.ones(len(x)), x])
        assert pane.heading.endswith(f" {np.linalg.cond(design.T @ design):.3g}")
        assert pane.cut.base == pytest.approx(np.polyfit(x, Y, 1)[::-1])
    assert plot.canvas.panes[scale != "none"].summary == "α 0.01, unfinished at 7 steps"


def test_clicking_the_twin_keeps_the_selection(show):
    plot = show(runs=[{"alpha": 0.01}, {"alpha": 0.02}], surface_plot="scalings", selected=1)
    twin = plot.workspace.frame.twin.runs[0].trace
    window = plot.canvas.panes[1].paths
    spot = window.mapToScene(*window.view.pixels(twin.thetas[1]).tolist())
    plot.qtbot.mouseClick(plot.canvas.viewport(), LEFT, pos=plot.canvas.mapFromScene(spot))
    assert (plot.workspace.view.selected, plot.workspace.view.step) == (1, 1)


_BRIEF = [{"steps": 30}]
AWKWARD = {
    "no runs": scene(runs=[]),
    "all hidden": scene(runs=[{"hidden": True}]),
    "one row": scene(table(x=[2], y=[3]), _BRIEF),
    "a constant target": scene(table(x=X, y=0 * X), _BRIEF),
    "at the optimum": scene(table(x=X, y=2 * X), [{"start": (0, 2)}]),
    "singular": scene(table(x=X, twice=2 * X, y=Y), _BRIEF, across=2),
    "huge": scene(table(x=1e-150 * X, y=1e150 * Y), _BRIEF),
    "tiny": scene(table(x=1e150 * X, y=1e-150 * Y), _BRIEF),
    "wild rates": scene(runs=[{"alpha": 1e300}, {"alpha": 1e150, "method": "adam", "steps": 9}]),
    "a cost near overflow": scene(runs=[{"start": (3e153, 0), "steps": 30}]),
    "no steps": scene(runs=[{"steps": 0}]),
}


@pytest.mark.parametrize("key", ["contours", "bowl", "surface", "scalings", "rates", "penalty"])
def test_awkward_problems_are_drawn_on_finite_axes(qapp, key):
    canvas = Canvas(Theme(), None)
    canvas.resize(490, 260)
    canvas.show_plot(key)
    for name, awkward in AWKWARD.items():
        view = View(step=3, across=2, surface_plot="scalings" if key == "scalings" else "bowl")
        engine = Engine()
        studies = tuple(canvas.studies(engine.complete(Request(awkward.experiment, view))))
        canvas.draw(engine.complete(Request(awkward.experiment, view, studies)))
        assert not canvas.grab().toImage().allGray() or name == "one row", name
        assert all(0 < np.diff(span) < np.inf for span in canvas.panes[0].vb.viewRange()), name
    canvas.deleteLater()
