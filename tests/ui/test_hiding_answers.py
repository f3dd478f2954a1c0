"""The window with its answers hidden, and the ways in which they come to show."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QSpinBox, QTableWidget, QWidget

import linreg_gui
from linreg_gui.experiment.checked import scene_of
from linreg_gui.experiment.view import READOUTS
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.read import ReadOptions
from linreg_gui.files.scenes import read_scene
from linreg_gui.ui.export.dialog import ExportDialog
from tests.charts.charting import EXACT, X, Y, descend, scene


def texts(app):
    """All that can be read in the widgets on show."""
    found = []
    for widget in app.window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        found.append(widget.toolTip())
        if isinstance(widget, QLabel | QAbstractButton):
            found.append(widget.text())
        elif isinstance(widget, QSpinBox):
            found.append(f"{widget.value()} of {widget.maximum()}")
        elif isinstance(widget, QTableWidget):
            cells = np.ndindex(widget.rowCount(), widget.columnCount())
            found += [widget.item(*cell).text() for cell in cells]
    return found


def test_runs_that_agree_so_far_give_the_same_window_however_they_end(open_driver, monkeypatch):
    # A run's name tells its later rates, which are settings and no outcome.
    monkeypatch.setattr("linreg_gui.experiment.engine.labels", lambda plans: ["run"] * len(plans))

    def seen(rate):
        runs = [{"alpha": 0.01, "branches": ((6, rate),)}]
        app = open_driver(scene(runs=runs, step=6, hide_answers=True))
        for readout in READOUTS:
            app.workspace.look(readout=readout)
            app.settle()
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            yield texts(app), app.find("stage").grab().toImage()

    assert list(seen(0.05)) == list(seen(0.2))


def test_no_tab_tells_the_exact_solution_until_reveal(open_driver):
    app = open_driver(scene(step=3))
    minimum = np.mean((EXACT[0] + EXACT[1] * X - Y) ** 2)
    answers = [f"{value:.9f}"[:5] for value in (*EXACT, minimum**0.5, EXACT[0] + 10 * EXACT[1])]
    answers += [f"{app.frame.last_step:,}", "Converges in", "divergent beyond"]

    def told():
        app.tab("Parameters")
        app.type("predict", "10")
        found = []
        for title in ("Runs", "Parameters", "This step", "Maths", "Iterations"):
            app.tab(title)
            found += texts(app)
        return [answer for answer in answers if any(answer in text for text in found)]

    assert not app.find("reveal").isVisible()
    app.trigger("hide_answers")
    assert told() == []
    app.click("Reveal")
    assert told() == answers
    assert not app.find("reveal").isVisible()
    assert not app.window.commands["hide_answers"].isChecked()


def test_no_notice_tells_how_good_the_exact_fit_is(open_driver):
    app = open_driver(scene(model={"intercept": False}))
    uncentred = f"{(X @ Y) ** 2 / (X @ X) / (Y @ Y):.4g}"
    assert any(uncentred in text for text in texts(app))
    app.trigger("hide_answers")
    assert not any(uncentred in text for text in texts(app))


def test_the_answers_show_at_the_end_and_hide_again_at_the_start(open_driver):
    app = open_driver(scene(runs=[{"alpha": 0.05}], hide_answers=True))
    slider = app.find("rate_slider")
    assert app.text("message") == "Hidden until the run gets there."
    assert not slider.limits.zones
    app.press(Qt.Key.Key_End)
    assert app.text("message").startswith(f"Converges in {app.frame.step:,} steps")
    assert slider.limits.zones
    assert not app.find("reveal").isVisible()
    app.press(Qt.Key.Key_Home)
    assert not slider.limits.zones
    assert app.find("reveal").isVisible()


def test_play_and_the_step_box_go_past_the_end_of_the_timeline(open_driver, qtbot):
    app = open_driver(scene(runs=[{"alpha": 0.05}], hide_answers=True))
    app.type("step_number", "150")
    assert app.frame.step == 150
    app.choose("speed", "10,000 / s")
    app.trigger("play")
    qtbot.waitUntil(lambda: not app.window.player.playing)
    assert app.frame.selected.now.status == "converged"


def test_the_timeline_keeps_its_length_under_the_hand(open_driver):
    app = open_driver(scene(hide_answers=True))
    timeline = app.find("timeline")
    app.drag(timeline, *(QPoint(timeline.width() - back, 12) for back in (40, 3, 2, 1)))
    assert app.frame.step == 20
    assert timeline.value() < timeline.maximum()


def test_the_limit_is_not_always_at_the_same_place_on_the_slider(open_driver):
    app = open_driver(scene(hide_answers=True))
    lowest = np.log10(app.find("rate_slider").rate_at(0))
    assert lowest - round(lowest) == pytest.approx(0.1, abs=0.02)


def test_the_finding_on_a_log_waits_for_reveal(open_driver):
    checked = scene_of(linreg_gui.check(X, Y, thetas=descend(8, -0.001)))
    app = open_driver(replace(checked, view=replace(checked.view, step=0, hide_answers=True)))
    headline = checked.experiment.runs[0].log.wording.headline
    assert "wrong step" not in str(app.window.plots.curve.view.drawing().key)
    for key in (Qt.Key.Key_Home, Qt.Key.Key_End):
        app.press(key)
        assert not any(headline in text for text in texts(app))
    app.click("Reveal")
    assert headline in app.text("message")
    assert app.find("finding").isVisible()
    app.press(Qt.Key.Key_F5)
    lectured = app.find("lecture_finding")
    assert lectured.findChild(object, "copy_mend").isVisible()
    app.trigger("hide_answers")
    assert not lectured.findChild(object, "finding").isVisible()
    app.press(Qt.Key.Key_F5)
    assert not lectured.isVisible()


def test_export_opens_at_the_figure_which_keeps_the_secret(app):
    app.type("alpha", "5")
    app.trigger("hide_answers")
    app.trigger("export")
    dialog = app.window.findChild(ExportDialog)
    assert dialog.page is dialog.pages["Figure"]
    assert not any("diverged" in text for text in texts(app))


def test_the_switch_is_saved(app, tmp_path):
    app.trigger("hide_answers")
    save_scene(app.workspace.scene, path := tmp_path / "hidden.linreg")
    assert read_scene(path, ReadOptions())[0].view.hide_answers


@pytest.mark.parametrize("models", ["compare_losses", "compare_degrees"])
def test_comparing_models_does_not_skip_to_their_ends(open_driver, models):
    app = open_driver(scene(step=2, hide_answers=True))
    app.trigger(models)
    assert [run.now.step for run in app.frame.runs] == [2, 2, 2]
    assert app.text("message") == "Hidden until the run gets there."
