"""Small seeded problems, posed both to the engine and to the textbook."""

from fractions import Fraction

import numpy as np

from linreg_gui.core.descent import Descent
from linreg_gui.core.problem import pose
from linreg_gui.core.settings import Model, Run
from linreg_gui.core.table import Column, Table
from tests.textbook import as_matrix


def table_of(x, y):
    columns = {f"x{j + 1}": values for j, values in enumerate(as_matrix(x).T)} | {"y": y}
    return Table("test", tuple(Column(n, np.array(v, dtype=float)) for n, v in columns.items()))


def posed(x, y, **model):
    return pose(table_of(x, y), Model(**model))


def ordinary(rows=40, features=2, seed=0, noise=1.0):
    """Mildly correlated features of modest size, away from zero, and a noisy target."""
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, features)) + 0.6 * random.normal(size=(rows, 1))
    x = z * random.uniform(0.5, 2, features) + random.uniform(-2, 2, features)
    weights = random.uniform(1, 3, features) * random.choice([-1, 1], features)
    return x, 4 + x @ weights + noise * random.normal(size=rows)


def finished(problem, **run):
    """Return a run's plan and its last step."""
    descent = Descent(problem, Run(**run))
    return descent.plan, descent.finish()


def path_of(descent):
    descent.finish()
    return np.concatenate([thetas for _, thetas in descent.history()])


def parameters(fit):
    return np.append(fit.intercept, fit.coefficients)


def rational_fit(x, y, degree=1):
    """The intercept and coefficients by the normal equation, with no rounding at all."""
    powers = range(1, degree + 1)
    rows = [
        [Fraction(1), *(Fraction(v) ** k for v in row for k in powers), Fraction(target)]
        for row, target in zip(as_matrix(x).tolist(), np.asarray(y).tolist(), strict=True)
    ]
    design = np.array(rows, dtype=object)
    system = design[:, :-1].T @ design
    for i in range(len(system)):
        system[i] /= system[i, i]
        for j in set(range(len(system))) - {i}:
            system[j] -= system[j, i] * system[i]
    return system[:, -1].astype(float)
