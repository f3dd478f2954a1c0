"""Runs on the absolute and Huber losses."""

import re

import numpy as np
import pytest

from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.diagnosis.verdict import judge
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import FIRST_ORDER, by_rows, finished, ordinary, path_of, posed
from tests.textbook import Textbook

X, Y = ordinary(60)
Y[:4] += 40
SLOPES = {"absolute": np.sign, "huber": lambda errors: np.clip(errors, -1.5, 1.5)}


class RobustTextbook(Textbook):
    def __init__(self, slope, l2):
        super().__init__(X, Y)
        self.slope, self.ridge = slope, l2 * np.array([0, 1, 1])
        self.rows = np.column_stack([np.ones(60), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)])

    def gradient(self, theta, rows=slice(None)):
        z = self.rows[rows]
        return z.T @ self.slope(z @ theta - Y[rows]) / len(z) + self.ridge * theta


@pytest.mark.parametrize("batch_size", [None, 7])
@pytest.mark.parametrize("method", FIRST_ORDER)
@pytest.mark.parametrize("loss", SLOPES)
def test_every_first_order_method_follows_the_textbook(loss, method, batch_size):
    run = {"method": method, "batch_size": batch_size, "decay": "inverse", "half_life": 9}
    path = path_of(
        start_run(posed(X, Y, loss=loss, delta=1.5, l2=0.05), Run(alpha=0.1, steps=30, **run))
    )
    expected = RobustTextbook(SLOPES[loss], 0.05).descend(0.1, 30, **run)
    assert path == pytest.approx(np.array(expected), abs=1e-7)


@pytest.mark.parametrize(("offset", "batch_size"), [(0, None), (1e6, None), (300, 16)])
@pytest.mark.parametrize("method", FIRST_ORDER)
@pytest.mark.parametrize("loss", SLOPES)
def test_automatic_settings_come_within_a_thousandth_of_the_minimum(
    loss, method, offset, batch_size
):
    problem = posed(X, Y + offset, loss=loss)
    plan, last = finished(problem, method=method, batch_size=batch_size)
    assert by_rows(problem).cost(last.theta) < 1.001 * problem.minimum
    assert judge(plan, last).succeeded


@pytest.mark.parametrize(
    ("loss", "offset", "run", "said", "offered"),
    [
        ("absolute", 0, {"alpha": 1}, "Never settles at a constant α", "Decay"),
        ("absolute", 1e4, {"alpha": 0.01, "steps": 500}, "slope is bounded", "automatic"),
        ("huber", 0, {"alpha": 10, "steps": 500}, "Overshooting: .* limit", "Use α"),
        ("huber", 0, {"alpha": 1e4, "steps": 50}, "Overshooting", "Use α"),
    ],
)
def test_a_verdict_names_the_cause_and_nothing_bounded_diverges(loss, offset, run, said, offered):
    plan, last = finished(posed(X, Y + offset, loss=loss), **run)
    assert last.status == "unfinished"
    assert re.search(said, judge(plan, last).sentence), judge(plan, last).sentence
    assert offered in tried_remedy(plan, last).label


def test_mae_is_the_mean_absolute_residual_on_each_side_of_the_hold_out():
    problem = posed(X, Y, holdout=0.25)
    fit, dataset = problem.exact, problem.dataset
    errors = np.abs(fit.intercept + X @ fit.coefficients - Y)
    assert fit.metrics.mae == pytest.approx(errors[dataset.training.indices].mean())
    assert fit.holdout_metrics.mae == pytest.approx(errors[dataset.holdout.indices].mean())
