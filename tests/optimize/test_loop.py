"""The plain loop on the rows themselves is what every shortcut must agree with."""

from itertools import repeat

import numpy as np
import pytest

from linreg_gui.optimize.formulas import Function, Symbol
from linreg_gui.optimize.loop import descend
from linreg_gui.optimize.method import ALPHA, COUNT, GRADIENT, OBJECTIVE, THETA, Method
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import by_rows, ordinary, path_of, posed

PROBLEM = posed(*ordinary(), l2=0.1)


def looped(rule, memory, rate, stop):
    zeros = np.zeros((1 + memory, 3))
    states = descend(zeros[0], zeros[1:], rule, repeat(rate), repeat(by_rows(PROBLEM)), stop)
    return np.array([state[0] for state in states])


@pytest.mark.parametrize("method", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_a_run_takes_the_loop_s_steps(method):
    run = Run(method=method, alpha=0.01, steps=200)
    path = looped(run.rule, len(run.optimizer.memory), 0.01, lambda count, _: count == 200)
    assert path_of(start_run(PROBLEM, run))[1:] == pytest.approx(path, rel=1e-9)


def test_a_run_ends_where_the_loop_stops():
    path = looped(Run().rule, 0, 0.1, lambda _, theta: PROBLEM.converged(theta))
    assert start_run(PROBLEM, Run(alpha=0.1)).finish().step == len(path)


def test_a_rule_may_see_theta_and_the_objective():
    hessian = Function("H", "{}.hessian({})", (OBJECTIVE, THETA))
    newton = Method(
        "Newton", ALPHA * Function("H⁻¹ g", "np.linalg.solve({}, {})", (hessian, GRADIENT))
    )
    (theta,) = looped(newton.rule({}), 0, 1.0, lambda *_: True)
    assert theta == pytest.approx(PROBLEM.optimum)


V = Symbol("v", "velocity")


@pytest.mark.parametrize(
    ("step", "memory", "linear"),
    [
        (ALPHA * V, {V: V / 2 + GRADIENT}, True),
        (ALPHA * GRADIENT / COUNT, {}, False),
        (ALPHA * V, {V: V * (COUNT - 1) / (COUNT + 2) + GRADIENT}, False),
        (ALPHA * (GRADIENT + THETA), {}, False),
        (ALPHA * GRADIENT * GRADIENT, {}, False),
        (ALPHA * GRADIENT + 1, {}, False),
    ],
)
def test_only_a_timeless_linear_rule_can_take_a_shortcut(step, memory, linear):
    assert Method("New", step, memory).linear == linear
    if not linear:
        with pytest.raises(ValueError, match="does not cover"):
            Method("New", step, memory, stability=METHODS["gd"].stability)
