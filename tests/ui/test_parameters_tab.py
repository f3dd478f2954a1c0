import numpy as np
import pytest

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
        shown = np.polynomial.Polynomial([float(row[column]) for row in rows])
        assert shown(YEAR) == pytest.approx(expected, abs=1e-3)
        grid = app.find("parameters")
        assert grid.columnWidth(column) >= grid.sizeHintForColumn(column)
    formula = app.text("equation").partition("=")[2].translate(str.maketrans("−·", "-*"))
    assert eval(formula.replace("^", "**"), {"year": YEAR}) == pytest.approx(expected, abs=1e-2)


def test_a_baseline_is_named(open_driver):
    table = table_from_arrays({"side": ["left", "right"] * 17}, WAVE)
    app = open_driver(Scene(Experiment(table, Model(features=["side"]))))
    app.tab("Parameters")
    assert app.text("coding") == "The baseline of “side” is “left”."
