from dataclasses import replace

import pytest

from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.view import View
from linreg_gui.files.web import document
from linreg_gui.files.web.detail import COMPACT
from tests.ui.test_export_dialog import SCENE, User, textbook
from tests.web.reader import unpacked


@pytest.fixture
def open_page(qtbot, monkeypatch, open_workspace):
    monkeypatch.setattr(document, "FULL", COMPACT)
    monkeypatch.setattr(document, "LESSON", COMPACT)

    def make(scene, **choices):
        user = User(qtbot, monkeypatch, open_workspace(scene))
        return user, user.choose("Web page", **choices)

    return make


def test_a_web_page_says_what_data_it_holds_and_is_saved(open_page, tmp_path):
    user, page = open_page(SCENE)
    assert "For 4 rows: “y” and “x”, as points" in page.contents.toPlainText()
    assert not (user.dialog.copy_button.isEnabled() or page.part.isVisible())
    user.save(path := tmp_path / "page.html")
    assert user.dialog.news.text() == "Saved “page.html”."
    text = unpacked(path.read_text("utf-8"))
    assert '"start":7' in text and f"{textbook(7)[1]:.7g}" in text


@pytest.mark.parametrize("whole", [True, False])
def test_a_lesson_goes_whole_unless_only_the_screen_is_chosen(open_page, tmp_path, whole):
    pages = LessonPage(SCENE, "One"), LessonPage(replace(SCENE, view=View()), "Two", "Later words")
    user, page = open_page(Lesson("Mine", pages).scene(), part=int(not whole))
    assert ("right answers" in page.contents.toPlainText()) == whole
    user.save(path := tmp_path / "page.html")
    assert ("Later words" in unpacked(path.read_text("utf-8"))) == whole
