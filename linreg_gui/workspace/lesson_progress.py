"""The place and the answers in each bundled lesson, remembered between launches."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.lesson.pages import Answer, Lesson
from linreg_gui.workspace.preferences import Preferences


def furthest(*answers: Answer | None) -> Answer | None:
    """Of two records of one question, the one that includes the other."""
    return max(filter(None, answers), key=lambda a: (a.closed, a.tries), default=None)


class LessonProgress:
    """Answers are kept under their questions, so a lesson that is revised keeps what still fits."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def resumed(self, lesson: Lesson) -> Lesson:
        page = self._stored(lesson.key).get("page")
        return self._answered(lesson).turned_to(page if isinstance(page, int) else 0)

    def remember(self, lesson: Lesson) -> None:
        """Add to what is remembered, which another window may have added to as well."""
        lesson = self._answered(lesson)
        asked = [(page, page.question) for page in lesson.pages if page.question]
        answers = {page.title + q.prompt: asdict(page.answer) for page, q in asked if page.answer}
        ended = lesson.current == len(lesson.pages) - 1
        finished = all(page.answer and page.answer.closed for page, _ in asked)
        stored = self._stored(lesson.key)
        record = {
            "page": lesson.current,
            "pages": len(lesson.pages),
            "finished": finished and bool(asked or ended or stored.get("finished")),
            "answers": answers,
        }
        if record != stored:
            self._preferences.remember(f"lessons/{lesson.key}", json.dumps(record))

    def forget(self, key: str) -> None:
        self._preferences.remember(f"lessons/{key}", "")

    def summary(self, key: str) -> str:
        """A tick, the page that was reached, or nothing."""
        stored = self._stored(key)
        page, pages = stored.get("page"), stored.get("pages")
        if stored.get("finished"):
            return "✓"
        begun = isinstance(page, int) and (page or stored.get("answers"))
        return f"page {page + 1} of {pages}" if begun and isinstance(page, int) else ""

    def _answered(self, lesson: Lesson) -> Lesson:
        stored, answers = self._stored(lesson.key).get("answers"), list(lesson.answers)
        for index, page in enumerate(lesson.pages):
            if page.question and isinstance(stored, dict):
                with suppress(KeyError, TypeError, InputError):
                    earlier = Answer(**stored[page.title + page.question.prompt])
                    answers[index] = furthest(page.answer, earlier)
        return lesson.with_answers(answers)

    def _stored(self, key: str) -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(stored := json.loads(self._preferences.text(f"lessons/{key}", "")), dict):
                return stored
        return {}
