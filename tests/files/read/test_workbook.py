from datetime import date

import openpyxl
import pandas as pd
import pytest
import xlwt

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import ReadOptions, read_table


@pytest.fixture
def path(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Data")
    rows = [["day", "x"], [date(1970, 1, 2), 1.234], [date(1970, 1, 5), "2,5"], [None, "soon"]]
    for line, row in enumerate([*rows, [date(1970, 1, 6), 7]], 3):
        for position, cell in enumerate(row, 2):
            sheet.cell(line, position, cell)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_the_sheet_with_the_table_is_read_and_its_rows_keep_their_numbers(path):
    reading = read_table(path)
    assert (reading.sheets, reading.understood.sheet) == (("Notes", "Data"), "Data")
    day, x = reading.table.columns
    assert (day.kind, day.values[1]) == ("date", 4)
    assert x.values[:2].tolist() == [1.234, 2.5]
    assert x.strays == {2: "soon"}
    assert reading.table.place(2) == "line 6"


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for position, cell in enumerate(row):
                form = "yyyy-mm-dd" if isinstance(cell, date) else "general"
                sheet.write(line, position, cell, xlwt.easyxf(num_format_str=form))
    book.save(path)


def write_with_pandas(path, sheets):
    with pd.ExcelWriter(path) as book:
        for name, rows in sheets.items():
            frame = pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object)
            frame.to_excel(book, sheet_name=name, header=False, index=False)


@pytest.mark.parametrize("suffix", ["xls", "ods", "xlsx"])
def test_every_format_gives_the_same_table(tmp_path, suffix):
    rows = [
        ["Sales in Köln"],
        [],
        ["day", "Date", "open", "n", "price"],
        [date(2024, 1, 1), 45292, True, 1, 0.1],
        [date(2024, 1, 31), 45322, False, 2, "NA"],
        [date(2024, 2, 1), 45323, True, 4, 1234.5],
        ["Total", None, None, 7, 1234.6],
    ]
    path = tmp_path / f"book.{suffix}"
    write = write_xls if suffix == "xls" else write_with_pandas
    write(
        path, {"Notes": [["Read me"]], "Data": rows, "Sideways": [["x", 1, 2, 4], ["y", 3, 5, 6]]}
    )
    table = read_table(path).table
    day, serial, is_open, n, price = table.columns
    assert (table.names, list(table.lines)) == (tuple(rows[2]), [4, 5, 6])
    assert (day.kind, serial.kind, is_open.kind) == ("date", "date", "boolean")
    assert day.values.tolist() == serial.values.tolist() == [19723, 19753, 19754]
    assert (is_open.values.tolist(), n.values.tolist()) == ([1, 0, 1], [1, 2, 4])
    assert price.values[::2].tolist() == [0.1, 1234.5]
    sideways = read_table(path, ReadOptions(sheet="3")).table
    assert sideways.column("y").values.tolist() == [3, 5, 6]
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_a_sheet_is_chosen_by_name_or_position(path):
    for wanted in ("data", "2"):
        assert read_table(path, ReadOptions(sheet=wanted)).understood.sheet == "Data"
    with pytest.raises(InputError, match="Notes, Data"):
        read_table(path, ReadOptions(sheet="Other"))


def test_a_cell_in_the_far_corner_is_refused_before_it_exhausts_memory(path):
    book = openpyxl.load_workbook(path)
    book["Data"]["XFD5000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="XFD5000"):
        read_table(path)
