"""The Lessons menu, and the commands that act on the lesson that is open."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.experiment.lesson.pages import Lesson
from linreg_gui.files.experiments.archive import save_scene
from linreg_gui.files.experiments.suffix import SUFFIX
from linreg_gui.files.lessons import BundledLesson, lessons
from linreg_gui.ui.actions import Actions, on_trigger
from linreg_gui.ui.dialogs.asking import Answers, ask, bring_forward
from linreg_gui.ui.dialogs.paths import ask_where_to_save, name_after
from linreg_gui.ui.file_commands import FileCommands
from linreg_gui.ui.text import as_caption
from linreg_gui.workspace.document import Origin
from linreg_gui.workspace.formulas import typeset_ahead
from linreg_gui.workspace.lesson_edits import LessonEdits
from linreg_gui.workspace.lesson_pages import LessonPages
from linreg_gui.workspace.lesson_progress import LessonProgress
from linreg_gui.workspace.opening import Opened
from linreg_gui.workspace.player import Player
from linreg_gui.workspace.preferences import Preferences
from linreg_gui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from linreg_gui.ui.teaching.editor import LessonEditor
    from linreg_gui.ui.teaching.lesson_panel import LessonPanel
    from linreg_gui.workspace.answering import Answering


class LessonCommands(QObject):
    """The panel and the editor are made when they are first needed, which keeps launch quick."""

    web_page_wanted = Signal()

    def __init__(
        self,
        window: QWidget,
        actions: Actions,
        workspace: Workspace,
        player: Player,
        files: FileCommands,
    ) -> None:
        super().__init__(window)
        self._window, self._actions, self._workspace = window, actions, workspace
        self._files = files
        self._progress = LessonProgress(Preferences())
        self._pages = LessonPages(workspace, player, self._progress)
        self._edits, self._editing = LessonEdits(workspace, self._pages), False
        self._on_lesson: dict[str, Callable[[Lesson], object]] = {
            "next_page": partial(self._turn, 1),
            "previous_page": partial(self._turn, -1),
            "answer": lambda _: self.panel.question.take_focus(),
            "restart_page": lambda lesson: self._go_to(lesson.current),
            "restart_lesson": self._start_again,
            "hand_out": lambda _: self._with_page_settled(self._hand_out),
            "lesson_as_page": lambda _: self._with_page_settled(
                lambda _: self.web_page_wanted.emit()
            ),
            "leave_lesson": lambda _: files.saving.once_safe(self._pages.leave),
        }
        actions.bind(**{name: partial(self._use, name) for name in self._on_lesson})
        actions.bind(edit_lesson=self._edit)
        for lesson in lessons():
            on_trigger(actions.menus["lessons"].addAction(""), partial(self._open, lesson))
        self._pages.progressed.connect(self._list_lessons)
        actions.menus["lessons"].aboutToShow.connect(self._list_lessons)
        workspace.edited.connect(self._update)
        self._list_lessons()
        self._update()

    @cached_property
    def panel(self) -> "LessonPanel":
        from linreg_gui.ui.teaching.lesson_panel import LessonPanel

        return LessonPanel(self._workspace, self._answering, self._actions)

    @cached_property
    def _answering(self) -> "Answering":
        from linreg_gui.workspace.answering import Answering

        return Answering(self._workspace, self._pages)

    @cached_property
    def _editor(self) -> "LessonEditor":
        from linreg_gui.ui.teaching.editor import LessonEditor

        editor = LessonEditor(self._window, self._workspace, self._edits, self._actions)
        editor.page_chosen.connect(self._go_to)
        editor.preview_wanted.connect(partial(self._with_page_settled, self._preview))
        editor.toggled.connect(self._set_editing)
        return editor

    def _edit(self) -> None:
        try:
            if self._pages.lesson is None:
                self._edits.begin()
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        if (lecturing := self._actions["present"]).isChecked():
            lecturing.trigger()  # Setting up a scene needs the sidebar.
        bring_forward(self._editor)

    def _set_editing(self, editing: bool) -> None:
        """An author who sets up a scene is not trying for its goal, and may open other data."""
        self._editing, self._answering.watches_goals = editing, not editing
        self._files.open_instead = self._take_into_lesson if editing else None

    def _take_into_lesson(self, opened: Opened) -> None:
        def take() -> None:
            self._edits.take_scene(opened)
            self._workspace.announced.emit("The lesson is still open. Make a page of this scene.")

        def keep() -> None:
            self._edits.use_scene()
            take()

        self._ask_if(self._pages.data_changed, keep, take)

    def _preview(self, lesson: Lesson) -> None:
        self._editor.close()
        self._pages.show(lesson.with_answers([None] * len(lesson.pages)))
        self._window.activateWindow()

    def _use(self, name: str) -> None:
        if lesson := self._pages.lesson:
            self._on_lesson[name](lesson)

    def _update(self) -> None:
        is_open = self._pages.lesson is not None
        for name in self._on_lesson:
            self._actions[name].setVisible(is_open)
        self._actions["edit_lesson"].setText("Edit the &Lesson…" if is_open else "Write a &Lesson…")

    def _list_lessons(self) -> None:
        entries = zip(self._actions.menus["lessons"].actions(), lessons(), strict=True)
        for number, (action, lesson) in enumerate(entries, 1):
            name = as_caption(f"{number}. {lesson.title}")
            action.setText(f"{name}\t{self._progress.summary(lesson.key)}".rstrip())

    def _open(self, bundled: BundledLesson) -> None:
        def read(progress: Progress) -> Lesson:
            typeset_ahead(bundled.scene().experiment, progress)
            return bundled.read()

        def show(lesson: Lesson) -> None:
            scene = self._progress.resumed(lesson).scene()
            self._files.show(Opened(scene, Origin(scene.experiment)))

        self._files.read("the lesson", read, show)

    def _turn(self, by: int, lesson: Lesson) -> None:
        if 0 <= lesson.current + by < len(lesson.pages):
            self._go_to(lesson.current + by)

    def _go_to(self, index: int) -> None:
        self._with_page_settled(lambda lesson: self._pages.show(lesson.turned_to(index)))

    def _start_again(self, _: Lesson) -> None:
        self._with_page_settled(self._pages.start_again)

    def _with_page_settled(self, proceed: Callable[[Lesson], None]) -> None:
        """Go on at once unless the window holds work that the page does not; otherwise ask."""
        pages = self._pages
        self._files.saving.update_unsaved()
        if (lesson := pages.lesson) is None:
            return

        def keep() -> None:
            self._edits.use_scene()
            proceed(self._edits.lesson)

        changed = pages.experiment_changed if self._editing else pages.data_changed
        self._ask_if(changed, keep, partial(proceed, lesson))

    def _ask_if(self, changed: bool, keep: Callable[[], None], go_on: Callable[[], None]) -> None:
        if not changed:
            go_on()
            return
        answers: Answers = {"Keep in the page": keep, "Discard": go_on, "Cancel": None}
        parent, what = (self._editor, "scene") if self._editing else (self._window, "data")
        detail = "Keeping them changes the lesson. If you discard them, Undo brings them back."
        ask(parent, f"Keep your changes to this page's {what}?", detail, answers)

    def _hand_out(self, lesson: Lesson) -> None:
        name = name_after(lesson.title, f"-to-hand-out{SUFFIX}")
        ask_where_to_save(self._window, "Hand Out the Lesson", "Experiments", name, self._write)

    def _write(self, path: Path) -> None:
        workspace = self._workspace
        if (lesson := self._pages.lesson) is None:
            return
        news = f"Saved “{path.name}”, which opens at its first page and holds no tries."
        job = workspace.jobs.start(
            f"Saving {path.name}",
            partial(_save_for_students, lesson, path, workspace.document.files),
            lambda _: workspace.announced.emit(news),
        )
        job.writes = True


def _save_for_students(lesson: Lesson, path: Path, protect: list[Path], progress: Progress) -> None:
    from linreg_gui.experiment.lesson.marking import solve

    for number, page in enumerate(lesson.pages, 1):
        try:
            if page.question:
                solve(page, progress=progress)
        except InputError as error:
            raise InputError(f"Not saved, because of page {number}. {error}") from None
    save_scene(replace(lesson.unanswered(), key="").scene(), path, progress, protect=protect)
