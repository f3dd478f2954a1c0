import numpy as np

import linreg_gui

X = np.array([1.0, 2, 3, 4, 5])
Y = np.array([2.1, 3.9, 6.2, 7.8, 10.3])


def slopes(alpha, steps):
    """A loop for a line through the origin."""
    path = [np.zeros(1)]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            path.append(path[-1] - alpha * np.mean((path[-1] * X - Y) * X))
    return np.array(path)


def test_a_loop_without_an_intercept_is_checked():
    assert linreg_gui.check(X, Y, thetas=slopes(0.01, 40), intercept=False).correct is True
    assert linreg_gui.check(X, Y, thetas=slopes(-0.01, 40), intercept=False).finding == "sign"


def test_a_log_that_runs_to_the_end_of_the_range_is_a_right_descent_that_diverged():
    found = linreg_gui.check(X, Y, thetas=slopes(1, 320), intercept=False)
    assert (found.correct, found.status) == (True, "diverged")


def test_a_table_in_which_no_feature_varies_is_checked_on_its_intercept():
    x, y = [2, 2, 2], np.array([1, 5, 4])
    intercepts = y.mean() * (1 - 0.9 ** np.arange(12))[:, None]
    found = linreg_gui.check(x, y, intercepts)
    assert found.finding == "correct" and "α = 0.1." in str(found)
    assert linreg_gui.check(x, y, costs=0.9 ** np.arange(9)).finding == "unexplained"
