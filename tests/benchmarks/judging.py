"""The rows that time standard errors and cross-validation."""

from functools import partial

import numpy as np
from numpy.testing import assert_allclose

from linreg_gui.diagnosis.cross_validation import deal
from linreg_gui.library import fit
from tests.benchmarks.bench import MILLION, call, need, sample
from tests.benchmarks.report import Line, cost, race


def standard_errors(bench):
    need("statsmodels")
    from statsmodels.regression.linear_model import OLS

    x, y = sample(MILLION, 10)
    design = np.c_[np.ones(MILLION), x]

    def with_intervals():
        exact = fit(x, y).exact
        return np.c_[exact.standard_errors, exact.intervals]

    def peer():
        result = OLS(y, design).fit()
        return np.c_[result.bse, result.conf_int()]

    ours, theirs = bench.best(partial(call, with_intervals), partial(call, peer))
    assert_allclose(ours.answer, theirs.answer, rtol=1e-7)
    yield race("A fit with standard errors, 1M × 10", ours, "statsmodels’ OLS", theirs, 5)


def folds(bench):
    x, y = sample(MILLION, 10)
    ours, plain = bench.best(
        partial(call, lambda: fit(x, y, folds=10).exact.cross_validation.rmse),
        partial(call, fit, x, y),
    )
    design, rss = np.c_[np.ones(MILLION), x], 0.0
    for fold in deal(MILLION, 10):
        held = design[fold]
        line = np.linalg.solve(design.T @ design - held.T @ held, y @ design - y[fold] @ held)
        rss += np.sum((held @ line - y[fold]) ** 2)
    assert_allclose(ours.answer, np.sqrt(rss / MILLION), rtol=1e-9)
    fits = ours.seconds / plain.seconds
    work = "A fit and ten folds, 1M × 10"
    yield Line(
        work, cost(ours), "under 3 fits", fits < 3, "one fit", cost(plain), f"{fits:.3g} fits"
    )


ROWS = {"standard-errors": standard_errors, "folds": folds}
