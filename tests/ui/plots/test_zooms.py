"""A zoom is saved, restored and drawn in figures."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.charts.figure_settings import Figure
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.ui.figures.painting import SlidePainter
from linreg_gui.ui.figures.turns import finish
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.opening import Opening
from tests.charts.charting import table
from tests.ui.plots.driving import ranges, settle
from tests.ui.plots.test_area import runs, show, wheel  # noqa: F401


def shown(slots):
    return [ranges(s.view, i).tolist() for s in slots for i in range(len(s.view.content.plots))]


@pytest.mark.parametrize("side_by_side", [False, True])
@pytest.mark.parametrize("rows", [30, 50_000])
def test_a_figure_has_each_plots_zoom(qtbot, show, side_by_side, rows):  # noqa: F811
    x = np.random.default_rng(0).normal(size=(2, rows))
    workspace, area, _ = show(table(x=x[0], y=x.sum(axis=0)), runs(3), side_by_side=side_by_side)
    slots = [area.multiples, area.curve] if side_by_side else [area.fit, area.surface, area.curve]
    for slot in slots:
        wheel(slot.view)
    settle(qtbot, workspace)
    frame = workspace.frame
    frame = replace(frame, request=replace(frame.request, view=workspace.on_screen(frame)))
    painter = SlidePainter(frame, Figure())
    finish(painter.take(frame, 0))
    finish(painter.image(400, 0, 1))
    drawn = [plot.viewport for layout in painter.slide.layouts for plot in layout.plots]
    assert [[list(each.across), list(each.up)] for each in drawn] == shown(slots)


def test_a_zoom_asks_for_no_frame_and_outlasts_a_change_of_theme(qtbot, show):  # noqa: F811
    workspace, area, _ = show()
    with qtbot.assertNotEmitted(workspace.framed):
        wheel(area.fit.view)
        settle(qtbot, workspace)
    zoomed = shown([area.fit])
    area.set_theme(Theme(dark=True))
    settle(qtbot, workspace)
    assert shown([area.fit]) == zoomed


def test_a_file_opens_with_its_own_zooms_and_no_others(qtbot, show, tmp_path):  # noqa: F811
    workspace, area, _ = show()
    slots, plain = [area.fit, area.surface, area.curve], workspace.scene
    whole = shown(slots)
    wheel(area.surface.view)
    wheel(area.curve.view)
    zoomed = shown(slots)
    save_scene(workspace.scene, tmp_path / "a.linreg")
    wheel(area.fit.view)
    for scene, wanted in ((plain, whole), (Opening(tmp_path / "a.linreg").open().scene, zoomed)):
        workspace.load(scene, Origin(scene.experiment))
        assert workspace.scene.view.zooms == scene.view.zooms
        settle(qtbot, workspace)
        assert shown(slots) == wanted
    area.surface.header.reset.click()
    assert [zoom.plot for zoom in workspace.scene.view.zooms] == ["cost"]
