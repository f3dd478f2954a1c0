from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso

from linreg_gui.basics.errors import InputError
from linreg_gui.files.examples import example, examples
from scripts.make_examples import GENERATED, true_wave

FOLDER = files("linreg_gui.resources") / "examples"


def problem(key):
    chosen = example(key)
    table = chosen.read()
    features = np.column_stack([table.column(name).values for name in chosen.features])
    return features, table.column(chosen.target).values


def test_the_listing_names_every_table_and_no_other():
    assert {f"{each.key}.csv" for each in examples()} == {path.name for path in FOLDER.iterdir()}


@pytest.mark.parametrize("chosen", examples(), ids=lambda each: each.key)
def test_an_example_reads_cleanly_with_its_columns_and_credit(chosen):
    table = chosen.read()
    assert (table.name, table.credit, table.notices) == (chosen.title, chosen.credit, ())
    assert chosen.credit.endswith(("CC0.", "Public domain."))
    assert {chosen.target, *chosen.features} <= set(table.names)
    assert not any(column.doubt or column.strays for column in table.columns)


def test_an_unknown_example_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"“iris”.*penguins"):
        example("iris")


@pytest.mark.parametrize("make", GENERATED)
def test_a_generated_table_is_what_its_script_makes(make):
    assert example(make.__name__).credit.startswith("Generated")
    pd.testing.assert_frame_equal(pd.read_csv(FOLDER / f"{make.__name__}.csv"), make())


def test_the_first_example_has_oval_contours_and_a_path_that_bends():
    assert (examples()[0].key, examples()[0].scale) == ("study", "none")
    x, y = problem("study")
    design = np.column_stack([np.ones(len(y)), x])
    first_step, minimum = design.T @ y, np.linalg.lstsq(design, y)[0]
    cosine = first_step @ minimum / np.linalg.norm(first_step) / np.linalg.norm(minimum)
    assert 15 < np.linalg.cond(design.T @ design) < 40
    assert np.degrees(np.arccos(cosine)) > 45


def test_the_houses_features_differ_by_orders_of_magnitude():
    spreads = problem("houses")[0].std(axis=0)
    assert spreads.max() > 300 * spreads.min()


def test_the_wave_is_underfitted_fitted_and_overfitted_by_degree():
    x, y = problem("wave")
    grid = np.linspace(x.min(), x.max(), 200)

    def error(degree):
        return np.std(np.polyval(np.polyfit(x[:, 0], y, degree), grid) - true_wave(grid))

    assert min(map(error, (1, 12, 13, 15))) > 2 * max(map(error, (3, 4, 5)))


def test_lasso_finds_the_three_features_that_matter():
    assert np.flatnonzero(Lasso(alpha=0.3).fit(*problem("sparse")).coef_).tolist() == [0, 3, 5]


def test_the_valleys_features_are_strongly_correlated():
    assert np.corrcoef(problem("valley")[0].T)[0, 1] == pytest.approx(0.97, abs=0.005)


def test_longley_gives_nists_certified_coefficient_for_the_year():
    x, y = problem("longley")
    assert np.linalg.lstsq(x - x.mean(axis=0), y)[0][-1] == pytest.approx(1829.15146461355)


def test_co2_is_dated_by_the_month():
    dates = example("co2").read().column("Date")
    assert dates.kind == "date"
    assert np.median(np.diff(dates.values)) == 31
