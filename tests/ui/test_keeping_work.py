"""Undo, saving, and never losing what was typed."""

import os
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QProgressBar,
    QSlider,
    QTableView,
)

from linreg_gui.workspace.opening import Opening

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
CELLS = "x\ty\n1\t3\n2\t5\n3\t7\n4\t9\n"


@pytest.fixture
def pasted(app):
    QGuiApplication.clipboard().setText(CELLS)
    app.press(Key.Key_V, CTRL)
    assert app.report()["exact"]["coefficients"] == {"x": 2}
    return app


def dialog_of(app):
    (dialog,) = (d for d in app.window.findChildren(QDialog) if d.isVisible())
    return dialog


def type_cell(app, row, column, text):
    view = dialog_of(app).findChild(QTableView)
    view.setCurrentIndex(index := view.model().index(row, column))
    view.edit(index)
    editor = next(e for e in view.findChildren(QLineEdit) if e.isVisible())
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Key.Key_Return)
    app.qtbot.waitUntil(lambda: view.state() != view.State.EditingState)
    app.settle()


def test_undo_and_redo_retrace_every_kind_of_edit(app):
    edits = [
        lambda: app.type("alpha", "0.2"),
        lambda: app.choose("scale", "Z-score"),
        lambda: app.trigger("sweep"),
        lambda: app.trigger("remove_run"),
        lambda: app.find("examples", QMenu).actions()[2].trigger(),
    ]
    history = [app.workspace.experiment]
    for edit in edits:
        edit()
        app.settle()
        history.append(app.workspace.experiment)
    for expected in reversed(history[:-1]):
        app.press(Key.Key_Z, CTRL)
        assert app.frame.experiment is expected
    for expected in history[1:]:
        app.press(Key.Key_Y, CTRL)
        assert app.frame.experiment is expected


def test_trying_rates_on_an_example_brings_no_prompt(app):
    app.trigger("sweep")
    assert app.window.close()


def test_pasted_data_is_not_discarded_without_asking(pasted):
    assert not pasted.window.close()
    pasted.answer("Cancel")
    pasted.find("lessons", QMenu).actions()[0].trigger()
    pasted.settle()
    pasted.answer("Cancel")
    assert pasted.frame.experiment.table.rows == 4
    pasted.window.close()
    pasted.answer("Discard")
    assert not pasted.window.isVisible()


def test_an_experiment_reopens_as_it_was_left(pasted, open_driver, choose_file, tmp_path):
    pasted.trigger("sweep")
    pasted.type("step_number", "4")
    pasted.trigger("side_by_side")
    before, view = pasted.report(), pasted.workspace.view
    choose_file(tmp_path / "mine")
    pasted.window.close()
    pasted.answer("Save")
    assert not pasted.window.isVisible()

    again = open_driver(opening=Opening(tmp_path / "mine.linreg"))
    assert (again.report(), again.workspace.view) == (before, view)
    assert not again.window.isWindowModified()
    again.type("steps", "12")
    assert not again.window.close()
    assert "mine.linreg" in again.question.text()


def test_a_failed_save_keeps_the_window_and_the_work(pasted, choose_file, tmp_path):
    choose_file(tmp_path / "no such folder" / "mine.linreg")
    pasted.window.close()
    pasted.answer("Save")
    assert pasted.window.isVisible() and pasted.window.isWindowModified()
    assert "mine.linreg" in pasted.text("message")


def test_cells_and_rows_are_edited_in_the_table(app):
    app.click("Table…")
    type_cell(app, 0, 2, "1000")
    assert app.frame.problem.dataset.training.y[0] == 1000
    assert app.window.isWindowModified()
    type_cell(app, 0, 2, "lots")
    assert "does not fit" in app.text("message")
    app.click("Add a row", dialog_of(app))
    view = dialog_of(app).findChild(QTableView)
    assert view.model().index(40, 0).data().startswith("skipped: no Hours")
    type_cell(app, 40, 1, "2")
    type_cell(app, 40, 2, "60")
    assert app.text("rows") == "41 rows used"
    view.selectRow(0)
    app.click("Delete selected rows", dialog_of(app))
    assert app.frame.problem.dataset.training.y.max() < 1000


def test_a_renamed_column_keeps_its_place_in_the_model(app):
    before = app.report()["exact"]["coefficients"]["Hours of study"]
    app.click("Table…")
    table = dialog_of(app)
    for name in ("Quiz score", "Effort"):
        app.click("Rename the column…", table)
        (question,) = (d for d in table.findChildren(QInputDialog) if d.isVisible())
        question.setTextValue(name)
        question.accept()
        app.settle()
    assert app.report()["exact"]["coefficients"] == {"Effort": before}
    assert len(app.workspace.document.past) == 1


def test_generated_data_follows_its_sliders_and_needs_no_saving(app):
    app.trigger("generate")
    dialog_of(app).findChild(QSlider, "noise").setValue(0)
    dialog_of(app).findChild(QSlider, "rows").setValue(12)
    report = app.report()
    assert report["data"]["rows_used"] == 12
    assert report["exact"]["metrics"]["r2"] == pytest.approx(1)
    assert app.window.close()


def test_an_ambiguous_date_is_asked_about(app, choose_file, tmp_path):
    table = "day,y\n01/02/2024,1\n02/02/2024,2\n04/02/2024,4\n"
    choose_file(tmp_path / "days.csv").write_text(table, encoding="utf-8")
    app.click("Open…")
    dialog = dialog_of(app)
    assert "month" in app.text("fault")
    app.choose("date_order", "Day, month, year", dialog)
    assert dialog.findChild(QTableView).model().index(2, 0).data() == "2024-02-04"
    app.click("Open", dialog)
    assert app.report()["exact"]["coefficients"] == {"day": pytest.approx(1)}


def test_a_cancelled_read_changes_nothing(app, tmp_path):
    (path := tmp_path / "big.csv").write_text("x,y\n" + "1,2\n3,5\n" * 200_000, encoding="utf-8")
    before = app.workspace.experiment
    app.window.files.open(Opening(path))
    app.workspace.jobs.running[0].cancel()
    app.settle()
    assert app.workspace.experiment is before


def test_the_bar_is_a_busy_one_until_the_work_can_say_how_far_it_is(app, qtbot):
    bar, fractions = app.window.findChild(QProgressBar), [0.0]

    def work(progress):
        while True:
            progress(fractions[-1])
            time.sleep(0.001)

    app.workspace.jobs.start("Reading", work, pytest.fail)
    qtbot.waitUntil(bar.isVisible)
    assert bar.maximum() == 0
    fractions.append(0.25)
    qtbot.waitUntil(lambda: bar.maximum() == 4 * bar.value() > 0)
    app.click("Cancel")
    assert not app.workspace.jobs.running


_EDIT_THEN_WAIT = f"""
from PySide6.QtWidgets import QApplication
from linreg_gui.ui.app import open_window
from linreg_gui.workspace.opening import Opening
app = QApplication([])
window = open_window(opening=Opening({CELLS!r}))
app.exec()
"""


def test_work_is_offered_back_after_a_kill(open_driver, qtbot, private_home):
    with subprocess.Popen([sys.executable, "-c", _EDIT_THEN_WAIT]) as process:
        try:
            qtbot.waitUntil(lambda: any(private_home.glob("recovery/*.linreg")), timeout=60_000)
            assert open_driver().question is None, "a running window's copy is its own"
        finally:
            process.kill()
    app = open_driver()
    app.answer("Recover")
    assert app.report()["exact"]["coefficients"] == {"x": 2}
    app.window.close()
    app.answer("Discard")
    assert not any(private_home.glob("recovery/*.linreg"))


def test_a_recovery_copy_that_was_cut_short_is_cleared_at_launch(open_driver, private_home):
    die_writing = "import os; os.fsync = lambda _: os._exit(9)"
    assert subprocess.run([sys.executable, "-c", die_writing + _EDIT_THEN_WAIT]).returncode == 9
    assert {path.suffix for path in private_home.glob("recovery/*")} == {".part", ".lock"}
    # Windows spares a draft for a minute.
    os.utime(next(private_home.glob("recovery/*.part")), (1e9, 1e9))
    assert open_driver().question is None
    assert not any(private_home.glob("recovery/*"))


def test_the_window_remembers_its_layout(open_driver):
    first = open_driver()
    first.click("More")
    first.trigger("appearance_dark")
    first.window.centralWidget().setSizes([330, 900])
    sizes = first.window.centralWidget().sizes()
    first.window.close()
    second = open_driver()
    second.window.resize(first.window.size())
    assert second.find("method").isVisible() and second.window.theme.dark
    assert second.window.centralWidget().sizes() == sizes


def test_saving_keeps_a_value_that_was_only_typed(app, choose_file, tmp_path):
    path = choose_file(tmp_path / "mine.linreg")
    app.find("alpha").setFocus()
    QTest.keyClicks(app.find("alpha"), "0.25")
    app.press(Key.Key_S, CTRL)
    assert Opening(path).open().scene.experiment.runs[0].alpha == 0.25


def test_quitting_asks_before_it_abandons_an_export(app, choose_file, tmp_path):
    path = choose_file(tmp_path / "model.json")
    app.trigger("export")
    dialog_of(app).save_button.click()
    app.window.close()
    assert "model.json has not finished" in app.question.text()
    app.answer("Wait")
    assert app.window.isVisible() and path.exists()


def test_undoing_a_generator_slider_moves_it_back_and_risks_nothing(app):
    app.trigger("generate")
    noise = dialog_of(app).findChild(QSlider, "noise")
    before = noise.value()
    noise.setValue(before + 20)
    app.trigger("undo")
    assert noise.value() == before
    noise.setValue(before + 10)
    assert app.question is None and not app.workspace.document.at_risk


def test_a_note_of_several_paragraphs_is_typed_at_once(app):
    app.trigger("edit_note")
    dialog = dialog_of(app)
    QTest.keyClicks(dialog.focusWidget(), "Title\r\rWords")
    dialog.accept()
    assert app.workspace.experiment.note == "Title\n\nWords"


def test_choosing_a_lesson_during_a_read_asks_once_and_opens_the_lesson(pasted):
    pasted.window.files.open(Opening("a,b\n1,2\n2,5\n"))
    pasted.find("lessons", QMenu).actions()[0].trigger()
    pasted.settle()
    pasted.answer("Discard")
    assert pasted.question is None and "by hand" in pasted.workspace.experiment.lesson.title
