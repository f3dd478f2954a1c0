"""The fitted line, as text and as LaTeX."""

from collections.abc import Iterator

from linreg_gui.core.features import Term
from linreg_gui.core.notation import equation, number
from linreg_gui.core.problem import Fit, Problem
from linreg_gui.files.inert import latex, printable
from linreg_gui.files.report import Outcome

DIGITS = 7


def equation_text(problem: Problem, fit: Fit) -> str:
    dataset = problem.dataset
    names = [term.name if term.level is None else f"[{term.name}]" for term in dataset.terms]
    terms = list(zip(names, fit.coefficients.tolist(), strict=True))
    intercept = fit.intercept if problem.model.intercept else None
    return printable(equation(dataset.target.name, intercept, terms, DIGITS))


def equation_latex(problem: Problem, fit: Fit) -> str:
    """For maths mode, with amsmath."""
    dataset = problem.dataset

    def factor(term: Term) -> str:
        if term.level is not None:
            return f"[{latex(term.name)}]"
        name = latex(dataset.features[term.source].name)
        return name if term.power == 1 else f"{name}^{{{term.power}}}"

    parts = [_signed(fit.intercept)] if problem.model.intercept else []
    for term, coefficient in zip(dataset.terms, fit.coefficients.tolist(), strict=True):
        parts.append(rf"{_signed(coefficient)} \cdot {factor(term)}")
    return f"{latex(dataset.target.name)} = {' '.join(parts).removeprefix('+ ')}"


def render_equation(outcome: Outcome) -> Iterator[str]:
    yield equation_text(outcome.problem, outcome.require_fit()) + "\n"


def render_latex(outcome: Outcome) -> Iterator[str]:
    yield equation_latex(outcome.problem, outcome.require_fit()) + "\n"


def _signed(value: float) -> str:
    mantissa, _, exponent = number(abs(value), DIGITS).partition("e")
    power = rf" \times 10^{{{exponent}}}" if exponent else ""
    return f"{'-' if value < 0 else '+'} {mantissa}{power}"
