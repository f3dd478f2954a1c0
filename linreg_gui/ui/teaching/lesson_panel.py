"""The page on show: its words and its question, under the lesson's name and its buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from linreg_gui.experiment.lesson.pages import Lesson, LessonPage
from linreg_gui.ui.actions import Actions
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.math_label import math_paragraph
from linreg_gui.ui.panels.words import WordsArea
from linreg_gui.ui.style import set_state
from linreg_gui.ui.teaching.question_card import QuestionCard
from linreg_gui.ui.text import paragraph, plain_label
from linreg_gui.ui.theme import Theme
from linreg_gui.workspace.answering import Answering
from linreg_gui.workspace.workspace import Workspace

_COMMANDS = (
    "restart_page",
    "restart_lesson",
    "edit_lesson",
    "hand_out",
    "lesson_as_page",
    "leave_lesson",
)


class LessonPanel(QFrame):
    def __init__(self, workspace: Workspace, answering: Answering, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._workspace, self._actions = workspace, actions
        self._place: object = None
        self._name = paragraph("lesson_title", "muted")
        menu = QMenu(self)
        menu.addActions([actions[name] for name in _COMMANDS])
        more = _tool("lesson_menu", "⋯", "Start again, edit or hand out")
        more.setMenu(menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        leave = _tool("leave_lesson_button", "×", "Leave the lesson")
        leave.clicked.connect(actions["leave_lesson"].trigger)
        head = row(self._name, more, leave, spacing=0, margins=(10, 0))
        head.setStretch(0, 1)

        self._title = math_paragraph("page_title", "heading")
        self._words = math_paragraph("page_words")
        self.question = QuestionCard(answering)
        self._ending = math_paragraph("ending", "muted")
        content = QWidget()
        parts = self._title, self._words, self.question, self._ending, None
        content.setLayout(column(*parts, spacing=7, margins=(10, 5)))
        self._area = WordsArea(content)
        self.question.replied.connect(self._area.bring_into_view)

        self._back = button("‹ Back", actions["previous_page"].trigger)
        self._next = button("Next ›", actions["next_page"].trigger)
        for made, name in ((self._back, "previous_page"), (self._next, "next_page")):
            made.setObjectName(f"{name}_button")
            made.setToolTip(actions[name].toolTip())
        self._count = plain_label(role="muted")
        self._count.setObjectName("page_count")
        # Above the words, whose length varies, they stay under the mouse from page to page.
        turning = row(self._back, None, self._count, None, self._next, margins=(10, 0))
        whole = column(head, turning, self._area, spacing=3, margins=(0, 3))
        self.setLayout(whole)
        answering.changed.connect(self._draw)
        self._draw()

    def set_theme(self, theme: Theme) -> None:
        self._area.set_theme(theme)

    def _draw(self) -> None:
        if (lesson := self._workspace.experiment.lesson) is None:
            return
        page, last = lesson.page, lesson.current == len(lesson.pages) - 1
        self._name.setText(lesson.title)
        ending = _ending(lesson) if last and _is_done(page) else ""
        texts = {self._title: page.title, self._words: page.words, self._ending: ending}
        for label, text in texts.items():
            label.setText(text)
            label.setVisible(bool(text))
        self.question.show_page(page)
        self._count.setText(f"Page {lesson.current + 1} of {len(lesson.pages)}")
        self._back.setEnabled(lesson.current > 0)
        self._next.setEnabled(not last)
        set_state(self._next, "due" if _is_done(page) and not last else "")
        if (place := (self._workspace.document.origin.identity, lesson.current)) != self._place:
            self._place = place
            self._area.bring_into_view(None)


def _is_done(page: LessonPage) -> bool:
    return page.question is None or bool(page.answer and page.answer.closed)


def _ending(lesson: Lesson) -> str:
    right, asked = lesson.score
    if left := [str(n) for n, page in enumerate(lesson.pages, 1) if not _is_done(page)]:
        return f"Still to answer: page{'s' * (len(left) > 1)} {', '.join(left)}."
    return f"The end: {right} of {asked} answered rightly." if asked else ""


def _tool(name: str, text: str, help: str) -> QToolButton:
    made = QToolButton()
    made.setObjectName(name)
    made.setText(text)
    made.setToolTip(help)
    made.setAccessibleName(help)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
