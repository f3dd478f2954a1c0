"""The sections of the mathematics, in order, and their lines as typeset pieces."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from linreg_gui.diagnosis.explanation import cost_name
from linreg_gui.mathematics.objective import cost, gradient, model
from linreg_gui.mathematics.solution import has_normal_equation, solution
from linreg_gui.mathematics.subject import StepSubject
from linreg_gui.mathematics.update import update
from linreg_gui.mathematics.writing import Line, Tex
from linreg_gui.typesetting.digits import typeset_numbers
from linreg_gui.typesetting.layout import typeset
from linreg_gui.typesetting.prose import Piece


class Topic(NamedTuple):
    title: Callable[[StepSubject], str]
    lines: Callable[[StepSubject], Iterator[Line]]


def _at(subject: StepSubject) -> str:
    return f"at step {subject.now.step:,}"


def _during(subject: StepSubject) -> str:
    return f"in step {subject.update.number:,}" if subject.update else _at(subject)


TOPICS = {
    "model": Topic(lambda s: f"The model {_at(s)}", model),
    "cost": Topic(lambda s: f"Its cost: {cost_name(s.problem)}", cost),
    "gradient": Topic(lambda s: f"The gradient {_during(s)}", gradient),
    "update": Topic(lambda s: f"The update {_during(s)}" if s.update else "The update", update),
    "solution": Topic(
        lambda s: "The normal equation" if has_normal_equation(s.problem) else "The minimum",
        solution,
    ),
}


@lru_cache(maxsize=512)
def piece_of(part: str | Tex) -> Piece:
    """A formula is set in the roomy style, but stays within its line."""
    if isinstance(part, str):
        return part
    formula = typeset_numbers(part.latex) if part.numeric else typeset(part.latex, display=True)
    return replace(formula, display=False) if formula else part.latex
