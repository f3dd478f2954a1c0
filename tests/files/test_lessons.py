"""What the bundled lessons say is true of a textbook's loop.

Each check asserts its lesson's claims, and returns the numbers that its texts may quote. Any
other number in them, but for a digit or a setting of a page, fails the test.
"""

import json
import re

import numpy as np
import pytest
from sklearn.linear_model import Lasso, QuantileRegressor

from linreg_gui.experiment.lesson.marking import solve
from linreg_gui.experiment.outcome import carry_out
from linreg_gui.files.examples import example
from linreg_gui.files.experiments.scene_settings import settings_of
from linreg_gui.files.lessons import lessons
from linreg_gui.typesetting.prose import split
from tests.textbook import Textbook

LESSONS = {lesson.key: lesson for lesson in lessons()}
CLAIMS = {}


def claims(key):
    return lambda check: CLAIMS.setdefault(key, check)


def book(key, columns=slice(-1), **options):
    cells = np.column_stack([column.values for column in example(key).read().columns])
    return Textbook(cells[:, columns], cells[:, -1], **options)


def best(problem):
    return np.linalg.solve(problem.hessian(), -problem.gradient(0 * problem.penalized))


def excess(problem, path):
    return np.array(list(map(problem.cost, path))) - problem.cost(best(problem))


def arrival(page, problem, path, index=0, **changes):
    """The steps that the product counts, once the textbook's path is seen to arrive about then."""
    experiment = page.scene.experiment.with_run(index, steps=None, **changes).keeping([index])
    steps = carry_out(experiment).runs[0][1].step
    misses = np.abs(path / best(problem) - 1).max(axis=1)
    assert misses[steps:].max() < 1e-6 < misses[: int(0.7 * steps) + 1].min()
    return steps


def line_search(problem, theta, steps):
    path = [np.array(theta, float)]
    for _ in range(steps):
        g = problem.gradient(path[-1])
        path.append(path[-1] - g * (g @ g / (g @ problem.hessian() @ g) if g.any() else 0))
    return np.array(path)


RAW, SCALED = book("study", scale="none"), book("study")
STEEPEST = np.linalg.eigvalsh(RAW.hessian())[-1]


@claims("by-hand")
def _(pages):
    guess, hours = np.array([62, 1]), RAW.design[:, 1]
    assert (RAW.y[abs(hours - 3) < 0.25] > guess @ [1, 3]).mean() > 0.5
    assert RAW.cost(best(RAW)) < 20 and best(RAW)[0] < 62 and best(RAW) @ [1, 4] > 66
    costs = [RAW.cost(theta) for theta in (guess, np.array([50, 8]), best(RAW))]
    return [
        guess @ [1, 3],
        ((RAW.design @ guess - RAW.y) ** 2).sum(),
        40,
        2000,
        80,
        2000 / 80,
        *costs,
    ]


@claims("steps-shrink")
def _(pages):
    problem = book("engel", intercept=False)
    (bottom,), (slope,) = best(problem), problem.gradient(np.zeros(1))
    lengths, wild = np.diff(problem.descend(0.05, 9)[:, 0]), problem.descend(0.45, 9)[:, 0]
    assert lengths[1:] / lengths[:-1] == pytest.approx(0.77, abs=0.005) and slope < 0
    assert (np.diff(abs(wild - bottom)) > 0).all()
    return [slope, lengths[0], 0.77, bottom, wild[1], -bottom / slope]


@claims("three-rates")
def _(pages):
    rates = {0.003: 31_000, 0.1: 1000, 0.3: 400}
    steps = [arrival(pages[3], RAW, RAW.descend(a, n), alpha=a) for a, n in rates.items()]
    assert steps[1] < 1000 < steps[0] and (np.diff(excess(RAW, RAW.descend(0.32, 50))) > 0).all()
    nearby = [excess(RAW, RAW.descend(alpha, 200))[-1] for alpha in (0.28, 0.3, 0.31)]
    assert np.argmin(nearby) == 1 and 1 - 0.3 * STEEPEST < 0
    return [*steps, STEEPEST, 1 - 0.3 * STEEPEST, 2 / STEEPEST]


@claims("why-normalize")
def _(pages):
    raw, scaled = book("houses", [0], scale="none"), book("houses", [0])
    areas, (gentle, steep) = raw.design[:, 1], np.linalg.eigvalsh(raw.hessian())
    # Even at the limit, a step closes only this share of the way along the valley.
    assert 100_000 * 2 * gentle / steep < 0.01 and 10**7 * 2 * gentle / steep < 1
    assert np.linalg.cond(scaled.hessian()) < 1.01
    assert best(scaled)[1] == pytest.approx(areas.std(ddof=1) * best(raw)[1])
    assert scaled.in_data_units(best(scaled))[1] == pytest.approx(best(raw)[1])
    mean, deviation = areas.mean(), areas.std(ddof=1)
    return [mean, deviation, 3000, (3000 - mean) / deviation, best(raw)[1]]


@claims("normal-equation")
def _(pages):
    path = RAW.descend(0.01, 9500)
    last = 1 + np.argmax(-np.diff(excess(RAW, path)) < 0.1)
    assert [page.scene.view.step for page in pages[:3]] == [last - 1, last - 1, last]
    means = RAW.design[:, 1].mean(), RAW.y.mean()
    return [path[last - 1, 1], *best(RAW), *means, arrival(pages[3], RAW, path)]


@claims("stochastic")
def _(pages):
    paths = [SCALED.descend(0.1, 3200 // size, batch_size=size) for size in (40, 8, 1)]
    full, mini, single = (excess(SCALED, path) for path in paths)
    assert full[-1] < min(mini[-1], single[-1]) and (np.diff(full) < 0).all()
    assert 3 * full[-1] < mini[100:].mean() < single[800:].mean() / 3
    (run,) = pages[3].scene.experiment.runs
    assert run.start == pytest.approx(best(SCALED))
    kicked = SCALED.descend(0.1, 1, batch_size=1, seed=run.seed, start=run.start)
    assert excess(SCALED, kicked)[1] > 0.1
    return [SCALED.cost(path[steps]) for path, steps in zip(paths, (1, 5, 40), strict=True)]


@claims("decay")
def _(pages):
    def above(alpha=0.1, **decay):
        return excess(SCALED, SCALED.descend(alpha, 4000, batch_size=1, **decay))

    constant, small, falling = above(), above(0.01), above(decay="inverse", half_life=30)
    floor = [constant[first : first + 300].mean() for first in range(100, 3800, 300)]
    assert 0.7 < min(floor) < max(floor) < 2
    assert small[100] > constant[100] and small[1000:].mean() < min(floor) / 10
    assert (
        np.diff([falling[first : 2 * first].mean() for first in (250, 500, 1000, 2000)]) < 0
    ).all()
    quick, slow = (above(decay="exponential", half_life=steps)[-1] for steps in (5, 300))
    assert slow < 0.01
    return [90, 0.1 / (1 + 90 / 30), quick]


@claims("momentum")
def _(pages):
    valley = book("valley")

    def steps(beta):
        path = valley.descend(0.3, 4000, method="momentum", momentum=beta)
        return arrival(pages[0], valley, path, momentum=beta)

    assert np.corrcoef(valley.design[:, 1:].T)[0, 1] > 0.95
    assert steps(0.83) < 300 < min(steps(0.8), steps(0.9))
    critical = (1 - np.sqrt(0.3 * np.linalg.eigvalsh(valley.hessian())[0])) ** 2
    velocities = np.cumsum(0.8 ** np.arange(3))
    return [steps(0), steps(0.8), steps(0.99), *velocities, 1 / (1 - 0.99), 0.9, critical]


@claims("overfitting")
def _(pages):
    x, y = (column.values for column in example("wave").read().columns)
    held = np.random.default_rng(2011).permutation(24) < 8

    def squares(degree, l2=0.0):
        powers = x[:, None] ** np.arange(1, degree + 1)
        problem = Textbook(powers[~held], y[~held], l2=l2)
        intercept, coefficients = problem.in_data_units(best(problem))
        return (intercept + powers @ coefficients - y) ** 2

    fits = [squares(1), squares(3), squares(12), squares(12, 0.01)]
    seen, unseen = ([np.sqrt(each[rows].mean()) for each in fits] for rows in (~held, held))
    assert seen[2] < seen[1] < seen[0] and unseen[3] < 1.2 * unseen[1]
    # No held-out point lies beyond the training ones, and none decides the error.
    assert x[~held].min() < x[held].min() < x[held].max() < x[~held].max()
    assert fits[2][held].max() < 0.3 * fits[2][held].sum()
    assert unseen[3] ** 2 < 0.1 * y[held].var() < squares(12, 1.0)[held].mean() / 2
    return [(~held).sum(), *seen[2:], *unseen]


@claims("lasso")
def _(pages):
    def kept(l1, columns=slice(-1)):
        problem = book("sparse", columns)
        weights = Lasso(l1, tol=1e-10).fit(problem.design[:, 1:], problem.y).coef_
        return [*np.flatnonzero(weights) + 1]

    ridge = abs(best(book("sparse", l2=0.3))[1:])
    assert 0 < ridge[[1, 2, 4, 6, 7]].min() < ridge[[1, 2, 4, 6, 7]].max() < ridge[[0, 3, 5]].min()
    assert [kept(l1) for l1 in (0.3, 1.5, 3)] == [[1, 4, 6], [1, 4], [1]]
    assert kept(pages[2].scene.experiment.model.l1, [0, 5]) == [1]
    return []


@claims("outliers")
def _(pages):
    typos = book("typos", scale="none")
    wrong = np.flatnonzero(typos.y != RAW.y)
    assert len(wrong) == 3 and (typos.y[wrong] == RAW.y[wrong] // 10).all()
    absolute = QuantileRegressor(alpha=0).fit(typos.design[:, 1:], typos.y).coef_[0]
    huber = pages[2].scene.experiment.with_model(loss="huber")
    delta, theta = carry_out(huber).problem.objective.loss.delta, np.zeros(2)
    for _ in range(3000):
        theta -= 0.2 * typos.design.T @ np.clip(typos.design @ theta - typos.y, -delta, delta) / 40
    design, hopping = book("typos").design, [np.zeros(2)]
    for _ in range(1000):
        hopping.append(hopping[-1] - 3 * design.T @ np.sign(design @ hopping[-1] - typos.y) / 40)
    assert 0.05 < np.ptp(hopping[-100:], axis=0).max() < 3
    slopes = best(RAW)[1], best(typos)[1], absolute, theta[1]
    return [40, *RAW.y[wrong], *slopes, 60, 60**2 / 6**2]


@claims("without-alpha")
def _(pages):
    zigzag = line_search(RAW, pages[1].scene.experiment.runs[0].start, 220)
    moves = np.diff(zigzag[:20], axis=0)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == pytest.approx(0, abs=1e-9)
    newton = zigzag[0] - np.linalg.solve(RAW.hessian(), RAW.gradient(zigzag[0]))
    assert newton == pytest.approx(np.linalg.lstsq(RAW.design, RAW.y)[0])
    return [
        arrival(pages[0], RAW, RAW.descend(0.1, 1000)),
        arrival(pages[0], RAW, line_search(RAW, (0, 0), 20), 1),
        arrival(pages[1], RAW, zigzag),
    ]


@claims("find-the-bug")
def _(pages):
    frozen, sequential = [np.zeros(2)], [np.zeros(2)]
    for _ in range(20):
        frozen.append(frozen[-1] - 0.1 * RAW.gradient(frozen[-1]) * [0, 1])
        half = sequential[-1] - 0.1 * RAW.gradient(sequential[-1]) * [1, 0]
        sequential.append(half - 0.1 * RAW.gradient(half) * [0, 1])
    summing, wild = RAW.descend(0.02, 40, method="momentum", momentum=1), RAW.descend(0.33, 12)
    for page, path in zip(pages, (frozen, summing, wild, sequential), strict=True):
        assert page.scene.experiment.runs[0].log.thetas == pytest.approx(np.array(path), abs=1e-6)
    assert (np.diff(excess(RAW, wild)) > 0).all() and RAW.cost(frozen[-1]) < RAW.cost(frozen[0])
    return [2 / STEEPEST, *sequential[1], *RAW.descend(0.1, 1)[1]]


RIGHT = {
    "by-hand": ["65", "25", "A little lower"],
    "steps-shrink": ["Higher, to the right", "71.59", "Shorter", "The jumps grow, and it diverges"],
    "three-rates": ["α = 0.1", "It converges", "0.3121"],
    "why-normalize": ["Still far from the minimum", "2.28", "The same"],
    "normal-equation": ["About 10", "44.34", "It works where no formula exists"],
    "stochastic": ["5", "SGD", "The full batch", "It raises it"],
    "decay": ["Still about 1", "α = 0.01", "0.025"],
    "momentum": ["5", "About 300", "β = 0.8"],
    "overfitting": ["Degree 12", "Degree 3", "Raised it"],
    "lasso": ["None", "Five", "0"],
    "outliers": ["About 4", "100", "It hops about near the minimum"],
    "without-alpha": ["A dozen or so", "90", "1", "Each step would be too much work"],
    "find-the-bug": [
        "It never updates one parameter",
        "It never resets the gradient to 0",
        "There is no bug",
        "It updates one parameter too soon",
    ],
}


def texts(page):
    question = page.question
    return page.words, question.prompt, question.hint, question.explanation


def settings(page):
    """The numbers that a page's scene and goal are set to."""
    scene = settings_of(page.scene)
    runs = [run | {"log": None} for run in scene["runs"]]
    values = [scene["model"], runs, page.scene.view.step, getattr(page.question, "value", 0)]
    return map(float, re.findall(r"(?<=[ \[])\d[\d.e-]*(?=[,\]}])", json.dumps(values)))


@pytest.mark.parametrize("key", LESSONS)
def test_the_lesson_is_true(key):
    pages = LESSONS[key].read().pages
    known = [*map(abs, CLAIMS[key](pages)), *(value for page in pages for value in settings(page))]
    written = " ".join(text for page in pages for text in texts(page))
    for quoted in re.findall(r"\d+(?:,\d{3})*\.\d+|\d+(?:,\d{3})+|\d{2,}", written):
        digits = len(quoted.partition(".")[2])
        assert quoted.replace(",", "") in {f"{value:.{digits}f}" for value in known}


@pytest.mark.parametrize("key", LESSONS)
def test_the_computed_answers_are_those_that_the_words_explain(key):
    pages = LESSONS[key].read().pages
    answers = [(page.predicts, solve(page).text) for page in pages]
    assert [text for predicts, text in answers if predicts] == RIGHT[key]


@pytest.mark.parametrize("key", LESSONS)
def test_every_page_asks_and_explains_and_its_formulas_are_typeset(key):
    lesson = LESSONS[key].read()
    assert lesson.title == LESSONS[key].title and 3 <= len(lesson.pages) <= 5
    for text in (text for page in lesson.pages for text in texts(page)):
        assert text and not any({"$", "\\"} & {*p} for p in split(text) if isinstance(p, str))
