"""The fitted line, as text and as LaTeX."""

from collections.abc import Iterator

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import equation, exactly, number
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of, is_product, name_of
from linreg_gui.data.features import Term
from linreg_gui.data.table import Column
from linreg_gui.experiment.frame import Frame
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.baselines import baseline_notes, spelling
from linreg_gui.files.export.derivations import Language
from linreg_gui.files.export.digits import digits_needed
from linreg_gui.files.export.latex import has_latex_text, latex_text
from linreg_gui.files.export.report import Export
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem

_MOST_CAPTION_TERMS = 100
_TEXT = Language(
    spelling,
    lambda category, level: f"[{category.name}={category.levels[level]}]",
    " · ",
    {"log": "log(%s)", "sqrt": "sqrt(%s)"},
)


def term_labels(dataset: Dataset) -> list[str]:
    """The terms' names for people, with a power about an origin written (year − 2007)^2."""

    def label(term: Term) -> str:
        if not term.origin:
            return term.name
        sign = "−" if term.origin > 0 else "+"
        base = f"({dataset.features[term.source].name} {sign} {exactly(abs(term.origin))})"
        return base if term.power == 1 else f"{base}^{term.power}"

    return [label(term) for term in dataset.terms]


def equation_text(problem: Problem, fit: Fit, digits: int | None = None) -> str:
    dataset = problem.dataset

    def factor(term: Term, label: str) -> str:
        if is_product(dataset.features[term.source]):
            return _TEXT.base(dataset, term)
        return label if term.level is None else f"[{label}]"

    names = map(factor, dataset.terms, term_labels(dataset))
    terms = list(zip(names, fit.coefficients.tolist(), strict=True))
    intercept = fit.intercept if problem.model.intercept else None
    digits = digits or digits_needed(problem, fit)
    return printable(equation(dataset.target.name, intercept, terms, digits))


def equation_caption(frame: Frame) -> str:
    """For a figure: the selected run's fit at the cursor or, with no run on view, the exact one."""
    run = frame.selected if frame.selected in frame.visible else next(iter(frame.visible), None)
    if run is None and frame.view.hide_answers:
        return ""
    problem = run.plan.problem if run else frame.problem
    if len(problem.dataset.terms) > _MOST_CAPTION_TERMS:
        raise InputError(
            f"A figure's equation may have at most {_MOST_CAPTION_TERMS} terms; "
            "leave it out, and export it as text."
        )
    if (fit := run.now.fit if run else problem.exact) is None:
        return f"{run.label if run else 'The fit'} has diverged, so it has no equation."
    whose = "Exact fit: " if run is None else f"{run.label}: " * (len(frame.visible) > 1)
    return whose + equation_text(problem, fit, digits_needed(problem, fit, least=5, within=4e-4))


def render_equation(export: Export) -> Iterator[str]:
    """The bare equation, then a line for each date and each category."""
    outcome = export.outcome
    lines = [equation_text(outcome.problem, outcome.require_fit())]
    yield "".join(
        printable(line) + "\n" for line in lines + baseline_notes(outcome.problem.dataset)
    )


def render_latex(export: Export) -> Iterator[str]:
    """For maths mode, with amsmath. A name that pdfLaTeX has no letters for gets a stand-in."""
    outcome = export.outcome
    problem, fit = outcome.problem, outcome.require_fit()
    dataset = problem.dataset
    stand_ins: dict[str, str] = {}

    def spell(column: Column, level: int | None = None) -> str:
        if level is None and column.derivation:
            return name_of(column, {each.name: spell(each) for each in inputs_of([column])})
        if has_latex_text(text := spelling(column, level)):
            return text
        return stand_ins.setdefault(text, f"name {len(stand_ins) + 1}")

    def test(category: Column, level: int) -> str:
        (source,) = inputs_of([category])
        return f"[{latex_text(f'{spell(source)}={spell(category, level)}')}]"

    functions = {"log": r"\ln(%s)", "sqrt": r"\sqrt{%s}"}
    latex = Language(lambda column: latex_text(spell(column)), test, r" \cdot ", functions)

    def factor(term: Term) -> str:
        base = latex.base(dataset, term)
        if term.origin:
            base = f"({base} {_signed(-term.origin, exactly(abs(term.origin)))})"
        elif term.power > 1 and dataset.features[term.source].derivation:
            base = f"({base})"
        return base if term.power == 1 else f"{base}^{{{term.power}}}"

    def rounded(value: float) -> str:
        return _signed(value, number(abs(value), digits))

    digits, target = digits_needed(problem, fit), latex.write(dataset.target)
    parts = [rounded(fit.intercept)] if problem.model.intercept else []
    for term, coefficient in zip(dataset.terms, fit.coefficients.tolist(), strict=True):
        parts.append(rf"{rounded(coefficient)} \cdot {factor(term)}")
    notes = [rf"\quad {latex_text(sentence)}" for sentence in baseline_notes(dataset, spell)]
    comments = [f"% {stand_in} is {printable(text)}" for text, stand_in in stand_ins.items()]
    # A comment on the last line would swallow a closing $.
    ending = notes or [r"\relax"] * bool(comments)
    lines = [f"{target} = {' '.join(parts).removeprefix('+ ')}", *comments, *ending]
    yield "".join(line + "\n" for line in lines)


def _signed(value: float, magnitude: str) -> str:
    mantissa, _, exponent = magnitude.partition("e")
    power = rf" \times 10^{{{exponent}}}" if exponent else ""
    return f"{'-' if value < 0 else '+'} {mantissa}{power}"
