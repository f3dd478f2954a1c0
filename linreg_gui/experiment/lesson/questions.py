"""The three kinds of question: a choice, a number, and a goal in the window."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

from linreg_gui.basics.declaration import Settings, setting
from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.lesson.freedoms import FREEDOMS
from linreg_gui.experiment.lesson.quantities import Measure, Value

MAX_TEXT = 10_000
MAX_OPTIONS = 16
RELATIONS = {"below": "is below", "above": "is above", "is": "is"}
REVEALS = {
    "try": "After the first try",
    "closed": "Once it is right, or shown",
    "never": "Never: that would give a later page away",
}


def check_length(what: str, text: object, most: int = MAX_TEXT) -> None:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {text!r:.80}.")
    if len(text) > most:
        raise InputError(f"{what} may have {most:,} characters, not {len(text):,}; shorten it.")


@dataclass(frozen=True)
class Question(Settings):
    """Its texts are written as a page's words are."""

    kind: ClassVar[str]

    prompt: str = setting(str, "Question", "what the student is asked", default="")
    hint: str = setting(str, "Hint", "shown after a wrong try", default="")
    explanation: str = setting(str, "Explanation", "shown with the right answer", default="")
    measure: Measure | None = None
    """What the engine works out for the answer. None if the answer is fixed."""
    _: KW_ONLY
    reveals: str = setting(
        str, "Reveal", "when the page shows the answers that it hid", default="try", choices=REVEALS
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.prompt.strip():
            raise InputError("The question is blank; write what the student is asked.")
        for text in (self.prompt, self.hint, self.explanation):
            check_length("A question, a hint or an explanation", text)


@dataclass(frozen=True)
class Option:
    text: str
    value: Value | None = None
    """What it claims of the measure. Of numbers, the nearest is right."""


@dataclass(frozen=True)
class Choice(Question):
    kind = "choice"

    options: tuple[Option, ...] = ()
    right: int | None = setting(
        int, "Right option", "its index from 0, if nothing is measured", default=None, low=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 2 <= len(self.options) <= MAX_OPTIONS:
            raise InputError(f"A choice needs from 2 to {MAX_OPTIONS} options.")
        for option in self.options:
            check_length("An option", option.text)
        if len({option.text.strip() for option in self.options} - {""}) < len(self.options):
            raise InputError("An option is blank or repeated; give each its own text.")
        _check_one_source(self.measure, self.right)
        if (self.right or 0) >= len(self.options):
            raise InputError("The right option is not among the options; choose one of them.")
        if self.measure:
            options = tuple(Option(o.text, self.measure.accept(o.value)) for o in self.options)
            if len({option.value for option in options}) < len(options):
                raise InputError("Two options stand for the same value; change one of them.")
            object.__setattr__(self, "options", options)


@dataclass(frozen=True)
class Number(Question):
    kind = "number"

    right: float | None = setting(float, "Right answer", "if nothing is measured", default=None)
    tolerance: float = setting(
        float, "Tolerance", "the share by which an answer may be out", default=0.02, low=0, high=1
    )
    margin: float = setting(
        float, "Margin", "the amount by which it may be out, if that is more", default=0.0, low=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_one_source(self.measure, self.right)
        if self.measure and not self.measure.declaration.is_number:
            raise InputError(f"“{self.measure.declaration.label}” is no number; ask a choice.")


@dataclass(frozen=True)
class Goal(Question):
    """Met when the measure, taken of the window's selected run, bears the relation to the value."""

    kind = "goal"

    relation: str = setting(
        str, "Relation", "of the measure to the value", default="below", choices=RELATIONS
    )
    value: Value = 0.0
    free: tuple[str, ...] = setting(
        str,
        "May change",
        "what the student may change; all else must stay as the page has it",
        default=("alpha",),
        many=True,
        choices={name: freedom.label for name, freedom in FREEDOMS.items()},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.measure or not self.measure.declaration.suits_goal:
            raise InputError("A goal needs something of one run to measure; choose a quantity.")
        if self.relation != "is" and not self.measure.declaration.is_number:
            raise InputError(f"“{self.measure.declaration.label}” is no number; use “is”.")
        object.__setattr__(self, "value", self.measure.accept(self.value))


KINDS: dict[str, type[Question]] = {each.kind: each for each in (Choice, Number, Goal)}


def _check_one_source(measure: Measure | None, right: float | None) -> None:
    if (measure is None) == (right is None):
        raise InputError("A question needs either a quantity to measure or a fixed right answer.")
