from datetime import date

import openpyxl
import pytest

from linreg_gui.core.errors import InputError
from linreg_gui.files.tables import ReadOptions, read_table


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
