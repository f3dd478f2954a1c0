"""Every question of every bundled lesson, answered wrongly and then rightly in the window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from linreg_gui.basics.errors import unwatched
from linreg_gui.cli.fitting import fit
from linreg_gui.experiment.lesson.marking import solve
from linreg_gui.experiment.lesson.questions import Choice, Goal
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.lessons import lessons
from linreg_gui.ui.export.source import Source


def typing(name, wrong, right):
    return lambda app: app.type(name, wrong), lambda app: app.type(name, right)


def choosing(name, wrong, right):
    return lambda app: app.choose(name, wrong), lambda app: app.choose(name, right)


GOALS = {
    "by-hand": typing("start", "60, 3", "45, 10"),
    "steps-shrink": typing("alpha", "0.4", "0.2"),
    "three-rates": typing("alpha", "0.32", "0.3"),
    "why-normalize": choosing("scale", "Min–max", "Z-score"),
    "normal-equation": (
        lambda app: app.type("steps", "100"),
        lambda app: (app.type("steps", ""), app.click("Run until converged")),
    ),
    "decay": typing("half_life", "10", "300"),
    "momentum": typing("momentum", "0.9", "0.85"),
    "overfitting": typing("l2", "1", "0.01"),
    "lasso": typing("l1", "1.5", "3"),
    "outliers": (lambda app: app.type("alpha", "1"), lambda app: app.choose("loss", "Absolute")),
}


def tries(key, page):
    """A wrong one and a right one."""
    if isinstance(page.question, Goal):
        return GOALS[key]
    right = solve(page)
    if not isinstance(page.question, Choice):
        return typing("answer_number", str(2 * right.value + 1), right.text)
    wrong = (right.value + 1) % len(page.question.options)
    return [lambda app, i=i: app.click(f"option_{i + 1}") for i in (wrong, right.value)]


@pytest.mark.parametrize("place", range(len(lessons())), ids=[each.key for each in lessons()])
def test_a_student_works_through_the_lesson_and_hands_it_in(
    app, place, choose_file, tmp_path, capsys
):
    key, pages = lessons()[place].key, lessons()[place].read().pages
    app.find("lessons", QMenu).actions()[place].trigger()
    app.settle()
    for page in pages:
        wrong, right = tries(key, page)
        assert (app.text("page_words"), app.text("prompt")) == (page.words, page.question.prompt)
        assert app.frame.view.hide_answers == page.hides_answers
        assert not app.text("message").startswith(("Found it", "Correct"))
        wrong(app)
        assert not app.text("result").startswith("✓")
        assert app.workspace.experiment.lesson.score[0] == pages.index(page)
        hid = page.scene.view.hide_answers
        assert app.frame.view.hide_answers == (hid and page.reveals != "try")
        assert not app.text("message").startswith(("Found it", "Correct"))
        right(app)
        assert app.text("result").startswith("✓")
        assert app.frame.view.hide_answers == (hid and page.reveals == "never")
        assert app.text("reason") == page.question.explanation
        if "Press End" in page.question.explanation:
            app.press(Qt.Key.Key_End)
            assert app.frame.step == app.frame.last_step
        app.press(Qt.Key.Key_PageDown)
    path = choose_file(tmp_path / "mine.linreg")
    app.trigger("save_as")
    fit([str(path), "--format", "json"])
    marks = json.loads(capsys.readouterr().out)["lesson"]
    assert marks["right"] == len(pages)
    assert {each["tries"] for each in marks["answers"] if each["kind"] != "goal"} == {2}
    assert not any(each["revealed"] for each in marks["answers"])


def test_the_exported_report_has_the_answers_though_the_run_diverges(app):
    app.find("lessons", QMenu).actions()[0].trigger()
    app.settle()
    app.click("Reveal")
    app.type("answer_number", "65")
    app.type("alpha", "5")
    source = Source.of(app.frame, "final", FORMATS["text"], None, 1)
    assert app.frame.selected.final.status == "diverged" and not source.refusal
    assert "  Right at try 1: 65\n  Saw the outcome before answering\n" in source.preview(unwatched)
