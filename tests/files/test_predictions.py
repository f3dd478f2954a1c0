"""New values are read as the fitted table's were: in a table, a typed row, or from a program."""

import io
import json
from datetime import date

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linreg_gui
from linreg_gui.basics.errors import InputError, unwatched
from linreg_gui.data.dataset import prepare
from linreg_gui.data.editing import with_cells
from linreg_gui.files.experiments import stored_table
from linreg_gui.files.predictions import (
    coded_columns,
    coded_row,
    matching_columns,
    why_no_prediction,
)
from linreg_gui.files.read import ReadOptions, parse_cell, read_table, table_from_arrays
from linreg_gui.model.settings import Model

NAN = np.nan
KILOS = "x,y\n10 kg,21\n20 kg,39\n30 kg,62\n"
COMMAS = "x;y\n1.200,5;21\n2.000,5;39\n3.100,0;62\n950,0;18\n"
SMALL_COMMAS = "x;y\n1,2;21\n2,5;39\n3,1;62\n"
POINTS = "x,y\n1200.5,21\n2000.5,39\n950,18\n"
CODED = "# Missing: -999\nx,y\n1,2\n2,5\n-999,7\n4,9\n"
DAY_FIRST = "x,y\n13/01/2024,1\n02/02/2024,3\n20/03/2024,4\n"
LEVELS = "x,y\n" + 3 * "01,1\n02,3\nnorth,4\nnorth,6\ntrue,2\n3 rooms,9\nsouth,1\n"
PERCENTS = "x,y\n10%,1\n45%,3\n60%,4\n"


def day(month, number, year=2024):
    return (date(year, month, number) - date(1970, 1, 1)).days


def fitted(table):
    table = read_table(table).table if isinstance(table, str) else table
    return prepare(table, Model(target="y", features=(table.names[0],)))


def reopened(table, without=()):
    description = json.loads(json.dumps(stored_table.describe(table)))
    stream = io.BytesIO(b"".join(stored_table.numbers(table, description)))
    for entry in description["columns"]:
        for key in without:
            del entry[key]
    return stored_table.restore(description, stream, unwatched)


def second(dataset, text, **options):
    """The values that the fit is given, and each row's note."""
    table = read_table(text, ReadOptions(**options), like=dataset.table).table
    columns = matching_columns(dataset, table)
    return coded_columns(dataset, columns)[0], why_no_prediction(dataset, columns).tolist()


CASES = [
    (KILOS, ["22 lb", "44 lb"], [NAN, NAN], "not in kg"),
    (KILOS, ["22 lb", "44 lb", "50", "12 KG"], [NAN, NAN, NAN, 12], "“22 lb” is not in kg"),
    (KILOS, ["22 lb", "15", "12kg"], [NAN, 15, 12], "not in kg"),
    (KILOS, ["15", "soon", "later"], [15, NAN, NAN], "“soon” does not fit"),
    (POINTS, ["22 lb"], [NAN], "had none"),
    (POINTS, ["$1,500", "2.125"], [1500, 2.125], ""),
    (COMMAS, ["1.500", "2.500"], [1500, 2500], ""),
    (COMMAS, ["1500.5", "2500.125"], [1500.5, 2500.125], ""),
    (SMALL_COMMAS, ["1,500", "2"], [1.5, 2], ""),
    (SMALL_COMMAS, ["1.125", "2"], [NAN, 2], "two ways"),
    (SMALL_COMMAS, ["1.125", "2.5"], [1.125, 2.5], ""),
    ("x;y\n900;2,5\n1400;3,5\n", ["1.500"], [1500], ""),
    (CODED, ["-999", "3"], [NAN, 3], "-999 means"),
    (PERCENTS, ["0.45", "30"], [NAN, 30], "two ways"),
    ("x,y\n900,1\n1.2k,3\n2k,4\n", ["1.5k", "950"], [1500, 950], ""),
    ("x,y\n290,1\n300,3\n320,4\n", ["300 K", "310"], [NAN, 310], "had none"),
    ("x,y\nKsh 1.5,1\nKsh 2.5,3\n", ["Ksh 3", "4"], [3, 4], ""),
    ("x,y\n1:55,1\n2:40,3\n", ["6:00", "0.5"], [0.25, 0.5], ""),
    (DAY_FIRST, ["01/02/2024", "2024-03-04"], [day(2, 1), day(3, 4)], ""),
    (DAY_FIRST, ["01/02/2024", "01/13/2024"], [NAN, day(1, 13)], "two ways"),
    (DAY_FIRST, ["01/02/24", "01/13/24", "01/14/24"], [day(1, 2), day(1, 13), day(1, 14)], ""),
    (DAY_FIRST, ["31/02/24", "01/02/24"], [NAN, day(2, 1)], "does not fit"),
    (DAY_FIRST, ["20241399", "20240131"], [NAN, day(1, 31)], "does not fit"),
    (LEVELS, ["02", "01"], [1, 0], ""),
    (LEVELS, ["TRUE"], [5], ""),
    (LEVELS, ["4 rooms", "3 rooms"], [NAN, 2], "“4 rooms” is an unknown"),
    ("x,y\ntrue,1\nfalse,3\n", ["7", "1", "False"], [NAN, 1, 0], "“7” does not fit"),
]


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(("first", "cells", "values", "note"), CASES)
def test_a_second_table_follows_the_fitted_one(first, cells, values, note, saved):
    table = read_table(first).table
    dataset = fitted(reopened(table) if saved else table)
    found, notes = second(dataset, "name\tx\n" + "".join(f"p\t{cell}\n" for cell in cells))
    assert_array_equal(found, values)
    assert note in " ".join(notes)
    assert list(map(bool, notes)) == np.isnan(values).tolist()


@pytest.mark.parametrize(("first", "cells", "values", "note"), CASES)
def test_the_library_follows_it_too(first, cells, values, note, tmp_path):
    (path := tmp_path / "t.csv").write_text(first)
    line = linreg_gui.fit(path, target="y", features=["x"], steps=1).exact
    weights = np.array(list(line.coefficients.values()))
    expected = fitted(first).predict(line.intercept, weights, [np.array(values, float)])
    expected[np.isnan(values)] = NAN
    assert_allclose(line.predict({"x": cells}), expected)
    assert_allclose(line.predict(cells), expected)


@pytest.mark.parametrize(
    ("first", "cell", "value"),
    [
        (COMMAS, "1.500", 1500),
        (COMMAS, 1.5, 1.5),
        (COMMAS, "1.5", 1.5),
        (POINTS, "1,500", 1500),
        (KILOS, "12 Kg", 12),
        (DAY_FIRST, "01/02/2024", day(2, 1)),
        (DAY_FIRST, 20240201, day(2, 1)),
        ("Date,y\n45292,1\n20000,3\n", "21916", day(1, 1, 1960)),
        ("x (kg),y\n1,1\n2,3\n", "5 kg", 5),
    ],
)
def test_a_typed_row_follows_it_too(first, cell, value):
    assert coded_row(fitted(first), [cell]) == [value]


@pytest.mark.parametrize(
    ("first", "cell", "says"),
    [
        (KILOS, "22 lb", "not in kg"),
        (PERCENTS, "0.45", "type 0.45% or 45%"),
        (CODED, "-999", "no value"),
        (CODED, -999, "no value"),
        (SMALL_COMMAS, "1.125", "two ways"),
    ],
)
def test_a_typed_value_that_cannot_be_used_is_refused(first, cell, says):
    with pytest.raises(InputError, match=says):
        coded_row(fitted(first), [cell])


def test_an_edited_cell_reads_as_the_editor_shows_it():
    assert parse_cell("1.125", read_table(COMMAS).table.columns[0]) == 1.125


@pytest.mark.parametrize("last", [",45", "Total,45", "Source: a survey,"])
def test_every_row_is_answered(last):
    found, notes = second(fitted(POINTS), f"name,x\np,10\nq,20\nr,15\n{last}\n")
    assert len(found) == 4 and (found[3] == 45 or "missing" in notes[3])


def test_a_row_of_units_counts_as_the_cells_unit():
    assert np.isnan(second(fitted(KILOS), "x,z\n(lb),(m)\n22,1\n44,2\n")[0]).all()
    assert np.isnan(second(fitted(KILOS), "x,z\n(kg),(m)\n22 lb,1\n44 lb,2\n")[0]).all()


def test_another_columns_decimal_mark_puts_the_fitted_one_in_doubt():
    text = "x,z\n1.500,2.5\n900,3.25\n"
    assert_array_equal(second(fitted(COMMAS), text)[0], [NAN, 900])
    assert_array_equal(second(fitted(COMMAS), text, decimal="point")[0], [1.5, 900])


@pytest.mark.parametrize(
    ("first", "cell", "value"), [(COMMAS, "1.500", 1500), (KILOS, "22 lb", NAN), (LEVELS, "02", 1)]
)
def test_a_large_second_table_reads_like_a_small_one(first, cell, value):
    found, _ = second(fitted(first), "name,x\n" + f"pear,{cell}\n" * 200_000)
    assert_array_equal(found, np.full(200_000, value))


def test_a_table_saved_without_its_conventions_misreads_nothing():
    def old(text):
        return fitted(reopened(read_table(text).table, ("decimal", "date_form", "missing")))

    assert_array_equal(second(old(CODED), "x\n3\n-999\n")[0], [3, NAN])
    assert_array_equal(second(old(COMMAS), "x\n1.500\n900\n")[0], [NAN, 900])
    assert_array_equal(second(old(SMALL_COMMAS), "x\n1.500\n2\n")[0], [1.5, 2])
    with pytest.raises(InputError, match="--date-order"):
        second(old(DAY_FIRST), "x\n01/02/2024\n")


def test_the_fitted_table_is_predicted_for_with_its_edits():
    dataset = fitted(with_cells(table_from_arrays({"x": ["1", "2", "4"]}, [1, 3, 4]), 0, {"x": 7}))
    (values,) = coded_columns(dataset, matching_columns(dataset, dataset.table))
    assert_array_equal(values, [7, 2, 4])


@pytest.mark.parametrize(
    ("first", "text", "values"),
    [
        (KILOS, "x\n22 kg\n44 lb\n12 kg\n", [22, NAN, 12]),
        (SMALL_COMMAS, "x\n1,5\n2,5\n", [1.5, 2.5]),
        (POINTS, "name,x\np,soon\nq,3\nr,4\n", [NAN, 3, 4]),
    ],
)
def test_the_fitted_names_mark_the_header(first, text, values):
    assert_array_equal(second(fitted(first), text)[0], values)


@pytest.mark.parametrize("above", [0, 60_000])
@pytest.mark.parametrize(("header", "row", "empty"), [("n;x;z", "p;{};1", ";;"), ("x", "{}", "")])
def test_an_empty_row_keeps_its_place(header, row, empty, above):
    rows = [*[row.format(1000)] * above, row.format(5), empty, row.format("soon"), row.format(7)]
    found, notes = second(fitted(POINTS), "\n".join([header, *rows, empty, ""]))
    assert_array_equal(found[above:], [5, NAN, NAN, 7])
    assert "missing" in notes[-3] and "soon" in notes[-2]


def test_an_empty_row_of_a_sheet_keeps_its_place():
    book = openpyxl.Workbook()
    for cell in ("x", 5, None, 7):
        book.active.append([cell])
    book.save(stream := io.BytesIO())
    assert_array_equal(second(fitted(POINTS), stream.getvalue())[0], [5, NAN, 7])
