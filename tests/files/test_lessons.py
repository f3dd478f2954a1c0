"""Each lesson's claims are true of its runs."""

from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.files.lessons import lessons
from linreg_gui.solving import build_problem, start_run

LESSONS = {lesson.key: lesson for lesson in lessons()}
CLAIMS = {}


def claims(key):
    return lambda check: CLAIMS.setdefault(key, check)


def finish(problem, run, **changes):
    return start_run(problem, replace(run, **changes)).finish()


def path(problem, run):
    descent = start_run(problem, run)
    descent.finish()
    return np.concatenate([thetas for _, thetas in descent.history()])


def remedy(problem, run):
    descent = start_run(problem, run)
    return tried_remedy(descent.plan, descent.finish()).label


@claims("by-hand")
def _(problem, runs, scene):
    assert problem.minimum < 20 < finish(problem, runs[0], steps=0).cost
    assert finish(problem, runs[0]).status == "converged"


@claims("steps-shrink")
def _(problem, runs, scene):
    (lengths,) = np.diff(path(problem, runs[0]), axis=0).T
    factors = lengths[1:] / lengths[:-1]
    assert factors == pytest.approx(factors[0]) and 0 < factors[0] < 1
    (swings,) = np.diff(path(problem, replace(runs[0], alpha=0.4)), axis=0).T
    assert -1 < swings[1] / swings[0] < 0


@claims("three-rates")
def _(problem, runs, scene):
    slow, right = (finish(problem, run) for run in runs[:2])
    assert (
        slow.step == 200 and slow.excess > problem.minimum and right.excess < problem.minimum / 100
    )
    steep = problem.curvature.eigenvectors[0]
    swinging, wild = ((path(problem, run) - problem.optimum) @ steep for run in runs[2:])
    assert np.all((swinging[1:] / swinging[:-1] < 0) & (swinging[1:] / swinging[:-1] > -1))
    assert round(problem.curvature.stability_limit, 3) == 0.312
    assert np.all(wild[1:] / wild[:-1] < -1)


@claims("why-normalize")
def _(problem, runs, scene):
    raw, normalized = finish(problem, runs[0]), finish(problem.varied(scale="zscore"), runs[0])
    assert (raw.step, raw.status) == (10_000_000, "unfinished")
    assert normalized.status == "converged" and normalized.step < 200
    assert problem.dataset.high[0] > 2000 and problem.dataset.high[1] == 6
    assert remedy(problem, runs[0]) == "Normalize"


@claims("normal-equation")
def _(problem, runs, scene):
    end = finish(problem, runs[0])
    assert end.step == scene.view.step
    assert end.arrival.cost_before - end.cost < 0.1
    assert (round(end.fit.coefficients[0], 1), round(problem.exact.coefficients[0], 1)) == (
        15.9,
        9.9,
    )
    assert remedy(problem, runs[0]) == "Run until converged"


@claims("stochastic")
def _(problem, runs, scene):
    assert {run.alpha for run in runs} == {0.1}
    assert scene.view.step_scale == "epochs" and runs[scene.view.selected].batch_size == 1
    first = [finish(problem, run, epochs=1) for run in runs]
    assert [at.step for at in first] == [1, 5, 40]
    assert [at.cost for at in first] == pytest.approx([1780, 775, 18.2], rel=0.005)
    full, mini, single = (problem.excess(path(problem, run)) for run in runs)
    assert full[-1] < min(mini[-1], single[-1])
    assert 3 * full[-1] < mini[100:].mean() < single[800:].mean() / 3


@claims("decay")
def _(problem, runs, scene):
    constant, decaying = (problem.excess(path(problem, run)[-1000:]) for run in runs)
    assert constant.mean() > 10 * decaying.mean() and constant[-1] > 10 * decaying[-1]
    assert finish(problem, runs[1], decay="exponential", half_life=5).excess > 10 * constant.mean()


@claims("momentum")
def _(problem, runs, scene):
    plain, heavy = (finish(problem, run) for run in runs)
    assert plain.status == heavy.status == "converged" and runs[0].alpha == runs[1].alpha
    assert 6 <= plain.step / heavy.step < 7
    assert finish(problem, runs[1], momentum=0.99).step > heavy.step


@claims("overfitting")
def _(problem, runs, scene):
    wild, calm = problem.exact, problem.varied(l2=0.01).exact
    assert wild.holdout_metrics.rmse > 10 * wild.metrics.rmse
    assert calm.holdout_metrics.rmse < wild.holdout_metrics.rmse / 5


@claims("lasso")
def _(problem, runs, scene):
    kept = np.flatnonzero(finish(problem, runs[0]).fit.coefficients)
    assert [problem.dataset.term_names[j] for j in kept] == ["x1", "x4", "x6"]
    assert problem.varied(l1=0.0, l2=0.3).exact.coefficients.all()


@pytest.mark.parametrize("key", LESSONS)
def test_the_lesson_is_true(key):
    scene = LESSONS[key].scene()
    experiment = scene.experiment
    CLAIMS[key](build_problem(experiment.table, experiment.model), experiment.runs, scene)
