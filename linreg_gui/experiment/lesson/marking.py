"""Mark a try at a question. Each function is safe on any thread, and its `progress` cancels it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import listed, number
from linreg_gui.basics.typed import readings_of
from linreg_gui.experiment.comparisons import labels
from linreg_gui.experiment.lesson.freedoms import forbidden_changes
from linreg_gui.experiment.lesson.measuring import RunFailedError, Subject
from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.quantities import Measure, Value
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number, Option
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.view import Scene
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Marking:
    right: bool
    given: str
    """The try, as it is recorded."""
    remark: str = ""
    """A plain sentence on it, which does not give the answer away."""


@dataclass(frozen=True)
class RightAnswer:
    text: str
    """The right option, the number, or what the goal asks."""
    value: Value
    """The right option's index, the number, or the goal's value."""


def solve(
    page: LessonPage, built: Iterable[Problem] = (), progress: Progress = unwatched
) -> RightAnswer:
    """The right answer. `InputError` says why the question has none on its page, if so.

    Problems that are already `built` spare a pass over the rows.
    """
    question = page.question
    if isinstance(question, Goal):
        return _goal_in_words(question, _subject(page.scene, built, progress))
    assert isinstance(question, Choice | Number)
    value: Value = question.right or 0
    if question.measure:
        value = question.measure.take(_subject(page.scene, built, progress))
    if isinstance(question, Number):
        return RightAnswer(number(float(value)), value)
    index = _option_for(value, question) if question.measure else int(value)
    return RightAnswer(question.options[index].text, index)


def mark(
    page: LessonPage,
    given: int | str | Scene,
    built: Iterable[Problem] = (),
    progress: Progress = unwatched,
) -> Marking:
    """Mark an option's index, a typed number or, for a goal, the scene in the window.

    What is no try at all, such as a word for a number, raises `InputError`.
    """
    question = page.question
    if isinstance(question, Goal) and isinstance(given, Scene):
        return _mark_goal(question, page.scene, given, list(built), progress)
    if isinstance(question, Choice) and isinstance(given, int):
        return Marking(given == solve(page, built, progress).value, question.options[given].text)
    assert isinstance(question, Number) and isinstance(given, str)
    if not (readings := readings_of(given)):
        raise InputError("That is not a number; type one such as 12.5, −0.3 or 1/4.")
    right = float(solve(page, built, progress).value)
    nearest = min(readings, key=lambda reading: abs(reading - right))
    if abs(nearest - right) <= allowed_error(question, right):
        return Marking(True, given.strip())
    remark = "Too high." if nearest > right else "Too low."
    return Marking(False, given.strip(), "Check the sign." if nearest * right < 0 else remark)


def allowed_error(question: Number, right: float) -> float:
    return max((question.tolerance + _ROUNDING) * abs(right), question.margin)


def options_for(measure: Measure, scene: Scene, built: Iterable[Problem] = ()) -> list[Option]:
    """An option for each value that the measure can have on a scene; none for a number."""
    choices = measure.declaration.choices
    if "run" in measure.declaration.takes:
        return [Option(text, value) for value, text in choices.items()]
    names = labels(list(map(Plan, _subject(scene, built).problems, scene.experiment.runs)))
    return [Option(name, value) for name, value in zip(names, choices, strict=False)]


def _subject(scene: Scene, built: Iterable[Problem], progress: Progress = unwatched) -> Subject:
    experiment = scene.experiment
    problems = build_problems(experiment.table, experiment.models, built, progress)
    return Subject(experiment, problems, min(scene.view.selected, len(problems) - 1), progress)


def _option_for(value: Value, question: Choice) -> int:
    values = [option.value for option in question.options]
    if not isinstance(value, str):
        return min(range(len(values)), key=lambda index: abs(float(values[index] or 0) - value))
    if value not in values:
        assert question.measure
        raise InputError(f"The answer is “{question.measure.written(value)}”; add that option.")
    return values.index(value)


def _goal_in_words(goal: Goal, page: Subject) -> RightAnswer:
    assert goal.measure
    if _is_met(goal, _attempt(goal.measure, page)):
        raise InputError("The page meets this goal as it starts; change the goal or the scene.")
    value = goal.measure.written(goal.value, 6)
    relation = "" if goal.relation == "is" else f"{goal.relation} "
    return RightAnswer(f"{_named(goal.measure)}: {relation}{value}", goal.value)


def _mark_goal(
    goal: Goal, page: Scene, window: Scene, built: list[Problem], progress: Progress
) -> Marking:
    assert goal.measure
    found = _subject(window, built, progress)
    exact = goal.measure.in_effect().get("exact", False)
    asked = _subject(page, [*built, *found.problems], progress).at(goal.measure.run, exact=exact)
    if not exact and (not window.experiment.runs or found.run.log):
        raise InputError("This goal is for a run that the window computes; add or select one.")
    if changes := forbidden_changes(asked, found.at(exact=exact), goal.free):
        them = "it" if len(changes) == 1 else "them"
        raise InputError(
            f"This goal is to be met without changing {listed(changes)}; "
            f"put {them} back, or start the page again."
        )
    value = _attempt(replace(goal.measure, run=None), found)
    if isinstance(value, RunFailedError):
        return Marking(False, "none", str(value))
    written = goal.measure.written(value)
    said = written if isinstance(value, str) else f"{_named(goal.measure)}: {written}"
    return Marking(_is_met(goal, value), written, f"{said}.")


def _attempt(measure: Measure, subject: Subject) -> Value | RunFailedError:
    try:
        return measure.take(subject)
    except RunFailedError as error:
        return error


def _is_met(goal: Goal, value: Value | RunFailedError) -> bool:
    if not isinstance(value, float) or isinstance(goal.value, str):
        return value == goal.value
    if goal.relation == "is":
        return math.isclose(value, goal.value, rel_tol=1e-6)
    return value < goal.value if goal.relation == "below" else value > goal.value


def _named(measure: Measure) -> str:
    place = measure.in_effect()
    step = place.get("step")
    where = "" if step is None else f" at step {step:,}" if step else " at the start"
    return measure.declaration.label + (" (exact fit)" if place.get("exact") else where)
