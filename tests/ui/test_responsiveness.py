"""Slow work is put off or kept off the GUI thread. The benchmark times what is left."""

import threading

import numpy as np
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QMenu, QPushButton, QTableView

from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.typesetting import layout
from linreg_gui.ui.dialogs import reading
from linreg_gui.ui.dialogs import table as table_dialog
from linreg_gui.ui.dialogs.table import TableDialog
from linreg_gui.ui.figures.turns import on_thread
from linreg_gui.workspace import pacer
from linreg_gui.workspace.opening import Opening


def test_a_wide_tables_columns_are_fitted_from_the_left_in_turns(open_driver, monkeypatch):
    monkeypatch.setattr(pacer, "_TURN_SECONDS", 0)
    values = np.random.default_rng(0).normal(size=(90, 100))
    columns = tuple(Column(f"x{index}", each) for index, each in enumerate(values))
    app = open_driver(Scene(Experiment(Table("wide", columns))))
    app.window.commands["table"].trigger()
    view = app.window.findChild(TableDialog).findChild(QTableView)

    def fits(index):
        return view.columnWidth(index) >= view.sizeHintForColumn(index)

    assert fits(1) and not fits(80)
    app.qtbot.waitUntil(lambda: all(map(fits, range(1, 91))))


def test_cancelling_work_in_turns_does_not_wait_for_its_thread(app):
    started, free, results = threading.Event(), threading.Event(), []

    def work(_progress):
        started.set()
        free.wait(30)

    job = app.workspace.jobs.start_in_turns("Saving", on_thread(work, 0, 1), results.append)
    app.qtbot.waitUntil(started.is_set)
    job.cancel()
    for _ in range(3):
        QApplication.processEvents()
    still_running = job in app.workspace.jobs.running
    free.set()
    app.settle()
    assert still_running and not results


def test_previews_are_read_one_at_a_time_and_the_last_choice_wins(app, monkeypatch):
    free, separators, read_table = threading.Event(), [], reading.read_table

    def slow(source, options, **rest):
        separators.append(options.separator)
        free.wait(30)
        return read_table(source, options, **rest)

    monkeypatch.setattr(reading, "read_table", slow)
    dialog = reading.ReadingDialog(app.window, app.workspace, Opening("a;b\n1;2\n3;5\n"), print)
    box = dialog.findChild(QComboBox, "separator")
    for text in ("Tab", "Comma", "Semicolon"):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
    running = len(app.workspace.jobs.running)
    free.set()
    app.settle()
    assert running == 1 and separators == [None, box.chosen]
    assert dialog.findChild(QTableView).model().columnCount() == 2


def test_a_lessons_formulas_are_laid_out_before_its_pages_show(app, monkeypatch):
    threads, parse = set(), layout.parse

    def watched(*arguments):
        threads.add(threading.current_thread())
        return parse(*arguments)

    monkeypatch.setattr(layout, "parse", watched)
    layout.typeset.cache_clear()
    app.find("lessons", QMenu).actions()[1].trigger()
    app.settle()
    app.trigger("next_page")
    assert app.workspace.experiment.lesson.current == 1
    assert threads and threading.main_thread() not in threads


def test_a_large_tables_rows_are_edited_in_the_background(app, monkeypatch):
    monkeypatch.setattr(table_dialog, "_CELLS_COPIED_AT_ONCE", 0)
    rows = app.workspace.experiment.table.rows
    app.trigger("table")
    dialog = app.window.findChild(TableDialog)
    add = next(each for each in dialog.findChildren(QPushButton) if each.text() == "Add a row")
    add.click()
    add.click()
    assert app.workspace.experiment.table.rows == rows
    app.settle()
    assert app.workspace.experiment.table.rows == rows + 1
    assert dialog.findChild(QTableView).currentIndex().row() == rows
    assert any("changed in the meantime" in each.text() for each in dialog.findChildren(QLabel))
