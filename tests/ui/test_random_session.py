"""Drive the real window at random, and check what it shows after every action.

LINREG_GUI_ACTIONS sets how many actions; LINREG_GUI_SEED picks another sequence.
"""

import math
import os
import random
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt, QThread
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QMenu,
    QSpinBox,
)

from linreg_gui.basics.notation import number
from linreg_gui.data.editing import with_cells, with_row, with_row_toggled, without_rows
from linreg_gui.data.settings import SCALES
from linreg_gui.diagnosis.caution import find_caution
from linreg_gui.experiment.view import READOUTS, View
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.model.losses import LOSSES
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.solving import build_problem, start_run
from linreg_gui.ui import desktop
from linreg_gui.ui.dialogs.check import CheckDialog
from linreg_gui.ui.fields import Chooser
from linreg_gui.workspace.column_edits import choose_features
from linreg_gui.workspace.opening import Opening
from tests.learners import FAULTY, RIGHT
from tests.learners import run as run_loop
from tests.random_hand import RandomHand, items_of

ACTIONS = int(os.environ.get("LINREG_GUI_ACTIONS", "200"))
SEED = int(os.environ.get("LINREG_GUI_SEED", "0"))

TABLES = {
    "one row": "x,y\n1,2\n",
    "two rows": "x,y\n1,2\n3,5\n",
    "all x equal": "x,y\n2,1\n2,5\n2,4\n",
    "constant target": "x,y\n1,4\n2,4\n3,4\n",
    "huge": "x,y\n1e150,2e150\n2e150,3.5e150\n3e150,7e150\n",
    "tiny": "x,y\n1e-150,2e-150\n2e-150,3.5e-150\n3e-150,7e-150\n",
    "huge on tiny": "x,y\n1e-150,2e150\n2e-150,3.5e150\n3e-150,7e150\n",
    "collinear": "a,b,y\n1,2,3\n2,4,5.5\n3,6,7\n4,8,9\n",
    "wide": "a,b,c,d,y\n1,5,2,7,3\n2,3,9,1,5\n",
    "mixed": "d,a<b,kind,y\n2024-01-01,1,p,3\n2024-02-01,,q,4\n2024-04-01,2,q,9\n2025-01-01,7,p,2",
    "broken": "words\nonly\n",
}
RUN_VALUES = {
    "alpha": [None, 1e-300, 1e-7, 0.003, 0.1, 1.0, 2.0, 50.0, 1e300],
    "method": list(METHODS),
    "batch_size": [None, 1, 3, 1000],
    "decay": list(DECAYS),
    "steps": [0, 1, 40, 700],
    "epochs": [0, 1, 3],
    "stop": [None, "cost", "gradient"],
    "start": [None, (1.0, -2.0), (1e100, 0.0), (0.5,)],
}
MODEL_VALUES = {
    "scale": list(SCALES),
    "cost": list(CONVENTIONS),
    "loss": list(LOSSES),
    "delta": [None, 1e-6, 0.5, 1e6],
    "degree": [1, 1, 3, 15],
    "l1": [0, 0, 0.3],
    "l2": [0, 0.1, 1e6],
    "holdout": [0, 0.3],
    "intercept": [True, False],
}
COMMANDS = (
    *("step", "step", "step_back", "restart", "finish", "undo", "undo", "redo", "sweep"),
    *("add_run", "remove_run", "remove_run", "next_run", "lower_rate", "raise_rate"),
    *("compare_methods", "compare_batches", "side_by_side", "fill_surface", "present"),
    *("compare_degrees", "compare_losses", "next_run", "hide_answers"),
    *("next_page", "next_page", "previous_page", "restart_page"),
)
DIALOGS = ("export", "export", "table", "table", "generate", "edit_lesson", "open_with_options")


class Session:
    def __init__(self, open_driver, folder, monkeypatch):
        self.random, self._open, self._folder = random.Random(SEED), open_driver, folder
        self.hand = RandomHand(self.random)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", self._file_to_open)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self._file_to_save)
        # The real ones would change the desktop of whoever runs the tests.
        for change in ("add", "remove"):
            monkeypatch.setattr(desktop, change, lambda: "Done.")
        self.app = open_driver()

    def act(self):
        moves = [self.command] * 6 + [self.edit_run] * 4 + [self.edit_model, self.look] * 2
        moves += [self.use_menu, self.use_control, self.use_plot, self.use_dialog] * 3
        moves += [
            self.paste,
            self.press_key,
            self.open,
            self.drop,
            self.lesson,
            self.answer,
            self.write_lesson,
            self.play,
            self.seek,
            self.edit_table,
            self.remedy,
            self.hide,
            self.check_descent,
            self.share_model,
            self.choose_features,
            self.set_folds,
            self.switch_clock,
            self.choose_loss,
        ]
        move = self.close if self.random.random() < 0.01 else self.random.choice(moves)
        move()
        # Sometimes a second action lands while the worker is still on the first.
        if self.random.random() < 0.2 and not (
            self.app.workspace.jobs.running or self.app.question
        ):
            self.command()
        self._finish_with_dialogs()
        self.app.window.player.pause()
        # Looping methods would otherwise spend their whole budget after every action.
        if any(
            not (run.log or run.has_length or self._leaps(run)) for run in self._experiment.runs
        ):
            self.app.workspace.edit(lambda e: e.with_run(None, steps=300), dragging=True)
        self.app.settle()

    @property
    def _experiment(self):
        return self.app.workspace.experiment

    def _leaps(self, run):
        plain = run.optimizer.linear and run.decay == "none" and not run.batch_size
        model = self._experiment.model_of(run)
        return plain and model.loss == "squared" and not model.l1 and run.stop is None

    def _discard_if_asked(self):
        self.app.qtbot.waitUntil(lambda: not self.app.workspace.jobs.running, timeout=60_000)
        while self.app.question:
            buttons = self.app.question.buttons()
            next((each for each in buttons if each.text() == "Discard"), buttons[-1]).click()
            self.app.qtbot.waitUntil(lambda: not self.app.workspace.jobs.running, timeout=60_000)

    def _finish_with_dialogs(self):
        """Work any that are open, and leave a few open for the next action."""
        for _ in range(self.random.randrange(8)):
            self.app.qtbot.waitUntil(lambda: not self.app.workspace.jobs.running, timeout=60_000)
            if dialogs := self._dialogs:
                self.hand.use_any(self.app.question or dialogs[-1])
        self._discard_if_asked()
        for dialog in reversed(self._dialogs):
            if self.random.random() < 0.7:
                dialog.close()
        self._discard_if_asked()
        self.app.activate()

    @property
    def _dialogs(self):
        return [each for each in self.app.window.findChildren(QDialog) if each.isVisible()]

    def _file_to_open(self, *_):
        return str(self.random.choice([self._table_file(), *sorted(self._folder.iterdir())])), ""

    def _file_to_save(self, _parent, _title, suggested, _kinds):
        return str(self._folder / f"saved{Path(suggested).suffix}"), ""

    def _table_file(self):
        path = self._folder / "table.csv"
        path.write_text(TABLES[self.random.choice(list(TABLES))], encoding="utf-8")
        return path

    def _pick(self, values):
        name = self.random.choice(list(values))
        return {name: self.random.choice(values[name])}

    def command(self):
        self.app.find(self.random.choice(COMMANDS), QAction).trigger()

    def use_menu(self):
        """Any command but Quit, which `close` stands for. The lessons have a move of their own."""
        items = items_of(self.app.window.menuBar())
        self.random.choice([i for i in items if i.objectName() not in ("", "quit")]).trigger()

    def use_control(self):
        self.hand.use_any(self.app.window)

    def use_plot(self):
        self.hand.use_any(self.app.window, QGraphicsView)

    def use_dialog(self):
        self.app.trigger(self.random.choice(DIALOGS))

    def press_key(self):
        key = self.random.choice(["Tab", "Tab", "Escape", "Up", "Down", "Left", "Right", "1", "2"])
        self.app.press(Qt.Key[f"Key_{key}"])

    def paste(self):
        log = "".join(f"Iteration {k}: cost {0.9**k:.6f}\n" for k in range(9))
        QApplication.clipboard().setText(self.random.choice([*TABLES.values(), log]))
        self.app.trigger("paste")

    def edit_run(self):
        self.app.window.runs.change(**self._pick(RUN_VALUES))

    def edit_model(self):
        self.app.workspace.edit_model(**self._pick(MODEL_VALUES))

    def share_model(self):
        self.app.window.runs.share_model(self.random.random() < 0.4)

    def choose_features(self):
        dataset = self.app.frame.problem.dataset
        if names := [name for name in dataset.table.names if name != dataset.target.name]:
            chosen = self.random.sample(names, self.random.randint(1, len(names)))
            choose_features(self.app.workspace, chosen, dataset.target.name)

    def set_folds(self):
        folds = self.random.choice([None, 3])
        self.app.workspace.edit(lambda experiment: replace(experiment, folds=folds))

    def edit_table(self):
        table = self._experiment.table
        row, name = self.random.randrange(table.rows), table.names[-1]
        edited = self.random.choice(
            [
                with_cells(table, row, {name: self.random.uniform(-9, 9)}),
                with_row(table, {column.name: column.values[row] for column in table.columns}),
                without_rows(table, [row]),
                with_row_toggled(table, row),
                with_cells(table, row, {name: 1e6}),
            ]
        )
        self.app.workspace.edit(lambda experiment: replace(experiment, table=edited))

    def look(self):
        declared = View.declared()
        values = {name: list(each.choices) for name, each in declared.items() if each.choices}
        values |= {name: [True, False] for name, each in declared.items() if each.kind is bool}
        values |= {"filling": [None], "across": [0, 1, 5], "up": [0, 1, 5]}
        self.app.workspace.look(**self._pick(values))
        self.app.window.readouts.setCurrentIndex(self.random.randrange(len(READOUTS)))

    def open(self):
        if self.random.random() < 0.3:
            self.hand.choose_from(self.app.find(self.random.choice(["examples", "recent"]), QMenu))
        else:
            self.app.window.files.open(Opening(self._table_file()))

    def drop(self):
        self.app.drop(self._file_to_open()[0])

    def lesson(self):
        self.random.choice(self.app.find("lessons", QMenu).actions()).trigger()

    def answer(self):
        if self._experiment.lesson is None:
            self.lesson()
        elif self.random.random() < 0.2:
            self.app.trigger(self.random.choice(["restart_lesson", "leave_lesson", "answer"]))
        elif self.app.find("answer_number").isVisible():
            self.app.type("answer_number", self.random.choice(["1", "-3e9", "x"]))
        else:
            self._click_any(self.app.find("lesson"))

    def write_lesson(self):
        self.app.trigger("edit_lesson")
        editor = self.app.find("lesson_editor")
        editor.tabs.setCurrentIndex(1)
        for _ in range(self.random.randrange(4)):
            if choosers := [box for box in editor.findChildren(Chooser) if box.isVisible()]:
                box = self.random.choice(choosers)
                self.app.choose(box.objectName(), box.itemText(self.random.randrange(box.count())))
            self._click_any(editor)
            self._discard_if_asked()

    def _click_any(self, part):
        """Any button but those that open a menu."""
        buttons = (each for each in part.findChildren(QAbstractButton) if each.isVisible())
        if safe := [each for each in buttons if each.text() != "⋯"]:
            self.random.choice(safe).click()

    def play(self):
        self.app.window.player.speed = self.random.choice(["Auto", "1,000 / s", "Flat out"])
        player, workspace = self.app.window.player, self.app.workspace
        player.play()
        for _ in range(self.random.choice([0, 3])):
            shown = workspace.frame
            self.app.qtbot.waitUntil(
                lambda shown=shown: workspace.frame is not shown or not player.playing,
                timeout=60_000,
            )
        player.pause()

    def seek(self):
        box = self.app.find("step_number", QSpinBox)
        box.setValue(int(box.maximum() ** self.random.random()))

    def switch_clock(self):
        by_epochs = self.app.workspace.view.step_scale == "epochs"
        self.app.workspace.look(step_scale="auto" if by_epochs else "epochs")

    def choose_loss(self):
        loss = self.random.choice(list(LOSSES))
        self.app.workspace.edit(lambda experiment: experiment.with_model(loss=loss))

    def check_descent(self):
        dataset = self.app.frame.problem.dataset
        if not 0 < len(dataset.training.x) <= 3:
            return  # Checking many parameters is slow.
        x, y = np.column_stack(dataset.training.x), dataset.training.y
        loop = self.random.choice([RIGHT["plain"], FAULTY["sequential"], FAULTY["sign"]])
        with np.errstate(all="ignore"):
            thetas, _ = run_loop(loop, x, y, 0.3 / (1 + (x**2).mean(axis=0).sum()), 30)
        self.app.trigger("check")
        dialog = self.app.window.findChild(CheckDialog)
        dialog.take("\n".join(",".join(map(repr, row)) for row in thetas.tolist()))
        self.app.click("Check", dialog)
        dialog.close()
        self.app.activate()

    def hide(self):
        if (index := self.app.workspace.selected) is not None:
            self.app.workspace.edit(lambda e: e.with_hidden(index, not e.styles[index].hidden))

    def remedy(self):
        for name in ("remedy", "leave_out_row", "show_scaled"):
            if (button := self.app.find(name)).isVisible():
                self.app.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def close(self):
        """Or be interrupted, so that the next window offers the unsaved work back."""
        window = self.app.window
        self.random.choice([window.close, window.close_unasked])()
        self._discard_if_asked()
        assert not window.isVisible()
        assert not any(thread.isRunning() for thread in window.workspace.findChildren(QThread))
        window.deleteLater()
        self.app = self._open()


def check_against_a_fresh_computation(app):
    frame, experiment = app.frame, app.workspace.experiment
    assert frame.experiment is experiment
    assert frame.step == app.workspace.cursor
    built = {model: build_problem(experiment.table, model) for model in set(experiment.models)}
    problems = [built[model] for model in experiment.models]
    assert frame.problem.model == experiment.models[app.workspace.selected or 0]
    rows = frame.problem.training.rows
    sizes = [min(run.batch_size or rows, rows) for run in experiment.runs]
    steps = [frame.step] * len(sizes)
    if sizes and frame.view.step_scale == "epochs":
        epochs, batches = divmod(frame.step, math.ceil(rows / min(sizes)))
        steps = []
        for problem, run in zip(problems, experiment.runs, strict=True):
            size = min(run.batch_size or problem.training.rows, problem.training.rows)
            per_epoch = math.ceil(problem.training.rows / size)
            steps.append(epochs * per_epoch + batches * min(sizes) // size)
    counted = steps[app.workspace.selected] if steps else frame.step
    assert app.find("step_number", QSpinBox).value() == counted
    fresh = [
        start_run(p, r).snapshot(k)
        for p, r, k in zip(problems, experiment.runs, steps, strict=False)
    ]
    for shown, expected in zip(frame.whole.runs, fresh, strict=True):
        assert (shown.now.step, shown.now.status) == (expected.step, expected.status)
        assert np.array_equal(shown.now.theta, expected.theta)
    # Theory's forecast that a run will diverge is one of the answers that can be hidden.
    fresh = [
        replace(at, status="unfinished") if shown.cut and at.status == "diverged" else at
        for shown, at in zip(frame.runs, fresh, strict=True)
    ]
    if (grid := app.find("runs")).isVisible():
        app.qtbot.waitUntil(
            lambda: (
                [tuple(texts[2:5]) for texts in grid.texts]
                == [(at.status, f"{at.step:,}", number(at.cost, 5)) for at in fresh]
            )
        )
    if lesson := experiment.lesson:
        assert app.text("page_words") == lesson.page.words and app.find("lesson").isVisible()
    if not frame.request.dragging:
        caution = find_caution(build_problem(experiment.table, frame.problem.model))
        caution = None if frame.hides_solution() else caution
        assert app.text("caution") == (caution.sentence if caution else "")
        # A widget that moves to another parent is shown by a later event.
        app.qtbot.waitUntil(lambda: app.find("caution").isVisible() == bool(caution))
    assert "nan" not in app.text("message").lower().split()
    app.window.repaint()


def test_a_random_session_always_shows_the_truth(open_driver, tmp_path, monkeypatch):
    session = Session(open_driver, tmp_path, monkeypatch)
    for _ in range(ACTIONS):
        session.act()
        check_against_a_fresh_computation(session.app)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize("name", [name for name in TABLES if name != "broken"])
def test_every_plot_survives_the_edges(open_driver, name):
    app = open_driver(opening=Opening(TABLES[name]))
    assert app.frame.experiment.table.name == "Pasted data"
    declared = View.declared()
    plots = list(zip(cycle(declared["surface_plot"].choices), declared["curve_plot"].choices))
    edits = [{"alpha": 1e300}, {"alpha": 1e-300, "steps": 50}, {"steps": 0}]
    app.workspace.look(step=3)
    for index, (surface, curve) in enumerate(plots):
        app.workspace.look(surface_plot=surface, curve_plot=curve)
        app.window.readouts.setCurrentIndex(index)
        for changes in edits:
            app.window.runs.change(**changes)
            app.settle()
            check_against_a_fresh_computation(app)
        app.workspace.edit(lambda experiment: experiment.with_hidden(0, True))
        app.settle()
        check_against_a_fresh_computation(app)
        app.trigger("remove_run")
        check_against_a_fresh_computation(app)
