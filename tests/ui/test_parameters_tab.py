import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.settings import Model

YEAR = np.arange(1990.0, 2024)
WAVE = np.sin((YEAR - 1990) / 9) * 40 + 100


def test_the_numbers_on_show_give_the_predictions(open_driver):
    table = table_from_arrays({"year": YEAR}, WAVE)
    app = open_driver(Scene(Experiment(table, Model(degree=3)), View(step=10**6)))
    rows = app.cells("Parameters")[:4]
    expected = np.polynomial.Polynomial.fit(YEAR, WAVE, 3)(YEAR)
    for column in (1, 2):
        shown = np.polynomial.Polynomial([float(row[column].replace("−", "-")) for row in rows])
        assert shown(YEAR) == pytest.approx(expected, abs=1e-3)
        grid = app.find("parameters")
        assert grid.columnWidth(column) >= grid.sizeHintForColumn(column)
    formula = app.text("equation").partition("=")[2].translate(str.maketrans("−·", "-*"))
    assert eval(formula.replace("^", "**"), {"year": YEAR}) == pytest.approx(expected, abs=1e-2)


def test_a_minus_sign_is_true_on_show_and_plain_once_copied(open_driver):
    table = table_from_arrays({"year": YEAR}, 5000 - 2 * YEAR)
    app = open_driver(Scene(Experiment(table), View(readout="parameters")))
    assert app.cells("Parameters")[1][2] == "−2"
    grid = app.find("parameters")
    grid.setCurrentCell(1, 2)
    QTest.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "-2"


def test_long_numbers_never_cut_a_metrics_name_short(open_driver):
    table = table_from_arrays({"year": YEAR}, WAVE)
    model = Model(degree=12, holdout=0.3)
    app = open_driver(Scene(Experiment(table, model), View(readout="parameters", step=5)))
    grid = app.find("parameters")
    assert grid.columnWidth(0) > grid.fontMetrics().horizontalAdvance("Hold-out RMSE") + 6


def test_a_baseline_is_named(open_driver):
    table = table_from_arrays({"side": ["left", "right"] * 17}, WAVE)
    app = open_driver(Scene(Experiment(table, Model(features=["side"]))))
    app.tab("Parameters")
    assert app.text("coding") == "The baseline of “side” is “left”."


def test_a_short_name_is_whole_however_long_the_numbers(open_driver):
    table = table_from_arrays({"displacement": YEAR * 1e4}, WAVE)
    app = open_driver(Scene(Experiment(table), View(readout="parameters", step=5)))
    app.window.showNormal()
    app.window.resize(1000, 720)
    grid = app.find("parameters")
    app.qtbot.waitUntil(lambda: grid.horizontalScrollBar().maximum() > 0)
    assert grid.columnWidth(0) >= grid.sizeHintForColumn(0)


def test_a_step_changes_the_heading_and_leaves_the_selected_cell(app):
    app.cells("Parameters")
    grid = app.find("parameters")
    grid.setCurrentCell(1, 1)
    app.trigger("step")
    assert grid.horizontalHeaderItem(1).text() == "Step 1"
    assert (grid.currentRow(), grid.currentColumn()) == (1, 1)
