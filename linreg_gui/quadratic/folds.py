"""Cross-validate least squares in one pass: reduce each fold, and merge the others' triangles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.data.dataset import Dataset, Rows
from linreg_gui.data.scaling import Scaling, fit_scaling
from linreg_gui.model.settings import Model
from linreg_gui.quadratic.factorization import factor
from linreg_gui.quadratic.lasso import solve_lasso
from linreg_gui.quadratic.objective import QuadraticObjective, SquaredError
from linreg_gui.quadratic.reduction import Reduction, merged, reduce_rows


@np.errstate(all="ignore")
def optimum(error: SquaredError, scaling: Scaling, model: Model) -> Floats:
    """The exact θ, short of the last digits that `refine` recovers from the rows."""
    rest = scaling.weights
    objective = QuadraticObjective(error, model, rest)
    matrix, target = objective.matrix[rest, rest], objective.target[rest]
    if model.l1 and matrix.shape[1]:
        weights = solve_lasso(matrix, target, model.l1)
    else:
        weights = factor(matrix, objective.sizes[rest]).solve(target)
    if not scaling.intercept:
        return weights
    return np.append(error.target[0] - error.matrix[0, 1:] @ weights, weights)


def fold_errors(
    dataset: Dataset, whole: Reduction, folds: Sequence[Indices], models: Sequence[Model]
) -> Iterator[tuple[int, int, float] | None]:
    """See `Problem.fold_errors`."""
    rows, rank, first = dataset.training, _rank(whole), models[0]
    penalized = any(model.penalized for model in models)
    # Each fold has polynomials of its own. Only a unique, unpenalized fit is the same in any.
    if dataset.basis.recurrences and (penalized or rank < len(rows.x)):
        return
    parts, ends = [], np.zeros((len(folds), 2, len(rows.x)))
    for fold, extremes in zip(folds, ends, strict=True):
        x = tuple(column[fold] for column in rows.x)
        with np.errstate(all="ignore"):
            parts.append(reduce_rows(Rows(fold, (), x, rows.y[fold])))
        if first.scale == "minmax":
            extremes[:] = [c.min() for c in x], [-c.max() for c in x]
        yield None
    least, next_least = np.partition(ends, 1, axis=0)[:2]
    for index, others in enumerate(_all_but_each(parts)):
        if not others.spreads[:-1].all() or _rank(others) < rank:
            continue  # As when a category is only in this fold: the others have different terms.
        low, negated_high = np.where(ends[index] == least, next_least, least)
        # Scaling reads the number of rows, and none of their values.
        counted = Rows(rows.indices[: others.rows], (), (), rows.y[: others.rows])
        inside = replace(dataset, training=counted, low=low, high=-negated_high)
        scaling = fit_scaling(first, inside, others.means, others.spreads)
        with np.errstate(all="ignore"):
            training, held = (SquaredError(counted, r, scaling) for r in (others, parts[index]))
        for place, model in enumerate(models):
            with np.errstate(all="ignore"):
                rmse = held.metrics(optimum(training, scaling, model)).rmse
            yield index, place, rmse


@np.errstate(all="ignore")
def _rank(reduction: Reduction) -> int:
    sizes = np.hypot(reduction.means, reduction.spreads)[:-1]
    return factor(reduction.triangle[:, :-1], sizes).rank


def _all_but_each(parts: Sequence[Reduction], *outside: Reduction) -> Iterator[Reduction]:
    """By halving, which never subtracts one sum of squares from another."""
    if len(parts) == 1:
        yield from outside
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from _all_but_each(left, merged([*outside, *right]))
    yield from _all_but_each(right, merged([*outside, *left]))
