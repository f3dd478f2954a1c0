"""What a reader of a fit should know about its data and its exact solution."""

import numpy as np

from linreg_gui.basics.notation import listed, signed
from linreg_gui.model.problem import Problem


def fit_notices(problem: Problem, hides_solution: bool = False) -> tuple[str, ...]:
    origin = [] if hides_solution else _origin_notice(problem)
    return (*problem.dataset.notices, *_singular_notice(problem), *origin)


def _origin_notice(problem: Problem) -> list[str]:
    if problem.model.intercept or problem.exact.metrics.r2 is None:
        return []
    size = np.hypot(problem.means[-1], problem.spreads[-1])
    uncentred = 1 - (problem.exact.metrics.rmse / size) ** 2
    return [
        "With no intercept, R² still compares the fit with predicting the mean, so it can be "
        "negative; R and statsmodels compare with predicting zero, and would give the exact "
        f"fit {signed(uncentred, 4)}."
    ]


def _singular_notice(problem: Problem) -> list[str]:
    if not problem.singular:
        return []
    if problem.size > problem.training.rows:
        cause = f"There are more parameters ({problem.size}) than rows ({problem.training.rows})"
    elif not problem.collinear:
        return [
            "The cost has a level floor, so many fits are equally good; the exact one is on it."
        ]
    else:
        names = [f"“{problem.dataset.terms[j].name}”" for j in problem.collinear]
        cause = f"The features {listed(names)} are collinear"
    chosen = "the least penalty" if problem.model.l1 else "the smallest weights (minimum norm)"
    return [f"{cause}, so many fits are equally good; the exact one has {chosen}."]
