"""What a column's cells share decides whether they are quantities, labels or dates."""

from datetime import UTC, datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg_gui.files.read import read_table

NAN = np.nan
NUMBERS = [998, 14, 1197, 60]


def column(cells, name="x"):
    rows = "".join(f"{cell}\t{row * row % 7}\n" for row, cell in enumerate(cells))
    return read_table(f"{name}\ty\n{rows}").table.columns[0]


UNITS = [" CC", "㎡", "元/月", " bhp", " sq. ft.", " m2", " kg/m^3", " L/100km", " руб.", "°N", "+"]


@pytest.mark.parametrize("unit", [*UNITS, " rooms", "GB", " km per hour", "/month", " Ω", " b"])
def test_any_shared_suffix_is_the_unit(unit):
    found = column([f"{number}{unit}" for number in NUMBERS])
    assert (found.kind, found.unit) == ("number", unit.strip())
    assert_array_equal(found.values, NUMBERS)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("top", ["a{0}b\n", "Cars for sale\n\na{0}b\n"])
def test_every_column_may_have_a_unit(separator, top):
    rows = "".join(f"{n} CC{separator}{n + 1} bhp\n" for n in NUMBERS)
    table = read_table(top.format(separator) + rows).table
    assert table.names == ("a", "b")
    assert_array_equal([c.values for c in table.columns], [NUMBERS, np.add(NUMBERS, 1)])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 room", "2 rooms", "3 Rooms"], [1, 2, 3]),
        (["$12/hr", "$15.50/hr"], [12, 15.5]),
        (["1.200,5 qm", "950 qm"], [1200.5, 950]),
        (["101 b", "55 b", "78"], [101, 55, 78]),
        (["23.4 kmpl", "17.3 km/kg", "21 kmpl"], [23.4, NAN, 21]),
        (["5 m2", "6 m3", "7 m²"], [5, NAN, 7]),
        (["5 MW", "6 mW", "7 MW"], [5, NAN, 7]),
        (["1.2k", "950", "3.4k"], [1.2, NAN, 3.4]),
        (["$1.2M", "$850K", "$3M"], [1.2, NAN, 3]),
    ],
)
def test_spellings_of_a_unit_agree_and_another_unit_is_a_stray(cells, values):
    found = column(cells)
    assert_array_equal(found.values, values)
    assert list(found.strays) == np.flatnonzero(np.isnan(values)).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "4th", "5th", "6th", "7th"],
        ["9th grade", "10th grade", "11th grade"],
        ["10a", "10b", "11a", "12a"],
        ["4WD", "4WD", "FWD", "2WD"] * 3,
        ["Studio", "1 room", "2 rooms", "2 rooms"] * 3,
        ["< 1 year", "1 year", "2 years", "3 years", "10+ years"] * 3,
        ["12 Main St", "5 Oak Ave", "7 Elm Rd"],
        ["5 ft 3 in", "5 ft 9 in", "6 ft 1 in"],
        ["1h30", "2h15", "3h45"],
        ["3 Jan", "9 Jan", "20 Jan"],
        ["11 am", "1 pm", "2 pm"],
        ["18-24", "25-34", "65+"],
    ],
)
def test_labels_that_begin_with_a_number_stay_labels(cells):
    assert set(column(cells).levels) == set(cells)


def test_names_that_begin_with_a_number_stay_names():
    text = "Date,1 Mo,2 Mo,1 Yr\n2024-01-02,5.5,5.4,4.8\n2024-01-03,5.6,5.3,4.7\n"
    assert read_table(text).table.names == ("Date", "1 Mo", "2 Mo", "1 Yr")


def test_a_large_file_has_the_same_unit_throughout():
    text = "x,y\n" + "".join(f"{n} CC,{n}.5 m2\n" for n in range(60_000)) + "7 bhp,1 m3\n0,0.5\n"
    for found, offset in zip(read_table(text).table.columns, (0, 0.5), strict=True):
        assert_array_equal(found.values, [*np.arange(60_000) + offset, NAN, offset])


def test_spellings_that_differ_in_case_are_one_level_under_the_commonest():
    table = read_table("a,y\nYES,1\nyes,2\nNo,3\nyes,4\nYes,5\n").table
    assert table.columns[0].levels == ("No", "yes")
    assert_array_equal(table.columns[0].values, [1, 1, 0, 1, 1])
    assert "“YES” as “yes”" in table.notices[0]


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y%m%dT%H%M%S",
        "%Y%m%dT%H%M",
        "%Y%m%dT%H%M%S.%fZ",
        "%Y%m%dT%H%M%S%z",
        "%Y%m%d_%H%M%S",
        "%Y%m%d %H:%M",
        "%Y-%m-%dT%H%M%S",
        "%Y%m%d%H%M%S",
    ],
)
def test_compact_times_are_dates(pattern):
    moments = [datetime(2014, 10, 13, tzinfo=UTC), datetime(2015, 2, 5, 9, 30, tzinfo=UTC)]
    found = column([moment.strftime(pattern) for moment in moments], "date")
    assert found.kind == "date"
    assert_allclose(found.values, [moment.timestamp() / 86400 for moment in moments], rtol=1e-14)


def test_a_first_row_with_a_units_symbol_and_a_stray_word_is_no_header():
    assert read_table("area,floor\n14㎡,top\n20㎡,15\n32㎡,9\n").table.names == ("area", "floor")


@pytest.mark.parametrize("header", ["", "engine,power,seats\n"])
def test_a_row_in_its_columns_units_is_no_header(header):
    text = header + "998 CC,58 bhp,few\n1197 CC,70 bhp,5\n1248 CC,74 bhp,7\n1498 CC,90 bhp,5\n"
    assert_array_equal(read_table(text).table.columns[0].values, [998, 1197, 1248, 1498])
