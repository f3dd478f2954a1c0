import numpy as np
import pytest

from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.trace import Tracer
from linreg_gui.solving import start_run
from tests.problems import ordinary, path_of, posed
from tests.textbook import Textbook

X, Y = ordinary(features=1)
PROBLEM = posed(X + 30, Y, scale="none")


def traced(run):
    tracer = Tracer(trajectory := start_run(PROBLEM, run))
    while not trajectory.ending:
        tracer.extend()
    return tracer.trace


@pytest.mark.parametrize(
    "run",
    [
        Run(steps=0),
        Run(steps=200_001),
        Run(alpha=1),
        Run(batch_size=1),
        Run(method="adam", steps=3000),
    ],
)
def test_a_trace_holds_every_early_step_the_last_and_true_samples_between(run):
    trace, path = traced(run), path_of(start_run(PROBLEM, run))
    early = min(1025, len(path))
    assert trace.steps[:early].tolist() == list(range(early))
    assert trace.steps[-1] == len(path) - 1
    assert np.all(np.diff(trace.steps) > 0)
    assert np.array_equal(trace.thetas, path[trace.steps])
    middle = len(trace.steps) // 2
    expected = Textbook(X + 30, Y, scale="none").cost(trace.thetas[middle])
    assert trace.costs[middle] == pytest.approx(expected)


def test_a_long_zigzag_is_thinned_and_still_touches_both_walls():
    trace = traced(Run(alpha=PROBLEM.curvature.stability_limit * (1 - 1e-7), steps=2_000_000))
    assert len(trace.steps) < 5000
    across = (trace.thetas - PROBLEM.optimum) @ PROBLEM.curvature.eigenvectors[0]
    assert np.count_nonzero(np.diff(np.sign(across[trace.steps > 1_000_000]))) > 30


def test_a_thinned_noisy_run_keeps_its_lowest_dips():
    run = Run(alpha=2e-4, batch_size=1, steps=20_000, start=tuple(PROBLEM.optimum))
    trace, path = traced(run), path_of(start_run(PROBLEM, run))
    costs = np.array([Textbook(X + 30, Y, scale="none").cost(theta) for theta in path[10_000:]])
    assert len(trace.steps) < 5000
    assert trace.steps[trace.steps >= 10_000].tolist().count(10_000 + costs.argmin()) == 1
