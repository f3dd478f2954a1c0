import numpy as np
import pytest

from linreg_gui.basics.errors import AmbiguousInputError, InputError
from linreg_gui.data.dataset import prepare
from linreg_gui.data.table import Column, Table
from linreg_gui.model.settings import Model
from tests.problems import ordinary, table_of

NAN = np.nan


def column(name, values=(3, 1, 4, 1.5), **details):
    return Column(name, np.array(values, dtype=float), **details)


def prepared(*columns, **model):
    return prepare(Table("test", columns), Model(**model))


A, Y = column("a"), column("y", (2, 7, 1, 8))
INDEX = column("ID", (1, 2, 3, 4))
REGION = column("region", (0, 1, 2, 1), kind="text", levels=("east", "north", "west"))


@pytest.mark.parametrize(
    ("columns", "features"),
    [
        ((A, column("b"), Y), ["a", "b"]),
        ((A, Y, REGION), ["a"]),
        ((INDEX, A, Y), ["a"]),
        ((column("x1", (0, 1, 2, 3), named=False), A, Y), ["a"]),
        ((INDEX, Y), ["ID"]),
        ((column("id", (1, 2, 4, 5)), A, Y), ["a"]),
        ((column("year", (1, 2, 3, 4)), A, Y), ["year", "a"]),
        ((column("sparse", (1, NAN, NAN, NAN)), A, Y), ["a"]),
        ((INDEX, column("day", kind="date"), Y), ["day"]),
    ],
)
def test_default_columns_leave_out_text_a_row_index_and_mostly_empty_ones(columns, features):
    dataset = prepared(*columns)
    assert dataset.target is Y
    assert [feature.name for feature in dataset.features] == features


def test_columns_are_chosen_by_name_in_any_case_or_by_position():
    dataset = prepared(INDEX, A, Y, target="A", features=("3", "id"))
    assert (dataset.target, dataset.features) == (A, (Y, INDEX))


@pytest.mark.parametrize(
    ("columns", "model", "message"),
    [
        ((Y,), {}, "only one column"),
        ((column("a", ()), column("y", ())), {}, "empty"),
        ((A, Y), {"target": "z"}, "choose from a, y"),
        ((A, Y), {"target": "y", "features": ("y",)}, "both the target and a feature"),
        ((A, REGION), {"target": "region"}, "holds text"),
        ((REGION, Y), {}, "No column is left"),
        ((column("a", (1, 2, NAN, NAN)), column("y", (NAN, NAN, 1, 2))), {}, "No row has"),
        ((column("a", (0, 0, 0, 0)), Y), {"intercept": False}, "Every feature is zero"),
        ((A, Y), {"holdout": 0.95}, "leaves none"),
        ((*(column(f"c{j}") for j in range(34)), Y), {"degree": 15}, "510 features"),
    ],
)
def test_columns_that_cannot_be_fitted_are_refused(columns, model, message):
    with pytest.raises(InputError, match=message):
        prepared(*columns, **model)


def test_a_doubtful_column_is_questioned_only_once_it_is_chosen():
    doubtful = column("b", doubt="Is 1,234 above a thousand?")
    assert prepared(A, doubtful, Y, features=("a",)).rows_used == 4
    with pytest.raises(AmbiguousInputError, match="thousand"):
        prepared(A, doubtful, Y)


def test_only_rows_that_lack_a_chosen_value_are_skipped():
    gappy, unused = column("b", (1, NAN, 2, 5), strays={1: "lots"}), column("c", (NAN, 1, 2, 3))
    dataset = prepared(A, gappy, unused, Y, features=("a", "b"))
    assert dataset.training.y.tolist() == [2, 1, 8]
    assert dataset.notices == ("Skipped 1 row: row 2 (“lots” in b).",)


def test_a_constant_feature_is_named_and_left_out_unless_it_stands_for_the_intercept():
    ones = column("ones", (1, 1, 1, 1))
    dataset = prepared(ones, A, Y)
    assert (dataset.term_names, dataset.notices) == (
        ("a",),
        ("Left out because constant: “ones”.",),
    )
    assert prepared(ones, A, Y, intercept=False).term_names == ("ones", "a")


def test_numbers_get_powers_and_categories_get_indicators():
    signed = column("a", (-1.1, 0.7, 3, -2))
    dataset = prepared(signed, REGION, Y, features=("a", "region"), degree=15)
    assert dataset.term_names[:2] == ("a", "a^2")
    assert dataset.term_names[14:] == ("a^15", "region=north", "region=west")
    expected = [*(signed.values**k for k in range(1, 16)), [0, 1, 0, 1], [0, 0, 1, 0]]
    np.testing.assert_allclose(dataset.training.x, expected, rtol=2e-15)
    predicted = dataset.predict(1, np.ones(17), [np.array([2.0]), np.array([1.0])])
    assert predicted.tolist() == [2**16]


def test_a_holdout_is_a_seeded_share_of_the_rows():
    table = table_of(*ordinary(rows=50))
    first, again, other = (prepare(table, Model(holdout=0.2, holdout_seed=s)) for s in (1, 1, 2))
    assert len(first.holdout) == 10
    assert sorted([*first.holdout.indices, *first.training.indices]) == list(range(50))
    assert first.holdout.indices.tolist() == again.holdout.indices.tolist()
    assert first.holdout.indices.tolist() != other.holdout.indices.tolist()


@pytest.mark.parametrize(
    ("levels", "rows", "fits"),
    [(3, 6, True), (3, 4, True), (1, 1, True), (3, 3, False), (14, 15, False), (150, 900, False)],
)
def test_a_category_with_about_one_level_a_row_is_refused_with_an_example(levels, rows, fits):
    names = tuple(f"1-{level:03}" for level in range(levels))
    columns = column("m", np.arange(rows) % levels, kind="text", levels=names)
    columns = columns, column("y", np.arange(rows))
    if fits:
        assert len(prepared(*columns, features=("m",)).terms) == levels - 1
    else:
        with pytest.raises(InputError, match=f"such as “1-000”, with {levels} different values"):
            prepared(*columns, features=("m",))
