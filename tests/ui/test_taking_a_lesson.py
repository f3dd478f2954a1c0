"""Answering questions, turning pages, and what is kept of it."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QScrollArea

from linreg_gui.data.editing import with_cells
from linreg_gui.experiment.lesson.pages import Answer
from linreg_gui.files.experiments.archive import load_scene, save_scene
from linreg_gui.files.lessons import lessons
from linreg_gui.workspace import answering
from linreg_gui.workspace.opening import Opening
from linreg_gui.workspace.preferences import Preferences
from tests.small_lesson import CHOICE, GOAL, NUMBER, small_lesson

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def at_page(open_driver):
    return lambda index, **changes: open_driver(small_lesson(**changes).turned_to(index).scene())


@pytest.fixture
def handout(tmp_path):
    save_scene(small_lesson().scene(), path := tmp_path / "handout.linreg")
    return path


def lesson_of(app):
    return app.workspace.experiment.lesson


def reply(app):
    return app.text("result"), app.text("reason")


def edit_a_cell(app):
    table = with_cells(app.workspace.experiment.table, 0, {"y": 30.0})
    app.workspace.edit(lambda experiment: replace(experiment, table=table))
    app.settle()
    return table


def open_bundled(app, index=0):
    app.find("lessons", QMenu).actions()[index].trigger()
    app.settle()
    return app


def test_a_wrong_choice_reveals_and_hints_and_a_right_one_explains(at_page):
    app = at_page(CHOICE)
    assert app.frame.hides and reply(app) == ("", "")
    app.click("option_1")
    assert reply(app) == ("✗ Not that one.", "Mind the limit.") and not app.frame.hides
    app.press(Key.Key_2)
    assert reply(app) == ("✓ Right.", "Too large.")
    assert lesson_of(app).page.answer == Answer("It converges", "It diverges", 2, right=True)


def test_a_reveal_is_recorded_with_its_own_answer_though_it_is_taken_back(at_page):
    app = at_page(CHOICE)
    app.trigger("hide_answers")
    app.trigger("hide_answers")
    app.press(Key.Key_PageDown)
    app.type("answer_number", "20.5")
    app.press(Key.Key_PageUp)
    app.press(Key.Key_1)
    app.press(Key.Key_2)
    answers = lesson_of(app).answers
    assert answers[CHOICE].revealed and answers[CHOICE].right and not answers[NUMBER].revealed


def test_a_page_that_reopens_revealed_records_the_reveal(at_page, open_driver, tmp_path):
    app = at_page(CHOICE)
    app.click("Reveal")
    save_scene(app.workspace.scene, path := tmp_path / "mine.linreg")
    again = open_driver(load_scene(path))
    assert not again.frame.hides
    again.click("option_2")
    assert lesson_of(again).page.answer.revealed


@pytest.mark.parametrize(("key", "seen"), [(Key.Key_Right, False), (Key.Key_End, True)])
def test_playing_a_run_to_its_end_before_predicting_counts_as_a_reveal(at_page, key, seen):
    app = at_page(CHOICE)
    for each in (key, Key.Key_Home, Key.Key_2, Key.Key_End, Key.Key_PageDown):
        app.press(each)
    app.type("answer_number", "20.5")
    app.press(Key.Key_PageDown)
    app.press(Key.Key_End)
    app.type("start", "0, 2.5")
    answers = lesson_of(app).answers
    assert all(answer.right for answer in answers)
    assert [answer.revealed for answer in answers] == [seen, False, False]


def test_a_number_is_marked_and_a_word_is_no_try(at_page):
    app = at_page(NUMBER)
    app.type("answer_number", "many")
    assert "not a number" in app.text("result") and lesson_of(app).page.answer is None
    app.type("answer_number", "41")
    assert reply(app) == ("✗ Not 41. Too high.", "Halve it.")
    app.type("answer_number", "20,5")
    assert reply(app) == ("✓ 20,5 is right.", "It is 164 / 8.")


@pytest.mark.parametrize(
    ("page", "said"), [(CHOICE, ""), (NUMBER, "The answer is 20.5."), (GOAL, "")]
)
def test_being_shown_is_recorded_and_closes_the_question(at_page, page, said):
    app = at_page(page)
    app.click("Show me")
    app.press(Key.Key_2)
    assert reply(app) == (said, lesson_of(app).page.question.explanation)
    assert lesson_of(app).page.answer == Answer(shown=True) and not app.frame.hides
    if page == CHOICE:
        assert app.find("option_2").accessibleName() == "It diverges: right"


def test_a_goal_is_watched_and_met_only_by_what_it_frees(at_page):
    app = at_page(GOAL)
    app.type("start", "0, 2.5")  # The residuals are −0.5, 0, 0.5 and 1, so this meets it.
    assert app.text("result").startswith("✓") and not app.frame.hides
    app.trigger("restart_lesson")
    app.press(Key.Key_PageDown, times=2)
    app.type("start", "1, 1")
    assert reply(app) == ("Not yet. Cost at the start: 3.75.", "Tilt it.") and app.frame.hides
    app.type("alpha", "0.02")
    app.type("start", "1, 2")
    assert "without changing α" in app.text("result") and lesson_of(app).page.answer.tries == 1


def test_dragging_through_a_goal_is_one_try_made_where_the_hand_stops(at_page):
    app = at_page(GOAL)
    for start in ((1.0, 2.0), (1.0, 1.0)):
        app.window.runs.change(dragging=True, start=start)
        app.settle()
    assert "3.75" in app.text("result") and lesson_of(app).page.answer is None
    app.workspace.release()
    app.settle()
    assert lesson_of(app).page.answer == Answer("3.75", "3.75", 1)


def test_a_slow_check_leaves_the_window_free_and_goes_with_its_page(at_page, monkeypatch, qtbot):
    gate, mark = threading.Event(), answering.mark
    monkeypatch.setattr(answering, "mark", lambda *given: gate.wait(30) and mark(*given))
    app = at_page(CHOICE)
    QTest.keyClick(app.window.windowHandle(), Key.Key_2)
    qtbot.waitUntil(lambda: app.text("result") == "Checking…")
    QTest.keyClick(app.window.windowHandle(), Key.Key_PageDown)
    gate.set()
    app.settle()
    assert lesson_of(app).current == NUMBER and not any(lesson_of(app).answers)


def test_the_keyboard_answers_and_then_plays_again(at_page):
    app = at_page(CHOICE)
    for key in (Key.Key_A, Key.Key_Down, Key.Key_Return, Key.Key_Right):
        app.press(key)
    assert lesson_of(app).page.answer.right_first_time and app.frame.step == 1
    for key in (Key.Key_PageDown, Key.Key_A, Key.Key_2, Key.Key_Return, Key.Key_Right):
        app.press(key)
    assert lesson_of(app).page.answer.last == "2" and app.frame.step == 1


@pytest.mark.parametrize("focus", ["alpha", "step_number", "scale", "runs", "answer_number"])
def test_a_clicker_turns_pages_wherever_the_focus_is(at_page, focus):
    app = at_page(NUMBER)
    for key, pages in ((Key.Key_PageDown, "33"), (Key.Key_PageUp, "211")):
        for page in pages:
            app.find(focus).setFocus()
            app.press(key)
            assert app.text("page_count") == f"Page {page} of 3"
            assert app.workspace.scene == lesson_of(app).scene()


def test_undo_turns_back_to_the_page_as_it_was_left_and_takes_back_no_answer(at_page):
    app = at_page(NUMBER)
    app.type("alpha", "0.05")
    app.type("answer_number", "20.5")
    app.press(Key.Key_Right, times=3)
    app.press(Key.Key_PageDown)
    app.press(Key.Key_Z, CTRL)
    view = app.frame.view
    assert (view.surface_plot, view.step, app.frame.selected.run.alpha) == ("bowl", 3, 0.05)
    app.press(Key.Key_Z, CTRL)
    assert app.frame.selected.run.alpha == 0.1 and lesson_of(app).page.answer.right
    app.press(Key.Key_Y, CTRL, times=2)
    assert lesson_of(app).current == GOAL and app.frame.hides and lesson_of(app).score == (1, 3)
    app.trigger("restart_lesson")
    assert lesson_of(app).score == (0, 3)
    app.press(Key.Key_Z, CTRL)
    assert lesson_of(app).score == (1, 3)


def test_turning_a_page_asks_about_entered_data_and_keeps_the_note(at_page):
    app = at_page(CHOICE)
    table = edit_a_cell(app)
    app.workspace.edit(lambda experiment: experiment.with_note("Mine"))
    app.press(Key.Key_PageDown)
    app.answer("Cancel")
    assert lesson_of(app).current == CHOICE and app.workspace.experiment.table is table
    app.press(Key.Key_PageDown)
    app.answer("Keep in the page")
    assert lesson_of(app).current == NUMBER and app.workspace.experiment.note == "Mine"
    assert lesson_of(app).pages[CHOICE].scene.experiment.table is table


def test_only_answers_are_unsaved_work_in_a_students_copy(open_driver, handout):
    app = open_driver(opening=Opening(handout))
    app.type("alpha", "0.05")
    app.press(Key.Key_PageDown)
    assert not app.window.isWindowModified()
    app.type("answer_number", "20.5")
    app.window.close()
    app.answer("Save")
    again = open_driver(opening=Opening(handout))
    assert again.text("page_count") == "Page 2 of 3" and again.text("result").startswith("✓")


def test_answers_survive_a_crash(open_driver, handout, private_home, qtbot):
    app = open_driver(opening=Opening(handout))
    app.click("option_2")
    qtbot.waitUntil(lambda: any(private_home.glob("recovery/*.linreg")), timeout=30_000)
    (copy,) = private_home.glob("recovery/*.linreg")
    assert load_scene(copy).experiment.lesson.score == (1, 3)
    app.window.close_unasked()
    again = open_driver()
    again.answer("Recover")
    assert lesson_of(again).score == (1, 3) and again.window.isWindowModified()


def test_leaving_keeps_the_scene_and_spares_the_file(open_driver, handout):
    app = open_driver(opening=Opening(handout))
    app.click("option_2")
    app.click("leave_lesson_button")
    app.answer("Save")
    assert lesson_of(app) is None and not app.find("lesson").isVisible()
    assert app.frame.selected.run.alpha == 0.3 and app.workspace.document.origin.file is None
    assert app.window.sidebar.width() == 280
    assert load_scene(handout).experiment.lesson.score == (1, 3)


def test_a_bundled_lesson_is_resumed_and_ticked_without_being_saved(open_driver):
    def entry(app):
        return app.find("lessons", QMenu).actions()[0].text()

    app, count = open_bundled(open_driver()), len(lessons()[0].read().pages)
    app.click("Show me")
    app.press(Key.Key_PageDown)
    assert app.window.close()
    app = open_driver()
    assert entry(app).endswith(f"page 2 of {count}")
    assert lesson_of(open_bundled(app)).current == 1 and lesson_of(app).answers[0].shown
    for _ in range(1, count):
        if lesson_of(app).page.question:
            app.click("Show me")
        app.press(Key.Key_PageDown)
    assert entry(app).endswith("✓")
    app.trigger("restart_lesson")
    assert entry(app) == f"1. {lessons()[0].title}"


def test_somebody_elses_copy_leaves_ones_own_progress_alone(open_driver, tmp_path):
    save_scene(lessons()[0].read().with_shown(0).scene(), path := tmp_path / "theirs.linreg")
    app = open_driver(opening=Opening(path))
    app.press(Key.Key_PageDown)
    assert lesson_of(open_bundled(app)) == lessons()[0].read()


@pytest.mark.parametrize("stored", ["{", "[]", '{"page": "x", "answers": 3}', '{"page": -9}'])
def test_damaged_progress_is_passed_over(open_driver, stored):
    Preferences().remember(f"lessons/{lessons()[0].key}", stored)
    assert lesson_of(open_bundled(open_driver())) == lessons()[0].read()


def is_whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_the_words_stay_in_view_and_a_goal_brings_its_control_there(at_page, qtbot):
    app = at_page(NUMBER, words="Some words to read. " * 25, free=("lasso",))
    app.press(Key.Key_PageDown)
    qtbot.waitUntil(lambda: all(is_whole(app.find(n)) for n in ("l1", "page_words", "prompt")))
    assert app.window.sidebar.verticalScrollBar().value() > 0
    app.press(Key.Key_PageUp)
    assert not app.find("l1").isVisible()


def test_words_that_fit_never_scroll(open_driver, qtbot):
    app = open_driver()
    for index in range(len(lessons())):
        area = open_bundled(app, index).find("lesson").findChild(QScrollArea)
        qtbot.waitUntil(lambda area=area: area.widget().size() == area.size())


def test_endless_words_scroll_and_leave_the_rate_in_reach(at_page, qtbot):
    app = at_page(CHOICE, words="w" * 300 + " word" * 1500)
    app.press(Key.Key_2)
    qtbot.waitUntil(lambda: is_whole(app.find("reason")) and is_whole(app.find("alpha")))
    least = app.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
