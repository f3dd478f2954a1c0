"""No line goes missing: each is a row, a heading, or named in a notice."""

import random
import re

import pytest
from numpy.testing import assert_array_equal

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read import ReadOptions, decoding, delimited, read_table

POINTS = [(3, 11), (7, 19), (12, 31), (18, 40), (25, 58), (31, 66)]


def numbers(table):
    columns = [column.values for column in table.columns if column.kind == "number"]
    return list(zip(*columns, strict=True))


def named_lines(notices):
    named = set()
    for listed in re.findall(r"[Ll]ines? (\d+(?:(?:, | to | and )\d+)*)", " ".join(notices)):
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", listed):
            named.update(range(int(first), int(last or first) + 1))
    return named


@pytest.mark.parametrize("in_bulk", [False, True])
def test_every_line_is_used_or_named(in_bulk, monkeypatch):
    if in_bulk:
        monkeypatch.setattr(decoding, "_HEAD_LENGTH", 300)
        monkeypatch.setattr(decoding, "_BLOCK_LENGTH", 300)
        monkeypatch.setattr(delimited, "_SMALL_BYTES", 0)
    odd = ['",5,6', '"big,7,8', 'tv 32",9,1', 'a,2,"', '",",4', '"two\nlines",3,4', '"', "# off"]
    odd += ["#a,1,2", "% fat", "", "see below", "a,1", "a,1,2,3", "Total,1,2", '"a\n5,6",7,8']
    for seed in range(150):
        chance = random.Random(seed)
        rows = [f"r{i},{chance.randint(1, 99)},{chance.randint(1, 99)}" for i in range(60)]
        for line in chance.choices(odd, k=5):
            rows.insert(chance.randint(0, len(rows)), line)
        top = chance.sample(["A title", "# a remark", "", "Gain,2"], 2)
        text = "\n".join([*top, "n,x,y", *rows]).replace(",", chance.choice(",;\t"))
        reading = read_table(text)
        filled = {n for n, line in enumerate(text.split("\n"), 1) if line.strip()}
        used = {*map(int, reading.table.lines), reading.understood.header_row}
        assert filled <= used | named_lines(reading.table.notices), seed


@pytest.mark.parametrize("mark", ",;\t| ")
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        ('a " " " b "', "a a a a b b"),
        ("a 〃 b 〃 〃 c", "a a b b b c"),
        ('a "big b c 32" d', 'a "big b c 32" d'),
        ('"a "b c" d" e f', '"a "b c" d" e f'),
    ],
)
def test_ditto_marks_and_stray_quotes_swallow_no_row(mark, column, labels, meant):
    rows = [["x", "y"], *([str(x), str(y)] for x, y in POINTS)]
    for row, label in zip(rows, ["n", *labels.split()], strict=True):
        row.insert(column, label)
    table = read_table("\n".join(map(mark.join, rows))).table
    assert numbers(table) == POINTS
    names = table.column("n")
    assert [names.levels[int(code)] for code in names.values] == meant.split()


@pytest.mark.parametrize("mark", ",\t ")
def test_ditto_marks_side_by_side_repeat_numbers_too(mark):
    table = read_table('n,x,y\na,1,2\n",",3\n",",5\nb,4,"\n'.replace(",", mark)).table
    assert numbers(table) == [(1, 2), (1, 3), (1, 5), (4, 5)]
    assert "lines 3 to 5" in table.notices[0]


@pytest.mark.parametrize("note", ["a\nb", "Flat 3\n12, High St\nLeeds", "On May 5, 2020, I\nleft"])
def test_a_cell_of_several_lines_stays_whole(note):
    table = read_table("x,note,y\n" + "".join(f'{x},"{note}",{y}\n' for x, y in POINTS)).table
    assert numbers(table) == POINTS and table.column("note").levels == (note,)


@pytest.mark.parametrize(
    "row",
    ["{x},5 {y},25", "{x},5 {y}0,25", "{x},5   -{y},25", "1.0{x:02},5 {y},25", "{x},5% {y},2%"],
)
def test_decimal_commas_between_spaces_need_no_header(row):
    lines = [row.format(x=x, y=y) for x, y in POINTS]
    plain = [line.replace(".", "").replace(",", ".").replace("%", "").split() for line in lines]
    assert_array_equal(
        numbers(read_table("\n".join(lines)).table), [[*map(float, p)] for p in plain]
    )


@pytest.mark.parametrize(
    "text",
    [
        "area price\n50 155 000\n70 205 500\n80 245 900\n",
        "area price\n50 155 100\n70 205 500\n80 245 900\n",
        "area price\n50 950\n70 1 205\n80 1 245 900\n",
        "floor area price\n50 155 000\n70 205 500\n80 245 900\n",
        "rooms price\n1 155 000\n2 205 500\n3 245 900\n",
        "area price\n50,5 1 155,25\n70,5 1 205,50\n",
        "50 155 050\n70 205 500\n80 245 900\n",
        "50 950\n70 1 205\n80 1 245\n",
    ],
)
def test_spaces_both_in_and_between_numbers_are_refused(text):
    with pytest.raises(InputError, match=r"inside the numbers .* line \d"):
        read_table(text)
    assert read_table(text, ReadOptions(separator="space")).table.rows > 1


@pytest.mark.parametrize("header", ["", "area{0}price\n"])
@pytest.mark.parametrize("gap", ["   ", "\t", ";"])
def test_spaces_in_the_thousands_are_read_between_wider_gaps(header, gap):
    text = (header + "50{0}155 000\n70{0}205 500\n80{0}245 900\n").format(gap)
    assert numbers(read_table(text).table) == [(50, 155000), (70, 205500), (80, 245900)]


@pytest.mark.parametrize(("header", "doubted"), [("a b c\n", False), ("", True)])
def test_columns_of_hundreds_are_columns(header, doubted):
    table = read_table(header + "50 155 120\n70 205 500\n80 245 900\n").table
    assert numbers(table)[0] == (50, 155, 120)
    assert any("thousands" in notice for notice in table.notices) == doubted


@pytest.mark.parametrize("header", ["", "a,b,c\n", "# a, b, c\n"])
@pytest.mark.parametrize("row", ["{:5},{:8},{:5}", "{},{:8},{:3}", "{:<5},{:<9},{:<4}"])
def test_commas_may_be_padded(header, row):
    rows = [(310, 20210301 + x, y * 3) for x, y in POINTS]
    assert numbers(read_table(header + "\n".join(row.format(*r) for r in rows)).table) == rows


@pytest.mark.parametrize(
    ("above", "mark"),
    [
        ("DATA BELOW:", " "),
        ("Author: Smith", " "),
        ("Northtown, Elsewhere Province", " "),
        ("Heights of trees", " "),
        ("Northtown Physics Department\nThe readings that we took follow here:", " "),
        ("To the extent that the law allows, anyone may\nuse these readings", ","),
        ("Readings were taken daily, at noon, by the class.", ","),
    ],
)
def test_prose_is_no_header(above, mark):
    rows = [(i, x, y) for i, (x, y) in enumerate(POINTS, 1)]
    table = read_table("\n".join([above, *(mark.join(map(str, row)) for row in rows)])).table
    assert table.names == ("x1", "x2", "x3") and numbers(table) == rows
    assert 1 in named_lines(table.notices)


@pytest.mark.parametrize(
    "types",
    ["d,c,c", "d,c,c\n,,class", "string,int,float", "discrete,continuous,continuous\nmeta,,class"],
)
def test_a_row_of_types_is_neither_header_nor_data(types):
    table = read_table(f"n,x,y\n{types}\n" + "".join(f"a,{x},{y}\n" for x, y in POINTS)).table
    assert table.names == ("n", "x", "y") and numbers(table) == POINTS
    assert 2 in named_lines(table.notices)


@pytest.mark.parametrize("header", ["c,d", "real,time", "Temp. Press.", "x: y:", "from to"])
def test_names_that_resemble_types_or_prose_are_names(header):
    mark = " " if " " in header else ","
    table = read_table(header + "".join(f"\n{x}{mark}{y}" for x, y in POINTS)).table
    assert table.names == tuple(header.split(mark))


@pytest.mark.parametrize(
    ("written", "given", "assumed"),
    [("utf-8-sig", None, ""), ("cp1252", None, "cp1252"), ("cp1250", "cp1250", "")],
)
def test_an_assumed_encoding_is_named(written, given, assumed):
    table = read_table("Größe,y\n1,2\n3,5\n".encode(written), ReadOptions(encoding=given)).table
    assert table.names == ("Größe", "y")
    assert [assumed in n and "--encoding" in n for n in table.notices] == [True] * bool(assumed)


def test_a_first_row_with_a_stray_word_does_not_displace_the_header():
    table = read_table("size,floor\n14㎡,high\n20㎡,15\n32㎡,9\n45㎡,4\n").table
    assert (table.names, table.rows) == (("size", "floor"), 4)
