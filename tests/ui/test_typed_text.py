"""Text that is being typed belongs to the experiment that it was typed for."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit, QMenu, QTableView

from linreg_gui.files.experiments.archive import load_scene
from linreg_gui.workspace.opening import Opening

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton
OTHER = "Hours of study,y\n1,2\n2,5\n3,7\n"


def asking(app):
    return [d for d in app.window.findChildren(QInputDialog) if d.isVisible()]


def type_in_dialog(app, text):
    (dialog,) = asking(app)
    app.qtbot.waitUntil(dialog.isActiveWindow)
    QTest.keyClicks(dialog.focusWidget(), text)
    app.settle()
    return dialog


def type_in_cell(app, view, column, text):
    app.qtbot.waitUntil(view.isActiveWindow)
    place = view.visualRect(view.model().index(0, column)).center()
    QTest.mouseClick(view.viewport(), LEFT, pos=place)
    QTest.mouseDClick(view.viewport(), LEFT, pos=place)
    editor = next(e for e in view.findChildren(QLineEdit) if e.isVisible())
    QTest.keyClicks(editor, text)
    return editor


def table_of(app):
    app.click("Table…")
    return next(v for v in app.window.findChildren(QTableView) if v.accessibleName() == "Table")


def note(app):
    app.trigger("edit_note")
    type_in_dialog(app, "Mine")
    return lambda experiment: experiment.note == "Mine"


def name(app):
    view = table_of(app)
    view.setCurrentIndex(view.model().index(0, 1))
    app.click("Rename the column…")
    type_in_dialog(app, "Effort")
    return lambda experiment: "Effort" in experiment.table.names


def cell(app):
    type_in_cell(app, table_of(app), 2, "1000")
    return lambda experiment: experiment.table.columns[1].values[0] == 1000


def sidebar_rate(app):
    QTest.mouseClick(app.find("alpha"), LEFT)
    QTest.keyClicks(app.find("alpha"), "0.25")
    return lambda experiment: experiment.runs[0].alpha == 0.25


def table_rate(app):
    app.tab("Runs")
    type_in_cell(app, app.find("runs"), 1, "0.25")
    return lambda experiment: experiment.runs[0].alpha == 0.25


def branch(app):
    app.press(Key.Key_Right, times=3)
    app.press(Key.Key_B, CTRL)
    type_in_dialog(app, "0.25")
    return lambda experiment: experiment.runs[-1].branches == ((3, 0.25),)


everywhere = pytest.mark.parametrize("typing", [note, name, cell, sidebar_rate, table_rate, branch])


@pytest.fixture
def path(app, choose_file, tmp_path):
    """The file in which the window's experiment is saved."""
    path = choose_file(tmp_path / "mine.linreg")
    app.press(Key.Key_S, CTRL)
    return path


@everywhere
def test_it_is_saved(app, path, typing):
    holds_it = typing(app)
    app.trigger("save")
    assert holds_it(load_scene(path).experiment)


@everywhere
def test_closing_asks_about_it(app, path, typing):
    holds_it = typing(app)
    assert not app.window.close()
    app.answer("Save")
    assert not app.window.isVisible()
    assert holds_it(load_scene(path).experiment)


@everywhere
def test_it_stays_out_of_the_next_table(app, path, typing):
    holds_it = typing(app)
    app.window.files.open(Opening(OTHER))
    app.settle()
    app.answer("Save")
    app.press(Key.Key_Return)
    assert holds_it(load_scene(path).experiment) and not asking(app)
    assert app.workspace.experiment.table.rows == 3 and not holds_it(app.workspace.experiment)


@everywhere
def test_it_is_offered_back_after_a_signal(app, path, open_driver, typing):
    holds_it = typing(app)
    app.window.close_unasked()
    again = open_driver()
    again.answer("Recover")
    assert holds_it(again.workspace.experiment)


def test_a_note_is_in_the_recovery_copy_as_it_is_typed(app, qtbot, private_home):
    holds_it = note(app)
    qtbot.waitUntil(
        lambda: any(holds_it(load_scene(p).experiment) for p in private_home.glob("*/*.linreg"))
    )


@pytest.mark.parametrize("command", ["edit_note", "branch"])
def test_an_unanswered_dialog_goes_with_its_experiment(app, command):
    app.trigger(command)
    app.find("lessons", QMenu).actions()[0].trigger()
    app.settle()
    assert app.question is None and not asking(app)
    assert "by hand" in app.workspace.experiment.lesson.title


def test_a_note_outlives_its_dialog_and_undoes_as_one(app):
    note(app)
    app.trigger("edit_note")
    (dialog,) = asking(app)
    dialog.close()
    assert app.workspace.experiment.note == "Mine"
    app.activate()
    app.press(Key.Key_Z, CTRL)
    assert app.workspace.experiment.note == "" and not app.workspace.document.past


def test_cancel_takes_a_note_back_and_undo_returns_it(app):
    note(app)
    app.click("Cancel", *asking(app))
    assert app.workspace.experiment.note == "" and not app.window.isWindowModified()
    app.trigger("undo")
    assert app.workspace.experiment.note == "Mine"


def test_a_note_survives_an_edit_that_is_refused_meanwhile(app):
    app.trigger("edit_note")
    (dialog,) = asking(app)
    app.window.runs.change(start=(1.0, 2.0, 3.0))
    QTest.keyClicks(dialog.focusWidget(), "Mine")
    app.settle()
    assert app.workspace.experiment.runs[0].start is None
    assert app.workspace.experiment.note == dialog.textValue() == "Mine"


@pytest.mark.parametrize("way", ["sidebar", "table", "key", "slider"])
def test_a_new_rate_keeps_the_runs_branches(app, way):
    branch(app)
    app.click("OK", *asking(app))
    app.activate()
    before = app.frame.selected.plan.alpha
    if way == "sidebar":
        app.type("alpha", "0.125")
    elif way == "table":
        app.tab("Runs")
        app.find("runs").setFocus()
        app.press(Key.Key_F2)
        for key in (Key.Key_Period, Key.Key_2, Key.Key_Return):
            app.press(key)
    elif way == "key":
        app.press(Key.Key_BracketLeft)
    else:
        app.drag(app.find("rate_slider"), app.find("rate_slider").rect().center() / 2)
    app.qtbot.waitUntil(lambda: app.frame.selected.plan.alpha != before)
    assert app.frame.selected.run.branches == ((3, 0.25),)
