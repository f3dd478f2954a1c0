import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel, QScrollArea

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.panels.maths import MathsPanel
from tests.driver import LEFT
from tests.problems import ordinary, table_of

X, Y = ordinary(features=1)


def scene(x=X, y=Y, model=None, run=None, **view):
    runs = (Run(**{"alpha": 0.1} | (run or {})),)
    experiment = Experiment(table=table_of(x, y), model=Model(**model or {}), runs=runs)
    return Scene(experiment, View(**view))


def read(app, topic, within=None):
    panel = (within or app.window.readouts).findChild(MathsPanel)
    app.qtbot.waitUntil(lambda: not any(timer.isActive() for timer in panel.findChildren(QTimer)))
    labels = (
        (within or app.window.readouts).findChild(object, f"maths_{topic}").findChildren(QLabel)
    )
    return [label.text().replace(" ", "") for label in labels if label.isVisible()]


def cells(app, name):
    model = app.find(name).model()
    columns = range(model.columnCount())
    return [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]


def fit_view(app):
    return app.window.plots.fit.view


def ring(app):
    fit_view(app).drawing()
    (layer,) = (x for x in fit_view(app).content.plots[0].layers() if x.name == "marked row")
    return layer.marks[0].centres[0] if layer.marks else None


def point(app, row, x=X, y=Y):
    fit_view(app).drawing()
    return fit_view(app).content.plots[0].viewport.pixels(np.array([x[row, 0], y[row]]))


def test_the_maths_follows_the_keys_and_agrees_with_this_step(open_driver):
    app = open_driver(scene())
    app.tab("Maths")
    app.press(Qt.Key.Key_Right, times=3)
    app.qtbot.waitUntil(lambda: read(app, "update")[0] == "Theupdateinstep3")
    update, cost, gradient = (read(app, topic) for topic in ("update", "cost", "gradient"))
    app.tab("This step")
    plain = app.text("step_numbers").replace(" ", "").replace("₀", "_0").replace("₁", "_1")
    assert update[2:] == plain.splitlines()
    assert f"→ {cost[2].rpartition('=')[2]}," in app.text("step_cost")
    app.click("Each row’s share")
    (totals,) = cells(app, "share_totals")
    assert [line.rpartition("=")[2] for line in gradient[3:5]] == [totals[1], totals[3]]


def test_many_features_need_no_sideways_scrolling_and_names_stay_text(open_driver):
    wide = scene(*ordinary(features=14), model={"l2": 0.1}, readout="maths", step=2)
    table = wide.experiment.table
    columns = (replace(table.columns[0], name="$a$ <b>"), *table.columns[1:])
    app = open_driver(
        replace(wide, experiment=replace(wide.experiment, table=replace(table, columns=columns)))
    )
    assert "is$a$<b>;" in read(app, "model")[3]
    scroller = app.window.readouts.currentWidget().findChild(QScrollArea)
    assert scroller.widget().width() <= scroller.viewport().width()
    assert read(app, "model")[1].endswith("⋯+θ_14z_14")


def test_hidden_answers_keep_the_solution_and_the_first_step_back(open_driver):
    app = open_driver(scene(readout="maths", hide_answers=True))
    slope = f"{abs(app.frame.problem.optimum[1]):.5g}"
    app.qtbot.waitUntil(lambda: "hidden" in read(app, "solution")[-1])
    assert slope not in "".join(read(app, "solution")) and "Takeastep" in read(app, "update")[-1]
    app.trigger("hide_answers")
    app.qtbot.waitUntil(lambda: slope in read(app, "solution")[-1])


def test_the_larger_window_steps_with_the_keys(open_driver):
    app = open_driver(scene(readout="maths"))
    app.click("Larger…")
    dialog = app.find("larger_maths", QDialog)
    app.qtbot.waitUntil(dialog.isActiveWindow)
    QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Right)
    app.qtbot.waitUntil(lambda: read(app, "model", dialog)[0] == "Themodelatstep1")
    assert dialog.findChild(QLabel).font().pixelSize() > 16


def test_a_row_marks_its_point_while_hovered_and_once_selected(open_driver):
    app = open_driver(scene(readout="step", step=2))
    app.click("Each row’s share")
    rows = app.find("shares")
    second, fifth = (rows.visualRect(rows.model().index(r, 1)).center() for r in (1, 4))
    assert ring(app) is None
    QTest.mouseClick(rows.viewport(), LEFT, pos=second)
    app.press(Qt.Key.Key_Down)
    assert ring(app) == pytest.approx(point(app, 2))
    for widget, place, row in ((rows.viewport(), fifth, 4), (app.window.sidebar, QPoint(3, 3), 2)):
        QTest.mouseMove(app.window.windowHandle(), widget.mapTo(app.window, place))
        app.settle()
        assert ring(app) == pytest.approx(point(app, row))
    app.click("The update")
    assert ring(app) is None


@pytest.mark.parametrize("features", [1, 2])
def test_every_share_is_in_view_and_the_features_give_way(open_driver, features):
    app = open_driver(scene(*ordinary(features=features), readout="step"))
    app.click("Each row’s share")
    rows = app.find("shares")
    assert rows.horizontalHeader().length() <= rows.viewport().width()
    assert rows.isColumnHidden(2) == (features > 1)
    assert "z₁: " in rows.model().index(0, 1).data(Qt.ItemDataRole.ToolTipRole)


def hover(app, row):
    view = fit_view(app)
    place = point(app, row) + view.drawing().charts[0].area[:2]
    # The scene takes no more than one move in every few milliseconds.
    app.qtbot.wait(30)
    QTest.mouseMove(app.window.windowHandle(), view.mapTo(app.window, QPoint(*map(round, place))))
    app.settle()


def test_a_point_selects_its_row_or_says_that_it_is_not_in_the_batch(open_driver):
    app = open_driver(scene(run={"batch_size": 20}, readout="step", shares=True, step=1))
    batch, rows = sorted(app.frame.selected.now.arrival.rows), app.find("shares")
    app.qtbot.waitUntil(lambda: rows.model().rowCount() == 20)
    hover(app, batch[-1])
    assert rows.currentIndex().row() == 19
    assert rows.viewport().rect().contains(rows.visualRect(rows.currentIndex()).center())
    hover(app, other := min(set(range(40)) - set(batch)))
    assert not rows.selectedIndexes()
    assert re.match(f"Row {other + 1} is not in this step’s batch", app.text("shares_caption"))


def test_the_launch_loads_none_of_it():
    code = (
        "import sys, linreg_gui.ui.main_window;"
        "assert not {'ziamath', 'linreg_gui.mathematics'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_after_play_every_topic_catches_up_once_it_is_scrolled_to(open_driver):
    app = open_driver(scene(readout="maths", run={"alpha": 1e-4}))
    app.trigger("play")
    app.qtbot.waitUntil(lambda: app.frame.step > 2)
    app.trigger("play")
    bar = app.window.readouts.currentWidget().findChild(QScrollArea).verticalScrollBar()
    bar.triggerAction(bar.SliderAction.SliderToMaximum)
    app.qtbot.waitUntil(lambda: read(app, "update")[0] == f"Theupdateinstep{app.frame.step:,}")
