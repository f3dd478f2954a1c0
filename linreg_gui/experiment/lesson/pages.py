"""A lesson and its pages, with the reader's place and answers. An edit makes a new one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.lesson.questions import Goal, Question, check_length
from linreg_gui.experiment.view import Scene

MAX_PAGES = 50
MAX_TITLE = 200


def check_page_count(count: int) -> None:
    if not 1 <= count <= MAX_PAGES:
        raise InputError(f"A lesson has from 1 to {MAX_PAGES} pages, not {count:,}.")


@dataclass(frozen=True)
class Answer(Settings):
    """What a student made of a question. A right try closes it, and so does being shown."""

    first: str = setting(str, "First try", "an option's text, or a number", default="")
    last: str = setting(str, "Last try", "an option's text, or a number", default="")
    tries: int = setting(int, "Tries", "how many were marked", default=0, low=0)
    right: bool = setting(bool, "Right", "whether the last try was", default=False)
    shown: bool = setting(bool, "Shown", "whether the student asked for the answer", default=False)
    revealed: bool = setting(
        bool, "Revealed", "whether what the page hid was seen before a try", default=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_length("An answer", max(self.first, self.last, key=len))

    @property
    def closed(self) -> bool:
        return self.right or self.shown

    @property
    def right_first_time(self) -> bool:
        return self.right and self.tries == 1


@dataclass(frozen=True)
class LessonPage:
    scene: Scene
    """It belongs to no lesson, and has no note: the words stand in for one."""
    title: str = ""
    words: str = ""
    """Plain text. A blank line parts paragraphs, and formulas are LaTeX in $…$ or $$…$$."""
    question: Question | None = None
    answer: Answer | None = None

    def __post_init__(self) -> None:
        check_length("A page's title", self.title, MAX_TITLE)
        check_length("A page's words", self.words)
        if self.answer and not self.question:
            raise InputError("A page without a question cannot have an answer.")
        if (experiment := self.scene.experiment).lesson or experiment.note:
            bare = replace(experiment, lesson=None, note="")
            object.__setattr__(self, "scene", replace(self.scene, experiment=bare))

    @property
    def predicts(self) -> bool:
        """Whether it asks about its own scene, as every question but a goal does."""
        return self.question is not None and not isinstance(self.question, Goal)

    @property
    def reveals(self) -> str:
        """When what the scene hides is revealed. A goal takes many tries, so one is not enough."""
        when = self.question.reveals if self.question else "never"
        return "closed" if when == "try" and not self.predicts else when

    @property
    def hides_answers(self) -> bool:
        earned = {"try": bool(self.answer), "closed": bool(self.answer and self.answer.closed)}
        return self.scene.view.hide_answers and not earned.get(self.reveals)

    def asking(self, question: Question | None) -> "LessonPage":
        """Ask something else. A first prediction hides the answers, and the old answer goes."""
        if question == self.question:
            return self
        page = replace(self, question=question, answer=None)
        if page.predicts and not self.predicts:
            view = replace(self.scene.view, hide_answers=True)
            return replace(page, scene=replace(self.scene, view=view))
        return page


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[LessonPage, ...]
    current: int = 0
    """The index of the page on show."""
    key: str = ""
    """The name of the bundled lesson that this is; blank once it has been edited."""

    def __post_init__(self) -> None:
        check_length("A lesson's title", self.title, MAX_TITLE)
        check_page_count(len(self.pages))
        if type(self.current) is not int or not 0 <= self.current < len(self.pages):
            raise InputError(f"The page on show must be one of the lesson's {len(self.pages)}.")

    @property
    def page(self) -> LessonPage:
        return self.pages[self.current]

    def scene(self) -> Scene:
        """The page on show as it starts, with this lesson in its experiment."""
        experiment, view = self.page.scene.experiment, self.page.scene.view
        shown = replace(view, hide_answers=self.page.hides_answers)
        return Scene(replace(experiment, lesson=self), shown)

    def turned_to(self, index: int) -> "Lesson":
        """To that page, or to the nearest that there is."""
        return replace(self, current=min(max(0, index), len(self.pages) - 1))

    @property
    def answers(self) -> tuple[Answer | None, ...]:
        return tuple(page.answer for page in self.pages)

    @property
    def score(self) -> tuple[int, int]:
        """How many questions are answered rightly, and how many there are."""
        right = sum(answer.right for answer in self.answers if answer)
        return right, sum(page.question is not None for page in self.pages)

    def with_try(self, index: int, given: str, right: bool, revealed: bool = False) -> "Lesson":
        """Record a try at a page's question, unless its answer is closed."""
        before = self.pages[index].answer or Answer()
        first = before.first if before.tries else given
        answer = Answer(first, given, before.tries + 1, right, revealed=before.revealed or revealed)
        return self._answering(index, answer)

    def with_shown(self, index: int) -> "Lesson":
        """Record that the student asked to see a page's answer."""
        return self._answering(index, replace(self.pages[index].answer or Answer(), shown=True))

    def _answering(self, index: int, answer: Answer) -> "Lesson":
        if (before := self.pages[index].answer) and before.closed:
            return self
        return self.with_answers([*self.answers[:index], answer, *self.answers[index + 1 :]])

    def with_answers(self, answers: Iterable[Answer | None]) -> "Lesson":
        """One for each page."""
        pairs = zip(self.pages, answers, strict=True)
        return replace(self, pages=tuple(replace(page, answer=answer) for page, answer in pairs))

    def unanswered(self) -> "Lesson":
        """As it is handed out: at its first page, with no answers."""
        return self.with_answers([None] * len(self.pages)).turned_to(0)

    def with_title(self, title: str) -> "Lesson":
        return self if title == self.title else replace(self, title=title, key="")

    def with_page(self, index: int, page: LessonPage) -> "Lesson":
        """Replace a page. An answer does not outlive its question or its experiment."""
        old = self.pages[index]
        if page == old:
            return self
        if (page.question, page.scene.experiment) != (old.question, old.scene.experiment):
            page = replace(page, answer=None)
        return self._edited([*self.pages[:index], page, *self.pages[index + 1 :]], self.current)

    def adding(self, page: LessonPage) -> "Lesson":
        """Put a page after the one on show, and turn to it."""
        place = self.current + 1
        return self._edited([*self.pages[:place], page, *self.pages[place:]], place)

    def keeping(self, indices: Iterable[int]) -> "Lesson":
        """Keep these pages, in this order. The one on show stays so, if it is among them."""
        kept = list(indices)
        place = kept.index(self.current) if self.current in kept else self.current
        return self._edited([self.pages[index] for index in kept], min(place, len(kept) - 1))

    def _edited(self, pages: list[LessonPage], current: int) -> "Lesson":
        return Lesson(self.title, tuple(pages), current)
