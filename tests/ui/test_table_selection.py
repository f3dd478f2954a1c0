"""Selecting, copying and deleting in Table… do not go through the rows one at a time."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTableView

from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.ui.dialogs import table as table_dialog
from linreg_gui.ui.dialogs.table_model import TableModel
from tests.driver import LEFT

Key, Held = Qt.Key, Qt.KeyboardModifier
ROWS = 50_000


@pytest.fixture
def asked(monkeypatch):
    """The rows whose flags Qt has asked for."""
    rows, flags = set(), TableModel.flags

    def counting(self, index):
        rows.add(index.row())
        return flags(self, index)

    monkeypatch.setattr(TableModel, "flags", counting)
    return rows


@pytest.fixture
def table(asked, open_driver, qtbot):
    x = np.arange(ROWS) - 1.5
    y = np.where(np.arange(ROWS) == 1, np.nan, np.arange(ROWS) % 7)
    note = Column("note", np.arange(ROWS) % 2.0, "text", ("=1+1", "plain"))
    app = open_driver(Scene(Experiment(Table("long", (note, Column("x", x), Column("y", y))))))
    app.click("Table…")
    app.dialog = app.window.findChild(table_dialog.TableDialog)
    app.view = app.dialog.findChild(QTableView)
    app.dialog.activateWindow()
    qtbot.waitUntil(app.dialog.isActiveWindow)
    app.view.setFocus()
    return app


def press(app, key, held=Held.ControlModifier):
    QTest.keyClick(app.dialog.windowHandle(), key, held)
    app.dialog.grab()
    app.settle()


def click(header, section, held=Held.NoModifier):
    along = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
    across = header.orientation() == Qt.Orientation.Horizontal
    QTest.mouseClick(
        header.viewport(), LEFT, held, QPoint(along, 5) if across else QPoint(5, along)
    )
    header.window().grab()


def test_all_rows_but_three_are_selected_and_deleted_without_visiting_them(table, asked):
    press(table, Key.Key_A)
    for row in (0, 2, 3):
        click(table.view.verticalHeader(), row, Held.ControlModifier)
    table.click("Delete selected rows", table.dialog)
    assert table.frame.experiment.table.column("x").values.tolist() == [-1.5, 0.5, 1.5]
    assert len(asked) < 200


def test_a_column_is_selected_by_its_name_and_copied_whole(table, asked):
    click(table.view.horizontalHeader(), 3, Held.ControlModifier)
    click(table.view.horizontalHeader(), 2, Held.ControlModifier)
    click(table.view.horizontalHeader(), 3, Held.ControlModifier)
    press(table, Key.Key_C)
    copied = QGuiApplication.clipboard().text().splitlines()
    assert list(map(float, copied)) == (np.arange(ROWS) - 1.5).tolist()
    assert len(asked) < 200


def test_copied_text_stays_text_and_numbers_stay_numbers(table):
    click(table.view.verticalHeader(), 0)
    click(table.view.verticalHeader(), 1, Held.ShiftModifier)
    press(table, Key.Key_C)
    assert QGuiApplication.clipboard().text() == "'=1+1\t-1.5\t0\t0\t0\nplain\t-0.5\t\t0\t\n"


def test_too_many_cells_are_refused_and_the_clipboard_is_kept(table, monkeypatch):
    monkeypatch.setattr(table_dialog, "MAX_COPIED_CELLS", 100_000)
    QGuiApplication.clipboard().setText("mine")
    press(table, Key.Key_A)
    press(table, Key.Key_C)
    shown = [label.text() for label in table.dialog.findChildren(QLabel) if label.isVisible()]
    assert any("250,000 are selected" in text for text in shown)
    assert QGuiApplication.clipboard().text() == "mine"


def test_among_skipped_rows_only_those_are_deleted(table):
    table.click("Only rows not used", table.dialog)
    table.view.selectAll()
    table.click("Delete selected rows", table.dialog)
    assert table.frame.experiment.table.column("x").values[:2].tolist() == [-1.5, 0.5]
    assert table.frame.experiment.table.rows == ROWS - 1
