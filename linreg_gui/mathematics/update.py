"""The update, written out from the same equations that the loop runs."""

from collections.abc import Iterator
from string import Template

from linreg_gui.diagnosis.explanation import Worked, equations, shrinkage, work_out
from linreg_gui.mathematics.objective import LIKEWISE
from linreg_gui.mathematics.subject import MOST_LINES, StepSubject
from linreg_gui.mathematics.writing import (
    TIMES,
    Line,
    Tex,
    elided,
    figure,
    letter,
    operand,
    words,
    working,
)
from linreg_gui.optimize.formulas import Definition, Formula, Operation, Spelling, Symbol
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.method import THETA
from linreg_gui.optimize.rules import best_rate, newton_step
from linreg_gui.optimize.snapshot import Update

_MOST_WITH_MEMORY = 3


def update(subject: StepSubject) -> Iterator[Line]:
    if log := subject.plan.run.log:
        yield from _logged(subject, log)
        return
    yield from _in_symbols(subject)
    if subject.update:
        yield from _rate(subject, subject.update)
        yield from _in_numbers(subject, subject.update)
    else:
        yield ("Take a step to see it worked out.",)


def _in_symbols(subject: StepSubject) -> Iterator[Line]:
    line: list[str | Tex] = []
    for name, formula in equations(subject.plan.run.optimizer):
        right = formula.latex(lambda part: _letter(subject, part), r" \, ")
        equation = f"{_letter(subject, name)} {'←' if isinstance(name, Symbol) else '='} {right}"
        line += [Tex(equation.replace("θ", subject.vector)), "      "]
    yield tuple(line[:-1])
    if subject.problem.model.l1:
        w = subject.weight + subject.index()
        yield words(rf"and then ${w} ← \text{{shrink}}({w}, {subject.scaled('λ_1')} α)$,")
        yield words(r"where $\text{shrink}(u, c) = \text{sign}(u) \, \text{max}(|u| − c, 0)$.")


def _letter(subject: StepSubject, name: Symbol | Definition) -> str:
    """Adam's m gives way to a slope of that name."""
    return letter(name.letter.replace("m", "u") if subject.weight == "m" else name.letter)


def _rate(subject: StepSubject, update: Update) -> Iterator[Line]:
    schedule, done = subject.plan.schedule, update.number - 1
    if schedule.decay.latex and subject.plan.run.optimizer.takes_rate:
        decayed = Template(schedule.decay.latex).substitute
        numbers = decayed(
            alpha=operand(schedule.undecayed_rate(done)),
            steps=done,
            half_life=subject.plan.run.half_life,
        )
        symbols = decayed(alpha="α_0", steps="(t − 1)", half_life="h")
        yield words("The rate at step $t$ has decayed from $α_0$, with a half-life of $h$ steps:")
        yield working(f"α = {symbols}", f"= {numbers}", f"= {figure(update.rate)}")


def _in_numbers(subject: StepSubject, update: Update) -> Iterator[Line]:
    lines = []
    for worked in work_out(subject.plan, update):
        if worked.name == best_rate:
            yield working(f"α = {figure(worked.result[0])}")
        elif worked.name == newton_step:
            yield words("$H$ is the curvature of $J$, and $d$ solves $H d = g$:")
            yield working(
                subject.square(subject.problem.curvature.hessian),
                subject.column(worked.result),
                f"= {subject.column(update.gradient)}",
            )
        else:
            lines.append(worked)
    most = MOST_LINES if len(lines) == 1 else _MOST_WITH_MEMORY
    for element in elided(subject.problem.size, most):
        if element is None:
            yield LIKEWISE
        else:
            yield from (_line(subject, update, worked, element) for worked in lines)


def _line(subject: StepSubject, update: Update, worked: Worked, element: int) -> Line:
    name, formula, inputs, result = worked
    terms = _terms(formula, lambda part: operand(inputs[part][element]))
    left = subject.of_element(_letter(subject, name), element)
    if name == THETA:
        left = subject.names[element]
        if amount := shrinkage(subject.plan, update, element):
            terms = [rf"\text{{shrink}}({' '.join(terms)}, {figure(amount)})"]
    arrow = "←" if isinstance(name, Symbol) else "="
    return working(f"{left} {arrow} {terms[0]}", *terms[1:], f"= {figure(result[element])}")


def _terms(formula: Formula, spell: Spelling) -> list[str]:
    """A sum's terms, each after the first with its sign."""
    if isinstance(formula, Operation) and formula.precedence < formula.right.precedence:
        sign = {"+": "+", "-": "−"}.get(formula.sign)
        if sign:
            return [*_terms(formula.left, spell), f"{sign} {formula.right.latex(spell, TIMES)}"]
    return [formula.latex(spell, TIMES)]


def _logged(subject: StepSubject, log: Log) -> Iterator[Line]:
    row = log.row_at(subject.now.step)
    if not row:
        yield ("Your log starts here. Take a step to see where it went.",)
        return
    yield (f"Your log gives no rule, only the move since step {log.steps[row - 1]:,}:",)
    for element in elided(subject.problem.size, MOST_LINES):
        if element is None:
            yield LIKEWISE
            continue
        before, after = log.thetas[row - 1 : row + 1, element].tolist()
        yield working(
            f"{subject.names[element]} ← {figure(before)}",
            f"{'−' if after < before else '+'} {figure(abs(after - before))}",
            f"= {figure(after)}",
        )
