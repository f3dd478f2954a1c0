"""What a column's cells share decides whether they are quantities, labels or dates."""

import itertools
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
        (["8 Mb", "2 MB", "4 MB"], [NAN, 2, 4]),
        (["8 Mbps", "2 MB/s", "4 Mb/s"], [8, NAN, 4]),
        (["8 kB", "2 KB", "4 kb"], [8, 2, NAN]),
        (["900", "950", "1.2k", "1.5k", "2.0k"], [900, 950, 1200, 1500, 2000]),
        (["900", "0", "12", "-1.1K"], [900, 0, 12, -1100]),
        (["$1.2M", "$850K", "$3M"], [1.2e6, 850e3, 3e6]),
        (["850k", "1.2m", "0.5bn"], [850e3, 1.2e6, 5e8]),
        (["1,5 Mio. €", "900.000 €", "2,25 Mio. €"], [1.5e6, 9e5, 2.25e6]),
        (["950 views", "1.2K views", "1M views"], [950, 1200, 1e6]),
        (["1.2万", "9500", "3万"], [12_000, 9500, 30_000]),
        (["1.2k", "3.4k"], [1.2, 3.4]),
        (["50", "55", "60k", "70"], [50, 55, NAN, 70]),
        (["500 mM", "0.01 M", "50 mM", "0.5 mM"], [500, NAN, 50, 0.5]),
        (["5 m", "6 m", "7"], [5, 6, 7]),
        (["100 b", "103 e", "106 p", "109", "112 b"], [100, 103, 106, 109, 112]),
        (["5 g", "3 l", "2 g", "7"], [5, NAN, 2, 7]),
    ],
)
def test_spellings_of_a_unit_agree_and_another_unit_is_a_stray(cells, values):
    found = column(cells)
    assert_array_equal(found.values, values)
    assert not found.doubt
    assert list(found.strays) == np.flatnonzero(np.isnan(values)).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "4th", "5th", "6th", "7th"],
        ["9th grade", "10th grade", "11th grade"],
        ["10a", "10b", "11a", "12a"],
        ["5A", "2B", "3A", "4B"],
        ["5A", "2B", "3A", "4B"] * 3,
        ["1B", "2K", "3M"] * 3,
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


@pytest.mark.parametrize("spellings", list(itertools.permutations(["yes", "Yes", "YES"])))
def test_of_equally_common_spellings_the_first_names_the_level(spellings):
    rows = "".join(f"{cell},{y}\n" for y, cell in enumerate(["no", *spellings]))
    assert read_table("a,y\n" + rows).table.columns[0].levels == ("no", spellings[0])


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


@pytest.mark.parametrize("cells", [["50k", "55", "60k"], ["300 K", "295", "310 K"], ["5k", "100m"]])
def test_a_letter_that_may_be_a_unit_or_a_multiplier_is_asked_about(cells):
    assert "a unit or a multiplier" in column(cells).doubt


@pytest.mark.parametrize("order", [1, -1])
def test_a_large_file_may_change_its_magnitude_far_down(order):
    cells, values = ["1.5k"] * 150_000 + ["900"] * 9, [1500] * 150_000 + [900] * 9
    assert_array_equal(column(cells[::order]).values, values[::order])


@pytest.mark.parametrize(
    ("name", "cells", "unit", "values"),
    [
        ("price", ["RM100", "RM103", "RM-96", "NA"], "RM", [100, 103, -96, NAN]),
        ("harga", ["Rp 100", "Rp 103"], "Rp", [100, 103]),
        ("x", ["Ksh 370.6", "Ksh 366.0"], "Ksh", [370.6, 366]),
        ("x", ["R 1,200.50", "R 13,000.00"], "R", [1200.5, 13_000]),
        ("x", ["1:55", "2:01", "26:40"], "days", [115 / 1440, 121 / 1440, 1600 / 1440]),
        ("x", ["12:00:30 AM", "6:00:00 PM"], "days", [30 / 86400, 0.75]),
    ],
)
def test_amounts_after_letters_and_times_are_numbers(name, cells, unit, values):
    found = column(cells, name)
    assert (found.kind, found.unit) == ("number", unit)
    assert_array_equal(found.values, values)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("room", ["RM101", "RM102", "RM205"]),
        ("price band", ["P1", "P2", "P3"] * 2),
        ("sales_id", ["S1", "S2", "S3"]),
        ("sales", ["ID001", "ID002", "ID003"]),
        ("version", ["v1.2", "v1.3", "v2.0"]),
        ("slot", ["9:00", "12:00"] * 3),
        ("dilution", ["1:10", "1:20", "1:50"]),
        ("race", ["58:30", "1:02:10", "59:12"]),
    ],
)
def test_labels_that_end_in_a_number_stay_labels(name, cells):
    assert set(column(cells, name).levels) == set(cells)


@pytest.mark.parametrize(
    "cells",
    [["AA", "Aa", "aa"], ["AaBb", "aabb", "AABB", "none given"], ["R", "r"], ["aBc", "abC", "x"]],
)
def test_codes_keep_their_case(cells):
    assert set(column(cells * 2).levels) == set(cells)


@pytest.mark.parametrize(
    ("cells", "count"),
    [
        (["yes", "Yes", "YES"], 1),
        (["M", "m", "F", "f"], 2),
        (["no", "No", "NO", "yes"], 2),
        (["McDonald", "MCDONALD", "Mcdonald", "Aaron", "aaron"], 2),
    ],
)
def test_words_lose_their_case(cells, count):
    assert len(column(cells * 2).levels) == count


@pytest.mark.parametrize(
    "cells",
    [
        ["1.0×10^-3", "2.5×10^-3", "-3.1×10^2", "4×10^+12"],
        ["1.0 x 10^-3", "2.5 x 10^(-3)", "-3.1 X 10^{2}", "4e12"],
        ["1.0*10**-3", "0.0025", "-3.1·10^2", "4 * 10^12"],
        ["1.0×10⁻³", "2.5 × 10⁻³", "−3.1×10²", "4×10¹²"],
        ["1,0×10^−3 mol/L", "2,5×10⁻³ mol/L", "-3,1×10² mol/L", "4×10^12 mol/L"],
    ],
)
@pytest.mark.parametrize("repeats", [1, 30_000])
def test_a_power_of_ten_is_part_of_the_number(cells, repeats):
    column = read_table("c;y\n" + "".join(f"{c};1\n" for c in cells) * repeats).table.columns[0]
    assert column.values.tolist() == [0.001, 0.0025, -310, 4e12] * repeats
    assert column.unit == ("mol/L" if "mol" in cells[0] else "")


def test_a_power_of_another_base_is_no_number():
    column = read_table("c,y\n1×10^2,1\n2×16^2,5\n3×10^2,2\n").table.columns[0]
    assert column.strays == {1: "2×16^2"}
    assert column.values[[0, 2]].tolist() == [100, 300]
