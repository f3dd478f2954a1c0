"""The model, its cost and the cost's gradient."""

import re
from collections.abc import Iterator

import numpy as np

from linreg_gui.basics.notation import counted
from linreg_gui.mathematics.subject import MOST_LINES, StepSubject
from linreg_gui.mathematics.writing import TIMES, Line, Tex, elided, figure, operand, words, working

_COST_DIGITS = 7
RESIDUAL = "r^{(i)}"
LIKEWISE = ("… and likewise, up to",)


def model(subject: StepSubject) -> Iterator[Line]:
    problem, theta, first = subject.problem, subject.now.theta, subject.weights.start
    symbols, numbers = [], []
    for element in elided(problem.size, MOST_LINES):
        if element is None:
            symbols.append(r"+ \cdots")
            numbers.append(r"+ \cdots")
            continue
        x = subject.feature + subject.index(element) if element >= first else ""
        value = float(theta[element])
        sign = "−" if value < 0 else "+"
        symbols.append(f"{'+' * bool(element)} {subject.names[element]} {x}")
        written = f"{sign} {operand(abs(value))}" if element else figure(value)
        numbers.append(rf"{written} \, {x}" if x else written)
    for terms in (symbols, numbers):
        yield working(rf"\hat{{y}} = {terms[0]}", *terms[1:])
    legend: list[str | Tex] = [*words(r"$\hat{y}$ predicts "), problem.dataset.target.name]
    for place in elided(len(subject.weights), MOST_LINES - first):
        legend += [";  ", *(["…"] if place is None else _feature(subject, place))]
    yield (*legend, ".")


def _feature(subject: StepSubject, place: int) -> Line:
    scaling, index = subject.problem.scaling, subject.index(subject.weights[place])
    name = subject.problem.dataset.basis.names[place]
    if subject.feature == "x":
        return Tex(f"x{index}"), f" is {name}"
    centre, unit = float(scaling.centres[place]), float(scaling.units[place])
    shifted = f"(x{index} {'+' if centre < 0 else '−'} {figure(abs(centre))})"
    # The mean of a column that is centred already is only rounding.
    moved = abs(centre) > 1e-9 * unit
    scaled = f"z{index} = {shifted if moved else f'x{index}'} / {operand(unit)}"
    return Tex(scaled, True), ", where ", Tex(f"x{index}"), f" is {name}"


@np.errstate(all="ignore")
def _cost_in_numbers(subject: StepSubject) -> Line:
    problem, now = subject.problem, subject.now
    objective, rows = problem.objective, problem.training.rows
    penalty, w = objective.penalty, now.theta[subject.weights]
    if objective.loss.quadratic:
        divisor, total = 2 * rows // objective.factor, rows * problem.training.mse(now.theta)
    else:
        divisor, total = rows, rows * (now.cost - penalty.value(now.theta))
    written = figure(float(total), _COST_DIGITS)
    terms = [rf"\frac{{{written}}}{{{divisor}}}" if divisor > 1 else written]
    for strength, size in ((penalty.l2 / 2, (w**2).sum()), (penalty.l1, np.abs(w).sum())):
        product = f"+ {operand(strength, _COST_DIGITS)}{TIMES}{operand(size, _COST_DIGITS)}"
        terms += [product] * bool(strength)
    result = f"= {figure(now.cost, _COST_DIGITS)}"
    return working(f"J = {terms[0]}", *terms[1:], result * (divisor > 1 or len(terms) > 1))


def cost(subject: StepSubject) -> Iterator[Line]:
    settings, loss, m = subject.problem.model, subject.problem.objective.loss, subject.count
    convention, w = settings.convention, subject.weight + subject.index()
    each = rf"({RESIDUAL})^2" if loss.quadratic else f"L({RESIDUAL})"
    divisor = "2" * (loss.quadratic and convention.multiple == 1) + m
    mean = "" if convention.sums else rf"\frac{{1}}{{{divisor}}} \,"
    over_weights = r"\sum_j" * bool(subject.index())
    ridge = r"\frac{λ_2}{2}" if convention.multiple == 1 else m * convention.sums + "λ_2"
    terms = (
        rf"J({subject.theta}) = {mean} \sum_{{i=1}}^{{{m}}} {each}",
        rf"+ {ridge} \, {over_weights} {w}^2" * bool(settings.l2),
        rf"+ {subject.scaled('λ_1')} \, {over_weights} |{w}|" * bool(settings.l1),
    )
    yield working(*terms, numeric=False)
    if not loss.quadratic:
        yield (Tex(f"L(r) = {loss.latex}"),)
    yield _cost_in_numbers(subject)
    legend = [
        *words(rf"${RESIDUAL} = \hat{{y}}^{{(i)}} − y^{{(i)}}$ is the error in row $i$, of "),
        Tex(f"{m} = {subject.problem.training.rows}", True),
    ]
    constants = {"δ": loss.delta, "λ_2": settings.l2, "λ_1": settings.l1}
    for name, value in constants.items():
        legend += [";  ", Tex(f"{name} = {figure(value, 6)}", True)] if value else []
    yield (*legend, ".")


def gradient(subject: StepSubject) -> Iterator[Line]:
    yield from _gradient_in_symbols(subject)
    objective, rows = subject.problem.objective, subject.rows_used
    share = rf"\frac{{{objective.factor}}}{{{rows}}}"
    if subject.problem.model.convention.sums and not subject.batched:
        share = "2"
    for element in elided(subject.problem.size, MOST_LINES):
        if element is None:
            yield LIKEWISE
            continue
        total = float(subject.rows_gradient[element]) * rows / objective.factor
        ridge = f"+ {operand(objective.penalty.l2)}{TIMES}{operand(subject.origin[element])}"
        yield working(
            f"{subject.of_element('g', element)} = {share}{TIMES}{operand(total)}",
            ridge * bool(objective.penalty.l2 and element in subject.weights),
            f"= {figure(subject.gradient[element])}",
        )
    if subject.now.arrival:
        yield words(f"The errors are those from before step {subject.now.step:,}.")
    if subject.batched:
        yield words(f"$B$ is this step’s batch, of {counted(rows, 'row')}.")
    if objective.penalty.l1:
        yield words("The lasso’s term has a corner, so $g$ leaves it to the update.")


def _gradient_in_symbols(subject: StepSubject) -> Iterator[Line]:
    settings, m = subject.problem.model, subject.count
    factor, slope = (
        subject.scaled(""),
        subject.problem.objective.loss.slope_text,
    )
    if subject.batched:
        total = rf"\frac{{{factor or 1}}}{{|B|}} \, \sum_{{i \in B}}"
    else:
        mean = "2" if settings.convention.sums else rf"\frac{{{factor or 1}}}{{{m}}}"
        total = rf"{mean} \, \sum_{{i=1}}^{{{m}}}"
    total += " " + re.sub(r"[a-z]{2,}", r"\\text{\g<0>}", re.sub(r"\br\b", RESIDUAL, slope))
    index = subject.index()
    w = subject.weight + index

    def slope_along(name: str, g: str, rest: str, whole: bool) -> Line:
        derivative = rf"= \frac{{∂J}}{{∂{name}}}" * (whole and not subject.batched)
        return (Tex(f"{g} {derivative} = {total} {rest}"),)

    if settings.intercept:
        yield slope_along(subject.names[0], subject.of_element("g", 0), "", True)
    rest = rf"\, {subject.feature}{index}^{{(i)}}"
    rest += f" + {subject.scaled('λ_2')} {w}" * bool(settings.l2)
    yield slope_along(w, subject.weight_gradient, rest, not settings.l1)
