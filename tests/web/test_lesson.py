"""A lesson, taken in a real browser."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.typed import readings_of
from linreg_gui.experiment.lesson.marking import mark
from linreg_gui.experiment.lesson.pages import Answer, Lesson, LessonPage
from linreg_gui.experiment.lesson.quantities import Measure
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number, Option
from linreg_gui.files.web import document
from linreg_gui.files.web.detail import Detail
from linreg_gui.optimize.settings import Run
from tests.textbook import Textbook
from tests.web.reader import unpacked
from tests.web.scenes import X, Y, scene

BOOK = Textbook(X, Y, scale="none")
LIMIT = 2 / np.linalg.eigvalsh(BOOK.hessian())[-1]
ENDINGS = Option("It converges", "converged"), Option("It diverges", "diverged")
SLOW = scene(Run(alpha=0.01, steps=40), filling="curve")
PAGES = (
    LessonPage(
        scene(Run(alpha=1.02 * LIMIT, steps=400), hide_answers=True),
        "Guess",
        r"Each step is $\theta - \alpha g$.",
        Choice("How will it end?", "Look up.", "Too far.", Measure("status"), ENDINGS),
        Answer("It converges", "the instructor's own", 2),
    ),
    LessonPage(SLOW, "Limit", "", Number("The limit?", measure=Measure("limit"))),
    LessonPage(SLOW, "Tune", "", Goal("Below 30.", measure=Measure("cost"), value=30)),
    LessonPage(
        SLOW, "Edit", "", Goal("Below 1.", "", "Move it.", Measure("cost"), value=1, free=("data",))
    ),
)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lesson.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document, "LESSON", Detail(3000, 3, 30, 10))
        document.save_web_page(Lesson("Rates", PAGES, current=2).scene(), path)
    return path


def test_no_stored_answer_is_in_the_file(lesson):
    text = unpacked(lesson.read_text("utf-8"))
    assert "How will it end?" in text and "instructor" not in text


def test_the_outcome_is_hidden_until_it_is_revealed_or_the_run_gets_there(visit, lesson):
    reader = visit(lesson)
    hidden = reader.pictures()
    assert "Hidden" in reader.text(".sentence") and reader.table("Parameters")["Cost J"][1] == "?"
    assert reader.page.locator(".slider").is_hidden()
    reader.press("ArrowRight", "ArrowRight")
    assert "diverge" not in reader.text(".readouts").lower()
    reader.press("End")
    assert "Diverged" in reader.text(".sentence")
    reader.press("Home")
    assert reader.pictures() == hidden
    reader.click("Reveal")
    assert "Diverged" in reader.text(".sentence") and reader.pictures()[1] != hidden[1]
    reader.click("Hand in…")
    assert "Not answered\n  Saw the outcome before answering" in reader.page.input_value("textarea")


@pytest.mark.parametrize(("key", "seen"), [("ArrowRight", False), ("End", True)])
def test_playing_a_run_to_its_end_is_handed_in_as_a_reveal_is(visit, lesson, key, seen):
    reader = visit(lesson)
    reader.press(key, "Home", "2", "End")
    reader.click("Hand in…")
    report = reader.page.input_value("textarea")
    assert "Right at try 1" in report and ("Saw the outcome" in report) == seen


def test_a_page_can_hold_its_answers_back_until_the_try_is_right(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "LESSON", Detail(3000, 3, 30, 10))
    page = PAGES[0].asking(replace(PAGES[0].question, reveals="closed"))
    document.save_web_page(Lesson("Rates", (page,)).scene(), path := tmp_path / "lesson.html")
    reader = visit(path)
    reader.click("It converges")
    assert "Hidden" in reader.text(".sentence")
    reader.press("2")
    assert "Diverged" in reader.text(".sentence")


def test_a_student_answers_comes_back_and_hands_in(visit, lesson):
    reader = visit(lesson)
    assert reader.page.locator(".card .formula svg").count() == 1
    reader.click("It converges")
    assert reader.text(".reply").split("\n\n") == ["✗ Not that one.", "Look up."]
    assert "Diverged" in reader.text(".sentence")
    reader.press("2")
    assert reader.text(".reply").split("\n\n") == ["✓ Right.", "Too far."]

    reader.turn(2)
    for typed, reply in (("big", "not a number"), ("1/2", "Too high"), (f"{LIMIT:.3f}", "✓")):
        reader.type(".number input", typed)
        assert reply in reader.text(".result")

    reader.turn(3)
    reader.page.get_by_label("Learning rate α").focus()
    while "✓" not in reader.text(".result"):
        reader.press("ArrowRight")
        rate = float(reader.text(".slider output"))
        assert ("✓" in reader.text(".result")) == (BOOK.cost(BOOK.descend(rate, 40)[-1]) < 30)

    reader.turn(4)
    assert "changing the data more freely" in reader.text(".result")
    reader.click("Show me")
    reader.page.goto("about:blank")
    reader.page.goto(reader.url)
    assert reader.text(".reply") == "Move it."
    reader.click("Hand in…")
    reader.page.get_by_label("Your name").fill("A <b>")
    with reader.page.expect_download() as saving:
        reader.page.get_by_text("Save as a file").click()
    report = saving.value.path().read_text("utf-8")
    assert "Name: A <b>\n3 of 4 questions right, 0 at the first try" in report
    assert "Right at try 2: It diverges\n  First try: It converges" in report


def test_typed_numbers_are_read_as_the_window_reads_them(visit, saved):
    question = Number("How many?", right=1249, tolerance=0)
    page = LessonPage(scene(Run(method="line-search", steps=1)), question=question)
    reader = visit(saved(Lesson("Numbers", (page,)).scene()))
    for typed in ("1,250", "1.250,0", "1 250", "1,25", "2500/2", "1.25×10^3", "125000%", "−1e3"):
        reader.type(".number input", typed)
        assert reader.text(".result") == f"✗ Not {typed}. {mark(page, typed).remark}"
    for typed in ("1/0", "0x4E2", "1/2/3"):
        reader.type(".number input", typed)
        assert "not a number" in reader.text(".result") and not readings_of(typed)


def test_two_handles_place_a_line_while_the_exact_one_stays_hidden(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "LESSON", Detail(100, 2, 2, 10))
    goal = Goal("By hand.", measure=Measure("cost", step=0), value=20, free=("start",))
    page = LessonPage(scene(filling="curve", hide_answers=True), question=goal)
    document.save_web_page(Lesson("Lines", (page,)).scene(), path := tmp_path / "lesson.html")
    reader = visit(path)
    for name in ("θ₀", "θ₁"):
        assert "✓" not in reader.text(".result") and reader.table("Parameters")["R²"][1] == "?"
        reader.page.get_by_label(name).fill("7")
        theta = np.array(reader.page.locator("output").all_inner_texts(), float)
        assert reader.numbers() == pytest.approx([*theta, BOOK.cost(theta)], rel=1e-6)
    assert ("✓" in reader.text(".result")) == (BOOK.cost(theta) < 20)
