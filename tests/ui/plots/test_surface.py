from PySide6.QtCore import Qt

from tests.charts.charting import scene
from tests.ui.plots.driving import OnScreen


def test_the_mouse_and_the_arrow_keys_turn_the_surface(qtbot, open_workspace):
    plot = OnScreen(qtbot, open_workspace(scene(surface_plot="surface")), "surface")
    facing = plot.view.content.plots[0].camera.azimuth
    qtbot.keyClick(plot.view, Qt.Key.Key_Right)
    assert plot.workspace.view.azimuth == facing - 5
    before = plot.workspace.experiment
    plot.drag((0, 1), (0.1, 0.5), (0.2, -0.3))
    assert plot.workspace.view.azimuth < facing - 10
    assert plot.workspace.view.elevation == 90
    assert plot.workspace.experiment is before
