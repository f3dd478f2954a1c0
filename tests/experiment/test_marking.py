"""Questions are marked against independent answers, and goals cannot be met by other means."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.data.table import Column, Table
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.lesson.freedoms import FREEDOMS
from linreg_gui.experiment.lesson.marking import mark, options_for, solve
from linreg_gui.experiment.lesson.pages import Answer, Lesson, LessonPage
from linreg_gui.experiment.lesson.quantities import Measure
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number, Option
from linreg_gui.experiment.view import Scene, View
from linreg_gui.model.settings import Model
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.settings import Run
from tests.textbook import Textbook

X = np.linspace(0, 4, 12)
Y = 3 + 2 * X + np.sin(7 * X)
BOOK = Textbook(X, Y)
PATH = BOOK.descend(0.1, 30)
BEST = np.linalg.lstsq(BOOK.design, Y)[0]
G = BOOK.gradient(PATH[0])


def table(y=Y):
    return Table("t", (Column("x", X), Column("y", y)))


START = Experiment(table(), runs=(Run(alpha=0.1, steps=30),))
THREE = START.adding([Run(alpha=0.9, steps=30), Run(alpha=2.5, steps=30)])
QUICK = Goal("?", measure=Measure("steps"), value=60)


def page(question, experiment=START):
    return LessonPage(Scene(experiment), question=question)


def number(measure, experiment=START):
    return solve(page(Number("?", measure=measure), experiment)).value


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        (Measure("cost"), BOOK.cost(PATH[30])),
        (Measure("cost", step=0), BOOK.cost(PATH[0])),
        (Measure("cost", step=3, exact=True), BOOK.cost(BEST)),
        (Measure("excess", step=3), BOOK.cost(PATH[3]) - BOOK.cost(BEST)),
        (Measure("parameter", step=2, parameter=1), PATH[2, 1]),
        (Measure("coefficient", exact=True), np.polyfit(X, Y, 1)[1]),
        (Measure("coefficient", step=5, parameter=1), PATH[5, 1] / X.std(ddof=1)),
        (Measure("gradient", step=4, parameter=1), BOOK.gradient(PATH[4])[1]),
        (Measure("gradient"), BOOK.gradient(PATH[30])[0]),
        (Measure("rate"), 0.1),
        (Measure("limit"), 2 / np.linalg.eigvalsh(BOOK.hessian())[-1]),
        (Measure("rss", step=1), 24 * BOOK.cost(PATH[1])),
        (Measure("rmse", exact=True), np.sqrt(2 * BOOK.cost(BEST))),
        (Measure("zeros", step=0), 1),
    ],
)
def test_a_quantity_is_the_textbooks(measure, expected):
    assert number(measure) == pytest.approx(expected)


def test_line_search_has_the_rate_that_it_found():
    found = number(Measure("rate", step=0), START.with_method(0, "line-search"))
    assert found == pytest.approx(G @ G / (G @ BOOK.hessian() @ G))


def test_steps_to_converge_do_not_depend_on_where_the_run_is_stopped():
    steps = int(number(Measure("steps")))
    errors = np.abs(BOOK.descend(0.1, steps) / BEST - 1).max(axis=1)
    assert errors[-1] < 1e-6 < errors[steps - 40]


@pytest.mark.parametrize(
    ("measure", "text"),
    [
        (Measure("status"), "It has not arrived yet"),
        (Measure("status", run=1), "It converges"),
        (Measure("status", run=2), "It diverges"),
        (Measure("fastest"), "α 0.9"),
        (Measure("lowest_cost", step=1), "α 0.9"),
    ],
)
def test_a_choices_right_option_is_computed(measure, text):
    options = tuple(options_for(measure, Scene(THREE)))
    asked = page(Choice("?", measure=measure, options=options), THREE)
    assert [o.text for i, o in enumerate(options) if mark(asked, i).right] == [text]


def test_a_logs_fault_is_found_by_the_check():
    uphill = Log(np.arange(9), BOOK.descend(-0.1, 8))
    logged = START.with_runs([Run(alpha=0.1, log=uphill)])
    options = tuple(options_for(Measure("fault"), Scene(logged)))
    question = Choice("?", measure=Measure("fault"), options=options)
    assert solve(page(question, logged)).text == "It adds the gradient"


@pytest.mark.parametrize(
    ("right", "typed"),
    [
        *((1250, t) for t in ("1250", " 1,250 ", "1.250", "1 250", "1'250", "1.25e3", "1.25×10^3")),
        *((-0.25, t) for t in ("-0.25", "−.25", "-0,25", "-1/4", "-25%", "- 0.254")),
        *((1.25, t) for t in ("1,250", "+1.25", "5/4")),
        *((12345.6, t) for t in ("12,345.6", "12.345,6")),
        (0, "0"),
    ],
)
def test_a_number_is_read_as_people_type_it(right, typed):
    assert mark(page(Number("?", right=right)), typed).right


@pytest.mark.parametrize(
    ("typed", "remark"), [("102.1", "Too high."), ("97.9", "Too low."), ("-100", "Check the sign.")]
)
def test_a_wrong_number_is_told_which_way(typed, remark):
    marking = mark(page(Number("?", right=100)), typed)
    assert (marking.right, marking.given, marking.remark) == (False, typed, remark)
    assert mark(page(Number("?", right=100, margin=200)), typed).right


@pytest.mark.parametrize("typed", ["", "ten", "nan", "inf", "1/0", "1e999", "1..2", "9" * 200])
def test_what_is_no_number_is_no_try(typed):
    with pytest.raises(InputError, match="not a number"):
        mark(page(Number("?", right=1)), typed)


def test_a_goal_is_judged_on_the_windows_selected_run():
    slow, quick, wild = (mark(page(QUICK), Scene(THREE, View(selected=i))) for i in range(3))
    assert (slow.right, quick.right, wild.right) == (False, True, False)
    assert int(slow.given) > 60 > int(quick.given) and "diverges" in wild.remark


FAST = START.with_run(0, alpha=0.9)


@pytest.mark.parametrize(
    ("window", "freedom"),
    [
        (FAST.with_run(0, start=tuple(BEST)), "start"),
        (START.with_run(0, alpha=None), "automatic"),
        (START.with_method(0, "newton"), "method"),
        (replace(FAST, table=table(Y / 2)), "data"),
        (replace(FAST, table=replace(FAST.table, left_out=(0,))), "data"),
        (FAST.with_model(loss="huber", delta=100), "loss"),
        (START.with_run(0, alpha=0.45).with_model(cost="mse"), "loss"),
        (FAST.with_model(l2=0.1), "ridge"),
        (FAST.with_model(scale="zscore-pop"), "scaling"),
        (FAST.with_model(holdout=0.3), "holdout"),
    ],
)
def test_a_goal_allows_only_the_changes_that_it_names(window, freedom):
    with pytest.raises(InputError, match=f"without changing {FREEDOMS[freedom].label};"):
        mark(page(QUICK), Scene(window))
    assert mark(page(replace(QUICK, free=("alpha", freedom))), Scene(window)).right


def test_a_change_that_changes_nothing_is_allowed():
    same = replace(FAST, table=table(), notation="bw").with_model(target="y", features=("x",))
    same = same.with_run(0, start=(0, 0), momentum=0.5, decay="none", steps=3)
    assert mark(page(QUICK), Scene(same)).right


def test_every_setting_but_a_runs_length_belongs_to_a_freedom():
    covered = {name for freedom in FREEDOMS.values() for name in freedom.settings}
    assert {*Model.declared(), *Run.declared()} - covered == {
        "steps",
        "epochs",
        "stop",
        "tolerance",
    }


def test_a_goal_for_the_exact_fit_heeds_no_run():
    goal = Goal("?", measure=Measure("zeros", exact=True), relation="is", value=1, free=("lasso",))
    for window in (FAST, START.with_runs([])):
        assert mark(page(goal), Scene(window.with_model(l1=9))).right
        assert not mark(page(goal), Scene(window.with_model(l1=0.1))).right


def test_a_goal_at_a_step_is_not_met_by_stopping_at_a_lucky_one():
    goal = Goal("?", measure=Measure("excess", step=30), value=0.01)
    with pytest.raises(InputError, match="stops before step 30"):
        mark(page(goal), Scene(FAST.with_run(0, steps=3)))
    assert mark(page(goal), Scene(FAST.with_run(0, steps=None))).right


def test_by_hand_means_before_any_step():
    asked = page(Goal("?", measure=Measure("cost", step=0), value=1, free=("start",)))
    assert not mark(asked, Scene(START.with_run(0, steps=999), View(step=999))).right
    assert mark(asked, Scene(START.with_start(0, tuple(BEST + 0.1)))).right


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (Number("?", measure=Measure("cost", run=3)), "no run 4"),
        (Number("?", measure=Measure("parameter", parameter=2)), "only 2 parameters"),
        (Number("?", measure=Measure("holdout_rmse")), "held out"),
        (Number("?", measure=Measure("steps", run=2)), "diverges"),
        (replace(QUICK, value=1000), "meets this goal as it starts"),
        (replace(QUICK, measure=Measure("parameter", parameter=2)), "only 2 parameters"),
        (
            Choice("?", "", "", Measure("lowest_cost", step=0), (Option("a", 0), Option("b", 1))),
            "No one run",
        ),
        (
            Choice("?", "", "", Measure("fastest"), (Option("a", 0), Option("c", 2))),
            "“Run 2”; add that option",
        ),
    ],
)
def test_a_question_with_no_answer_on_its_page_says_why(question, message):
    with pytest.raises(InputError, match=message):
        solve(page(question, THREE))


def test_marking_can_be_cancelled():
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        mark(page(QUICK), Scene(FAST), progress=cancel)


def test_tries_are_counted_until_one_is_right_and_a_try_reveals_a_prediction():
    lesson = Lesson("L", (page(None).asking(Number("?", right=1)), page(QUICK)))
    assert lesson.scene().view.hide_answers
    lesson = lesson.with_try(0, "3", False)
    assert not lesson.scene().view.hide_answers
    lesson = lesson.with_try(0, "1", True).with_try(0, "7", False).with_shown(0)
    assert lesson.answers == (Answer("3", "1", 2, True), None) and lesson.score == (1, 2)
    assert lesson.with_shown(1).with_try(1, "9", True).score == (1, 2)


def test_answers_move_with_their_pages_and_end_with_their_questions():
    pages = page(Number("?", right=1)), page(QUICK)
    lesson = Lesson("L", pages, key="k").with_try(0, "1", True)
    moved = lesson.keeping([1, 0])
    assert (moved.current, moved.key, moved.answers) == (1, "", lesson.answers[::-1])
    assert lesson.with_page(0, replace(lesson.page, words="new")).score == (1, 2)
    assert lesson.with_page(0, replace(lesson.page, scene=Scene(FAST))).score == (0, 2)
    assert lesson.with_page(0, lesson.page.asking(Number("?", right=2))).score == (0, 2)
