import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from linreg_gui.charts.relief import Camera
from linreg_gui.experiment.view import View
from linreg_gui.ui.theme import Theme
from tests.ui.plots.old_driving import LEFT, Plot, X, Y, descend, half_mse, scene

BLUE = Theme().run_colour(0)
Z = np.array([2.0, -1, 4, 0, 3, 1, -2, 5])


class Surface(Plot):
    def draw(self, frame):
        self.canvas.show_plot(frame.view.surface_plot, names_runs=False)
        self.canvas.draw(frame)


@pytest.fixture
def show(qtbot, open_workspace):
    return lambda *rows, **more: Surface(qtbot, open_workspace(scene(*rows, **more)), "surface")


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


def test_the_arrow_keys_turn_the_surface(show, qtbot):
    plot = show(surface_plot="surface")
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Right)
    assert plot.workspace.view.azimuth == View().azimuth - 5
