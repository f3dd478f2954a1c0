from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.data.derived import evaluate
from linreg_gui.data.table import Column
from linreg_gui.diagnosis import cross_validation
from linreg_gui.diagnosis.cross_validation import cross_validate, deal, errors_along
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.problems import ordinary, posed, table_of


def splits(rows, folds):
    return [(np.setdiff1d(np.arange(rows), fold), fold) for fold in deal(rows, folds)]


@pytest.mark.parametrize(("rows", "folds"), [(7, 7), (43, 5), (200_003, 7)])
def test_each_row_is_in_one_fold_and_sorted_rows_are_mixed(rows, folds):
    dealt = deal(rows, folds)
    assert np.array_equal(np.sort(np.concatenate(dealt)), np.arange(rows))
    assert np.ptp([len(fold) for fold in dealt]) <= 1
    assert rows == folds or all(np.ptp(fold) > rows / 2 for fold in dealt)


@pytest.mark.parametrize(
    ("scale", "scaler"), [("zscore-pop", StandardScaler()), ("minmax", MinMaxScaler())]
)
@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ({}, LinearRegression()),
        ({"l2": 0.5}, Ridge(0.5 * 32)),
        ({"l1": 0.1, "l2": 0.3}, ElasticNet(0.4, l1_ratio=0.25, tol=1e-12)),
        ({"loss": "absolute"}, QuantileRegressor(alpha=0)),
    ],
)
def test_it_agrees_with_a_scikit_learn_pipeline(scale, scaler, model, peer):
    x, y = ordinary(40, 3)
    predicted = cross_val_predict(make_pipeline(scaler, peer), x, y, cv=splits(40, 5))
    found = cross_validate(posed(x, y, scale=scale, **model), 5)
    assert found.rmse == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)), rel=1e-7)


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.2}, {"l1": 0.05}, {"loss": "huber"}])
@pytest.mark.parametrize(
    "model",
    [
        {},
        {"intercept": False, "scale": "minmax"},
        {"degree": 2},
        {"degree": 3, "powers": "orthogonal"},
        {"holdout": 0.2},
        {"target": "sqrt(x2)", "features": ("x1", "kind*x1", "y")},
    ],
)
def test_it_is_what_fitting_each_fold_as_a_table_gives(model, penalty):
    x, y = ordinary(33)
    table = table_of(x + np.array([0, 40]), y)
    # The baseline and the last level each have one row, so some folds lack them.
    kinds = Column("kind", np.r_[0.0, 3, np.arange(31) % 2 + 1], "text", tuple("abcd"))
    table = replace(table, columns=(kinds, *table.columns))
    model = Model(**{"target": "y", "features": ("x1", "x2", "kind")} | model | penalty)
    problem = build_problem(table, model)
    rows, misses = problem.dataset.training, []
    for others, fold in splits(len(rows), 6):
        columns = (replace(c, values=c.values[rows.indices[others]]) for c in table.columns)
        inside = build_problem(replace(table, columns=tuple(columns)), replace(model, holdout=0))
        line = inside.exact.intercept, inside.exact.coefficients
        given = {c: table.column(c.name).values[rows.indices[fold]] for c in inside.dataset.inputs}
        features = [evaluate(feature, given) for feature in inside.dataset.features]
        misses += list(inside.dataset.predict(*line, features) - rows.y[fold])
    assert cross_validate(problem, 6).rmse == pytest.approx(np.sqrt(np.mean(np.square(misses))))


@pytest.mark.parametrize(
    ("penalty", "model"),
    [("l1", {}), ("l2", {"degree": 2, "powers": "orthogonal"}), ("l2", {"loss": "huber"})],
)
def test_the_error_along_a_penalty_is_that_at_each_strength(penalty, model):
    problem, strengths = posed(*ordinary(), **model), [0, 0.01, 1, 100]
    *_, errors = errors_along(problem, 4, penalty, strengths)
    expected = [cross_validate(problem.varied(**{penalty: s}), 4).rmse for s in strengths]
    assert_allclose(errors, expected)


def test_least_squares_is_not_refitted_and_leaving_one_out_gives_press(monkeypatch):
    monkeypatch.delattr(cross_validation, "without_rows")
    x, y = ordinary()
    design = np.c_[np.ones(40), x]
    hat = design @ np.linalg.pinv(design)
    press = np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)
    assert cross_validate(posed(x + 1e6, y), 40).rmse == pytest.approx(np.sqrt(press))


def test_too_many_folds_are_refused_and_the_work_can_be_cancelled():
    def cancel(fraction):
        if fraction > 0.5:
            raise CancelledError

    with pytest.raises(InputError, match="at most 40"):
        cross_validate(posed(*ordinary()), 41)
    with pytest.raises(InputError, match="too long"):
        cross_validate(posed(*ordinary(3000, 100)), 3000)
    for loss in ("squared", "huber"):
        with pytest.raises(CancelledError):
            cross_validate(posed(*ordinary(), loss=loss), 5, cancel)


def test_a_fold_that_leaves_nothing_to_fit_is_named():
    with pytest.raises(InputError, match=r"Without fold \d of 2"):
        cross_validate(posed([3, 0, 0, 0], [1, 2, 3, 4], intercept=False), 2)


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_a_prediction_past_the_largest_number_is_refused_by_its_row(loss):
    x, y = ordinary(9, 1)
    x = x * 1e-150
    x[4] = 1e100
    with pytest.raises(InputError, match="too large to compute for row 5"):
        cross_validate(posed(x, y * 1e150, loss=loss), 3)


def test_the_error_is_found_where_only_the_coefficients_overflow():
    x, y = ordinary(12, 1)
    model = {"degree": 2, "loss": "huber", "powers": "plain"}
    plain = cross_validate(posed(x, y, **model), 4).rmse
    assert cross_validate(posed(x * 1e-150, y * 1e20, **model), 4).rmse == pytest.approx(
        plain * 1e20
    )
