"""Tell the author what the engine makes of the question, or why it cannot be asked."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.experiment.lesson.marking import solve
from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.questions import Goal, Number
from linreg_gui.model.problem import Problem
from linreg_gui.ui.layouts import column
from linreg_gui.ui.math_label import math_paragraph
from linreg_gui.ui.style import set_state
from linreg_gui.workspace.answering import built_problems
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.workspace import Workspace


class AnswerPreview(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._job: Job | None = None
        self._asked: object = None
        self._label = math_paragraph("right_answer")
        self.setLayout(column(self._label))

    def show_page(self, page: LessonPage) -> None:
        question = page.question and replace(page.question, prompt="?", hint="", explanation="")
        if (asked := (question, page.scene)) == self._asked:
            return
        self._asked = asked
        if self._job:
            self._job.cancel()
        self._say("Working out the answer…" if question else "", "")
        if question:
            work = partial(_describe, page, built_problems(self._workspace.frame))
            self._job = self._workspace.jobs.start("", work, self._say, self._warn)

    def _say(self, text: str, state: str = "right") -> None:
        self._label.setText(text)
        set_state(self._label, state)

    def _warn(self, error: InputError) -> None:
        self._say(str(error), "wrong")


def _describe(page: LessonPage, built: list[Problem], progress: Progress) -> str:
    question, text = page.question, solve(page, built, progress).text
    assert question
    said = f"Goal: {text}" if isinstance(question, Goal) else f"Right answer: {text}"
    measure = question.measure
    if isinstance(question, Number) or not (measure and measure.declaration.is_number):
        return said
    try:
        value = solve(page.asking(Number("?", measure=measure)), built, progress).text
    except InputError:
        return said  # A goal may start from a run that has no such number.
    return f"{said} (on this page it is {value})"
