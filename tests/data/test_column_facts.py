import numpy as np
import pytest

from linreg_gui.data.column_facts import facts
from linreg_gui.files.read import table_from_arrays


@pytest.mark.parametrize("gaps", [slice(0), slice(5, None, 1000), slice(140_000)])
def test_a_long_columns_count_and_ends_pass_over_its_gaps(gaps):
    values = np.random.default_rng(0).normal(size=200_000)
    values[gaps] = np.nan
    found = facts(table_from_arrays(values).columns[0])
    assert found == (np.isfinite(values).sum(), np.nanmin(values), np.nanmax(values))
    assert found.varies
