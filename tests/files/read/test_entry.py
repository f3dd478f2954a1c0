import math

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.table import Column
from linreg_gui.files.read import parse_cell


def column(kind):
    return Column("c", np.zeros(1), kind, ("north", "south"))


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [("1,5", "number", 1.5), ("1970-01-03", "date", 2), ("1", "boolean", 1), ("South", "text", 1)],
)
def test_a_typed_cell_takes_its_columns_kind(text, kind, value):
    assert parse_cell(text, column(kind)) == value
    assert math.isnan(parse_cell(" ", column(kind)))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("soon", "number"),
        ("5%", "number"),
        ("1,234", "number"),
        ("01/02/2024", "date"),
        ("east", "text"),
    ],
)
def test_a_cell_that_does_not_fit_or_reads_both_ways_is_refused(text, kind):
    with pytest.raises(InputError, match=text):
        parse_cell(text, column(kind))
