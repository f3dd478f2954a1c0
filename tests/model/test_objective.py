import numpy as np
import pytest

from linreg_gui.model.conventions import CONVENTIONS
from tests.problems import by_rows, ordinary, posed
from tests.textbook import Textbook

X, Y = ordinary()
THETA = np.array([1.0, -2.0, 0.5])


@pytest.mark.parametrize("cost", CONVENTIONS)
@pytest.mark.parametrize("penalties", [{}, {"l2": 0.3}, {"l1": 0.2, "l2": 0.1}], ids=str)
def test_the_rows_and_their_reduction_give_the_textbook_s_objective(cost, penalties):
    problem, textbook = posed(X, Y, cost=cost, **penalties), Textbook(X, Y, cost=cost, **penalties)
    for objective in (by_rows(problem), problem.objective):
        assert objective.cost(THETA) == pytest.approx(textbook.cost(THETA))
        assert objective.hessian(THETA) == pytest.approx(textbook.hessian())
        nudges = 1e-5 * np.eye(3)
        slopes = (objective.cost(THETA + nudges) - objective.cost(THETA - nudges)) / 2e-5
        assert objective.shortest_subgradient(THETA) == pytest.approx(slopes, rel=1e-6)
        assert objective.gradient(THETA + nudges)[1] == pytest.approx(
            objective.gradient(THETA + nudges[1])
        )


def test_the_shortest_subgradient_vanishes_at_the_lasso_s_corner():
    problem = posed(X, Y, l1=50)
    assert not problem.optimum[1:].any()
    assert by_rows(problem).shortest_subgradient(problem.optimum) == pytest.approx(0, abs=1e-12)
