"""k-fold cross-validation: predict each training row from a fit to the other folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.basics.arrays import Floats, Indices
from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import counted
from linreg_gui.diagnosis.refitting import features_at, without_rows
from linreg_gui.model.predictions import basis_columns, predictions
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model

_MOST_TRIANGLE_CELLS = 26_000_000
_MOST_REFITTED_CELLS = 500_000_000
_SHUFFLED_ROWS = 65_536


@dataclass(frozen=True)
class CrossValidation:
    folds: int
    rows: int
    """The training rows. Those held out take no part, so they can still test the chosen model."""
    rmse: float
    """Pooled over those rows."""


def cross_validate(problem: Problem, folds: int, progress: Progress = unwatched) -> CrossValidation:
    *_, errors = _pooled_errors(problem, folds, [problem.model], progress)
    assert errors is not None
    return CrossValidation(folds, problem.training.rows, float(errors[0]))


def errors_along(
    problem: Problem,
    folds: int,
    penalty: str,
    strengths: Sequence[float],
    progress: Progress = unwatched,
    absolute: bool = False,
) -> Iterator[Floats | None]:
    """Yield None after each slice of work, and last the RMSE, or MAE, at each penalty strength."""
    model = problem.model
    models = [replace(model, **{penalty: each}) for each in strengths]  # type: ignore[arg-type]
    return _pooled_errors(problem, folds, models, progress, absolute)


def check_folds(problem: Problem, folds: int) -> None:
    """Refuse more folds than there are rows, or than can be fitted in about a minute."""
    rows, size = problem.training.rows, problem.size
    if folds > rows:
        raise InputError(
            f"{folds:,} folds need as many training rows, and the fit has {counted(rows, 'row')}; "
            + (f"give at most {rows:,}." if rows > 1 else "add rows.")
        )
    most = _MOST_TRIANGLE_CELLS // size**2
    penalized_polynomials = problem.dataset.basis.recurrences and problem.model.penalized
    if penalized_polynomials or not problem.objective.loss.quadratic:
        most = min(most, max(10, _MOST_REFITTED_CELLS // (rows * size)))
    if folds > most:
        raise InputError(
            f"{folds:,} folds of {counted(size, 'parameter')} on {counted(rows, 'row')} "
            f"would take too long; give at most {most:,}."
        )


def deal(rows: int, folds: int) -> list[Indices]:
    """Deal the rows at random, always alike, into folds whose sizes differ by one at most."""
    # A long table repeats one shuffle, which is several times quicker than shuffling it all.
    run = min(rows, _SHUFFLED_ROWS // folds * folds)
    random = np.random.default_rng(0)
    repeated, last = random.permutation(run), random.permutation(rows % run)
    starts = np.arange(rows // run)[:, None] * run
    return [
        np.append(starts + np.sort(repeated[k::folds]), rows - len(last) + np.sort(last[k::folds]))
        for k in range(folds)
    ]


def _pooled_errors(
    problem: Problem,
    count: int,
    models: Sequence[Model],
    progress: Progress,
    absolute: bool = False,
) -> Iterator[Floats | None]:
    check_folds(problem, count)
    folds = deal(problem.training.rows, count)
    errors, done = np.full((count, len(models)), np.nan), 0

    def report(_within: float = 0) -> None:
        progress(min(1, done / errors.size))

    for found in () if absolute else problem.fold_errors(folds, models):
        if found:
            errors[found[:2]], done = found[2], done + 1
        report()
        yield None
    for index in np.flatnonzero(~np.isfinite(errors).all(axis=1)):
        try:
            inside = without_rows(problem, folds[index], report)
        except InputError as error:
            message = f"Without fold {index + 1} of {count} there is no fit. {error}"
            raise InputError(message) from None
        scores = _errors_on_fold(problem, folds[index], inside, models, absolute)
        for place, score in enumerate(scores):
            errors[index, place], done = score, done + 1
            report()
            yield None
    shares = np.array([len(fold) for fold in folds]) / problem.training.rows
    yield (
        shares @ errors if absolute else np.hypot.reduce(errors * np.sqrt(shares)[:, None], axis=0)
    )


def _errors_on_fold(
    problem: Problem, fold: Indices, inside: Problem, models: Sequence[Model], absolute: bool
) -> Iterator[float]:
    """The RMSE, or MAE, under each model's penalties. `inside` is the problem without the fold."""
    rows = problem.dataset.training
    columns = basis_columns(inside.dataset, features_at(inside, rows.indices[fold]))
    for model in models:
        with np.errstate(all="ignore"):
            theta = inside.optimum_under(model.l1, model.l2)
            misses = predictions(inside.scaling, theta, columns, len(fold)) - rows.y[fold]
            rmse = np.hypot.reduce(misses, initial=0.0) / np.sqrt(len(fold))
            error = np.abs(misses).mean() if absolute else rmse
        if not np.isfinite(error):
            worst = int(rows.indices[fold[np.abs(misses).argmax()]])
            raise InputError(
                "Cross-validation predicts a value too large to compute for "
                f"{problem.dataset.table.place(worst)}; check its features, or leave it out."
            )
        yield error
