import math
from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.synthetic import Recipe, generate


def values(recipe):
    return np.column_stack([column.values for column in generate(recipe).columns])


def test_one_feature_without_noise_is_a_line_from_0_to_4():
    x, y = values(Recipe(rows=500, noise=0)).T
    assert generate(Recipe()).names == ("x", "y")
    assert (x.min(), x.max()) == pytest.approx((0, 4), abs=0.05)
    assert y == pytest.approx(4 + 1.5 * x)


def test_curvature_and_noise_are_what_a_fit_finds():
    x, y = values(Recipe(rows=1000, noise=0.5, curvature=-1.2)).T
    fit = np.polyfit(x, y, 2)
    assert fit[0] == pytest.approx(-1.2, abs=0.05)
    assert np.std(y - np.polyval(fit, x)) == pytest.approx(0.5, rel=0.1)


@pytest.mark.parametrize("correlation", [-1, -0.6, 0, 0.97, 1])
def test_two_features_have_the_chosen_correlation(correlation):
    recipe = Recipe(rows=1000, features=2, correlation=correlation)
    assert generate(recipe).names == ("x1", "x2", "y")
    assert np.corrcoef(values(recipe).T)[0, 1] == pytest.approx(correlation, abs=0.07)


def test_correlation_applies_only_to_two_features():
    assert "correlation" not in Recipe().in_effect()
    assert "correlation" in Recipe(features=2).in_effect()
    assert np.array_equal(values(Recipe(correlation=0.9)), values(Recipe()))


def test_more_rows_keep_the_earlier_points():
    recipe = Recipe(features=2, correlation=0.5)
    assert np.array_equal(values(replace(recipe, rows=90))[:40], values(recipe))


def test_more_outliers_move_only_the_new_ones():
    change = values(Recipe(outliers=0.2)) - values(Recipe(outliers=0.1))
    assert np.count_nonzero(change) == np.count_nonzero(change[:, 1] > 5) == 4


def test_noise_stretches_the_same_scatter():
    line, near, far = (values(Recipe(noise=noise)) for noise in (0, 1, 3))
    assert far - line == pytest.approx(3 * (near - line))


def test_only_the_seed_redraws_the_first_feature():
    x = values(Recipe())[:, 0]
    assert np.array_equal(values(Recipe(features=2, curvature=1, correlation=0.8))[:, 0], x)
    assert not np.isin(values(Recipe(seed=1))[:, 0], x).any()


@pytest.mark.parametrize(("name", "declared"), Recipe.declared().items())
def test_each_slider_works_at_both_ends_and_no_further(name, declared):
    assert math.isfinite(declared.high - declared.low)
    for end in (declared.low, declared.high):
        assert np.isfinite(values(replace(Recipe(features=2), **{name: end}))).all()
    with pytest.raises(InputError, match=name):
        Recipe(**{name: declared.high + 1})
