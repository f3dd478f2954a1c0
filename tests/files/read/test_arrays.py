from datetime import time

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import linreg_gui
from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import table_from_arrays


def test_arrays_are_copied_into_named_columns():
    X, y = np.arange(6.0).reshape(3, 2), np.ma.array([1, 2, 3], mask=[0, 1, 0])
    table = table_from_arrays(X, y)
    X[:] = 0
    assert table.names == ("x1", "x2", "y")
    assert_array_equal([c.values for c in table.columns], [[0, 2, 4], [1, 3, 5], [1, np.nan, 3]])


def test_a_frames_columns_are_typed_like_a_files():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], dtype="Int64"),
            "flag": pd.array([True, None], dtype="boolean"),
            "day": pd.to_datetime(["1970-01-02", None], utc=True),
            "group": pd.Categorical(["b", None]),
            "price": ["$1,200.50", "?"],
        }
    )
    table = table_from_arrays(frame, frame["n"])
    assert table.names[-1] == "n (2)"
    assert [c.kind for c in table.columns[:5]] == ["number", "boolean", "date", "text", "number"]
    assert [c.values[0] for c in table.columns] == [1, 1, 1, 0, 1200.5, 1]
    assert all(np.isnan(c.values[1]) for c in table.columns)


@pytest.mark.parametrize(
    ("X", "y"),
    [([], None), (3, None), ([[1, 2], [3]], None), ([1, 2], [1]), ([1j], None), ([1], [[1, 2]])],
)
def test_what_is_no_table_is_refused(X, y):
    with pytest.raises(InputError):
        table_from_arrays(X, y)


def cells(column):
    return [None if np.isnan(code) else column.levels[int(code)] for code in column.values]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (pd.Categorical([3, 1, None, 10]), ["3", "1", None, "10"]),
        (pd.Categorical([0.5, 2.0], categories=[2.0, 0.5, 7.0]), ["0.5", "2"]),
        (pd.Categorical(["1", "NA", "?", None]), ["1", "NA", "?", None]),
        (pd.Categorical(["2024-01-01", "2024-02-01"]), ["2024-01-01", "2024-02-01"]),
        (pd.cut([1, 7], [0, 5, 10]), ["(0, 5]", "(5, 10]"]),
        (pa.chunked_array([pa.array([5, None, 7]).dictionary_encode()]), ["5", None, "7"]),
        (["NA", "EU", None, "null", "", np.nan], ["NA", "EU", None, "null", None, None]),
        (pd.array(["NA", "EU", None], dtype="string"), ["NA", "EU", None]),
        (np.array(["NA", "NA", "EU"]), ["NA", "NA", "EU"]),
    ],
)
def test_categories_and_words_stay_levels(given, expected):
    (column,) = table_from_arrays({"group": given}).columns
    assert (column.kind, cells(column)) == ("text", expected)
    assert set(column.levels) == set(expected) - {None}


def test_a_category_of_booleans_predicts_from_booleans():
    result = linreg_gui.fit({"on": pd.Categorical([True, False] * 2)}, [1, 5, 2, 6])
    assert result.exact.predict({"on": [True, False]}) == pytest.approx([1.5, 5.5])


@pytest.mark.parametrize("groups", [pd.Categorical([1, 2, 3] * 2), ["APAC", "EU", "NA"] * 2])
def test_each_level_is_fitted_and_predicted_by_its_mean(groups):
    result = linreg_gui.fit(pd.DataFrame({"group": groups}), [1, 5, 2, 2, 6, 3])
    assert result.exact.predict({"group": groups[:3]}) == pytest.approx([1.5, 5.5, 2.5])
    assert result.exact.predict({"group": [groups[2]]}) == pytest.approx([2.5])


def test_times_of_day_and_durations_count_days():
    frame = pd.DataFrame({"at": [time(6), None], "for": pd.to_timedelta(["36h", None])})
    at, duration = table_from_arrays(frame).columns
    assert_array_equal([at.values, duration.values], [[0.25, np.nan], [1.5, np.nan]])
    assert at.unit == duration.unit == "days"


def test_indexes_that_disagree_are_refused():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [8, 6, 4, 2]})
    for X, y in [
        (frame[["x"]], frame.y.sort_values()),
        (frame.x[1:], frame[["y"]][:-1]),
        ({"x": frame.x, "y": frame.y[::-1]}, None),
        ({"x": frame.x}, frame.y[::-1]),
    ]:
        with pytest.raises(InputError, match="indexes"):
            table_from_arrays(X, y)


def test_rows_pair_by_position_where_indexes_agree_or_one_has_none():
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [8, 6, 4]}, index=[7, 7, 0])
    for y in (frame.y, frame.y.to_numpy(), [8, 6, 4]):
        assert table_from_arrays(frame[["x"]], y).columns[1].values.tolist() == [8, 6, 4]
