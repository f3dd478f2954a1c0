"""Write a lesson beside the window, which shows the page as it is typed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QListWidget,
    QScrollArea,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.lesson.pages import MAX_PAGES, MAX_TITLE, LessonPage
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.keyboard import finish_typing
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.style import set_state
from linreg_gui.ui.teaching.answer_preview import AnswerPreview
from linreg_gui.ui.teaching.question_form import QuestionForm
from linreg_gui.ui.teaching.text_boxes import LineBox, TextBox
from linreg_gui.ui.text import plain_label
from linreg_gui.workspace.lesson_edits import LessonEdits
from linreg_gui.workspace.workspace import Workspace

_WORDS = "A blank line starts a paragraph. Write formulas in LaTeX, as $\\alpha$ or $$J(\\theta)$$."
_SAME_SCENE = "The window shows this page's scene."
_OTHER_SCENE = "The window's scene is no longer this page's. Students get the page's own."
_FOLD, _UNFOLD = "Set up a scene", "Unfold"
_ABOVE_THE_TRANSPORT = QPoint(4, 106)


class LessonEditor(QDialog):
    page_chosen = Signal(int)
    preview_wanted = Signal()
    toggled = Signal(bool)

    def __init__(
        self, window: QWidget, workspace: Workspace, edits: LessonEdits, actions: Actions
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Edit the Lesson")
        self.setObjectName("lesson_editor")
        self.addActions([actions[name] for name in ("undo", "redo", "save")])
        self._workspace, self._edits = workspace, edits
        self._identity = workspace.document.origin.identity
        self._faults: dict[object, str] = {}
        self._shown: object = None
        self._fault = plain_label(role="bad", wrap=True)
        self._fault.setObjectName("editor_fault")
        self._preview = AnswerPreview(workspace)
        self._scene = plain_label(role="muted", wrap=True)
        self._scene.setObjectName("scene_state")
        self._use_scene = button(
            "Use the window's scene", partial(self._take_scene, edits.use_scene)
        )
        self._add = button("Add the scene as a page", partial(self._take_scene, edits.add_page))
        self._fold = button(_FOLD, lambda: self._set_folded(not self._whole.isHidden()))
        self._fold.setToolTip("Fold the editor out of the way of the plots, or open it again")
        scene = row(self._fold, self._use_scene, self._add, None)
        page = column(self._page_tabs(), self._preview, self._fault, spacing=6)
        page.setStretch(0, 1)
        body = row(self._page_list(), page, spacing=12)
        body.setStretch(1, 1)
        preview = button("Preview as a student", partial(self._do, self.preview_wanted.emit))
        ways = {"Web page…": "lesson_as_page", "Hand out…": "hand_out", "Save": "save"}
        saving = [button(text, actions[name]) for text, name in ways.items()]
        self._whole, self._ends = QWidget(), QWidget()
        self._whole.setLayout(body)
        self._ends.setLayout(row(preview, None, *saving, button("Close", self.close)))
        parts = column(self._whole, self._scene, scene, self._ends, spacing=7, margins=(12, 10))
        parts.setStretch(0, 1)
        self.setLayout(parts)
        self._window, self._unfolded = window, QRect()
        self.resize(730, 600)
        # The page and the sidebar, on the left, stay in view.
        self.move(window.geometry().topRight() - QPoint(self.width() + 8, -24))
        workspace.edited.connect(self._draw)
        workspace.looked.connect(self._draw_scene)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._identity, self._shown = self._workspace.document.origin.identity, None
            self.toggled.emit(True)
            self._draw()
            self._name.selectAll()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._set_folded(False)
            self.toggled.emit(False)

    def done(self, result: int) -> None:
        if self._workspace.experiment.lesson:
            finish_typing()
        super().done(result)

    def _set_folded(self, folded: bool) -> None:
        """Folded, it is only the scene's buttons, over the spare room below the table of runs."""
        if folded == self._whole.isHidden():
            return
        finish_typing()
        if folded:
            self._unfolded = self.geometry()
        for part in (self._whole, self._ends):
            part.setVisible(not folded)
        self._fold.setText(_UNFOLD if folded else _FOLD)
        if layout := self.layout():
            layout.activate()
        strip = QRect(QPoint(), self.minimumSizeHint())
        strip.moveBottomRight(self._window.geometry().bottomRight() - _ABOVE_THE_TRANSPORT)
        self.setGeometry(strip if folded else self._unfolded)
        if folded:
            self._window.activateWindow()

    def _take_scene(self, edit: Callable[[], None]) -> None:
        self._do(edit)
        self._set_folded(False)

    def _page_list(self) -> QWidget:
        edits = self._edits
        self._name = LineBox("edit_lesson_title", "The lesson's title", MAX_TITLE)
        self._name.typed.connect(edits.name)
        self._list = QListWidget()
        self._list.setObjectName("page_list")
        self._list.setAccessibleName("Pages")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(self._choose_page)
        self._up = button("Up", partial(self._do, partial(edits.move_page, -1)))
        self._down = button("Down", partial(self._do, partial(edits.move_page, 1)))
        self._delete = button("Delete", partial(self._do, edits.delete_page))
        moves = row(self._up, self._down, self._delete, spacing=4)
        side = QWidget()
        named = plain_label("Lesson"), self._name, plain_label("Pages"), self._list
        side.setLayout(column(*named, moves))
        side.setFixedWidth(196)
        return side

    def _page_tabs(self) -> QTabWidget:
        self._title = LineBox("edit_title", "The page's title", MAX_TITLE)
        self._title.setPlaceholderText("The page's title")
        self._words = TextBox("edit_words", "The page's words", 6, _WORDS)
        for name, box in (("title", self._title), ("words", self._words)):
            box.typed.connect(partial(self._write, name))
        self._hide = QCheckBox("Hide the answers when the page opens")
        self._hide.setObjectName("page_hides")
        self._hide.clicked.connect(self._edits.hide_answers)
        words = QWidget()
        words.setLayout(column(self._title, self._words, self._hide, margins=(9, 9)))
        self._form = QuestionForm(self._workspace, self._edits)
        self._form.refused.connect(self._note_fault)
        question = QScrollArea(widgetResizable=True)
        question.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        question.setWidget(self._form)
        self.tabs = tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        tabs.tabBar().setAccessibleName("Parts of the page")
        tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for part, title in ((words, "Words"), (question, "Question")):
            tabs.addTab(part, title)
        for part in (words, self._form):
            part.setObjectName("page")
            part.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        return tabs

    def _draw(self) -> None:
        lesson, identity = (
            self._workspace.experiment.lesson,
            self._workspace.document.origin.identity,
        )
        if self.isHidden():
            return
        if lesson is None or identity != self._identity:
            self.hide()
            return
        page, count = lesson.page, len(lesson.pages)
        self._name.show_text(lesson.title)
        if (lesson.current, page.title, page.words) != self._shown:
            self._shown = lesson.current, page.title, page.words
            self._title.show_text(page.title)
            self._words.show_text(page.words)
            self._note_fault("words", "")
        self._hide.setChecked(page.scene.view.hide_answers)
        with QSignalBlocker(self._list):
            while self._list.count() > count:
                self._list.takeItem(count)
            self._list.addItems([""] * (count - self._list.count()))
            for index, each in enumerate(lesson.pages):
                self._list.item(index).setText(f"{index + 1}. {_heading(each)}")
            self._list.setCurrentRow(lesson.current)
        self._add.setEnabled(count < MAX_PAGES)
        self._up.setEnabled(lesson.current > 0)
        self._down.setEnabled(lesson.current < count - 1)
        self._delete.setEnabled(count > 1)
        self._form.show_question()
        self._preview.show_page(page)
        self._draw_scene()

    def _draw_scene(self) -> None:
        if self.isVisible() and self._workspace.experiment.lesson:
            changed = self._edits.scene_changed
            self._scene.setText(_OTHER_SCENE if changed else _SAME_SCENE)
            set_state(self._scene, "changed" if changed else "")
            self._use_scene.setEnabled(changed)

    def _choose_page(self, index: int) -> None:
        if index >= 0:
            self.page_chosen.emit(index)
            self._draw()

    def _do(self, edit: Callable[[], None]) -> None:
        finish_typing()
        edit()

    def _write(self, name: str, text: str) -> None:
        try:
            self._edits.write(name, text)
        except InputError as error:
            self._note_fault(name, str(error))

    def _note_fault(self, what: object, reason: str) -> None:
        """With None, no part of the question is at fault."""
        self._faults = {what: reason} if what is None else self._faults | {what: reason}
        self._fault.setText(next(filter(None, self._faults.values()), ""))
        self._fault.setVisible(bool(self._fault.text()))


def _heading(page: LessonPage) -> str:
    texts = page.title, page.question.prompt if page.question else "", page.words
    return " ".join(next(filter(str.strip, texts), "Untitled")[:MAX_TITLE].split())
