import numpy as np
import pytest

from tests.problems import by_rows, posed
from tests.robust.answers import KINDS, awkward, least_cost

LOSSES = ("absolute", "huber")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_minimum_is_the_one_that_scipy_finds(kind, loss, l2, intercept):
    for seed, scale in enumerate(("zscore", "none", "minmax")):
        x, y = awkward(kind, seed)
        problem = posed(x[:60], y[:60], loss=loss, l2=l2, intercept=intercept, scale=scale)
        expected = pytest.approx(least_cost(problem), rel=1e-7, abs=1e-11)
        assert problem.minimum == expected
        assert by_rows(problem).cost(problem.optimum) == expected
        assert problem.converged(problem.optimum)
        assert np.isfinite(problem.exact.coefficients).all()
