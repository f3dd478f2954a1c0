"""Small seeded problems, posed both to the engine and to the textbook."""

from fractions import Fraction

import numpy as np

from linreg_gui.data.table import Column, Table
from linreg_gui.model.objective import RowObjective
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import build_problem, start_run
from tests.textbook import as_matrix

FIRST_ORDER = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
"""The methods that need only a gradient, and so go with any loss, batch and decay."""


def table_of(x, y):
    columns = {f"x{j + 1}": values for j, values in enumerate(as_matrix(x).T)} | {"y": y}
    return Table("test", tuple(Column(n, np.array(v, dtype=float)) for n, v in columns.items()))


def posed(x, y, **model):
    return build_problem(table_of(x, y), Model(**model))


def ordinary(rows=40, features=2, seed=0, noise=1.0):
    """Mildly correlated features of modest size, away from zero, and a noisy target."""
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, features)) + 0.6 * random.normal(size=(rows, 1))
    x = z * random.uniform(0.5, 2, features) + random.uniform(-2, 2, features)
    weights = random.uniform(1, 3, features) * random.choice([-1, 1], features)
    return x, 4 + x @ weights + noise * random.normal(size=rows)


def finished(problem, **run):
    """Return a run's plan and its last step."""
    descent = start_run(problem, Run(**run))
    return descent.plan, descent.finish()


def path_of(descent):
    descent.finish()
    return np.concatenate([thetas for _, thetas in descent.history()])


def by_rows(problem):
    """The problem's objective with no shortcut."""
    rows, scaling, whole = problem.dataset.training, problem.scaling, problem.objective
    scaled = (np.column_stack(rows.x) - scaling.centres) / scaling.units
    design = np.vstack([np.ones((int(scaling.intercept), len(rows))), scaled.T])
    return RowObjective(design, rows.y, whole.loss, whole.penalty, whole.factor)


def parameters(fit):
    return np.append(fit.intercept, fit.coefficients)


def rational_fit(x, y, degree=1):
    """The intercept and coefficients by the normal equation, with no rounding at all."""

    def whole(values):
        """The column as integers, which multiply faster than fractions, and their unit."""
        tops, bottoms = zip(*(float(value).as_integer_ratio() for value in values), strict=True)
        common = max(bottoms)
        return np.array(tops, object) * (common // np.array(bottoms, object)), Fraction(1, common)

    features = map(whole, as_matrix(x).T)
    powers = [(base**k, unit**k) for base, unit in features for k in range(1, degree + 1)]
    columns, units = map(np.array, zip(whole(np.ones(len(y))), *powers, whole(y), strict=True))
    system = columns[:-1] @ columns.T * np.outer(units[:-1], units)
    for i in range(len(system)):
        system[i] /= system[i, i]
        for j in set(range(len(system))) - {i}:
            system[j] -= system[j, i] * system[i]
    return system[:, -1].astype(float)
