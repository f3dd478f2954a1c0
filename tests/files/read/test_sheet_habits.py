"""Merged cells, formulas, times, passwords and stray cells, in each kind of workbook."""

import io
import struct
import zipfile
from datetime import date, time, timedelta

import numpy as np
import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import ReadOptions, read_table

OLD_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def xlsx(rows, merges=()):
    """A merge is its first and last row and its first and last column, from 0."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for top, bottom, left, right in merges:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    return saved(book)


def xls(rows, merges=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet", cell_overwrite_ok=True)
    for merge in merges:
        sheet.merge(*merge)
    for line, row in enumerate(rows):
        for position, cell in enumerate(row):
            if isinstance(cell, timedelta):
                style = xlwt.easyxf(num_format_str="[h]:mm")
                sheet.write(line, position, cell / timedelta(1), style)
            elif isinstance(cell, time):
                sheet.write(line, position, cell, xlwt.easyxf(num_format_str="h:mm"))
            elif cell is not None:
                sheet.write(line, position, xlwt.Formula(cell[1:]) if "=" in str(cell) else cell)
    return saved(book)


def ods_cell(cell):
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute)
    if isinstance(cell, timedelta):
        hours, minutes = divmod(cell // timedelta(minutes=1), 60)
        return TableCell(valuetype="time", timevalue=f"PT{hours:02}H{minutes:02}M00S")
    if not isinstance(cell, str):
        return TableCell() if cell is None else TableCell(valuetype="float", value=cell)
    if cell.startswith("="):
        return TableCell(formula=f"of:{cell}")
    return TableCell(valuetype="string", stringvalue=cell)


def ods(rows, merges=(), stray=None, sheets=1):
    book = OpenDocumentSpreadsheet()
    for number in range(sheets):
        book.spreadsheet.addElement(sheet := Table(name=f"Sheet{number}"))
        grid = [[ods_cell(cell) for cell in row] for row in rows]
        for top, bottom, left, right in merges:
            grid[top][left].setAttribute("numberrowsspanned", bottom - top + 1)
            grid[top][left].setAttribute("numbercolumnsspanned", right - left + 1)
            for line in range(top + 1, bottom + 1):
                grid[line][left] = CoveredTableCell()
        if stray:
            grid += [[TableCell()], [TableCell(numbercolumnsrepeated=stray[1] - 1), ods_cell(1)]]
        # Spreadsheet programs pad every sheet out to its far corner.
        for cells in [*grid, []]:
            sheet.addElement(row := TableRow())
            for cell in [*cells, TableCell(numbercolumnsrepeated=1000)]:
                row.addElement(cell)
        sheet.lastChild.setAttribute("numberrowsrepeated", 40_000)
        if stray:
            sheet.childNodes[-3].setAttribute("numberrowsrepeated", stray[0] - len(rows) - 1)
    return saved(book)


def edited(contents, changes):
    """Replace text in every part of a zipped workbook."""
    with zipfile.ZipFile(io.BytesIO(contents)) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name, part in parts.items():
            for before, after in changes.items():
                part = part.replace(before, after)
            new.writestr(name, part)
    return stream.getvalue()


def values(contents):
    return {c.name: c.values.tolist() for c in read_table(contents).table.columns}


every_format = pytest.mark.parametrize("write", [xlsx, xls, ods])


@every_format
@pytest.mark.parametrize("margin", [0, 2])
def test_a_merged_cell_counts_in_every_row_that_it_spans(write, margin):
    rows = [["dose", "x", "y"], [5, 1, 2], [None, 2, 3], [None, 3, 5], [9, 4, 6], [None, 5, 8]]
    rows = [[]] * margin + [[None] * margin + row for row in [*rows, [None, 6, 9]]]
    table = read_table(write(rows, np.add([(1, 3, 0, 0), (4, 5, 0, 0)], margin).tolist())).table
    np.testing.assert_array_equal(table.column("dose").values, [5, 5, 5, 9, 9, np.nan])
    assert "Merged" in table.notices[0]


@every_format
def test_an_observation_two_rows_high_counts_once(write):
    rows = [["x", "y"], [1, 2], [None, None], [3, 5], [None, None], [4, 9]]
    merges = [(top, top + 1, column, column) for top in (1, 3) for column in (0, 1)]
    assert values(write(rows, merges)) == {"x": [1, 3, 4], "y": [2, 5, 9]}


@every_format
@pytest.mark.parametrize(
    ("header", "merges"),
    [
        ([["a", "size", None], [None, "b", "c"]], [(0, 1, 0, 0), (0, 0, 1, 2)]),
        ([["a", "b", "c"], [None, None, "(kg)"]], [(0, 1, 0, 0), (0, 1, 1, 1)]),
        ([["Results", None, None], ["a", "b", "c"]], [(0, 0, 0, 2)]),
    ],
)
def test_merged_headings_leave_each_column_its_name(write, header, merges):
    rows = [*header, [1, 2, 3], [4, 6, 5], [9, 7, 1]]
    assert values(write(rows, merges)) == {"a": [1, 4, 9], "b": [2, 6, 7], "c": [3, 5, 1]}


@every_format
def test_ditto_marks_repeat_and_comments_are_named(write):
    rows = [["x", "y"], ["a", 2], ['"', 3], ["# checked"], ["b", 7], ["a", 8]]
    table = read_table(write(rows)).table
    assert table.column("x").values.tolist() == [0, 0, 1, 0]
    assert any("4" in notice and "comment" in notice for notice in table.notices)


FORMULAS = [["x", "y"], *([n, f"=A{n + 1}*2"] for n in range(1, 5))]


@pytest.mark.parametrize(
    "contents",
    [xlsx(FORMULAS), xls(FORMULAS), ods(FORMULAS), edited(xlsx(FORMULAS), {b"<v />": b"<v>0</v>"})],
    ids=["xlsx", "xls", "ods", "zeros"],
)
def test_a_column_of_formulas_without_results_is_refused(contents):
    with pytest.raises(InputError, match=r"B2 down .* without their results"):
        read_table(contents)


def test_formulas_with_results_are_read_zeros_included():
    results = {b"A5*2</f><v />": b"A5*2</f><v>8</v>", b"<v />": b"<v>0</v>"}
    assert values(edited(xlsx(FORMULAS), results))["y"] == [0, 0, 0, 8]


@every_format
def test_a_single_formula_without_a_result_is_pointed_out(write):
    table = read_table(write([["x", "y"], [1, 2], [2, "=A3"], [4, 5], [5, 9]])).table
    assert "B3" in table.notices[0]


@every_format
def test_times_and_durations_count_days(write):
    rows = [[time(hour), timedelta(hours=3 * hour)] for hour in (0, 6, 12, 18)]
    at, duration = read_table(write([["at", "for"], *rows])).table.columns
    assert at.values == pytest.approx([0, 0.25, 0.5, 0.75])
    assert duration.values == pytest.approx([0, 0.75, 1.5, 2.25])
    assert at.unit == duration.unit == "days"


def test_dates_in_january_1900_stay_dates():
    rows = [["day", "y"], *([date(1900, 1, n), n * n] for n in (5, 6, 9))]
    assert read_table(xlsx(rows)).table.column("day").kind == "date"


SMALL = [["x", "y"], [1, 2], [2, 5], [4, 6]]


@pytest.mark.parametrize(
    "contents",
    [
        OLD_CONTAINER + "EncryptedPackage".encode("utf-16-le"),
        OLD_CONTAINER + struct.pack("<4H12x2H", 0x809, 16, 0x600, 5, 0x2F, 54),
        edited(ods(SMALL), {b"</manifest:manifest>": b"<manifest:encryption-data/>"}),
    ],
    ids=["xlsx", "xls", "ods"],
)
def test_a_password_is_named(contents):
    with pytest.raises(InputError, match="password"):
        read_table(contents)


def test_a_stray_cell_is_named_before_it_exhausts_memory():
    with pytest.raises(InputError, match="CR1000000"):
        read_table(ods(SMALL, stray=(1_000_000, 96)))
    with pytest.raises(InputError, match="O1000000"):
        read_table(ods(SMALL, stray=(1_000_000, 15), sheets=2))
    # The size that the sheet states for itself is wrong here.
    with pytest.raises(InputError, match="XFD900000"):
        read_table(edited(xlsx(SMALL), {b'r="B4"': b'r="XFD900000"'}))
    book = xlwt.Workbook()
    for name in "ab":
        book.add_sheet(name).write(65_535, 255, 1)
    with pytest.raises(InputError, match="IV65536"):
        read_table(saved(book))


def test_a_stray_cell_in_another_xlsx_sheet_does_no_harm():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(SMALL)))
    book.create_sheet("Scratch", 0)["XFD900000"] = 1
    assert read_table(saved(book), ReadOptions(sheet="2")).table.rows == 3


def test_a_long_ods_sheet_keeps_count_of_its_lines():
    rows = [["x", "y"], *([n, n % 7] for n in range(5000))]
    with pytest.raises(InputError, match="CR1000000"):
        read_table(ods(rows, stray=(1_000_000, 96)))
    rows[-1][0] = None
    table = read_table(ods(rows, merges=[(4999, 5000, 0, 0)])).table
    assert table.columns[0].values[-3:].tolist() == [4997, 4998, 4998]
