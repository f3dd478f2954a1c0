"""Turn a question into another kind, or onto another quantity, keeping what still fits."""

from collections.abc import Callable
from typing import Any

from linreg_gui.basics.typed import readings_of
from linreg_gui.experiment.lesson.quantities import QUANTITIES, Measure, Value
from linreg_gui.experiment.lesson.questions import Choice, Goal, Number, Option, Question

OptionsFor = Callable[[Measure], list[Option]]

_KEPT = ("prompt", "hint", "explanation", "reveals")
_FIRST_PROMPT = "Your question?"
_FIRST_OPTIONS = ("Yes", "No")
_FIRST_MEASURES = {"choice": None, "number": Measure("cost"), "goal": Measure("steps")}
_FIRST_GOAL = 50.0


def quantities_for(kind: str) -> dict[str | None, str]:
    """What a kind of question can measure, by key. None stands for an answer that is given."""
    given: dict[str | None, str] = {} if kind == "goal" else {None: "Nothing: I give the answer"}
    return given | {
        key: each.label
        for key, each in QUANTITIES.items()
        if {"number": each.is_number, "goal": each.suits_goal}.get(kind, True)
    }


def of_kind(old: Question | None, kind: str, options_for: OptionsFor) -> Question:
    measure = old.measure if old else None
    if not measure or measure.quantity not in quantities_for(kind):
        measure = _FIRST_MEASURES[kind]
    return measuring(old, kind, measure, options_for)


def measuring(
    old: Question | None, kind: str, measure: Measure | None, options_for: OptionsFor
) -> Question:
    kept: dict[str, Any] = {"prompt": _FIRST_PROMPT, "measure": measure}
    kept |= {name: getattr(old, name) for name in _KEPT if old}
    if kind == "choice":
        texts = [each.text for each in old.options] if isinstance(old, Choice) else _FIRST_OPTIONS
        if measure and measure.declaration.choices:
            return Choice(**kept, options=tuple(options_for(measure)))
        values = _numbers_in(list(texts)) if measure else [None] * len(texts)
        return Choice(
            **kept, options=tuple(map(Option, texts, values)), right=None if measure else 0
        )
    if kind == "number":
        if isinstance(old, Number):
            kept |= {"tolerance": old.tolerance, "margin": old.margin}
        return Number(**kept, right=None if measure else 0.0)
    kept |= {"free": old.free} if isinstance(old, Goal) else {}
    if measure and (choices := measure.declaration.choices):
        return Goal(**kept, relation="is", value=next(iter(choices)))
    return Goal(**kept, value=_FIRST_GOAL)


def next_option(question: Choice) -> Option | None:
    """One that differs from the others; None if they cover every value."""
    texts, values = ({getattr(o, name) for o in question.options} for name in ("text", "value"))
    if question.measure and (choices := question.measure.declaration.choices):
        unused = (Option(text, value) for value, text in choices.items() if value not in values)
        return next((each for each in unused if each.text not in texts), None)
    number = len(texts) + 1
    while f"Option {number}" in texts or number in values:
        number += 1
    return Option(f"Option {number}", float(number) if question.measure else None)


def _numbers_in(texts: list[str]) -> list[Value | None]:
    """The numbers that the options are, or else stand-ins for them."""
    found = [value for text in texts for value in readings_of(text)[:1]]
    return [*found] if len(set(found)) == len(texts) else [*map(float, range(len(texts)))]
