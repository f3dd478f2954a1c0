"""Open a file, step through descent, compare rates and take the parameters away."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QInputDialog, QLineEdit, QMenu, QSpinBox

from linreg_gui.workspace.player import Player
from tests.driver import LEFT
from tests.textbook import Textbook

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
RNG = np.random.default_rng(3)
X = RNG.uniform(1, 9, (30, 2)).round(2) * [1, 50]
Y = (4 + X @ [2, -0.03] + RNG.normal(size=30)).round(3)


@pytest.fixture
def csv(tmp_path):
    rows = [f"{a},{b},{y}" for (a, b), y in zip(X, Y, strict=True)]
    path = tmp_path / "plants.csv"
    path.write_text("\n".join(["sun,water,height", *rows, "3,,7"]), encoding="utf-8")
    return path


@pytest.fixture
def opened(app, csv, choose_file):
    choose_file(csv)
    app.click("Open…")
    return app


def test_the_whole_job_agrees_with_a_textbook_loop(opened, choose_file, tmp_path):
    app, book = opened, Textbook(X, Y)
    assert app.text("rows") == "30 rows used, 1 skipped"
    app.type("alpha", "0.05")
    app.press(Key.Key_Right, times=7)
    app.press(Key.Key_Left, times=2)
    theta = book.descend(0.05, 5)[-1]
    intercept, coefficients = book.in_data_units(theta)
    assert app.find("step_number", QSpinBox).value() == 5
    shown = {name: float(value.replace("−", "-")) for name, value, *_ in app.cells("Parameters")}
    assert [shown[name] for name in ("Intercept", "sun", "water")] == pytest.approx(
        [intercept, *coefficients], rel=1e-6
    )
    app.type("predict", "2, 100")
    assert float(app.text("prediction").split()[0]) == pytest.approx(
        intercept + coefficients @ [2, 100], rel=1e-6
    )

    app.click("Compare rates")
    table = app.cells("Runs")
    for _, rate, _, step, cost, _ in table:
        assert step == "5"
        assert float(cost) == pytest.approx(book.cost(book.descend(float(rate), 5)[-1]), rel=1e-4)
    assert [row[2] for row in table] == ["unfinished"] * (len(table) - 1) + ["diverged"]

    saved = choose_file(tmp_path / "fit.json")
    app.click("Export…")
    (dialog,) = (d for d in app.window.findChildren(QDialog) if d.isVisible())
    app.click("&Save…", dialog)
    (run,) = json.loads(saved.read_text(encoding="utf-8"))["runs"]
    best = np.linalg.lstsq(np.column_stack([np.ones(30), X]), Y)[0]
    assert (run["alpha"], run["status"]) == (0.05, "converged")
    assert [run["intercept"], *run["coefficients"].values()] == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize(
    "method",
    [
        "Gradient descent",
        "Momentum",
        "Nesterov",
        "AdaGrad",
        "RMSProp",
        "Adam",
    ],
)
@pytest.mark.parametrize("batch", ["", "7"])
def test_playing_stepping_and_seeking_meet_at_the_same_step(opened, qtbot, method, batch):
    app = opened
    app.click("More")
    app.choose("method", method)
    for name, text in {"batch_size": batch, "alpha": "0.02", "steps": "20"}.items():
        app.type(name, text)
    app.choose("speed", "100 / s")
    app.press(Key.Key_Space)
    qtbot.waitUntil(lambda: not app.window.player.playing, timeout=20_000)
    played = app.report()["runs"]
    app.press(Key.Key_Home)
    app.press(Key.Key_Right, times=25)
    assert app.report()["runs"] == played
    app.press(Key.Key_Home)
    app.type("step_number", "20")
    assert app.report()["runs"] == played
    name = app.frame.selected.run.method
    path = Textbook(X, Y).descend(0.02, 20, method=name, batch_size=int(batch or 0))
    assert played[0]["theta"] == pytest.approx(path[-1], rel=1e-9)


def test_pausing_holds_the_step_and_playing_resumes_from_it(app, qtbot):
    app.choose("speed", "30 / s")
    app.press(Key.Key_Space)
    qtbot.waitUntil(lambda: app.frame.step >= 3)
    assert app.find("play", QAction).isChecked()
    app.press(Key.Key_Space)
    paused = app.frame.step
    (clock,) = app.workspace.findChild(Player).findChildren(QTimer)
    assert not clock.isActive()
    app.settle()
    assert app.frame.step == paused
    app.click("play_button")
    assert app.workspace.cursor >= paused
    qtbot.waitUntil(lambda: app.frame.step > paused)


def test_an_edit_redraws_at_the_step_being_looked_at(opened):
    opened.type("step_number", "9")
    opened.choose("scale", "Min–max")
    opened.type("alpha", "3e-2")
    opened.type("start", "1, -2, 0.5")
    expected = Textbook(X, Y, scale="minmax").descend(0.03, 9, start=[1, -2, 0.5])[-1]
    assert opened.report()["runs"][0]["theta"] == pytest.approx(expected, rel=1e-10)


def test_the_timeline_reaches_both_the_first_steps_and_the_millionth(app):
    app.type("steps", "1,000,000")
    timeline = app.find("timeline")
    assert app.find("step_number", QSpinBox).maximum() == 1_000_000
    QTest.mouseClick(timeline, LEFT, pos=QPoint(20, 10))
    app.settle()
    assert 0 < app.frame.step < 30
    QTest.mouseClick(timeline, LEFT, pos=QPoint(timeline.width() - 1, 10))
    assert app.report()["runs"][0]["steps"] == 1_000_000


def test_copying_straight_after_a_seek_waits_for_the_worker(app):
    app.click("More")
    app.choose("method", "Adam")
    app.type("steps", "5000")
    app.find("step_number", QSpinBox).setValue(4321)
    assert app.report()["runs"][0]["steps"] == 4321


def test_closing_mid_run_is_clean(app, qtbot):
    app.window.runs.change(method="rmsprop", steps=50_000_000)
    app.window.player.speed = "Flat out"
    app.window.player.play()
    qtbot.waitUntil(lambda: app.frame.step > 0)
    assert app.window.close()
    assert app.workspace.worker.isFinished()


def test_a_drag_of_the_rate_slider_is_one_edit_and_crosses_the_limit(app):
    slider, before = app.find("rate_slider"), app.workspace.experiment
    limit = app.frame.problem.curvature.stability_limit
    edge = round(slider.x_at(slider.fraction_of(limit)))
    app.drag(slider, QPoint(40, 24), QPoint(90, 24), QPoint(edge - 4, 24))
    assert app.frame.selected.final.status == "converged"
    app.drag(slider, QPoint(edge, 24), QPoint(edge + 4, 24))
    assert app.frame.selected.final.status == "diverged"
    app.press(Key.Key_Z, CTRL, times=2)
    assert app.workspace.experiment is before


def test_brackets_walk_the_ladder_and_the_remedy_cures_a_divergence(app):
    app.press(Key.Key_BracketRight, times=2)
    assert app.find("alpha").text() == "1"
    assert "limit of 0.312" in app.text("message")
    app.click("remedy")
    assert app.frame.selected.final.status == "converged"
    app.press(Key.Key_BracketLeft)
    assert app.find("alpha").text() == "0.03"


def test_runs_are_added_edited_hidden_and_removed_in_the_table(app):
    app.click("Add")
    grid = app.find("runs")
    rate = grid.visualItemRect(grid.item(1, 1)).center()
    QTest.mouseClick(grid.viewport(), LEFT, pos=rate)
    QTest.mouseDClick(grid.viewport(), LEFT, pos=rate)
    editor = grid.findChild(QLineEdit)
    QTest.keyClicks(editor, "0,25")
    QTest.keyClick(editor, Key.Key_Return)
    app.qtbot.waitUntil(lambda: app.frame.runs[1].plan.alpha == 0.25)
    tick = grid.visualItemRect(grid.item(0, 0))
    QTest.mouseClick(grid.viewport(), LEFT, pos=QPoint(tick.left() + 9, tick.center().y()))
    app.settle()
    assert [each.plan.alpha for each in app.frame.visible] == [0.25]
    app.click("Remove")
    app.click("Remove")
    assert app.cells("Runs") == []
    app.click("Add a run")
    assert len(app.cells("Runs")) == 1


def test_no_more_than_twelve_runs(app):
    for _ in range(13):
        app.trigger("add_run")
    assert len({each.style.colour for each in app.frame.runs}) == len(app.frame.runs) == 12


def test_continue_from_here_branches_at_the_cursor(opened):
    opened.type("alpha", "0.01")
    opened.type("step_number", "10")
    opened.click("Continue from here…")
    dialog = opened.window.findChild(QInputDialog)
    dialog.setTextValue("0.2")
    dialog.accept()
    opened.activate()
    opened.type("step_number", "16")
    expected = Textbook(X, Y).descend(0.01, 16, branches=[(10, 0.2)])[-1]
    assert opened.report()["runs"][1]["theta"] == pytest.approx(expected, rel=1e-10)


def test_comparing_methods_and_batches_names_what_differs(app):
    app.click("More")
    app.click("batches")
    assert [row[0] for row in app.cells("Runs")] == ["full batch", "batch 10", "SGD"]
    app.click("methods")
    names = ["GD", "Momentum", "Nesterov", "AdaGrad", "RMSProp", "Adam", "Line search", "Newton"]
    assert [row[0] for row in app.cells("Runs")] == names


def test_settings_appear_only_when_they_apply(app):
    assert not app.find("method").isVisible()
    app.click("More")
    assert not any(app.find(name).isVisible() for name in ("beta1", "momentum", "seed"))
    app.choose("method", "Adam")
    assert app.find("beta1").isVisible() and not app.find("momentum").isVisible()


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("alpha", "-1", "Learning rate α must be"),
        ("alpha", "fast", "Learning rate α must be"),
        ("steps", "1.5", "whole number"),
        ("start", "1 2 3", "needs 2"),
    ],
)
def test_a_bad_setting_is_explained_and_changes_nothing(app, name, text, says):
    before = app.workspace.experiment
    app.type(name, text)
    assert says in app.text("message")
    assert app.workspace.experiment is before
    assert app.find(name).text() == ""
    assert not app.find("undo", QAction).isEnabled()


def test_a_bad_file_is_explained_and_changes_nothing(opened, choose_file, tmp_path):
    before = opened.report()
    choose_file(tmp_path / "words.csv").write_text("just\nsome\nwords\n", encoding="utf-8")
    opened.click("Open…")
    assert "one column" in opened.text("message")
    assert opened.report() == before


def test_target_and_features_are_chosen_in_the_data_panel(opened):
    opened.choose("target", "sun")
    assert opened.report()["data"]["features"] == ["water", "height"]
    features = opened.find("features")
    box = features.visualItemRect(features.topLevelItem(1))
    QTest.mouseClick(features.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
    opened.settle()
    report = opened.report()
    assert report["data"]["features"] == ["water"]
    best = np.linalg.lstsq(np.column_stack([np.ones(30), X[:, 1]]), X[:, 0])[0]
    assert report["exact"]["intercept"] == pytest.approx(best[0])


def test_a_dropped_file_opens_with_fresh_settings_and_is_remembered(app, csv):
    app.type("alpha", "0.2")
    app.drop(csv)
    assert app.report()["data"]["target"] == "height"
    assert (app.frame.experiment.model.scale, app.frame.selected.run.alpha) == ("zscore", None)
    assert "plants.csv" in app.find("recent", QMenu).actions()[0].text()


def test_this_step_shows_the_real_numbers(opened):
    opened.type("alpha", "0.1")
    opened.press(Key.Key_Right, times=3)
    opened.tab("This step")
    book = Textbook(X, Y)
    before, after = book.descend(0.1, 3)[-2:]
    line = opened.text("step_numbers").splitlines()[0]
    slope = f"(−{-book.gradient(before)[0]:.5g})"
    assert line == f"θ₀ ← {before[0]:.5g} − 0.1 × {slope} = {after[0]:.5g}"
    assert f"{book.cost(before):.7g} → {book.cost(after):.7g}" in opened.text("step_cost")

    opened.tab("Iterations")
    opened.click("copy_iterations")
    rows = [row.split("\t") for row in QGuiApplication.clipboard().text().splitlines()[1:]]
    assert np.array(rows, dtype=float)[:, 2:] == pytest.approx(book.descend(0.1, 100), abs=1e-10)


def test_one_feature_among_many_is_chosen_in_two_clicks(app):
    next(a for a in app.find("examples", QMenu).actions() if "eight" in a.text()).trigger()
    app.settle()
    app.click("Untick all")
    app.find("features").topLevelItem(3).setCheckState(0, Qt.CheckState.Checked)
    assert app.report()["data"]["features"] == ["x4"]


def test_a_branch_starts_at_the_step_that_its_question_named(app):
    app.press(Key.Key_Right, times=3)
    app.trigger("branch")
    app.window.player.seek(50)
    app.window.findChild(QInputDialog).accept()
    app.settle()
    assert [step for step, _ in app.frame.selected.run.branches] == [3]
