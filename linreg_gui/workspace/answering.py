"""Answering the question on show. Tries are marked in the background, and a goal is watched."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.experiment.frame import Frame
from linreg_gui.experiment.lesson.marking import Marking, RightAnswer, mark, solve
from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.experiment.row_passes import has_many_rows
from linreg_gui.experiment.view import Scene
from linreg_gui.model.problem import Problem
from linreg_gui.workspace.jobs import Job
from linreg_gui.workspace.lesson_pages import LessonPages, bare
from linreg_gui.workspace.workspace import Workspace

Result = TypeVar("Result")


def built_problems(frame: Frame) -> list[Problem]:
    return [frame.problem, *(run.plan.problem for run in frame.runs)]


class Answering(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, pages: LessonPages) -> None:
        super().__init__(workspace)
        self._workspace, self._pages = workspace, pages
        self.remark = ""
        """A comment on the latest try, or why it could not be marked."""
        self.refusal = False
        """Whether the latest try could not be marked."""
        self.solution: RightAnswer | None = None
        """Known once the answer has been shown."""
        self.watches_goals = True
        self._job: Job | None = None
        self._posed: object = None
        self._watched: object = None
        self._hiding: object = None
        self._revealed: set[object] = set()
        """The questions whose hidden outcome the student has seen since their last try."""
        workspace.edited.connect(self._follow)
        workspace.looked.connect(self._note_reveal)
        workspace.framed.connect(self._note_outcome)
        workspace.framed.connect(self._watch)
        workspace.jobs.ended.connect(self._job_ended)
        self._follow()

    @property
    def checking(self) -> bool:
        return self._job is not None

    def give(self, given: int | str) -> None:
        """Try an option, by its index, or a typed number."""
        if (page := self._open_page) and page.predicts:
            self._start("Checking", partial(mark, page, given), self._marked)

    def show_answer(self) -> None:
        if self._open_page and (lesson := self._pages.lesson):
            self.remark = ""
            self._record(lesson.with_shown(lesson.current))

    @property
    def _open_page(self) -> LessonPage | None:
        """The page on show, if its question is still to be answered."""
        page = lesson.page if (lesson := self._pages.lesson) else None
        closed = page and page.answer and page.answer.closed
        return page if page and page.question and not closed else None

    def _follow(self) -> None:
        lesson = self._pages.lesson
        page = lesson.page if lesson else None
        shown = bool(page and page.answer and page.answer.shown)
        posed = lesson and (lesson.current, lesson.page.question, lesson.page.scene, shown)
        if posed != self._posed:
            self._posed, self.remark, self.solution = posed, "", None
            self.refusal, self._watched = False, self._attempt(dragging=False)
            self._stop()
            if page and shown and page.predicts:
                self._start("Checking", partial(solve, page), self._solved)
        self._hiding = self._asked if self._workspace.view.hide_answers else None
        self.changed.emit()

    @property
    def _asked(self) -> object:
        page = self._open_page
        return page and (self._workspace.document.origin.identity, page.question)

    def _note_reveal(self) -> None:
        page, hides = self._open_page, self._workspace.view.hide_answers
        turned_off = not hides and self._hiding == self._asked
        if turned_off and page and page.hides_answers and self.watches_goals:
            self._revealed.add(self._asked)
        self._hiding = self._asked if hides else None

    def _note_outcome(self, frame: Frame) -> None:
        """Playing a run to its end tells what Reveal does, which spoils only a prediction."""
        page = self._open_page
        if page and page.predicts and page.hides_answers and self.watches_goals:
            ended = (run for run in frame.visible if not run.cut)
            ticks = (frame.clock.tick_of(run.now.step, run.plan.batching) for run in ended)
            if any(tick > page.scene.view.step for tick in ticks):
                self._revealed.add(self._asked)

    def _attempt(self, dragging: bool) -> object:
        return bare(self._workspace.experiment), self._workspace.selected, dragging

    def _watch(self, frame: Frame) -> None:
        """Mark each new scene. In a drag that is only to say how near it is."""
        workspace, dragging = self._workspace, frame.request.dragging
        page = self._open_page
        if not (page and isinstance(page.question, Goal) and self.watches_goals):
            return
        if dragging and (self._job or has_many_rows(frame.problem)):
            return
        attempt = self._attempt(dragging)
        if attempt == self._watched or not (dragging or workspace.frame_is_fresh):
            return
        self._watched = attempt
        if self._pages.experiment_changed or workspace.selected != page.scene.view.selected:
            scene = Scene(bare(frame.experiment), workspace.view)
            done = self._say_how_near if dragging else self._marked
            self._start("", partial(mark, page, scene), done)
        else:
            self._stop()
            self._say("")

    def _start(
        self,
        title: str,
        work: Callable[[list[Problem], Progress], Result],
        done: Callable[[Result], None],
    ) -> None:
        self._stop()
        built = built_problems(self._workspace.frame)
        self._job = self._workspace.jobs.start(title, partial(work, built), done, self._refused)
        self.changed.emit()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _job_ended(self) -> None:
        if self._job and self._job not in self._workspace.jobs.running:
            self._job = None
            self.changed.emit()
            self._watch(self._workspace.frame)

    def _marked(self, marking: Marking) -> None:
        self.remark, self.refusal = marking.remark, False
        if lesson := self._pages.lesson:
            # A saved or recovered page may open with its answers on show.
            on_show = lesson.page.hides_answers and not self._workspace.view.hide_answers
            revealed = self._asked in self._revealed or (on_show and self.watches_goals)
            self._revealed.discard(self._asked)
            self._record(lesson.with_try(lesson.current, marking.given, marking.right, revealed))

    def _record(self, lesson: Lesson) -> None:
        self._pages.record(lesson)
        if lesson.page.scene.view.hide_answers and not lesson.page.hides_answers:
            self._workspace.look(hide_answers=False)

    def _say_how_near(self, marking: Marking) -> None:
        self._say(marking.remark)

    def _refused(self, error: InputError) -> None:
        self._say(str(error), refusal=True)

    def _solved(self, solution: RightAnswer) -> None:
        self.solution = solution

    def _say(self, remark: str, refusal: bool = False) -> None:
        self.remark, self.refusal = remark, refusal
        self.changed.emit()
