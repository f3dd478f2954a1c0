"""Check a learner's log in the real window."""

import json
import zipfile

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

import linreg_gui
from linreg_gui.basics.errors import InputError
from linreg_gui.charts.wrong_step import ring_key, wrong_sample
from linreg_gui.cli import main
from linreg_gui.experiment.checked import scene_of
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import READOUTS, View
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.ui.dialogs.check import CheckDialog
from linreg_gui.workspace.opening import Opening
from tests.driver import Driver
from tests.learners import FAULTY, RIGHT, run

CTRL = Qt.KeyboardModifier.ControlModifier
X, Y = np.array([1.0, 2, 3, 4, 5]), np.array([3.1, 4.9, 7.2, 8.8, 11.1])


def loop_on(app, loop, alpha=0.01, steps=60, dtype=float):
    rows = app.frame.problem.dataset.training
    return run(loop, np.column_stack(rows.x), rows.y, alpha, steps, dtype=dtype)


def printed(thetas, costs, every=1):
    rows = list(enumerate(zip(thetas, costs, strict=True)))[::every]
    return "\n".join(
        f"Iteration {k}: cost {j:.8g}, w {w:.8g}, b {b:.8g}" for k, ((b, w), j) in rows
    )


def check(app, text, alpha=""):
    app.press(Qt.Key.Key_K, CTRL)
    dialog = app.window.findChild(CheckDialog)
    QGuiApplication.clipboard().setText(text)
    QTest.keyClick(app.find("log_text"), Qt.Key.Key_V, CTRL)
    app.type("believed_alpha", alpha)
    if not dialog.isVisible():
        app.activate()
    return dialog


def words(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def sequential():
    return linreg_gui.check(X, Y, run(FAULTY["sequential"], X, Y, 0.05, 40)[0], alpha=0.05)


@pytest.fixture
def checked(app):
    check(app, printed(*loop_on(app, FAULTY["sequential"])), "0.01")
    return app


def test_a_pasted_log_is_shown_beside_the_right_run(checked):
    app = checked
    yours, right = app.frame.runs
    assert [row[0] for row in app.cells("Runs")] == ["your descent", "right descent"]
    assert yours.trace.thetas == pytest.approx(loop_on(app, FAULTY["sequential"])[0], rel=1e-7)
    assert right.trace.thetas == pytest.approx(loop_on(app, RIGHT["plain"])[0])
    assert app.frame.step == 1
    assert "The first wrong step is 1." in app.text("message")
    assert "theta = theta - alpha * gradient" in words(app.window.sidebar)
    assert not app.find("alpha").isVisible()
    assert not app.find("branch", QAction).isEnabled()
    app.press(Qt.Key.Key_N)
    assert app.find("alpha").isVisible()
    app.press(Qt.Key.Key_Z, CTRL)
    assert not app.workspace.experiment.has_log


def test_every_plot_and_tab_draws_a_log(checked):
    for name in ("surface_plot", "curve_plot"):
        for choice in View.declared()[name].choices:
            checked.workspace.look(**{name: choice})
            checked.settle()
            checked.window.grab()
    for readout in READOUTS:
        checked.workspace.look(readout=readout)
        checked.settle()
    checked.tab("This step")
    assert "Step 1 of your descent" in words(checked.window.readouts)


def test_the_first_wrong_step_is_ringed_where_it_lies():
    experiment = scene_of(sequential()).experiment
    yours, right = Engine().complete(Request(experiment, View())).runs
    first = run(FAULTY["sequential"], X, Y, 0.05, 1)[0][1]
    assert wrong_sample(yours).thetas[0] == pytest.approx(first)
    assert wrong_sample(right) is None
    assert [entry.text for entry in ring_key([yours, right])] == ["first wrong step, 1"]


def test_the_keys_step_from_one_logged_step_to_the_next(app):
    check(app, printed(*loop_on(app, FAULTY["sequential"], steps=500), every=100))
    app.press(Qt.Key.Key_Home)
    app.press(Qt.Key.Key_Right, times=2)
    assert [each.now.step for each in app.frame.runs] == [200, 200]
    app.workspace.look(step=250)
    app.press(Qt.Key.Key_Left)
    assert app.frame.step == 200


@pytest.mark.parametrize(("text", "alpha"), [("no numbers here", ""), ("1,2\n3,4\n5,6", "-1")])
def test_a_bad_log_is_refused_and_loses_nothing(app, text, alpha):
    before = app.workspace.experiment
    dialog = check(app, text, alpha)
    assert dialog.isVisible()
    assert app.find("check_message").isVisible()
    assert app.find("log_text").toPlainText() == text
    assert app.workspace.experiment is before


def test_a_cancelled_check_changes_nothing(app):
    before = app.workspace.experiment
    app.trigger("check")
    dialog = app.window.findChild(CheckDialog)
    dialog.take(printed(*loop_on(app, FAULTY["sequential"])))
    dialog.check()
    app.click("Cancel", dialog)
    assert app.workspace.experiment is before


def test_costs_that_give_no_path_are_answered_in_the_dialog(app):
    before = app.workspace.experiment
    dialog = check(app, "\n".join(f"step {k}: cost {9000 / (k + 1) ** 0.1}" for k in range(30)))
    assert "does not say enough" in words(dialog)
    assert app.workspace.experiment is before


@pytest.mark.parametrize("answer", ["Check my descent", "Open as data"])
def test_a_dropped_history_is_offered_for_checking(open_driver, tmp_path, answer):
    table, history = tmp_path / "t.csv", tmp_path / "history.csv"
    np.savetxt(table, np.column_stack([X, Y]), delimiter=",", header="x,y", comments="")
    main(["fit", str(table), "--steps", "30", "--alpha", "0.1", "--history", str(history)])
    app = open_driver(opening=Opening(table))
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(history))])
    app.window.files.take(dropped)
    app.settle()
    app.click(answer, app.question)
    if answer == "Open as data":
        assert app.workspace.experiment.table.name == "history.csv"
    else:
        assert app.text("message").startswith("Correct.")


@pytest.mark.parametrize(
    "command", ["add_run", "sweep", "compare_methods", "compare_batches", "compare_losses"]
)
def test_copies_of_a_log_are_computed(checked, command):
    checked.trigger(command)
    runs = checked.workspace.experiment.runs
    assert len(runs) > 2
    assert sum(bool(each.log) for each in runs) == (command in ("add_run", "sweep"))


def test_another_model_removes_the_log_with_a_word(checked):
    before = checked.workspace.experiment
    checked.workspace.edit_model(scale="zscore")
    checked.settle()
    assert [each.run.log for each in checked.frame.runs] == [None]
    assert "Undo brings it back" in checked.text("message")
    checked.press(Qt.Key.Key_Z, CTRL)
    assert checked.workspace.experiment is before


def test_a_saved_log_opens_and_fits_as_it_was(open_driver, tmp_path, capsys):
    found, path = sequential(), tmp_path / "mine.linreg"
    save_scene(scene_of(found), path)
    log = open_driver(opening=Opening(path)).frame.runs[0].run.log
    assert np.array_equal(log.thetas, found.log.thetas)
    assert (log.wording, log.wrong_step) == (found.wording, 1)
    assert main(["fit", str(path), "--format", "json"]) == 0
    yours, _ = json.loads(capsys.readouterr().out)["runs"]
    assert yours["theta"] == found.log.thetas[-1].tolist()
    assert yours["verdict"].startswith("Found it")
    assert linreg_gui.fit(path, alpha=0.05).theta == pytest.approx(
        run(RIGHT["plain"], X, Y, 0.05, 40)[0][-1]
    )
    with pytest.raises(InputError, match="checked log"):
        linreg_gui.fit(path, scale="zscore")


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-8], lambda b: b[24:] + b[:24], lambda b: b[:-8] + b"\xff" * 8]
)
def test_a_damaged_log_is_refused(tmp_path, damage):
    save_scene(scene_of(sequential()), good := tmp_path / "good.linreg")
    with zipfile.ZipFile(good) as old, zipfile.ZipFile(bad := tmp_path / "bad.linreg", "w") as new:
        for name in old.namelist():
            new.writestr(name, damage(old.read(name)) if "log" in name else old.read(name))
    with pytest.raises(InputError, match="damaged"):
        load_scene(bad)


def test_show_takes_the_result_of_check_or_of_fit(qtbot):
    results = sequential(), linreg_gui.fit(X, Y, alpha=[0.1, 0.3])
    labels = ["your descent", "right descent"], ["α 0.1", "α 0.3"]
    for result, expected in zip(results, labels, strict=True):
        window = linreg_gui.show(result)
        shown = [each.label for each in Driver(qtbot, window).frame.runs]
        window.close_unasked()
        assert shown == expected


def test_a_log_with_gaps_exports_all_but_a_script(tmp_path):
    thetas, _ = run(FAULTY["sequential"], X, Y, 0.01, 50)
    found = linreg_gui.check(X, Y, thetas[::10], steps=range(0, 51, 10))
    save_scene(scene_of(found), path := tmp_path / "mine.linreg")
    history = linreg_gui.fit(path).history
    assert history.step.tolist() == [0, 10, 20, 30, 40, 50]
    assert history.theta == pytest.approx(thetas[::10])
    script, figure = tmp_path / "fit.py", tmp_path / "fit.png"
    assert main(["fit", str(path), "--format", "python", "--output", str(script)]) == 0
    assert "no script can repeat it" in script.read_text(encoding="utf-8")
    assert main(["fit", str(path), "--figure", str(figure)]) == 0
    assert figure.read_bytes().startswith(b"\x89PNG")


def test_a_log_that_ends_in_nan_is_drawn_as_diverged(app):
    text = printed(*loop_on(app, RIGHT["plain"], alpha=5, steps=60, dtype=np.float32))
    assert "nan" in text
    check(app, text)
    app.press(Qt.Key.Key_End)
    app.window.grab()
    assert app.frame.runs[0].now.status == "diverged"
    assert app.text("message").startswith("Correct, but α is too large.")


def test_a_loop_that_scales_its_target_leaves_the_table_to_undo(app):
    before, rows = app.workspace.document.version, app.frame.problem.dataset.training
    x, y = ((values - values.mean()) / values.std() for values in (rows.x[0], rows.y))
    check(app, printed(*run(RIGHT["plain"], x, y, 0.01, 40)))
    assert app.workspace.document.origin is not before.origin
    assert "copy of the table" in app.text("message")
    app.press(Qt.Key.Key_Z, CTRL)
    assert app.workspace.document.version is before


def test_a_second_log_is_pasted_over_the_first(app):
    check(app, printed(*loop_on(app, FAULTY["sequential"])))
    check(app, mended := printed(*loop_on(app, RIGHT["plain"])))
    assert app.find("log_text").toPlainText() == mended


def test_an_unexplained_log_is_drawn_by_its_names():
    path = [(0.0, 0.0), (0.9, 0.3), (1.7, 0.2), (1.9, 0.9), (2.05, 1.0)]
    # Read the other way round, this path would end far nearer the minimum.
    log = "".join(f"step {k}: intercept {b:.4f}, w {w:.4f}\n" for k, (b, w) in enumerate(path))
    finding = linreg_gui.check(X, Y, log)
    assert finding.correct is None
    assert finding.log.thetas[-1] == pytest.approx(path[-1])


def test_a_parameter_that_is_called_slope_is_quoted():
    log = printed(*run(FAULTY["sequential"], X, Y, 0.05, 40)).replace(", w ", ", slope ")
    assert "computes the slope for “slope”" in linreg_gui.check(X, Y, log).message
