import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.problems import by_rows, ordinary, posed
from tests.robust.answers import KINDS, awkward

ROBUST = pytest.mark.parametrize("loss", ["absolute", "huber"])


def true_excess(cut, theta, points):
    thetas = np.tile(theta, (len(points), 1))
    thetas[:, cut.axes] = points
    return by_rows(cut.problem).cost(thetas) - cut.problem.minimum


def inside(outline, points):
    sides = np.roll(outline, -1, axis=0) - outline
    across, up = np.moveaxis(points[:, None] - outline, -1, 0)
    return (sides[:, 0] * up - sides[:, 1] * across >= -1e-9).all(axis=1) & bool(len(outline))


@ROBUST
@pytest.mark.parametrize("kind", KINDS)
def test_outlines_enclose_just_what_is_lower(loss, kind):
    for seed in range(6):
        random = np.random.default_rng(seed)
        problem = posed(*awkward(kind, seed), loss=loss, l2=seed % 2 / 3, scale="none")
        axes, away = (problem.size - 1, 0), seed % 3 == 0
        theta = problem.optimum + away * random.normal(size=problem.size)
        cut = problem.slice(axes, theta if away else None)
        low, high = cut.base - random.uniform(-1, 3, 2), cut.base + random.uniform(1.1, 4, 2)
        points = random.uniform(low, high, (400, 2))
        heights = true_excess(cut, theta, points)
        assert_allclose(cut.excess(points), heights, atol=1e-9)
        levels = np.append(np.quantile(heights, [0.02, 0.3, 0.8]), [-1, 1e9])
        for level, outline in zip(levels, cut.outlines(levels, low, high), strict=True):
            assert inside(outline, points)[heights < level].all()
            assert (true_excess(cut, theta, outline) <= 1.011 * level).all()


def test_absolute_loss_has_real_corners():
    # The cost is (|θ₀ − θ₁ − 1| + |θ₀ + θ₁ − 3|) / 2: squares about (2, 1).
    cut = posed([-1, 1], [1, 3], loss="absolute", scale="none").slice((0, 1))
    [outline] = cut.outlines(np.array([0.5]), np.array([-1.0, -2]), np.array([4.0, 3]))
    corners = np.unique(outline.round(12), axis=0)
    assert corners.tolist() == [[1.5, 0.5], [1.5, 1.5], [2.5, 0.5], [2.5, 1.5]]
    assert_allclose(cut.slopes, 0, atol=1e-15)


@ROBUST
@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_a_reach_adds_about_the_cost_asked_for(loss, unit):
    x, y = ordinary()
    problem = posed(x, y * unit, loss=loss)
    cut = problem.slice((0, 2))
    for rise in problem.minimum * np.array([1e-3, 1, 1e3]):
        steps = np.diag(cut.reaches(rise))
        assert_allclose(cut.excess(cut.base + steps) + cut.excess(cut.base - steps), 2 * rise, 0.05)


@ROBUST
def test_a_sample_of_many_rows_keeps_the_minimum_and_the_tangent(loss):
    problem = posed(*ordinary(30_000, 2), loss=loss)
    cut = problem.slice((1, 2))
    assert cut.height == 0
    for radius in (0.05, 0.5, 5):
        angles = np.arange(12) * np.pi / 6
        points = cut.base + radius * np.c_[np.cos(angles), np.sin(angles)]
        assert_allclose(cut.excess(points), true_excess(cut, problem.optimum, points), rtol=0.12)
    theta = problem.optimum + 0.7
    here = problem.slice((1,), theta)
    below, at, above = here.excess(here.base + np.array([[-1e-7], [0], [1e-7]]))
    assert at == pytest.approx(by_rows(problem).cost(theta) - problem.minimum)
    assert (above - below) / 2e-7 == pytest.approx(by_rows(problem).gradient(theta)[1], rel=1e-4)


@ROBUST
def test_rough_outlines_have_fewer_corners_and_stay_close(loss):
    cut = posed(*ordinary(500, 1), loss=loss).slice((0, 1))
    levels, low, high = np.array([0.1, 1.0]), cut.base - 3, cut.base + 3
    rough, fine = (each.outlines(levels, low, high) for each in (cut.roughly(), cut))
    for level, outline, finer in zip(levels, rough, fine, strict=True):
        assert len(outline) < len(finer)
        assert_allclose(true_excess(cut, cut.problem.optimum, outline), level, rtol=0.1)


@pytest.mark.parametrize(("rows", "sampled"), [(2000, False), (2001, True)])
def test_a_slice_says_whether_it_is_of_a_sample(rows, sampled):
    assert posed(*ordinary(rows, 1), loss="huber").slice((0, 1)).sampled == sampled
