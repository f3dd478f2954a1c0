"""A supplied trajectory is a run like any other."""

import numpy as np
import pytest

from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.engine import Engine
from linreg_gui.experiment.frame import Request
from linreg_gui.experiment.view import View
from linreg_gui.optimize.log import Log
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import ordinary, path_of, posed, table_of
from tests.textbook import Textbook

X, Y = ordinary()


def logged(alpha, steps, every=1):
    path = np.array(Textbook(X, Y).descend(alpha, steps))
    return Run(alpha=alpha, log=Log(np.arange(0, steps + 1, every), path[::every]))


def test_a_long_log_is_replayed_whole():
    run = logged(0.001, 9000)
    assert np.array_equal(path_of(start_run(posed(X, Y), run)), run.log.thetas)


@pytest.mark.parametrize(
    ("alpha", "status"), [(0.3, "converged"), (1e-3, "unfinished"), (2, "diverged")]
)
def test_a_log_is_judged_against_the_exact_solution(alpha, status):
    assert start_run(posed(X, Y), logged(alpha, 200)).finish().status == status


def test_between_logged_steps_a_frame_shows_the_earlier_one():
    run = logged(0.01, 300, every=100)
    experiment = Experiment(table_of(X, Y), runs=(run, Run(alpha=0.01, steps=300)))
    supplied, computed = Engine().complete(Request(experiment, View(step=250))).runs
    assert (supplied.now.step, computed.now.step) == (200, 250)
    assert supplied.trace.steps.tolist() == [0, 100, 200, 300]
    assert supplied.trace.costs == pytest.approx(computed.trace.costs[::100])
