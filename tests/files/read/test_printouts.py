"""What a program prints is read as the table that it shows, or refused with the cause."""

import random

import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import ReadOptions, read_table

LABELS = ["Saloon GX", "Saloon GX Sport", "Coupe 710", "Van 4 Drive", "Estate", "Van 230", "Cab 8"]
COLUMNS = {"mpg": (34, 1), "cyl": (8, 0), "disp": (472, 1), "hp": (335, 0), "vs": (1, 0)}


@pytest.mark.parametrize("gap", [" ", "  "], ids=["R", "pandas"])
def test_a_printed_frame_keeps_its_labels_and_numbers_whichever_it_has(gap):
    for seed in range(100):
        chance = random.Random(seed)
        labels = chance.sample(LABELS, chance.randint(2, 3))
        columns = {
            name: [f"{chance.uniform(0, top):.{places}f}" for _ in labels]
            for name, (top, places) in chance.sample(list(COLUMNS.items()), chance.randint(2, 5))
        }
        lines = [label.ljust(max(map(len, labels))) for label in ["", *labels]]
        for name, cells in columns.items():
            width = max(map(len, [name, *cells]))
            lines = [a + gap + b.rjust(width) for a, b in zip(lines, [name, *cells], strict=True)]
        first, *others = read_table("\n".join(lines)).table.columns
        assert [first.levels[int(code)] for code in first.values] == labels, lines
        expected = {name: list(map(float, cells)) for name, cells in columns.items()}
        assert {column.name: column.values.tolist() for column in others} == expected, lines


SCALED = "A =\n\n   1.0e+03 *\n\n    0.0010    1.2000\n    0.0020    1.5000\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SCALED, r"Line 3 says to multiply .* by 1\.0e\+03"),
        (" Common scale factor is 1000\n\n  0.1  1.2\n  0.2  1.5\n", "Line 1 .* by 1000"),
        (
            "  a  b\n1 1 12\n2 2 15\n3 4 21\n  c   d\n1 5 112\n2 3 115\n3 9 121\n",
            "pieces at line 5",
        ),
        ("   a   b  \\\n0  1  12\n1  2  15\n\n   c   d\n0  5  11\n1  3  17\n", "pieces at line 1"),
        (" Columns 1 through 2\n\n  1  12\n  2  15\n\n Column 3\n\n  5\n  3\n", "pieces at line 1"),
        ("x = [1, 2, 4, 7, 9]\ny = [12, 15, 21, 24]\n", "“x” has 5 values and “y” has 4"),
        ("##   x  y\n## 1 1 12\n## 2 2 15\n", "Every line is marked as a comment"),
    ],
)
def test_lines_that_are_not_the_rows_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(text)


def test_a_header_that_is_printed_again_is_no_cut():
    table = read_table("  x  y\n1 1 12\n2 2 15\n  x  y\n1 4 21\n2 8 24\n").table
    assert table.columns[-1].values[[0, 1, 3, 4]].tolist() == [12, 15, 21, 24]


def test_a_header_below_the_factor_overrules_it():
    text = SCALED.replace("*\n\n", "*\n    x    y\n")
    assert read_table(text, ReadOptions(header_row=4)).table.columns[1].values.tolist() == [
        1.2,
        1.5,
    ]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (
            "     x   y\n0    1  12\n1    2  15\n..  ..  ..\n98   4  21\n99   8  24\n",
            "dots at line 4",
        ),
        ("array([[1, 12],\n  [2, 15],\n  ...,\n  [8, 24]])", "dots at line 3"),
        ("a,5,3,8,1,4\nx,1,2,4,7,9\ny,12,15,21,24,33\n", "transpose the table"),
        ("Table 1\nx\t1\t2\t4\t7\t9\ny\t12\t15\t21\t24\t33\n", "transpose the table"),
        ("- 1, 12\n- 2, 15\n- 4, 21\n", "read as a minus sign"),
    ],
)
def test_what_may_be_read_in_two_ways_is_pointed_out(text, notice):
    assert any(notice in each for each in read_table(text).table.notices)


def test_the_rows_of_a_matrix_keep_their_lines():
    assert list(read_table("A = [\n1 12;\n\n2 15;\n4 21];").table.lines) == [2, 4, 5]


def test_negative_amounts_are_no_points():
    table = read_table("x y\n(1,200.5) (1,500.5)\n(2,000.5) (3,100.5)\n").table
    assert table.columns[1].values.tolist() == [-1500.5, -3100.5]
