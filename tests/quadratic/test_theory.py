import numpy as np
import pytest

from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run
from linreg_gui.quadratic.stability import predicted_steps, rate_ranges
from linreg_gui.solving import start_run
from tests.problems import finished, ordinary, path_of, posed
from tests.textbook import Textbook

LINEAR = ["gd", "momentum", "nesterov"]


def random_problem(seed):
    x, y = ordinary(features=1 + seed % 3, seed=seed)
    model = {"scale": ["zscore", "none", "minmax"][seed // 2 % 3], "l2": 0.05 * (seed % 2)}
    return posed(x, y, **model), Textbook(x, y, **model)


def steps_to_settle(problem, **run):
    """A swing may pass through the optimum by luck, long before the run would stay there."""
    steps = 2 * finished(problem, **run)[1].step + 50
    path = path_of(start_run(problem, Run(steps=steps, **run)))
    return 1 + np.flatnonzero(~problem.converged(path))[-1]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", LINEAR)
def test_the_limit_parts_runs_that_converge_from_runs_that_explode(seed, method):
    problem, textbook = random_problem(seed)
    run = {"method": method, "momentum": 0.3 + 0.1 * seed}
    limit = rate_ranges(Plan(problem, Run(**run))).limit
    assert finished(problem, alpha=0.99 * limit, **run)[1].status == "converged"
    assert finished(problem, alpha=1.01 * limit, **run)[1].status == "diverged"
    path = textbook.descend(1.01 * limit, 600, **run)
    assert textbook.cost(path[-1]) > 100 * textbook.cost(path[0])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", LINEAR)
def test_a_run_overshoots_only_above_the_smooth_range(seed, method):
    problem, textbook = random_problem(seed)
    smooth = rate_ranges(Plan(problem, Run(method=method, momentum=0.5))).smooth
    steepest = np.linalg.eigh(textbook.hessian()).eigenvectors[:, -1]

    def overshoots(alpha):
        start = problem.optimum + steepest
        path = textbook.descend(alpha, 40, method=method, momentum=0.5, start=start)
        return ((path - problem.optimum) @ steepest).min() < -1e-11

    assert not overshoots(0.98 * smooth)
    assert overshoots(1.3 * smooth)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", LINEAR)
def test_no_rate_is_much_faster_than_the_fastest(seed, method):
    problem, textbook = random_problem(seed)
    ranges = rate_ranges(Plan(problem, Run(method=method)))
    rates = ranges.limit * np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
    fewest = min(steps_to_settle(problem, alpha=a, method=method) for a in rates)
    assert steps_to_settle(problem, alpha=ranges.fastest, method=method) <= 1.2 * fewest + 1
    if method == "gd":
        flat, *_, steep = np.linalg.eigvalsh(textbook.hessian())
        assert ranges.fastest == pytest.approx(2 / (flat + steep), rel=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_predicted_steps_are_exact_for_plain_descent(seed):
    problem, _ = random_problem(seed)
    rates = problem.curvature.stability_limit * np.array([0.003, 0.05, 0.2, 0.45, 0.5, 0.7, 0.999])
    actual = [finished(problem, alpha=alpha)[1].step for alpha in rates]
    assert predicted_steps(Plan(problem, Run()), rates).tolist() == actual


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", LINEAR[1:])
def test_predicted_steps_are_near_for_momentum(seed, method):
    problem, _ = random_problem(seed)
    plan = Plan(problem, Run(method=method))
    rates = plan.limit * np.array([1e-3, 0.01, 0.1, 0.4, 0.8])
    actual = [steps_to_settle(problem, alpha=alpha, method=method) for alpha in rates]
    assert predicted_steps(plan, rates) == pytest.approx(actual, rel=0.1, abs=3)


def test_steps_left_count_down_to_zero_and_are_infinite_above_the_limit():
    descent = start_run(random_problem(1)[0], Run(alpha=0.1))
    plan, path = descent.plan, path_of(descent)
    left = [predicted_steps(plan, np.array([0.1]), path[k])[0] for k in (10, -2, -1)]
    assert left == [len(path) - 11, 1, 0]
    assert np.isinf(predicted_steps(plan, plan.limit * np.array([1.001, 1e300]))).all()


@pytest.mark.parametrize(
    ("model", "run"),
    [
        ({}, {"method": "adam"}),
        ({}, {"batch_size": 4}),
        ({}, {"decay": "inverse"}),
        ({"l1": 1}, {}),
    ],
)
def test_no_ranges_are_offered_where_the_theory_does_not_hold(model, run):
    assert rate_ranges(Plan(posed(*ordinary(), **model), Run(**run))) is None
