import codecs
import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMessageBox

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.read import read_table, table_from_arrays
from linreg_gui.files.read_log import read_log
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.ui.export import source as export_source
from linreg_gui.ui.export.dialog import ExportDialog

X, Y = np.array([1.0, 2, 3, 4]), np.array([3.1, 4.9, 7.2, 8.8])
RUNS = (Run(alpha=9), Run(alpha=0.05, steps=40))
SCENE = Scene(
    Experiment(table_from_arrays({"x": X}, Y), Model(scale="none"), RUNS), View(selected=1, step=7)
)


def textbook(steps):
    design, theta = np.column_stack([np.ones(4), X]), np.zeros(2)
    for _ in range(steps):
        theta -= 0.05 * design.T @ (design @ theta - Y) / 4
    return theta


class User:
    def __init__(self, qtbot, monkeypatch, workspace):
        self.qtbot, self.monkeypatch, self.workspace = qtbot, monkeypatch, workspace
        self.dialog = ExportDialog(workspace)
        qtbot.addWidget(self.dialog)
        self.dialog.show()

    def choose(self, subject, **choices):
        subjects = self.dialog.subjects
        place = subjects.visualItemRect(subjects.item(list(self.dialog.pages).index(subject)))
        self.qtbot.mouseClick(subjects.viewport(), Qt.MouseButton.LeftButton, pos=place.center())
        for name, presses in choices.items():
            for _ in range(presses):
                self.qtbot.keyClick(getattr(self.dialog.page, name), Qt.Key.Key_Down)
        self.wait()
        return self.dialog.page

    def wait(self):
        self.qtbot.waitUntil(lambda: self.workspace.idle, timeout=30_000)

    def copy(self):
        QGuiApplication.clipboard().clear()
        self.qtbot.mouseClick(self.dialog.copy_button, Qt.MouseButton.LeftButton)
        self.wait()
        return QGuiApplication.clipboard().text()

    def save(self, path):
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        self.qtbot.mouseClick(self.dialog.save_button, Qt.MouseButton.LeftButton)
        self.wait()


@pytest.fixture
def user(qtbot, monkeypatch, open_workspace):
    yield User(qtbot, monkeypatch, open_workspace(SCENE))
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("presses", "holds", "step"), [(0, "final step", 40), (1, "cursor's step", 7)]
)
def test_it_holds_the_selected_runs_final_step_unless_told_otherwise(user, presses, holds, step):
    page = user.choose("Parameters", moment=presses)
    report = json.loads(user.copy())
    assert not user.dialog.isModal()
    assert json.loads(page.preview.toPlainText()) == report
    assert report["holds"] == holds
    assert [run["theta"] for run in report["runs"]] == [pytest.approx(textbook(step))]
    assert f"step {step}" in page.sentence.text() and "not converged" in page.sentence.text()


def test_the_exact_equation_is_copied_as_one_line(user):
    user.choose("Equation", moment=2)
    assert user.copy() == "y = 1.15 + 1.94 · x"


def test_a_final_step_that_the_worker_has_not_reached_is_computed(user):
    frame = user.workspace.frame
    behind = replace(frame, runs=tuple(replace(run, final=None) for run in frame.runs))
    user.dialog.page.copy(behind)
    user.wait()
    (run,) = json.loads(QGuiApplication.clipboard().text())["runs"]
    assert run["theta"] == pytest.approx(textbook(40))


def test_a_diverged_run_gives_its_history_but_no_fit(user, qtbot):
    user.workspace.look(selected=0)
    qtbot.waitUntil(lambda: not user.dialog.save_button.isEnabled())
    for subject in ("Parameters", "Equation", "Script", "Predictions"):
        assert "diverged" in user.choose(subject).sentence.text()
        assert user.copy() == ""
    user.choose("History")
    assert user.copy().startswith("step,alpha,cost")


def test_with_no_runs_it_offers_the_exact_solution(user):
    user.workspace.edit(lambda experiment: experiment.with_runs([]))
    assert json.loads(user.copy())["holds"] == "exact solution"
    assert "needs a run" in user.choose("Script").sentence.text()


def test_saving_adds_the_suffix_but_replaces_nothing_unasked(user, tmp_path):
    user.choose("History")
    user.save(tmp_path / "steps")
    history = np.loadtxt(path := tmp_path / "steps.csv", delimiter=",", skiprows=1)
    assert history[:, -2:] == pytest.approx(np.array([textbook(step) for step in range(41)]))
    path.write_text("mine")
    user.save(tmp_path / "steps")
    question = user.dialog.findChild(QMessageBox)
    assert path.read_text() == "mine" and "Replace “steps.csv”?" in question.text()
    question.defaultButton().click()
    user.wait()
    assert path.read_text(encoding="utf-8-sig").startswith("step,")


@pytest.mark.parametrize(
    ("subject", "choices"), [("Parameters", {"format": 1}), ("History", {}), ("Predictions", {})]
)
def test_saved_csv_tells_excel_its_encoding_and_opens_again(user, tmp_path, subject, choices):
    table = table_from_arrays({"CO₂": X}, Y)
    user.workspace.edit(lambda _: Experiment(table, Model(scale="none"), RUNS))
    user.choose(subject, **choices)
    user.save(path := tmp_path / "saved.csv")
    copied = user.copy()
    assert "CO₂" in copied and path.read_bytes() == codecs.BOM_UTF8 + copied.encode()
    assert read_table(path).table.columns[0].name == copied.split(",")[0]
    assert subject != "History" or list(read_log(path)[0].steps) == list(range(41))


def test_a_dot_in_a_name_is_not_taken_for_its_suffix(user, tmp_path):
    user.save(tmp_path / "rate 0.05")
    assert json.loads((tmp_path / "rate 0.05.json").read_text("utf-8"))["runs"][0]["alpha"] == 0.05


@pytest.mark.parametrize(("subject", "name"), [("History", "in.csv"), ("Figure", "in.png")])
def test_no_export_overwrites_the_input_table(user, tmp_path, subject, name):
    user.workspace.document.origin.source = source = tmp_path / name
    source.write_text("x,y")
    user.choose(subject)
    user.save(source)
    assert source.read_text() == "x,y" and "input itself" in user.dialog.news.text()


def test_it_predicts_for_another_table_and_protects_that_too(user, tmp_path, monkeypatch):
    (other := tmp_path / "new.csv").write_text("name,x\na,10\nb,20\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(other), ""))
    assert user.choose("Predictions", moment=2, table=1).table.currentText() == "new.csv"
    rows = csv.DictReader(user.copy().splitlines())
    assert [float(row["predicted"]) for row in rows] == pytest.approx([20.55, 39.95])
    user.save(other)
    assert other.read_text().startswith("name,x")


def test_the_other_table_follows_the_conventions_of_the_fitted_one(user, tmp_path, monkeypatch):
    def fit(text):
        user.workspace.edit(lambda experiment: replace(experiment, table=read_table(text).table))

    def predicted():
        return [float(row["predicted"]) for row in csv.DictReader(user.copy().splitlines())]

    (other := tmp_path / "new.csv").write_text("x\n1.500\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(other), ""))
    fit("x;y\n1.000,5;1.000,5\n2.000,5;2.000,5\n")
    user.wait()
    user.choose("Predictions", moment=2, table=1)
    assert predicted() == pytest.approx([1500])
    fit("x,y\n1.25,1.25\n2.5,2.5\n")
    assert predicted() == pytest.approx([1.5])


def test_the_other_tables_notices_are_shown(user, tmp_path, monkeypatch):
    (other := tmp_path / "new.csv").write_bytes("name,x\ncafé,10\n".encode("cp1252"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(other), ""))
    page = user.choose("Predictions", table=1)
    assert page.notices.isVisible() and "encoding" in page.notices.text()


def test_a_name_with_another_formats_suffix_is_not_written(user, tmp_path):
    user.choose("History")
    user.save(tmp_path / "steps.xlsx")
    assert [path.name for path in tmp_path.glob("steps*")] == ["steps.xlsx.csv"]


def test_too_long_a_history_is_refused_until_it_is_thinned(user, qtbot):
    user.workspace.edit(lambda experiment: experiment.with_run(1, steps=10_000_001))
    page = user.choose("History")
    qtbot.waitUntil(lambda: "keep one step in 5," in page.sentence.text())
    assert not user.dialog.save_button.isEnabled()
    page.every.selectAll()
    qtbot.keyClicks(page.every, "4000000")
    steps = [int(row["step"]) for row in csv.DictReader(user.copy().splitlines())]
    assert steps == [0, 4_000_000, 8_000_000, 10_000_000 + 1]


def test_the_formula_is_offered_beside_the_equation(user):
    user.choose("Equation", format=2, moment=2)
    formula, _, legend = user.copy().splitlines()
    assert formula.startswith('=IF((A2<>""),1.1') and legend == "A2 holds “x”, as a number."


def test_too_much_for_the_clipboard_is_refused(user, monkeypatch):
    monkeypatch.setattr(export_source, "CLIPBOARD_CHARACTERS", 100)
    user.choose("History")
    assert user.copy() == "" and "save it as a file" in user.dialog.news.text()


def test_a_figure_is_copied_and_saved(user, tmp_path):
    user.choose("Figure")
    user.copy()
    user.save(path := tmp_path / "figure.png")
    with Image.open(path) as image:
        assert image.width == QGuiApplication.clipboard().image().width() >= 1280


def type_into(user, field, text):
    field.setFocus()
    field.selectAll()
    user.qtbot.keyClicks(field, text)


def test_the_options_reach_the_preview_and_the_file(user, tmp_path):
    page = user.choose("Figure", format=1)
    assert not page.editors["width"].isVisible() and not page.editors["speed"].isVisible()
    user.qtbot.keyClick(page.editors["size"], Qt.Key.Key_End)
    user.qtbot.keyClick(page.editors["equation"], Qt.Key.Key_Space)
    type_into(user, page.title, "Week 3")
    type_into(user, page.editors["width"], "1080")
    user.save(path := tmp_path / "figure.svg")
    intercept, slope = textbook(7)
    assert "Week 3" in path.read_text("utf-8") and 'viewBox="0 0 1080 1080"' in path.read_text(
        "utf-8"
    )
    assert f"y = {intercept:.5g} + {slope:.5g} · x" in path.read_text("utf-8")
    assert page.preview.pixmap().width() == page.preview.pixmap().height() > 200
    user.qtbot.keyClick(page.has_title, Qt.Key.Key_Space)
    user.save(path := tmp_path / "untitled.svg")
    assert "Week 3" not in path.read_text("utf-8") and "y on x" not in path.read_text("utf-8")
    assert user.dialog.width() < 1200 and user.dialog.height() < 660


def test_a_size_past_the_limit_is_refused(user):
    page = user.choose("Figure")
    user.qtbot.keyClick(page.editors["size"], Qt.Key.Key_End)
    type_into(user, page.editors["width"], "5000")
    assert user.copy() == "" and QGuiApplication.clipboard().image().isNull()
    assert "at most 4,096" in user.dialog.news.text() and page.editors["width"].text() == "1920"
    type_into(user, page.editors["width"], "4000\r")
    user.choose("Figure", format=3)
    assert "at most 1,920" in page.sentence.text() and not user.dialog.save_button.isEnabled()


def test_the_descent_is_saved_as_an_animation(user, tmp_path):
    user.workspace.edit(lambda experiment: experiment.with_run(None, steps=3))
    user.choose("Figure", format=3)
    assert not user.dialog.copy_button.isEnabled()
    user.save(path := tmp_path / "descent.gif")
    with Image.open(path) as image:
        assert image.n_frames > 1
