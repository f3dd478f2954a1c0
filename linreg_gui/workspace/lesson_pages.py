"""Moving about in the lesson that is open, and what undo does to it."""

from dataclasses import fields, replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.experiment.lesson.questions import Goal
from linreg_gui.experiment.view import Scene, View
from linreg_gui.workspace.document import Origin, Version
from linreg_gui.workspace.lesson_progress import LessonProgress, furthest
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.workspace import Workspace


def bare(experiment: Experiment) -> Experiment:
    """Without its lesson and its note, as a page holds it."""
    return replace(experiment, lesson=None, note="")


class LessonPages(QObject):
    """A turn of the page is an undo step, which brings back the view too. No answer is undone."""

    progressed = Signal()
    """What is remembered of a bundled lesson may have changed."""

    def __init__(self, workspace: Workspace, player: Player, progress: LessonProgress) -> None:
        super().__init__(workspace)
        self._workspace, self._player, self._progress = workspace, player, progress
        self._version = workspace.document.version
        self._views: WeakKeyDictionary[Version, View] = WeakKeyDictionary()
        self._note_view()
        workspace.edited.connect(self._follow)
        workspace.looked.connect(self._note_view)

    @property
    def lesson(self) -> Lesson | None:
        return self._workspace.experiment.lesson

    @property
    def experiment_changed(self) -> bool:
        """Whether the window's data, model or runs are no longer the page's."""
        lesson = self.lesson
        return bool(lesson and bare(self._workspace.experiment) != lesson.page.scene.experiment)

    @property
    def data_changed(self) -> bool:
        """Whether cells have been entered that the page neither holds nor asks for."""
        if (lesson := self.lesson) is None:
            return False
        page, table = lesson.page, self._workspace.experiment.table
        asked = isinstance(page.question, Goal) and "data" in page.question.free
        held = any(table.columns == each.scene.experiment.table.columns for each in lesson.pages)
        return not (held or asked or page.scene.view.edit_points)

    def with_the_scene(self, page: LessonPage) -> LessonPage:
        """The page with the window's scene. Answers that it hid stay hidden."""
        scene = self._workspace.scene
        hides = scene.view.hide_answers or page.scene.view.hide_answers
        return replace(page, scene=replace(scene, view=replace(scene.view, hide_answers=hides)))

    def show(self, lesson: Lesson) -> None:
        """Show a lesson's page as it starts. The note stays, since it is the reader's own."""
        workspace, scene = self._workspace, lesson.scene()
        experiment = scene.experiment.with_note(workspace.experiment.note)
        self._player.pause()
        if experiment == workspace.experiment:
            self._look(scene.view)
        else:
            workspace.load(Scene(experiment, scene.view), workspace.document.origin)

    def start_again(self, lesson: Lesson) -> None:
        if self._is_remembered:
            self._progress.forget(lesson.key)
        self.show(lesson.unanswered())
        if any(lesson.answers):
            self._workspace.announced.emit("The answers are cleared. Undo brings them back.")

    def leave(self) -> None:
        """Keep the scene as an experiment of its own, so that saving spares the lesson's file."""
        workspace = self._workspace
        experiment = replace(workspace.experiment, lesson=None)
        view = replace(workspace.scene.view, hide_answers=False)
        workspace.load(Scene(experiment, view), Origin(experiment))

    def record(self, lesson: Lesson) -> None:
        """Take a lesson that differs only in its answers."""
        if lesson != self.lesson:
            document = self._workspace.document
            document.revise(replace(document.experiment, lesson=lesson))
            self._workspace.go_to(document.version)

    @property
    def _is_remembered(self) -> bool:
        """In a file the answers are the file's, and may be somebody else's."""
        return bool(self.lesson and self.lesson.key and not self._workspace.document.origin.file)

    def _follow(self) -> None:
        before, now = self._version, self._workspace.document.version
        self._version, left_with = now, self._views.get(now)
        if left_with and _place(before) != _place(now):
            self._player.pause()
            self._look(left_with)
        self._note_view()
        earlier, lesson = before.experiment.lesson, now.experiment.lesson
        if left_with and earlier and lesson and before.identity == now.identity:
            self.record(_with_answers_of(earlier, lesson))
        if self.lesson and self.lesson is not earlier and self._is_remembered:
            self._progress.remember(self.lesson)
            self.progressed.emit()

    def _note_view(self) -> None:
        self._views[self._version] = self._workspace.view

    def _look(self, view: View) -> None:
        self._workspace.look(**{field.name: getattr(view, field.name) for field in fields(view)})


def _place(version: Version) -> object:
    lesson = version.experiment.lesson
    return lesson and (version.identity, lesson.current, len(lesson.pages))


def _with_answers_of(other: Lesson, lesson: Lesson) -> Lesson:
    def posed(pages: Lesson) -> list[object]:
        return [(page.question, page.scene.experiment) for page in pages.pages]

    theirs = list(zip(posed(other), other.answers, strict=True))
    return lesson.with_answers(
        furthest(own, *(answer for asked, answer in theirs if asked == question))
        for question, own in zip(posed(lesson), lesson.answers, strict=True)
    )
