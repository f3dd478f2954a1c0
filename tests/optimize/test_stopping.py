import numpy as np
import pytest

from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import finished, ordinary, path_of, posed
from tests.textbook import Textbook

X, Y = ordinary()
RUNS = [{}, {"method": "momentum"}, {"method": "adam"}, {"decay": "inverse", "half_life": 3000}]


@pytest.mark.parametrize("run", RUNS, ids=str)
@pytest.mark.parametrize("tolerance", [1e3, 1e-3, 1e-7])
def test_the_cost_rule_stops_at_the_first_small_change(run, tolerance):
    textbook = Textbook(X, Y)
    costs = [textbook.cost(theta) for theta in textbook.descend(0.01, 3000, **run)]
    expected = 1 + np.flatnonzero(np.abs(np.diff(costs)) <= tolerance)[0]
    _, last = finished(posed(X, Y), alpha=0.01, stop="cost", tolerance=tolerance, **run)
    assert (last.step, last.ending) == (expected, "cost")


def test_a_stochastic_cost_rule_compares_whole_epochs():
    textbook = Textbook(X, Y)
    costs = [textbook.cost(theta) for theta in textbook.descend(0.01, 2000, batch_size=3)[::14]]
    epochs = 1 + np.flatnonzero(-np.diff(costs) <= 1e-6)[0]
    _, last = finished(posed(X, Y), alpha=0.01, batch_size=3, stop="cost", tolerance=1e-6)
    assert last.step == 14 * epochs


def test_an_exploding_cost_has_not_stopped_falling():
    _, last = finished(posed(X, Y), alpha=3, batch_size=20, stop="cost")
    assert (last.status, last.ending) == ("diverged", "overflow")


@pytest.mark.parametrize("run", RUNS, ids=str)
@pytest.mark.parametrize("tolerance", [1e3, 1e-2, 1e-4])
def test_the_gradient_rule_stops_at_the_first_small_gradient(run, tolerance):
    textbook = Textbook(X, Y)
    path = textbook.descend(0.01, 4000, **run)
    expected = next(
        k for k, t in enumerate(path) if np.hypot.reduce(textbook.gradient(t)) <= tolerance
    )
    _, last = finished(posed(X, Y), alpha=0.01, stop="gradient", tolerance=tolerance, **run)
    assert (last.step, last.ending) == (expected, "gradient")


def test_the_gradient_rule_is_met_at_the_lassos_corner():
    _, last = finished(posed(X, Y, l1=50), stop="gradient", tolerance=1e-10)
    assert (last.ending, last.status) == ("gradient", "converged")


@pytest.mark.parametrize("rule", ["cost", "gradient", "converged"])
def test_a_rule_met_on_the_last_allowed_step_counts(rule):
    problem = posed(X, Y)
    _, free = finished(problem, stop=rule)
    assert finished(problem, stop=rule, steps=free.step)[1].ending == rule
    assert finished(problem, stop=rule, steps=free.step - 1)[1].ending == "budget"


@pytest.mark.parametrize("alpha", [0.3, 0.003])
def test_a_run_stops_on_its_first_converged_step(alpha):
    problem = posed(X, Y)
    matches = problem.converged(path_of(start_run(problem, Run(alpha=alpha))))
    assert np.flatnonzero(matches).tolist() == [len(matches) - 1]


def test_exact_steps_run_on_past_convergence():
    _, last = finished(posed(X, Y), steps=5000)
    assert (last.step, last.ending, last.status) == (5000, "steps", "converged")


def test_a_flat_cost_is_not_convergence():
    _, last = finished(posed(X, Y), alpha=1e-12, stop="cost")
    assert (last.step, last.status) == (1, "unfinished")


@pytest.mark.parametrize("run", [{}, {"method": "nesterov"}, {"batch_size": 1}], ids=str)
@pytest.mark.parametrize("alpha", [2.5, 1e3])
def test_a_diverging_run_ends_on_its_last_finite_step(run, alpha):
    textbook = Textbook(X, Y)
    with np.errstate(all="ignore"):
        path = textbook.descend(alpha, 1500, **run)
        finite = np.isfinite([textbook.cost(theta) for theta in path])
    _, last = finished(posed(X, Y), alpha=alpha, **run)
    assert (last.status, last.ending, last.fit) == ("diverged", "overflow", None)
    # The textbook sums squares before it divides, so it overflows a little sooner.
    assert 0 <= last.step - (finite.argmin() - 1) <= 3
    assert last.theta == pytest.approx(path[last.step], abs=1e-9 * np.abs(last.theta).max())
    assert np.isfinite(last.cost)


def test_a_run_that_overflows_and_would_come_back_still_ends_there():
    problem = posed(X, Y)
    for half_life in range(300, 1500, 100):
        run = Run(alpha=4, decay="exponential", half_life=half_life, steps=20_000)
        with np.errstate(all="ignore"):
            assert np.isfinite(problem.objective.cost(path_of(start_run(problem, run)))).all()


def test_a_run_above_the_limit_has_diverged_from_its_first_step_but_not_before():
    problem = posed(X, Y)
    descent = start_run(problem, Run(alpha=1.001 * problem.curvature.stability_limit, steps=3))
    assert [descent.snapshot(k).status for k in range(3)] == ["unfinished", "diverged", "diverged"]


def test_a_run_that_a_branch_will_bring_back_has_not_diverged():
    descent = start_run(posed(X, Y), Run(alpha=3, branches=((10, 0.3),)))
    assert descent.snapshot(5).status == "unfinished"
    assert descent.finish().status == "converged"
