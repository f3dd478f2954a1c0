import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from linreg_gui.core.errors import InputError
from linreg_gui.files.tables import table_from_arrays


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
