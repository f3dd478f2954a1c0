"""Whether two tables hold the same rows, however each came to be."""

import numpy as np

from linreg_gui.data.table import Column, Table


def same_rows(one: Table, other: Table) -> bool:
    """The same cells, with the same rows left out and the same draw of a hold-out."""
    if one is other:
        return True
    return (
        (one.names, one.rows, one.left_out) == (other.names, other.rows, other.left_out)
        and one.as_read.total == other.as_read.total
        and np.array_equal(one.as_read.rows, other.as_read.rows)
        and all(map(_same_cells, one.columns, other.columns))
    )


def _same_cells(one: Column, other: Column) -> bool:
    alike = (one.kind, one.levels) == (other.kind, other.levels)
    return one is other or (alike and np.array_equal(one.values, other.values, equal_nan=True))
