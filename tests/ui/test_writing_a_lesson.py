"""An instructor writes a lesson in the window, and a student opens it."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu

from linreg_gui.experiment.lesson.drafting import quantities_for
from linreg_gui.experiment.lesson.questions import REVEALS
from linreg_gui.files.experiments.archive import load_scene
from linreg_gui.files.lessons import lessons
from linreg_gui.workspace.opening import Opening
from tests.small_lesson import CELLS, small_lesson

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def edit(app):
    app.trigger("edit_lesson")
    app.qtbot.waitUntil(app.find("lesson_editor").isActiveWindow)
    return app


@pytest.fixture
def editing(open_driver):
    return edit(open_driver(small_lesson().scene()))


def lesson_of(app):
    return app.workspace.experiment.lesson


def write(app, **texts):
    """Type over each box, and stay in the last."""
    for name, text in texts.items():
        box, tabs = app.find(name), app.find("lesson_editor").tabs
        tabs.setCurrentIndex(tabs.widget(1).isAncestorOf(box))
        assert box.isVisible(), name
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text) if text else QTest.keyClick(box, Key.Key_Delete)
    app.settle()


def ask(app, kind, quantity=None):
    app.find("lesson_editor").tabs.setCurrentIndex(1)
    app.choose("question_kind", kind)
    if quantity:
        app.choose("quantity", quantity)


def choose_page(app, index):
    pages = app.find("page_list")
    place = pages.visualItemRect(pages.item(index)).center()
    QTest.mouseClick(pages.viewport(), Qt.MouseButton.LeftButton, pos=place)
    app.settle()


def test_a_lesson_is_written_handed_out_and_taken(open_driver, choose_file, tmp_path):
    app = open_driver(opening=Opening(CELLS))
    app.choose("scale", "None (raw)")
    app.type("alpha", "0.3")
    write(edit(app), edit_lesson_title="Rates", edit_title="Bold", edit_words="a<b & $x^2$")
    assert app.text("page_words") == "a<b & $x^2$"
    ask(app, "A choice", "Status")
    write(app, edit_prompt="And then?", edit_hint="Look.", edit_explanation="Too large.")
    assert app.text("right_answer") == "Right answer: It diverges"

    app.type("alpha", "0.01")
    app.click("Add the scene as a page")
    ask(app, "A goal", "Cost")
    app.type("step", "0")
    write(app, goal_value="21")
    assert "meets this goal as it starts" in app.text("right_answer")
    path = choose_file(tmp_path / "rates.linreg")
    app.click("Hand out…")
    assert "page 2" in app.text("message") and not path.exists()
    write(app, goal_value="1")
    app.click("free_start")
    assert app.text("right_answer").endswith("below 1 (on this page it is 20.5)")

    app.click("Preview as a student")
    app.type("start", "1, 2")
    assert lesson_of(app).score == (1, 2) and not app.find("lesson_editor").isVisible()
    app.trigger("hand_out")

    student = open_driver(opening=Opening(path))
    assert (student.text("lesson_title"), student.text("page_title")) == ("Rates", "Bold")
    assert student.frame.hides and not any(lesson_of(student).answers)
    student.click("option_3")
    assert (student.text("result"), student.text("reason")) == ("✓ Right.", "Too large.")
    student.press(Key.Key_PageDown)
    assert (student.frame.selected.run.alpha, student.frame.selected.run.start) == (0.01, None)


def test_a_note_becomes_the_first_pages_words_and_undo_takes_it_all_back(app):
    app.workspace.edit(lambda experiment: experiment.with_note("Mine"))
    before = app.workspace.experiment
    assert edit(app).text("page_words") == "Mine" and not app.find("note").isVisible()
    app.trigger("undo")
    assert app.workspace.experiment is before and not app.find("lesson_editor").isVisible()


def test_each_box_is_one_undo_step_and_half_typed_words_are_saved(editing, choose_file, tmp_path):
    app, path = editing, choose_file(tmp_path / "mine.linreg")
    write(app, edit_title="New", edit_words="Half a sent")
    keys = app.find("lesson_editor").windowHandle()
    QTest.keyClick(keys, Key.Key_S, CTRL)
    app.settle()
    assert load_scene(path).experiment.lesson.page.words == "Half a sent"
    QTest.keyClick(keys, Key.Key_Z, CTRL)
    assert app.find("edit_words").toPlainText() == small_lesson().page.words
    assert lesson_of(app).page.title == "New"


def test_a_box_that_is_wrong_says_so_and_loses_no_other(editing):
    write(editing, edit_prompt="", edit_hint="Kept")
    assert "blank" in editing.text("editor_fault")
    assert lesson_of(editing).page.question.hint == "Kept"
    write(editing, edit_prompt="Now?")
    assert not editing.find("editor_fault").isVisible() and editing.text("prompt") == "Now?"


def test_words_typed_during_an_edit_that_is_refused_are_kept(editing):
    editing.workspace.edit(lambda experiment: experiment.with_model(target="missing"))
    editing.find("edit_words").setPlainText("Meanwhile")
    editing.settle()
    assert editing.workspace.experiment.model.target is None
    assert lesson_of(editing).page.words == "Meanwhile"


def test_folded_the_editor_clears_the_plots_and_a_new_page_unfolds_it(editing):
    app, editor = editing, editing.find("lesson_editor")
    whole, count = editor.geometry(), len(lesson_of(app).pages)
    app.click("Set up a scene")
    plots = app.window.plots
    for part in (plots.fit, plots.surface, plots.curve, app.window.sidebar):
        assert not editor.geometry().intersects(part.rect().translated(part.mapToGlobal(QPoint())))
    app.type("alpha", "0.02")
    app.click("Add the scene as a page")
    assert len(lesson_of(app).pages) == count + 1 and editor.size() == whole.size()
    assert lesson_of(app).page.scene.experiment.runs[0].alpha == 0.02


@pytest.mark.parametrize(
    ("when", "hidden"), [("try", [0, 0]), ("closed", [1, 0]), ("never", [1, 1])]
)
def test_the_author_chooses_when_the_answers_are_revealed(editing, when, hidden):
    editing.find("lesson_editor").tabs.setCurrentIndex(1)
    editing.choose("question_reveals", REVEALS[when])
    editing.click("Preview as a student")
    for option, hides in zip(("option_1", "option_2"), hidden, strict=True):
        editing.click(option)
        assert editing.frame.hides == hides


def test_options_with_a_given_answer(editing):
    ask(editing, "A choice", "Nothing: I give the answer")
    editing.click("Add an option")
    write(editing, option_text_3="Neither")
    editing.click("right_3")
    editing.click("remove_option_1")
    question = lesson_of(editing).page.question
    assert [each.text for each in question.options] == ["It diverges", "Neither"]
    assert editing.text("right_answer") == "Right answer: Neither"


@pytest.mark.parametrize("kind", ["choice", "number", "goal"])
def test_every_quantity_gives_an_answer_or_a_reason_and_keeps_the_texts(editing, kind):
    for quantity in quantities_for(kind).values():
        ask(editing, f"A {kind}", quantity)
        question = lesson_of(editing).page.question
        assert (question.kind, question.hint) == (kind, "Mind the limit.")
        refused = editing.find("editor_fault").isVisible()
        assert refused != (editing.find("quantity").currentText() == quantity)
        assert editing.text("right_answer") not in ("", "Working out the answer…")


def test_pages_are_reordered_and_deleted_and_undone(editing):
    def titles():
        return [page.title for page in lesson_of(editing).pages]

    choose_page(editing, 2)
    editing.click("Up")
    assert titles() == ["A bold rate", "By hand", "The cost"]
    editing.click("Delete")
    assert titles() == ["A bold rate", "The cost"] and editing.frame.view.surface_plot == "bowl"
    editing.trigger("undo")
    assert editing.text("page_title") == "By hand" and editing.frame.view.surface_plot == "contours"


def test_a_changed_scene_is_never_dropped_unasked(editing):
    app = editing
    app.type("alpha", "0.2")
    assert "no longer" in app.text("scene_state")
    choose_page(app, 1)
    app.answer("Cancel")
    assert app.find("page_list").currentRow() == 0
    app.click("Use the window's scene")
    assert lesson_of(app).page.scene.experiment.runs[0].alpha == 0.2
    choose_page(app, 1)
    assert app.question is None and lesson_of(app).current == 1


def test_a_page_can_have_other_data(editing, choose_file, tmp_path):
    editing.find("examples", QMenu).actions()[0].trigger()
    editing.click("Add the scene as a page")
    path = choose_file(tmp_path / "two.linreg")
    editing.click("Save")
    rows = [page.scene.experiment.table.rows for page in load_scene(path).experiment.lesson.pages]
    assert rows == [4, 40, 4, 4]


def test_an_edited_bundled_lesson_is_ones_own_unsaved_work(app):
    entry = app.find("lessons", QMenu).actions()[0]
    entry.trigger()
    app.settle()
    assert not edit(app).window.isWindowModified()
    write(app, edit_title="Mine")
    entry.trigger()
    app.settle()
    app.answer("Discard")
    assert lesson_of(app) == lessons()[0].read() and not app.find("lesson_editor").isVisible()


def test_a_copy_to_hand_out_cannot_replace_the_authors_own(editing, choose_file, tmp_path):
    path = choose_file(tmp_path / "mine.linreg")
    choose_page(editing, 1)
    editing.click("Save")
    editing.click("Hand out…")
    assert "another name" in editing.text("message")
    assert load_scene(path).experiment.lesson.current == 1


def test_a_web_page_is_of_the_scene_that_the_author_keeps(editing, monkeypatch):
    write(editing, edit_lesson_title="Rates of 0.1")
    editing.window.runs.change(alpha=0.0123)
    editing.click("Web page…")
    editing.click("Keep in the page", editing.question)
    assert lesson_of(editing).page.scene.experiment.runs[0].alpha == 0.0123

    suggested = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: (suggested.append(given[2]), "")
    )
    editing.click("&Save…")
    assert Path(suggested[0]).name == "Rates-of-0-1-page.html"


def test_the_menus_hold_a_lessons_commands_only_while_one_is_open(app):
    def offered():
        return {item.objectName() for item in app.find("view", QMenu).actions() if item.isVisible()}

    assert "next_page" not in offered()
    edit(app)
    assert "next_page" in offered()


def test_tab_goes_through_a_new_option_before_the_button_that_added_it(app):
    ask(edit(app), "A choice")
    app.click("Add an option", editor := app.find("lesson_editor"))
    count = len(lesson_of(app).page.question.options)
    app.find(f"option_text_{count - 1}").setFocus()
    stops = []
    while (stop := editor.focusWidget().text()) != "Add an option" and len(stops) < 9:
        stops.append(editor.focusWidget().objectName())
        editor.focusNextChild()
    assert stop == "Add an option"
    assert stops[-2:] == [f"option_text_{count}", f"remove_option_{count}"]
