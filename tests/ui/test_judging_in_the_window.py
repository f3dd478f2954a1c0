import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication
from scipy.stats import linregress, t

from linreg_gui.data.editing import with_cells
from linreg_gui.experiment import judging
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene
from linreg_gui.model.settings import Model
from linreg_gui.ui.export.dialog import ExportDialog
from tests.problems import ordinary, table_of

X, Y = ordinary(40, 1)
TYPO = with_cells(table_of(X, Y), 6, {"x1": 2574})


def scene(x=X, y=Y, folds=None, **model):
    return Scene(Experiment(table_of(x, y), Model(**model), folds=folds))


def by_name(app):
    return {name: cells for name, *cells in app.cells("Parameters")}


def leave_one_out_rmse():
    lines = (np.polyfit(np.delete(X, i), np.delete(Y, i), 1) for i in range(40))
    return np.sqrt(np.mean([(np.polyval(p, X[i]) - Y[i]) ** 2 for i, p in enumerate(lines)]))


def test_the_first_screen_has_no_caution(app):
    assert not app.find("caution").isVisible()


def test_one_click_leaves_out_the_row_that_decides_and_no_plot_moves(open_driver):
    app = open_driver(Scene(Experiment(TYPO)))
    plots = app.window.plots
    place = plots.mapToGlobal(plots.pos()), plots.size()
    assert app.find("caution").isVisible() and "check row 7" in app.text("caution")
    assert app.report()["exact"]["caution"]["sentence"] == app.text("caution")
    app.click("Leave out row 7")
    slope = np.polyfit(np.delete(X, 6), np.delete(Y, 6), 1)[0]
    assert app.frame.problem.exact.coefficients == pytest.approx([slope])
    assert not app.find("caution").isVisible()
    assert (plots.mapToGlobal(plots.pos()), plots.size()) == place
    app.trigger("undo")
    assert app.find("caution").isVisible()


def test_the_worker_judges_each_problem_once_and_never_in_a_drag(open_driver, monkeypatch):
    threads, find = [], judging.find_caution
    monkeypatch.setattr(
        judging, "find_caution", lambda p: threads.append(QThread.currentThread()) or find(p)
    )
    app = open_driver(Scene(Experiment(TYPO)))
    app.type("alpha", "0.1")
    for value in (X[6, 0], 900, X[6, 0]):
        table = with_cells(TYPO, 6, {"x1": value})
        app.workspace.edit(lambda e, table=table: replace(e, table=table), dragging=True)
        app.settle()
        assert app.find("caution").isVisible() and not app.find("leave_out_row").isEnabled()
    app.workspace.release()
    app.settle()
    assert not app.find("caution").isVisible()
    assert len(threads) == 2 and QApplication.instance().thread() not in threads


def test_standard_errors_and_intervals_stand_beside_the_coefficients(open_driver):
    app, line = open_driver(scene()), linregress(X[:, 0], Y)
    _, _, error, interval = by_name(app)["x1"]
    ends = t.interval(0.95, 38, line.slope, line.stderr)
    assert float(error) == pytest.approx(line.stderr, rel=5e-3)
    assert [float(end.replace("−", "-")) for end in interval.split(" to ")] == pytest.approx(
        ends, rel=5e-3
    )
    app.click("show_scaled")
    assert by_name(app)["x1"][2:] == ["θ₁ = 0"]


def test_ten_features_need_no_sideways_scrolling(open_driver):
    app = open_driver(scene(*ordinary(200, 10)))
    app.window.showNormal()
    app.window.resize(1280, 720)
    app.trigger("finish")
    app.tab("Parameters")
    grid = app.find("parameters")
    assert grid.horizontalHeader().length() <= grid.viewport().width()
    assert all(grid.columnWidth(c) >= grid.sizeHintForColumn(c) for c in range(5))


@pytest.mark.parametrize(
    ("shown", "reason"),
    [
        (scene(l2=0.1), "penalty"),
        (scene(loss="huber"), "squared loss"),
        (scene(X[:2], Y[:2]), "more training rows"),
        (scene(np.c_[X, 2 * X]), "collinear"),
        (scene(folds=41), "at most 40"),
    ],
)
def test_a_missing_figure_has_its_reason(open_driver, shown, reason):
    app = open_driver(shown)
    app.tab("Parameters")
    assert app.find("absent_figures").isVisible() and reason in app.text("absent_figures")


def test_the_tab_the_clipboard_and_the_dialog_give_the_cross_validated_error(open_driver):
    app, expected = open_driver(scene(folds=40)), pytest.approx(leave_one_out_rmse())
    assert float(by_name(app)["40-fold RMSE"][1]) == expected
    assert app.report()["exact"]["cross_validation"]["rmse"] == expected
    app.trigger("export")
    app.settle()
    preview = app.window.findChild(ExportDialog).page.preview.toPlainText()
    assert json.loads(preview)["exact"]["cross_validation"]["rmse"] == expected
