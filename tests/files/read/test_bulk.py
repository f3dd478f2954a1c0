"""The fast parser of large files must agree with the plain one, whatever lies deep in a file."""

import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from linreg_gui.files.read import bulk, decoding, delimited, read_table

ODD_CELLS = [
    *["", " ", "NA", "na", "nan", "-inf", "?", "-", ":", "#N/A", "None", "soon", "true", "é"],
    *["+5", "1e3", "007", "0x1F", "1_0", "(5)", "5%", "$5", "€5", "$-", "−5", "5.", "5,"],
    *[
        "1.234",
        "1,234",
        "1.23.4",
        "12,34",
        "1.234,5",
        "1,234.5",
        "1\u00a0234",
        "5[1]",
        "2024-01-02",
    ],
    *['"5"', '""', '"a\nb"', '"a\n\n# b"', '"a ""b"" c"', '12" pipe', '"open', "New York", " 5 "],
]
FORMS = {
    "plain": (",", "{:.2f}", {}),
    "quoted": (",", '"${:,.2f}"', {}),
    "decimal comma": (";", "{:.2f}", {46: 44}),
    "grouped": (";", "{:,.2f} €", {46: 44, 44: 46}),
    "tabs": ("\t", "{:,.1f}", {}),
    "spaces": ("  ", "{:.2f}", {}),
}


@pytest.fixture
def in_bulk(monkeypatch):
    """Shrink the blocks so that a short text counts as large, and list those parsed in bulk."""
    monkeypatch.setattr(decoding, "_HEAD_LENGTH", 1000)
    monkeypatch.setattr(decoding, "_BLOCK_LENGTH", 1000)
    monkeypatch.setattr(delimited, "_SMALL_BYTES", 0)
    parse, parsed = bulk.BulkParser.parse, []

    def watched(*arguments):
        parsed.append(block := parse(*arguments))
        return block

    monkeypatch.setattr(bulk.BulkParser, "parse", watched)
    return parsed


def quirky_text(chance, form):
    separator, pattern, marks = FORMS[form]

    def number():
        return pattern.format(chance.uniform(-9e3, 9e4)).translate(marks)

    rows = [[number(), chance.choice("abc"), number()] for _ in range(300)]
    for position in chance.sample(range(100, 299), 8):
        row = rows[position]
        if chance.random() < 0.5:
            row[chance.randrange(3)] = chance.choice(ODD_CELLS)
        else:
            longer = [[*row, extra] for extra in ("", "7", "check", "# why")]
            rows[position] = chance.choice(
                [*longer, row[:2], row[:1], [], [""] * 3, ["# pause"], ["-----"], list("xky")]
            )
    return "".join(separator.join(row) + "\n" for row in [list("xky"), *rows])


@pytest.mark.parametrize("form", FORMS)
def test_quirks_deep_in_a_file_read_as_they_do_without_the_fast_parser(form, in_bulk, monkeypatch):
    for seed in range(12):
        text = quirky_text(random.Random(seed), form)
        fast = read_table(text).table
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "_SMALL_BYTES", 10**9)
            slow = read_table(text).table
        assert_array_equal(fast.lines, slow.lines)
        assert fast.notices == slow.notices
        for ours, theirs in zip(fast.columns, slow.columns, strict=True):
            assert_array_equal(ours.values, theirs.values)
            assert (ours.levels, ours.unit) == (theirs.levels, theirs.unit)
            assert ours.strays == theirs.strays
    assert in_bulk.count(None) < len(in_bulk) / 10


def test_short_rows_and_cells_of_several_lines_keep_their_lines_at_full_speed(in_bulk):
    table = read_table("x,y,note\n" + '1,2,"one\ntwo"\n3,4\n5,6,\n' * 300).table
    assert_array_equal(table.columns[1].values, [2, 4, 6] * 300)
    assert_array_equal(np.diff(table.lines), ([2, 1, 1] * 300)[:-1])
    assert in_bulk and None not in in_bulk


def test_thousands_marks_and_currencies_are_parsed_in_bulk(in_bulk):
    table = read_table("x;y\n" + "1.234,5;-2.000.000,25 €\n7,5;0,1 €\n" * 300).table
    assert_array_equal(table.columns[0].values, [1234.5, 7.5] * 300)
    assert_array_equal(table.columns[1].values, [-2000000.25, 0.1] * 300)
    assert table.columns[1].unit == "€" and in_bulk


@pytest.mark.parametrize("settling", ["0.125", "1234.567"])
def test_one_cell_far_down_settles_the_decimal_mark(settling, in_bulk):
    x, y = read_table("x;y\n" + "3.125;2.500\n" * 600 + f"{settling};1.000\n").table.columns
    assert (x.values[0], y.values[0], x.doubt, y.doubt) == (3.125, 2.5, "", "")


def test_an_accent_far_down_a_windows_file_is_read():
    text = "n,x\n" + "a,1\n" * 50_000 + "Köln,2\n"
    assert read_table(text.encode("cp1252")).table.columns[0].levels == ("a", "Köln")


@pytest.mark.parametrize("widths", [(9, 9), (30, 1), (1, 30)])
def test_every_number_keeps_its_row_however_wrongly_the_head_foretells_the_length(widths, in_bulk):
    cells = [f"{row:0{widths[row > 200]}}" for row in range(3000)]
    cells[1500] = "soon"
    table = read_table("x,y\n" + "".join(f"{cell},{cell}.5\n" for cell in cells)).table
    expected = np.where(np.arange(3000) == 1500, np.nan, np.arange(3000))
    assert_array_equal([column.values for column in table.columns], [expected, expected + 0.5])
    assert in_bulk
