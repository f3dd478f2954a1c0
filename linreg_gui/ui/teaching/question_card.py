"""A page's question, with what has come of the tries at it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from linreg_gui.experiment.lesson.pages import LessonPage
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number
from linreg_gui.ui.layouts import button, column, row
from linreg_gui.ui.math_label import math_paragraph
from linreg_gui.ui.style import set_state
from linreg_gui.ui.teaching.answers import NumberBox, Options
from linreg_gui.workspace.answering import Answering

_SLOW_MS = 300
_WATCHING = "This is checked as you go."


class QuestionCard(QWidget):
    replied = Signal(object)
    """The widget that holds something new to be read."""

    def __init__(self, answering: Answering) -> None:
        super().__init__()
        self._answering = answering
        self._page: LessonPage | None = None
        self._hinted = self._slow = False
        self._said: tuple[str, str] = ("", "")
        self._prompt = math_paragraph("prompt", "question")
        self._options, self._number = Options(), NumberBox()
        self._options.chosen.connect(answering.give)
        self._number.entered.connect(answering.give)
        self._result, self._reason = math_paragraph("result"), math_paragraph("reason")
        self._reply = QFrame()
        self._reply.setObjectName("reply")
        self._reply.setLayout(column(self._result, self._reason, spacing=3, margins=(8, 5)))
        self._hint = button("Hint", self._show_hint, flat=True)
        self._show_me = button("Show me", answering.show_answer, flat=True)
        self._show_me.setToolTip("Show the answer and why; it will be recorded as shown")
        self._help = QWidget()
        self._help.setLayout(row(self._hint, self._show_me, None, spacing=12))
        parts = self._prompt, self._options, self._number, self._reply, self._help
        self.setLayout(column(*parts, spacing=6))
        # Most checks are over before a word about them could be read.
        self._wait = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._wait.timeout.connect(self._say_checking)

    def show_page(self, page: LessonPage) -> None:
        before, self._page = self._page, page
        posed = before and (before.question, before.scene) == (page.question, page.scene)
        if not posed or (before and before.answer and not page.answer):
            self._hinted = False
            self._number.field.setText(page.answer.last if page.answer else "")
        if not self._answering.checking:
            self._wait.stop()
            self._slow = False
        elif not self._wait.isActive():
            self._wait.start()
        self.setVisible(page.question is not None)
        said, self._said = self._said, self._draw(page)
        if posed and said != self._said:
            self.replied.emit(self._reply if self._help.isHidden() else self._help)

    def take_focus(self) -> None:
        controls = (*self._options.buttons, self._number.field, self._hint, self._show_me)
        if first := next((each for each in controls if each.isVisible()), None):
            first.setFocus(Qt.FocusReason.TabFocusReason)

    def _draw(self, page: LessonPage) -> tuple[str, str]:
        question, answer = page.question, page.answer
        if question is None:
            return "", ""
        closed, solution = bool(answer and answer.closed), self._answering.solution
        self._prompt.setText(question.prompt)
        marks = dict.fromkeys((answer.first, answer.last), "wrong") if answer else {}
        if answer and answer.right:
            marks[answer.last] = "right"
        elif solution:
            marks[solution.text] = "right"
        texts = [each.text for each in question.options] if isinstance(question, Choice) else []
        self._options.offer(texts, marks, "right" in marks.values())
        self._number.setVisible(isinstance(question, Number) and not closed)
        state, result = self._outcome(page)
        hinted = self._hinted or answer is not None
        reason = question.explanation if closed else question.hint if hinted else ""
        for label, text in ((self._result, result), (self._reason, reason)):
            label.setText(text)
            label.setVisible(bool(text))
            set_state(label, state)
        set_state(self._reply, state)
        self._reply.setVisible(bool(result or reason))
        self._hint.setVisible(bool(question.hint) and not hinted)
        self._help.setVisible(not closed)
        return result, reason

    def _outcome(self, page: LessonPage) -> tuple[str, str]:
        """A state for the style sheet, and a sentence."""
        question, answer = page.question, page.answer
        remark, solution = self._answering.remark, self._answering.solution
        if self._slow:
            return "", "Checking…"
        if answer and answer.right:
            if isinstance(question, Number):
                return "right", f"✓ {answer.last} is right."
            return "right", f"✓ Done. {remark}".strip() if not page.predicts else "✓ Right."
        if answer and answer.shown:
            number = solution and isinstance(question, Number)
            return "", f"The answer is {solution.text}." if solution and number else remark
        if isinstance(question, Goal):
            return "", f"Not yet. {remark}" if remark else _WATCHING
        if self._answering.refusal or not answer:
            return "", remark
        named = f"Not {answer.last}." if isinstance(question, Number) else "Not that one."
        return "wrong", f"✗ {named} {remark}".strip()

    def _show_hint(self) -> None:
        self._hinted = True
        self._redraw()

    def _say_checking(self) -> None:
        self._slow = True
        self._redraw()

    def _redraw(self) -> None:
        if self._page:
            self.show_page(self._page)
