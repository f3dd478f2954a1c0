"""What holds for every run: automatic settings fit, remedies help, and converged stays so."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.diagnosis.verdict import judge
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import build_problem, start_run
from tests.problems import FIRST_ORDER, finished, ordinary, path_of, posed


def r2_of(x, y, intercept, coefficients):
    centred = y - y.mean()
    residuals = centred - (intercept - y.mean()) - x @ coefficients
    return 1 - residuals @ residuals / (centred @ centred)


@pytest.mark.parametrize("method", FIRST_ORDER)
@pytest.mark.parametrize("batch_size", [None, 1, 8, 32])
def test_automatic_settings_end_within_a_hundredth_of_the_exact_r2(method, batch_size):
    random = np.random.default_rng([FIRST_ORDER.index(method), batch_size or 0])
    for offset in (random.choice([0, 1e3]), random.choice([1e6, 1e9])):
        rows, features = random.choice([33, 65, 100, 400]), random.integers(1, 5)
        x, y = ordinary(rows, features, random.integers(1000), random.choice([0.1, 1, 10]))
        x, y = x + random.choice([0, 2000]), (y + offset) * random.choice([1e-3, 1, 1e3])
        slopes = np.linalg.lstsq(x - x.mean(axis=0), y - y.mean())[0]
        best = r2_of(x, y, y.mean() - x.mean(axis=0) @ slopes, slopes)
        plan, last = finished(posed(x, y), method=method, batch_size=batch_size)
        assert r2_of(x, y, last.fit.intercept, last.fit.coefficients) > best - 0.01
        assert judge(plan, last).succeeded


def careless(seed):
    """A problem and a run with settings such as a beginner might try."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    x, y = ordinary(pick(30, 65), pick(1, 2), seed)
    model = {"scale": pick("zscore", "none", "minmax"), "cost": pick("half-mse", "mse", "rss")}
    model |= {"degree": pick(1, 1, 1, 5), "l2": pick(0, 0, 0.1)}
    run = Run(
        method=pick("gd", "gd", *FIRST_ORDER),
        alpha=pick(None, 1e-5, 1e-3, 0.1, 1, 30),
        batch_size=pick(None, None, 1, 8),
        decay=pick(None, None, "inverse", "exponential"),
        half_life=pick(None, 20),
        steps=pick(300, 2000),
    )
    if run.optimizer.linear:
        run = replace(run, steps=pick(None, run.steps))
    return posed(x * pick(1, 100) + pick(0, 50), y + pick(0, 1e4), **model), run


@pytest.mark.parametrize("seed", range(60))
def test_every_remedy_helps_and_following_them_comes_to_an_end(seed):
    problem, run = careless(seed)
    descent = start_run(problem, run)
    before, seen = descent.finish(), {(problem.model, run)}
    assert before.fit or tried_remedy(descent.plan, before)
    while remedy := tried_remedy(descent.plan, before):
        problem = build_problem(problem.dataset.table, replace(problem.model, **remedy.model))
        run = replace(run, **remedy.run)
        assert (problem.model, run) not in seen and len(seen) < 8
        seen.add((problem.model, run))
        descent = start_run(problem, run)
        after = descent.finish()
        if before.status == "converged":
            assert after.status == "converged" and after.step < before.step
        else:
            assert after.fit and (after.status == "converged" or after.excess < before.excess)
        before = after


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    "run",
    [
        {},
        {"method": "momentum", "momentum": 0.99, "alpha": 0.3},
        {"method": "momentum"},
        {"method": "nesterov", "momentum": 0.95},
        {"method": "adam"},
        {"method": "rmsprop"},
    ],
    ids=str,
)
def test_a_converged_run_stays_so(run, seed):
    problem = posed(*ordinary(60, 1 + seed % 3, seed))
    _, last = finished(problem, **run)
    longer = start_run(problem, Run(**run, steps=2 * last.step + 1000))
    assert problem.converged(path_of(longer)[last.step :]).all()
    statuses = [longer.snapshot(k).status for k in range(last.step - 20, last.step + 20)]
    assert statuses == ["unfinished"] * 20 + ["converged"] * 20


def test_seven_digits_of_a_vast_intercept_are_not_yet_the_line():
    x, y = ordinary()
    problem = posed(x, y + 1e9)
    assert not problem.converged(problem.optimum + np.array([10, 0, 0]))
    assert problem.converged(problem.optimum + np.array([1e-6, 0, 0]))


def test_a_noise_floor_no_better_than_the_mean_is_a_failure():
    x, y = ordinary(100)
    # Where so wild a run ends is down to rounding, which differs between systems.
    wild = {"method": "rmsprop", "batch_size": 32, "alpha": 30}
    ends = (finished(posed(x, y + 1000), seed=seed, **wild) for seed in range(10))
    verdict = judge(*next(end for end in ends if end[1].fit.metrics.r2 < 0))
    assert not verdict.succeeded
    assert "no better than predicting the mean" in verdict.sentence


def test_a_thousand_branches_set_the_rates_in_turn():
    rates = np.random.default_rng(0).uniform(0.001, 0.002, 1000)
    branches = tuple((3 * k, rate) for k, rate in enumerate(rates))
    plan, last = finished(posed(*ordinary()), branches=branches, steps=3000)
    assert (
        last.step == 3000 and plan.schedule.rates(0, 3000).tolist() == np.repeat(rates, 3).tolist()
    )
