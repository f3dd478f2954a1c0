"""What an author can do to the lesson. A change that is refused raises `InputError`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.lesson.questions import Question
from linreg_gui.experiment.view import Scene
from linreg_gui.workspace.lesson_pages import LessonPages
from linreg_gui.workspace.opening import Opened
from linreg_gui.workspace.workspace import Workspace


class LessonEdits:
    def __init__(self, workspace: Workspace, pages: LessonPages) -> None:
        self._workspace, self._pages = workspace, pages
        self._typed: object = None

    @property
    def lesson(self) -> Lesson:
        assert self._pages.lesson
        return self._pages.lesson

    @property
    def scene_changed(self) -> bool:
        """Whether the window's experiment, or its view, is no longer the page's."""
        workspace, view = self._workspace, self.lesson.page.scene.view
        # A page may ask for a step beyond the end.
        step = view.step if workspace.view.step == view.step else workspace.cursor
        shown = replace(workspace.scene.view, hide_answers=view.hide_answers, step=step)
        return self._pages.experiment_changed or shown != view

    def begin(self) -> None:
        """Make the scene the first page of a lesson, and its note that page's words."""
        scene = self._workspace.scene
        page = LessonPage(scene, words=scene.experiment.note)
        lesson = Lesson("A lesson", (page,))
        self._workspace.edit(lambda experiment: replace(experiment, lesson=lesson, note=""))

    def take_scene(self, opened: Opened) -> None:
        """Show another experiment in the lesson, for a page to be made of."""
        workspace, scene = self._workspace, opened.scene
        experiment = replace(scene.experiment, lesson=self.lesson, note=workspace.experiment.note)
        workspace.load(Scene(experiment, scene.view), workspace.document.origin, opened.problem)

    def name(self, title: str) -> None:
        self._change(self.lesson.with_title(title), typing="lesson")

    def write(self, name: str, text: str) -> None:
        """Set the page's title or its words."""
        texts: dict[str, Any] = {name: text}
        self._change_page(lambda page: replace(page, **texts), typing=name)

    def ask(self, question: Question | None, typing: object = None) -> None:
        self._change_page(lambda page: page.asking(question), typing)

    def hide_answers(self, hide: bool) -> None:
        scene = self.lesson.page.scene
        hidden = replace(scene, view=replace(scene.view, hide_answers=hide))
        self._change_page(lambda page: replace(page, scene=hidden))

    def use_scene(self) -> None:
        self._change_page(self._pages.with_the_scene)

    def add_page(self) -> None:
        scene = self._workspace.scene
        page = LessonPage(replace(scene, view=replace(scene.view, hide_answers=False)))
        self._pages.show(self.lesson.adding(page))

    def move_page(self, by: int) -> None:
        lesson = self.lesson
        order = list(range(len(lesson.pages)))
        order.insert(max(lesson.current + by, 0), order.pop(lesson.current))
        self._change(lesson.keeping(order))

    def delete_page(self) -> None:
        lesson = self.lesson
        self._pages.show(lesson.keeping(i for i in range(len(lesson.pages)) if i != lesson.current))

    def _change_page(
        self, change: Callable[[LessonPage], LessonPage], typing: object = None
    ) -> None:
        before = self.lesson.page
        self._change(self.lesson.with_page(self.lesson.current, change(before)), typing)
        if (hides := self.lesson.page.hides_answers) != before.hides_answers:
            self._workspace.look(hide_answers=hides)

    def _change(self, lesson: Lesson, typing: object = None) -> None:
        """Keys that follow one another in one box, which `typing` names, are one undo step."""
        workspace = self._workspace
        amend = typing is not None and self._typed == (typing, workspace.document.version)
        workspace.edit(lambda experiment: replace(experiment, lesson=lesson), amend=amend)
        self._typed = typing, workspace.document.version
