import numpy as np
import pytest

from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.optimize.trajectory import finish_together
from linreg_gui.solving import start_run
from tests.problems import ordinary, path_of, posed

RATES = (0.001, 0.03, 0.4, 1e200)


def assert_as_if_alone(problem, runs):
    together = [start_run(problem, run) for run in runs]
    for run, trajectory, end in zip(runs, together, finish_together(together), strict=True):
        alone = start_run(problem, run)
        last = alone.finish()
        assert (end.step, end.status) == (last.step, last.status)
        assert end.theta.tobytes() == last.theta.tobytes()
        assert path_of(trajectory).tobytes() == path_of(alone).tobytes()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("features", [1, 2, 3, 7, 20])
@pytest.mark.parametrize(
    ("method", "model"),
    [("adam", {}), ("rmsprop", {"l2": 0.1}), ("adagrad", {"cost": "rss"}), ("gd", {"l1": 0.2})],
)
def test_runs_stepped_together_are_the_same_to_the_bit(method, model, features, intercept):
    problem = posed(*ordinary(features=features), intercept=intercept, **model)
    assert_as_if_alone(problem, [Run(method=method, alpha=rate, steps=200) for rate in RATES])


def test_each_run_keeps_its_own_start_decay_coefficients_and_end():
    runs = [
        Run(method="adam", alpha=0.3),
        Run(method="adam", alpha=0.3, start=(5, -5, 2), steps=300),
        Run(method="adam", alpha=0.3, decay="inverse", half_life=20, steps=700),
        Run(method="adam", alpha=0.3, branches=((50, 0.01),), steps=700),
        Run(method="adam", alpha=0.3, beta1=0.5, steps=300),
        Run(method="adam", alpha=0.3, batch_size=4, steps=300),
        Run(method="rmsprop", alpha=0.3, steps=300),
        Run(method="line-search"),
        Run(method="line-search", start=(1, 1, 1)),
        Run(),
    ]
    assert_as_if_alone(posed(*ordinary(features=2)), runs)


def test_runs_of_one_method_take_no_block_alone(monkeypatch):
    problem = posed(*ordinary(features=2))
    runs = [Run(method="adam", alpha=rate, steps=500) for rate in np.geomspace(1e-4, 1e-3, 8)]
    monkeypatch.delattr(Stepper, "block")
    ends = finish_together([start_run(problem, run) for run in runs])
    assert [end.step for end in ends] == [500] * 8
