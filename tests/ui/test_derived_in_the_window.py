import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QTableView

from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.ui.dialogs.table import TableDialog
from linreg_gui.ui.panels.column_menu import show_column_menu
from linreg_gui.ui.panels.feature_list import FeatureList
from linreg_gui.workspace.document import Origin
from tests.driver import LEFT

RANDOM = np.random.default_rng(0)
X, G = RANDOM.uniform(1, 9, 40).round(2), np.arange(40) % 2.0
Y = 5 + X + 3 * X * G + RANDOM.normal(0, 0.1, 40)
Y[17] += 50
TABLE = Table("t", (Column("x", X), Column("g", G, "text", ("no", "yes")), Column("y", Y)))


@pytest.fixture
def app(open_driver):
    return open_driver(Scene(Experiment(TABLE), View(step=10_000)))


def pick(app, widget, at, *captions):
    """Right-click, and follow the captions through the menu."""
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(widget, QContextMenuEvent(reason, at, widget.mapToGlobal(at)))
    top = menu = next(m for m in app.window.findChildren(QMenu, "column_menu") if m.isVisible())
    # On PySide6 6.8, QAction.menu() would lose the submenu's actions along with its own wrapper.
    for title in captions[:-1]:
        (menu,) = (each for each in menu.findChildren(QMenu) if each.title() == title)
    (action,) = (a for a in menu.actions() if a.text() == captions[-1])
    action.trigger()
    top.close()
    app.settle()


def pick_for_x(app, *captions):
    pick(app, app.find("features").viewport(), QPoint(40, 5), *captions)


def answer(app, text):
    (dialog,) = (d for d in app.window.findChildren(QInputDialog) if d.isVisible())
    offered = dialog.textValue()
    dialog.setTextValue(text)
    dialog.accept()
    app.settle()
    return offered


def open_table(app):
    app.click("Table…")
    return app.window.findChild(TableDialog).findChild(QTableView)


def click_name(view, section):
    header = view.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(section) + 20, 5)
    )


def cells(view, section):
    model = view.model()
    return [model.index(row, section).data() for row in range(model.rowCount())]


def test_a_product_from_the_menu_brings_its_factors_and_predicts_from_raw_values(app):
    pick_for_x(app, "Multiply by", "g")
    assert app.report()["data"]["features"] == ["x", "g", "x*g"]
    pick(app, app.find("target"), QPoint(5, 5), "Predict log(y)")
    line = np.linalg.lstsq(np.column_stack([X**0, X, G, X * G]), np.log(Y), rcond=None)[0]
    expected = line @ [1, 2, 1, 2]
    app.tab("Parameters")
    app.type("predict", "2, yes")
    said = app.text("prediction")
    assert said.startswith("log(y) = ") and f"(exact: {expected:.7g})" in said
    assert float(said.rpartition("y = ")[2]) == pytest.approx(np.exp(expected), 1e-4)

    features = app.find("features")
    for state, names in ((Qt.CheckState.Unchecked, []), (Qt.CheckState.Checked, ["x*g"])):
        features.topLevelItem(2).setCheckState(0, state)
        assert app.report()["data"]["features"] == ["x", "g", *names]


def test_the_menu_never_multiplies_by_a_column_that_is_only_named_like_the_product(open_driver):
    named = {"x": X, "a": X**2, "b": G + 1, "a*b": np.cos(X), "y": Y}
    table = Table("t", tuple(map(Column, named, named.values())))
    app = open_driver(Scene(Experiment(table, Model(features=("x*a",)))))
    show_column_menu(app.window, app.workspace, "x*a", QPoint())
    times = next(m for m in app.window.findChildren(QMenu) if m.title() == "Multiply by")
    next(action for action in times.actions() if action.text() == "b").trigger()
    times.parent().close()
    app.settle()
    assert "could mean two things" in app.text("message")
    assert app.report()["data"]["features"] == ["x*a"]


def test_a_mistyped_formula_is_offered_again_and_a_rename_is_followed(app):
    pick_for_x(app, "Use log(x)")
    pick_for_x(app, "Type a feature…")
    answer(app, "sqrt(x")
    assert answer(app, "SQRT( x )") == "sqrt(x"
    view = open_table(app)
    view.model().setData(view.model().index(0, 1), "16")
    app.settle()
    assert cells(view, 5)[0] == "4"
    app.click("Rename the column…")
    answer(app, "size")
    assert app.report()["data"]["features"] == ["log(size)", "sqrt(size)"]


def test_the_largest_residual_is_found_by_sorting_left_out_and_brought_back(app):
    view = open_table(app)
    residuals = Y - np.polyval(np.polyfit(X, Y, 1), X)
    assert list(map(float, cells(view, 5))) == pytest.approx(residuals, abs=1e-3)
    click_name(view, 5)
    click_name(view, 5)
    assert list(map(float, cells(view, 5))) == pytest.approx(np.sort(residuals)[::-1], abs=1e-3)
    view.selectRow(0)
    app.click("Leave out")
    assert app.text("rows") == "39 rows used, 1 left out"
    assert app.text("notices") == "Left out by choice: row 18."
    app.trigger("undo")
    assert app.text("rows") == "40 rows used"
    app.trigger("redo")
    app.click("Only rows not used")
    assert cells(view, 0) == ["left out"]
    view.selectRow(0)
    app.click("Bring back")
    assert app.frame.experiment.table.left_out == ()


def test_an_edit_in_a_sorted_table_goes_to_the_row_shown_and_a_third_click_unsorts(app):
    view = open_table(app)
    click_name(view, 1)
    view.selectRow(0)
    view.model().setData(view.model().index(0, 1), "100")
    app.settle()
    assert app.frame.experiment.table.column("x").values[X.argmin()] == 100
    assert cells(view, 1)[-1] == "100" and not view.selectionModel().hasSelection()
    click_name(view, 1)
    click_name(view, 1)
    assert cells(view, 2)[:4] == ["no", "yes", "no", "yes"]


def test_the_results_follow_the_step(app, qtbot):
    view = open_table(app)
    click_name(view, 5)
    app.trigger("restart")
    assert set(cells(view, 4)) == {"0"}
    qtbot.waitUntil(lambda: cells(view, 5) == [f"{y:.6g}" for y in np.sort(Y)])


def test_eighty_columns_are_searched_and_the_next_file_starts_at_the_top(app):
    def load():
        columns = (Column(f"c{j}", RANDOM.normal(size=200)) for j in range(80))
        experiment = Experiment(Table("wide", tuple(columns)), Model(holdout=0.2))
        app.workspace.load(Scene(experiment), Origin(experiment))
        app.settle()

    assert not app.find("find_feature").isVisible()
    load()
    assert app.text("rows") == "160 rows trained on, 40 held out"
    app.click("Untick all")
    app.type("find_feature", "C7")
    app.click("Tick all")
    assert app.report()["data"]["features"] == ["c7", *(f"c{j}" for j in range(70, 79))]
    app.type("find_feature", "c")
    app.find("features").scrollToBottom()
    load()
    assert app.find("features").verticalScrollBar().value() == 0
    assert app.find("find_feature").text() == ""


def test_a_column_that_has_just_gone_has_no_menu(app):
    features = app.window.findChild(FeatureList)
    features.menu_wanted.emit("Its old name", QPoint())
    assert app.window.findChild(QMenu, "column_menu") is None
    features.menu_wanted.emit(TABLE.names[0], QPoint())
    assert app.find("column_menu", QMenu).close()
