"""What holds at the minimum: the normal equation, or whatever takes its place."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.mathematics.subject import StepSubject
from linreg_gui.mathematics.writing import Line, Tex, figure, matrix, words, working
from linreg_gui.model.problem import Problem


def has_normal_equation(problem: Problem) -> bool:
    return problem.objective.loss.quadratic and not problem.model.l1


def solution(subject: StepSubject) -> Iterator[Line]:
    problem = subject.problem
    if has_normal_equation(problem):
        yield from _normal_equation(subject)
    else:
        yield from _lasso(subject) if problem.model.l1 else _robust(subject)
    if subject.hides_solution:
        yield ("The solution is hidden until a run gets there.",)
        return
    answer = working(f"{subject.column(subject.names)} = {subject.column(problem.optimum)}")
    lead = "One of its many solutions is  " if problem.singular else "The solution is  "
    yield (lead, *answer, "  with ", *working(f"J = {figure(problem.minimum, 7)}"))


def _normal_equation(subject: StepSubject) -> Iterator[Line]:
    problem, x = subject.problem, subject.feature.upper()
    settings, objective = problem.model, problem.objective
    left = rf"{x}^\top {x}"
    if settings.l2:
        left = f"({left} + {subject.count} λ_2 {'D' if settings.intercept else 'I'})"
    unknown = "θ" if subject.notation == "theta" else matrix([n] for n in subject.theta.split(", "))
    yield words(rf"The gradient is zero where  ${left} \, {unknown} = {x}^\top y$")
    # J's gradient is a multiple of the left side less the right.
    multiple = objective.factor / problem.training.rows
    right = -objective.gradient(np.zeros(problem.size)) / multiple
    yield working(
        subject.square(problem.curvature.hessian / multiple),
        subject.column(subject.names),
        f"= {subject.column(right)}",
    )
    ones = "a column of ones, and then " * settings.intercept
    legend = f"${x}$ has {ones}a column for each ${subject.feature}$."
    if settings.l2 and settings.intercept:
        legend += " $D$ is the identity matrix with a zero for the intercept."
    yield words(legend)


def _lasso(subject: StepSubject) -> Iterator[Line]:
    w, strength = subject.weight + subject.index(), subject.scaled("λ_1")
    g = subject.weight_gradient
    yield ("The lasso has no normal equation. At its minimum:",)
    if subject.problem.model.intercept:
        yield (Tex(f"{subject.of_element('g', 0)} = 0"),)
    yield words(rf"${g} = −{strength} \, \text{{sign}}({w})$  where ${w} ≠ 0$")
    yield words(f"$|{g}| ≤ {strength}$  where ${w} = 0$")


def _robust(subject: StepSubject) -> Iterator[Line]:
    loss = subject.problem.objective.loss
    yield words(
        f"With {loss.name} loss there is no normal equation, and the minimum is searched for. "
        "There, $g = 0$ over all the rows"
        + ("." if loss.smooth else r", if $\text{sign}(0)$ may be anything from $−1$ to $1$.")
    )
