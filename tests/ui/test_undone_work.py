"""Unsaved work is safe even when only the undo history holds it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QSlider

from linreg_gui.data.editing import without_rows
from linreg_gui.files.experiments.archive import load_scene
from linreg_gui.workspace import document

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def paste(app, rows):
    QGuiApplication.clipboard().setText("x\ty\n" + "".join(f"{i}\t{i * i}\n" for i in range(rows)))
    app.press(Key.Key_V, CTRL)


def rows(app):
    return app.workspace.experiment.table.rows


def delete_a_row(app):
    app.workspace.edit(lambda e: replace(e, table=without_rows(e.table, [0])))
    app.settle()


def open_a_lesson(app):
    app.find("lessons", QMenu).actions()[0].trigger()
    app.settle()


def try_a_rate(app):
    app.press(Key.Key_BracketLeft)


def copies(home):
    return sorted(load_scene(p).experiment.table.rows for p in home.glob("recovery/*.linreg"))


@pytest.fixture
def undone(app):
    """Four rows were pasted, and the paste was undone."""
    paste(app, 4)
    app.press(Key.Key_Z, CTRL)
    assert rows(app) == 40
    return app


@pytest.mark.parametrize("edit", [try_a_rate, delete_a_row, open_a_lesson])
def test_redo_returns_pasted_data_after_an_edit(undone, edit):
    edit(undone)
    edited = undone.workspace.experiment
    undone.press(Key.Key_Y, CTRL)
    assert rows(undone) == 4
    undone.press(Key.Key_Z, CTRL)
    assert undone.workspace.experiment is edited


def test_closing_shows_each_unsaved_table_and_asks(undone, choose_file, tmp_path):
    paste(undone, 5)
    undone.window.close()
    undone.answer("Discard")
    assert rows(undone) == 4 and undone.window.isVisible()
    path = choose_file(tmp_path / "four.linreg")
    undone.answer("Save")
    assert load_scene(path).experiment.table.rows == 4 and not undone.window.isVisible()


def test_each_unsaved_table_is_offered_back(undone, open_driver, private_home, qtbot):
    paste(undone, 5)
    qtbot.waitUntil(lambda: copies(private_home) == [4, 5])
    undone.window.close_unasked()
    again = open_driver()
    again.answer("Recover")
    again.answer("Recover")
    seen = {rows(again)}
    again.press(Key.Key_Z, CTRL)
    assert seen | {rows(again)} == {4, 5} and copies(private_home) == [4, 5]
    again.window.close()
    again.answer("Discard")
    again.answer("Discard")
    assert not any((private_home / "recovery").iterdir())


@pytest.mark.parametrize(("limit", "value"), [("_MAX_UNDO", 3), ("_MAX_UNDO_BYTES", 1)])
def test_a_long_history_never_sheds_unsaved_work(undone, monkeypatch, limit, value):
    monkeypatch.setattr(document, limit, value)
    paste(undone, 20)
    undone.press(Key.Key_Y, CTRL)
    for _ in range(2):
        try_a_rate(undone)
        try_a_rate(undone)
        delete_a_row(undone)
    assert len(undone.workspace.document.past) <= 4
    undone.press(Key.Key_Z, CTRL, times=4)
    assert rows(undone) == 20


def test_undone_edits_to_data_outlast_a_setting_but_not_new_edits(app):
    delete_a_row(app)
    app.press(Key.Key_Z, CTRL)
    try_a_rate(app)
    app.press(Key.Key_Y, CTRL)
    assert rows(app) == 39
    app.press(Key.Key_Z, CTRL)
    delete_a_row(app)
    assert not app.window.commands["redo"].isEnabled()


def test_what_was_discarded_or_undone_in_place_is_not_asked_about(app):
    paste(app, 4)
    open_a_lesson(app)
    app.answer("Discard")
    delete_a_row(app)
    app.press(Key.Key_Z, CTRL)
    assert app.window.close()


def test_generated_data_is_one_experiment_however_its_sliders_move(app):
    app.trigger("generate")
    app.workspace.edit(lambda experiment: experiment.with_note("Mine"))
    app.find("noise", QSlider).setValue(0)
    app.settle()
    app.window.close()
    app.answer("Discard")
    assert not app.window.isVisible()


def test_a_refused_edit_leaves_redo_as_it_was(app):
    app.type("alpha", "0.25")
    app.press(Key.Key_Z, CTRL)
    app.type("start", "1, 2, 3")
    app.press(Key.Key_Y, CTRL)
    assert app.frame.selected.run.alpha == 0.25


def test_cancelling_a_slow_redo_or_undo_forgets_nothing(undone):
    undone.workspace.redo()
    undone.workspace.abandon_edit()
    undone.press(Key.Key_Y, CTRL)
    assert rows(undone) == 4
    undone.workspace.undo()
    undone.workspace.abandon_edit()
    undone.press(Key.Key_Z, CTRL)
    assert rows(undone) == 40
