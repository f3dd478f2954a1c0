import numpy as np
import pytest

from linreg_gui.charts.penalty_study import PenaltyStudy
from linreg_gui.diagnosis.cross_validation import deal
from tests.problems import ordinary, posed


def test_a_robust_penalty_path_is_cross_validated_by_mae():
    x, y = ordinary(31, 2)
    y[0] += 500
    model = {"loss": "huber", "delta": 1.0}
    problem = posed(x, y, l2=0.1, **model)
    *_, path = PenaltyStudy.of(problem, 3)(problem)
    misses = []
    for fold in deal(31, 3):
        rest = np.delete(x, fold, 0), np.delete(y, fold)
        exact = posed(*rest, l2=float(path.strengths[30]), **model).exact
        misses += [*(exact.intercept + x[fold] @ exact.coefficients - y[fold])]
    assert path.errors[30, 2] == pytest.approx(np.abs(misses).mean())
