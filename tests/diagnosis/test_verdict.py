import re

import numpy as np
import pytest

from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.diagnosis.verdict import judge
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run
from tests.problems import finished, ordinary, posed
from tests.textbook import Textbook

X, Y = ordinary()
DATA = {
    "ordinary": (X, Y),
    "scales": (X * [1, 3000], Y),
    "offset": (X[:, 0] + 30, Y),
    "twins": (np.column_stack([X[:, 0], X[:, 0] + 0.02 * X[:, 1]]), Y),
    "bent": (np.column_stack([X[:, 0], X[:, 0] + 0.4 * X[:, 1]]), Y),
    "large": (100 * X + 500, Y),
    "far": (X, Y + 1e12),
}
LIMIT = 2 / np.linalg.eigvalsh(Textbook(X, Y).hessian())[-1]
RAW = {"scale": "none"}

# The data, the model, the run, and what must be said and offered.
CASES = [
    (
        "ordinary",
        {},
        {"alpha": 3},
        f"Diverged: α = 3 is above this data's limit of {LIMIT:.3}",
        "α",
    ),
    ("ordinary", {}, {"alpha": 3, "method": "momentum"}, f"limit of {1.9 * LIMIT:.3}", "α"),
    ("ordinary", {"l1": 0.1}, {"alpha": 3}, f"Diverged: .* limit of {LIMIT:.3}", "α"),
    ("ordinary", {"l1": 0.1}, {"alpha": 2, "steps": 3}, f"Overshooting: .* of {LIMIT:.3}", "α"),
    ("ordinary", {}, {"alpha": 1.2, "batch_size": 1}, "Diverged: .* for single rows", "α"),
    ("ordinary", {}, {"alpha": 2, "batch_size": 8}, "Diverged: .* batches of 8 rows", "α"),
    ("ordinary", {}, {"alpha": 1e300}, "The first step overflows", "α"),
    ("ordinary", {}, {"alpha": 1e4, "method": "adam", "steps": 5}, "Overshooting", "α"),
    ("ordinary", {}, {"alpha": 0.95 * LIMIT}, "Converges in .* zigzagging", "α"),
    ("ordinary", {}, {"alpha": LIMIT}, "Zigzagging .* edge of stability", "α"),
    ("ordinary", {}, {"alpha": 1e-4}, "slowly, because α = 0.0001 is small", "α"),
    ("ordinary", {}, {"alpha": 1e-9}, "Crawling: .* because α = 1e-9 is small", "α"),
    (
        "ordinary",
        {},
        {"decay": "inverse", "half_life": 12},
        "because α keeps decaying",
        "decay off",
    ),
    ("ordinary", {}, {"decay": "exponential", "half_life": 3, "steps": 99}, "Stalled", "decay off"),
    ("ordinary", {}, {"method": "momentum", "momentum": 0.999}, "β = 0.999 keeps", "β = 0.9"),
    ("ordinary", {"l2": 1000}, {}, "slowly, because the ridge penalty", "momentum"),
    ("ordinary", {}, {"steps": 20}, "Not there yet after 20 steps: about", "Run until"),
    ("ordinary", {}, {"stop": "cost"}, "flat cost .* short of seven digits", "Run until"),
    ("ordinary", {}, {"stop": "gradient", "tolerance": 2}, "gradient .* far from", "Run until"),
    ("ordinary", {}, {"batch_size": 1, "alpha": 0.03}, "At SGD's noise floor", "Decay"),
    ("ordinary", {}, {"batch_size": 1, "decay": "inverse"}, "SGD's noise is fading", "all rows"),
    ("ordinary", {}, {"batch_size": 1, "alpha": 1e-7}, "Crawling, because α = 1e-7", "α"),
    ("offset", RAW, {}, "because the feature is not normalized", "Normalize"),
    ("scales", RAW, {}, "Crawling: about .* because the features' scales differ", "Normalize"),
    (
        "scales",
        RAW,
        {"stop": "cost", "tolerance": 1e-3},
        "Stopped on a flat cost .* far from the opt",
        "Normalize",
    ),
    ("scales", RAW, {"batch_size": 1}, "Crawling, because the features' scales", "Normalize"),
    ("twins", {}, {}, "slowly, because the features are strongly correlated", "momentum"),
    ("twins", {}, {"batch_size": 1}, "Crawling, because .* correlated", "all rows"),
    (
        "bent",
        {},
        {"method": "rmsprop", "alpha": 0.1, "steps": 9000},
        "Jittering round the opt",
        "Decay",
    ),
    ("large", RAW, {"batch_size": 1, "alpha": 0.01}, "Diverged: .* not normalized", "Normalize"),
    ("ordinary", {"cost": "rss"}, {"alpha": 0.1}, "Diverged: .* a sum over 40 rows", "mean cost"),
    ("far", {}, {"method": "adam", "alpha": 0.1, "steps": 999}, "0.1 each step", "automatic α"),
    ("ordinary", {"degree": 7}, {}, "powers are strongly correlated", "orthogonal"),
    ("far", RAW, {"decay": "inverse"}, "rounds the last steps away", "Normalize"),
]


@pytest.mark.parametrize(("data", "model", "run", "said", "offered"), CASES)
def test_a_verdict_names_the_cause_and_its_remedy_helps(data, model, run, said, offered):
    plan, before = finished(posed(*DATA[data], **model), **run)
    verdict = judge(plan, before)
    assert re.search(said, verdict.sentence), verdict.sentence
    remedy = tried_remedy(plan, before)
    assert offered in remedy.label
    _, after = finished(posed(*DATA[data], **model | remedy.model), **run | remedy.run)
    if before.status == "converged":
        assert after.status == "converged"
        assert after.step < before.step / 2
    elif "steps" in run or "batch_size" in run:
        assert after.excess < before.excess / 2
    else:
        assert after.status == "converged"


def test_a_lasso_that_settles_above_the_limit_is_not_said_to_overshoot():
    problem = posed(*DATA["twins"], l1=50)
    descent = start_run(problem, Run(alpha=1.9))
    assert descent.plan.alpha > problem.curvature.stability_limit
    assert judge(descent.plan, descent.snapshot(5)).kind == "short"
    assert descent.finish().status == "converged"


def test_sgd_thrown_about_by_a_bold_rate_is_offered_a_smaller_one():
    problem = posed(X, Y)
    ends = [finished(problem, batch_size=1, alpha=alpha) for alpha in np.linspace(0.3, 0.7, 9)]
    verdicts = [judge(plan, last) for plan, last in ends if last.cost > 2 * problem.minimum]
    assert {verdict.kind for verdict in verdicts} == {"noise floor", "jitter", "diverged"}
    assert all(verdict.suggestions[0].run["alpha"] < 0.1 for verdict in verdicts)


def test_another_equally_good_fit_is_not_called_the_exact_solution():
    problem = posed(np.column_stack([X[:, 0], 2 * X[:, 0]]), Y)
    assert "as good as the exact one" in judge(*finished(problem, start=(0, 5, -5))).sentence
    assert "the exact solution" in judge(*finished(problem)).sentence


def test_r2_without_an_intercept_is_explained_with_the_other_convention_s_value():
    (rss,) = np.linalg.lstsq(X, Y)[1]
    assert f"{1 - rss / (Y @ Y):.4g}" in fit_notices(posed(X, Y, intercept=False))[-1]


def test_a_good_run_needs_no_remedy():
    plan, last = finished(posed(X, Y))
    verdict = judge(plan, last)
    assert (
        verdict.sentence == f"Converges in {last.step} steps: the exact solution, to seven digits."
    )
    assert tried_remedy(plan, last) is None


@pytest.mark.parametrize("step", [0, 50, 20_000])
def test_the_steps_said_to_remain_do_remain(step):
    descent = start_run(posed(*DATA["twins"]), Run())
    sentence = judge(descent.plan, descent.snapshot(step)).sentence
    said = int(re.search(r"about ([\d,]+) steps remain", sentence)[1].replace(",", ""))
    assert said == pytest.approx(descent.finish().step - step, rel=0.05)


def test_a_rate_a_hair_above_the_limit_is_written_with_digits_enough_to_show_it():
    plan, last = finished(posed(X, Y), alpha=LIMIT * (1 + 1e-7), steps=5)
    rate, limit = map(float, re.findall(r"\d\.\d+", judge(plan, last).sentence))
    assert rate > limit


def test_a_stochastic_run_on_its_way_down_is_not_at_its_noise_floor():
    descent = start_run(posed(X, Y), Run(batch_size=1, alpha=0.01))
    assert judge(descent.plan, descent.snapshot(100)).kind == "short"


def test_a_cost_too_near_the_minimum_to_tell_is_given_in_digits():
    problem = posed(X, Y)
    plan, last = finished(problem, method="adam", steps=230)
    digits = int(re.search(r"right to (\d) digits", judge(plan, last).sentence)[1])
    assert last.fit.coefficients == pytest.approx(problem.exact.coefficients, rel=10.0**-digits)


@pytest.mark.parametrize("start", [2.25, 3.75])
def test_any_median_is_as_good_when_only_the_intercept_is_fitted(start):
    problem = posed(np.full(4, 2.0), np.array([1.0, 2, 4, 5]), loss="absolute")
    descent = start_run(problem, Run(start=(start,)))
    assert "another fit as good" in judge(descent.plan, descent.finish()).sentence
