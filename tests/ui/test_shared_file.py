"""A save never replaces, unasked, what somebody else has saved."""

import os
import threading

import pytest
from PySide6.QtCore import Qt

from linreg_gui.cli import main
from linreg_gui.files.experiments import stored_table
from linreg_gui.files.experiments.archive import load_scene
from linreg_gui.workspace.opening import Opening

SAVE = Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier


def save_by_command(path, alpha):
    (table := path.with_name("table.csv")).write_text("x,y\n1,3\n2,5\n3,8\n", encoding="utf-8")
    assert main(["fit", str(table), "--alpha", str(alpha), "--save", str(path)]) == 0


def rate_in(path):
    return load_scene(path).experiment.runs[0].alpha


def save_rate(app, alpha):
    app.activate()
    app.type("alpha", str(alpha))
    app.press(*SAVE)


@pytest.fixture
def path(tmp_path):
    save_by_command(path := tmp_path / "ours.linreg", 0.1)
    return path


@pytest.fixture
def mine(open_driver, path):
    return open_driver(opening=Opening(path))


@pytest.fixture
def gate(monkeypatch):
    """Hold the next save in the middle of its writing."""
    reached, gate, numbers = threading.Event(), threading.Event(), stored_table.numbers

    def held(*arguments):
        if not reached.is_set():
            reached.set()
            assert gate.wait(60)
        return numbers(*arguments)

    gate.reached = reached.is_set
    monkeypatch.setattr(stored_table, "numbers", held)
    yield gate
    gate.set()


def test_two_windows_keep_both_saves(mine, open_driver, path, choose_file):
    save_rate(open_driver(opening=Opening(path)), 0.2)
    save_rate(mine, 0.3)
    assert rate_in(path) == 0.2 and "ours.linreg” has changed" in mine.question.text()
    copy = choose_file(path.with_name("copy.linreg"))
    mine.answer("Save as…")
    assert (rate_in(path), rate_in(copy)) == (0.2, 0.3)


def test_another_programs_save_is_replaced_only_on_request(mine, path):
    before = path.stat()
    save_by_command(path, 0.2)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    mine.type("alpha", "0.3")
    mine.window.close()
    mine.answer("Save")
    assert rate_in(path) == 0.2
    mine.answer("Cancel")
    assert mine.window.isVisible() and mine.window.isWindowModified()
    mine.press(*SAVE)
    path.write_bytes(b"something else again")
    mine.answer("Replace")
    assert path.read_bytes() == b"something else again"
    mine.answer("Replace")
    assert rate_in(path) == 0.3 and not mine.window.isWindowModified()


def test_closing_asks_if_the_last_save_was_written_over(mine, open_driver, path):
    only_looking = open_driver(opening=Opening(path))
    save_rate(mine, 0.3)
    save_by_command(path, 0.2)
    assert only_looking.window.close()
    assert not mine.window.close() and "written over" in mine.question.text()
    mine.answer("Save")
    mine.answer("Replace")
    assert rate_in(path) == 0.3 and not mine.window.isVisible()


@pytest.mark.parametrize("event", ["touch", "unlink"])
def test_a_save_that_costs_nobody_anything_asks_nothing(mine, path, event):
    save_rate(mine, 0.2)
    getattr(path, event)()
    save_rate(mine, 0.3)
    assert mine.question is None and rate_in(path) == 0.3


def test_a_save_that_lands_during_ours_is_kept(mine, path, gate, qtbot):
    mine.window.commands["save"].trigger()
    qtbot.waitUntil(gate.reached)
    save_by_command(path, 0.2)
    gate.set()
    mine.settle()
    assert rate_in(path) == 0.2 and mine.question


def test_a_slow_save_does_not_overtake_the_next(mine, path, gate, qtbot):
    mine.window.commands["save"].trigger()
    qtbot.waitUntil(gate.reached)
    mine.window.runs.change(alpha=0.3)
    qtbot.waitUntil(lambda: mine.workspace.current)
    mine.window.commands["save"].trigger()
    qtbot.waitUntil(lambda: len(mine.workspace.jobs.watched) == 1)
    gate.set()
    mine.settle()
    assert rate_in(path) == 0.3 and mine.question is None
