"""A lesson's words and questions for the page, with the answers that they are checked against."""

from typing import Any

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.basics.notation import listed
from linreg_gui.experiment.lesson.freedoms import FREEDOMS
from linreg_gui.experiment.lesson.marking import allowed_error, mark, solve
from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number
from linreg_gui.experiment.view import Scene
from linreg_gui.model.problem import Problem
from linreg_gui.typesetting.prose import split


def prose(text: str) -> list[Any]:
    """Plain text, and each formula as a drawing."""
    return [
        piece if isinstance(piece, str) else {"svg": piece.svg(), "display": piece.display}
        for piece in split(text)
    ]


def question_record(page: LessonPage, built: Problem, progress: Progress) -> dict[str, Any] | None:
    if (question := page.question) is None:
        return None
    right = solve(page, [built], progress)
    record: dict[str, Any] = {
        "kind": question.kind,
        "reveals": page.reveals,
        "text": " ".join(question.prompt.split()),
        "answer": right.text,
        **{name: prose(getattr(question, name)) for name in ("prompt", "hint", "explanation")},
    }
    if isinstance(question, Choice):
        record["options"] = [{"text": o.text, "prose": prose(o.text)} for o in question.options]
    elif isinstance(question, Number):
        record |= {"value": right.value, "allowed": allowed_error(question, float(right.value))}
    elif isinstance(question, Goal):
        record["changes"] = listed(
            [FREEDOMS[name].label for name in question.free] or ["the steps"]
        )
    return record


def goal_try(
    page: LessonPage, scene: Scene, built: Problem, progress: Progress
) -> dict[str, Any] | None:
    """How this scene would be marked; None if it is no try at the page's goal."""
    try:
        return vars(mark(page, scene, [built], progress))
    except InputError:
        return None
