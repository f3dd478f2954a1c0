"""On the axis of epochs every run has seen as many rows, and the controls count accordingly."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QInputDialog

from linreg_gui.files.lessons import lessons

FULL, MINI, SGD = range(3)


@pytest.fixture
def app(open_driver):
    """Forty rows, in batches of 40, 8 and 1, for 80 epochs. SGD is selected."""
    lesson = next(each for each in lessons() if each.key == "stochastic").read()
    scene = lesson.turned_to(2).scene()
    return open_driver(replace(scene, view=replace(scene.view, step=0, hide_answers=False)))


def steps(app):
    app.settle()
    return [each.now.step for each in app.frame.runs]


def test_the_box_and_the_arrows_count_the_selected_runs_steps(app):
    app.type("step_number", "40")
    assert [run["steps"] for run in app.report()["runs"]] == [1, 5, 40]
    assert app.text("epoch") == "Epoch 1" and "at epoch 1 " in app.text("message")
    app.workspace.look(selected=MINI)
    app.trigger("step")
    assert steps(app) == [1, 6, 48] and app.text("epoch") == "Epoch 1.2"
    box = app.find("step_number")
    assert (box.value(), box.maximum()) == (6, 400)
    app.workspace.look(selected=FULL)
    app.trigger("step")
    assert steps(app) == [2, 10, 80]
    app.trigger("finish")
    app.trigger("step_back")
    assert steps(app) == [79, 395, 3160]


def test_stepping_back_passes_a_short_last_batch(app):
    app.workspace.edit(lambda e: e.keeping([MINI, SGD]).with_run(0, batch_size=39))
    app.workspace.edit(lambda e: e.with_run(1, batch_size=7))
    app.workspace.look(selected=0)
    app.trigger("step")
    assert steps(app) == [2, 6]
    app.trigger("step_back")
    assert steps(app)[0] < 2


def test_a_speed_is_in_the_selected_runs_steps(app, qtbot):
    app.workspace.look(selected=FULL)
    app.choose("speed", "100 / s")
    app.trigger("play")
    # At 100 rows a second it would take 32 seconds.
    qtbot.waitUntil(lambda: not app.window.player.playing, timeout=15_000)
    assert steps(app) == [80, 400, 3200]


def test_switching_the_clock_keeps_the_selected_run_in_its_place(app):
    app.workspace.look(selected=MINI, step=80)
    app.workspace.look(step_scale="linear")
    assert steps(app) == [10, 10, 10] and not app.find("epoch").isVisible()
    app.workspace.look(step_scale="epochs")
    assert steps(app) == [2, 10, 80]


def test_an_edit_of_the_smallest_batch_keeps_the_epoch(app):
    app.type("step_number", "120")
    app.window.runs.change(batch_size=4)
    assert steps(app) == [3, 15, 30]
    app.trigger("remove_run")
    assert steps(app) == [3, 15]
    app.trigger("undo")
    app.trigger("undo")
    assert steps(app) == [3, 15, 120]


def test_iterations_and_branches_go_by_the_runs_own_steps(app):
    app.workspace.look(selected=MINI)
    app.tab("Iterations")
    app.find("iterations").setCurrentCell(7, 0)
    assert steps(app) == [1, 7, 56]
    app.trigger("branch")
    app.window.findChild(QInputDialog).accept()
    assert steps(app) == [1, 7, 56, 7]
    assert [step for step, _ in app.frame.selected.run.branches] == [7]


def test_more_scrolls_into_view_below_a_lessons_words(app, qtbot):
    app.click("More")
    last = app.find("match my course")
    qtbot.waitUntil(lambda: last.visibleRegion().boundingRect() == last.rect())


def test_epochs_and_steps_replace_each_other(app):
    app.click("More")
    app.click("choose when to stop")
    app.type("epochs", "2")
    assert [each.final.step for each in app.frame.runs] == [2, 10, 80]
    assert app.find("steps").placeholderText() == "80 (2 epochs)"
    app.choose("stop", "Exactly N steps")
    assert app.frame.selected.run.epochs == 2
    app.type("steps", "7")
    assert [each.final.step for each in app.frame.runs] == [7, 7, 7]
    assert app.find("epochs").text() == ""
