import numpy as np
import pytest

from linreg_gui.diagnosis.verdict import judge
from linreg_gui.optimize.ladder import next_rate, round_down
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.optimize.settings import Run
from tests.problems import FIRST_ORDER, finished, ordinary, posed


@pytest.mark.parametrize("method", FIRST_ORDER)
@pytest.mark.parametrize("decay", DECAYS)
def test_a_default_run_converges_on_ordinary_data_at_a_watchable_pace(method, decay):
    for features in (1, 2):
        plan, last = finished(posed(*ordinary(200, features)), method=method, decay=decay)
        assert last.status == "converged"
        assert 15 < last.step < 1000
        assert f"{plan.alpha:e}"[:8] in ("1.000000", "3.000000")


@pytest.mark.parametrize("method", ["adagrad", "rmsprop", "adam"])
def test_an_adaptive_rate_grows_with_the_distance_to_the_optimum(method):
    x, y = ordinary()
    near, far = (Plan(posed(x, size * y), Run(method=method)).alpha for size in (1, 1e6))
    assert far == pytest.approx(1e6 * near)


@pytest.mark.parametrize(
    "run",
    [
        {"batch_size": 1},
        {"batch_size": 1, "decay": "inverse"},
        {"batch_size": 8, "decay": "exponential"},
        {"batch_size": 32},
        {"batch_size": 8, "method": "momentum"},
        *({"batch_size": 32, "method": name, "steps": 3000} for name in FIRST_ORDER[2:]),
    ],
    ids=str,
)
def test_a_default_stochastic_run_ends_at_a_low_noise_floor(run):
    problem = posed(*ordinary(rows=97))
    plan, last = finished(problem, **run)
    assert judge(plan, last).kind == "noise floor"
    assert last.cost < 1.3 * problem.minimum


@pytest.mark.parametrize("batch_size", [1, 3, 39])
def test_the_automatic_rate_is_safe_even_for_a_far_outlier_alone_in_its_batch(batch_size):
    x, y = ordinary()
    x[0] = 100
    plan, last = finished(posed(x, y, scale="none"), batch_size=batch_size, steps=4000)
    assert last.cost < plan.first_cost


def test_budgets_follow_from_the_method_and_the_size():
    small, long = posed(*ordinary(rows=100)), posed(*ordinary(rows=60_000))
    assert Plan(small, Run(method="momentum")).last_step == 10**7
    assert Plan(small, Run(method="adam")).last_step == 10**5
    assert Plan(small, Run(batch_size=1)).last_step == 500 * 100
    assert Plan(small, Run(batch_size=10)).last_step == 2000 * 10
    assert Plan(long, Run(batch_size=1)).last_step == 60_000


@pytest.mark.parametrize("decay", ["inverse", "exponential"])
def test_a_decaying_rate_has_halved_at_its_half_life(decay):
    plan = Plan(posed(*ordinary()), Run(alpha=0.2, decay=decay, half_life=50))
    assert [plan.schedule.rate(0), plan.schedule.rate(50)] == pytest.approx([0.2, 0.1])


def test_the_ladder_has_two_rungs_a_decade():
    assert [round_down(rate) for rate in (0.029, 0.03, 0.1 + 0.2, 9.9)] == [0.01, 0.03, 0.3, 3]
    assert [next_rate(rate, 1) for rate in (0.01, 0.02, 0.03)] == [0.03, 0.03, 0.1]
    assert [next_rate(rate, -1) for rate in (0.01, 0.02, 0.03)] == [0.003, 0.01, 0.01]
    assert 0 < round_down(0) < round_down(np.inf) < np.inf


def test_a_line_search_that_reads_its_rows_many_times_a_step_gets_fewer_steps():
    problem = posed(*ordinary(), loss="huber")
    budgets = [Plan(problem, Run(method=method)).budget for method in ("line-search", "gd")]
    assert budgets == [20_000, 100_000]
