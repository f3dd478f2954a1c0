import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg_gui.optimize.settings import Run
from linreg_gui.optimize.stepping import Stepper
from linreg_gui.solving import start_run
from tests.problems import by_rows, ordinary, path_of, posed


@pytest.mark.parametrize(
    ("model", "run"),
    [
        ({"loss": "huber"}, {"alpha": 0.01}),
        ({"loss": "huber", "l2": 0.1, "scale": "none"}, {"alpha": 3e-4, "method": "momentum"}),
        ({"loss": "absolute", "intercept": False}, {"alpha": 0.003, "method": "adam"}),
    ],
)
def test_screening_a_stretch_of_steps_changes_no_number(model, run):
    x, y = ordinary(210_000, 4)
    problem = posed(np.c_[x, x[:, 0] - x[:, 1]], y, **model)
    descent = start_run(problem, Run(steps=70, **run))
    path, start = path_of(descent), descent.stepper.start
    plain = Stepper(descent.plan)
    plain.objective = by_rows(problem)
    states = plain.walk(0, start, 70)
    assert descent.stepper.block(8, states[8]).last > 25
    assert_allclose(path, states[:, 0], rtol=1e-10, atol=1e-13)
    shorter = start_run(problem, Run(steps=30, **run))
    assert_array_equal(shorter.finish().theta, path[30])
    assert_array_equal(descent.snapshot(20).theta, path[20])
