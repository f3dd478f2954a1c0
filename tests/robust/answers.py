"""Independent answers for the robust losses, and awkward tables to ask about."""

import numpy as np
from scipy.optimize import linprog, minimize

from tests.problems import by_rows, ordinary

KINDS = ("plain", "ties", "repeats", "collinear", "wide", "perfect", "outlier", "groups")


def awkward(kind, seed):
    random = np.random.default_rng([seed, KINDS.index(kind)])
    rows, features = int(random.integers(4, 60)), int(random.integers(1, 5))
    x, y = ordinary(rows, features, seed, noise=0.0)
    noise = random.standard_t(2, rows)
    if kind in ("ties", "repeats"):
        x, y = np.round(x), np.round(y / 3 + noise)
        x[:2] = [[-1], [1]]
        return (x, y) if kind == "ties" else (np.tile(x, (4, 1)), np.tile(y, 4))
    if kind == "collinear":
        x = np.column_stack([x, 2 * x[:, 0] - x[:, -1] / 2])
    if kind == "wide":
        x = random.normal(size=(rows, rows + 3))
    if kind == "outlier":
        noise[0] = 1e4
    if kind == "groups":
        x = np.eye(features + 1)[np.arange(rows) % (features + 1)][:, 1:]
    return x, y + noise * (kind != "perfect")


def least_absolute(design, targets, tilt=0.0):
    """θ and the mean |r| by a linear program, with each residual split into its two signs."""
    size, rows = design.shape
    found = linprog(
        np.append(np.zeros(size) + tilt, np.ones(2 * rows)),
        A_eq=np.hstack([design.T, np.eye(rows), -np.eye(rows)]),
        b_eq=targets,
        method="highs-ipm",
        bounds=[(None, None)] * size + [(0, None)] * 2 * rows,
    )
    return found.x[:size], found.fun / rows


def least_cost(problem):
    """The lowest cost that SciPy finds."""
    plain = by_rows(problem)
    design, targets, l2 = plain.design, plain.targets, problem.model.l2
    if plain.loss.smooth:
        start, options = np.zeros(problem.size), {"gtol": 1e-11}
        return minimize(plain.cost, start, jac=plain.gradient, options=options).fun
    if not l2:
        return least_absolute(design, targets)[1]
    # Ridge's dual is a smooth problem in one bounded slope a row, and has the same value.
    z, rows = design[problem.scaling.weights], len(targets)
    kernel = z.T @ z / (l2 * rows**2)
    balanced = {"type": "eq", "fun": np.sum, "jac": np.ones_like}
    return -minimize(
        lambda s: s @ kernel @ s / 2 + s @ targets / rows,
        np.zeros(rows),
        jac=lambda s: kernel @ s + targets / rows,
        bounds=[(-1, 1)] * rows,
        constraints=[balanced] * problem.model.intercept,
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 2000},
    ).fun
