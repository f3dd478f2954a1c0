import random
import subprocess
import sys
from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.files.read import ReadOptions, limits, read_table

NAN = np.nan


def read(source, **options):
    return read_table(source, ReadOptions(**options)).table


def rows(table):
    return np.column_stack([column.values for column in table.columns])


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n3,4.25",
        "x;y\r1,5;2\r3;4,25\r",
        "sep=|\nx|y\n1.5|2\n3|4.25\n",
        "# x y\n1.5 2\n3 4.25\n",
        "  x     y\n---  ----\n1,5     2\n  3  4,25\n",
        "Report, final\n\nx,y\n(m),(kg)\n1.5,2\n# checked\n,\n3,4.25\nSource: a survey\n",
        "Samples,2\nx,y\n1.5,2,\n3,4.25,\n",
        ",x,y\n,1.5,2\n,3,4.25\n",
        "x,y\n1.5,2\n3,4.25\n\nu,v\n7,8\n9,10\n",
        "x,y\n１.５,2\n3,4.25\n",
    ],
)
def test_the_table_is_found_in_any_layout(text):
    table = read(text)
    assert table.names == ("x", "y")
    assert_array_equal(rows(table), [[1.5, 2], [3, 4.25]])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("($1,234.50)", -1234.5),
        ("1 234,5 €", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−1.5D+03", -1500),
        ("0,125", 0.125),
        ("45%", 45),
        ("0.000000000000123456789012345", 1.23456789012345e-13),
        ("9007199254740993.0000001", 9007199254740994),
        ("-inf", NAN),
        ("#DIV/0!", NAN),
        ("TRUE", 1),
        ("1970-01-02T18:00:00+06:00", 1.5),
        ("Jan 3, 1970 12:00 PM", 2.5),
        ("31/12/1969", -1),
        ("1970-Q2", 90),
    ],
)
def test_a_cell_reads_as_its_writer_meant(cell, value):
    column = read(f"x\ty\n1\t{cell}\n2\t{cell}\n").columns[1]
    assert_array_equal(column.values, [value, value])
    assert not column.doubt and not column.strays


def test_what_reads_both_ways_is_doubted_until_an_option_settles_it():
    text = "day\tn\n01/02/2024\t1,234\n03/04/2024\t2,500\n"
    day, n = read(text).columns
    assert "line 2" in day.doubt and "month" in day.doubt and "--decimal" in n.doubt
    day, n = read(text, date_order="mdy", decimal=",").columns
    assert not day.doubt and not n.doubt
    assert (day.values[0], n.values[0]) == ((date(2024, 1, 2) - date(1970, 1, 1)).days, 1.234)


def test_a_stray_word_is_kept_with_its_line():
    table = read("x,y\n\n1,2\n2,soon\n3,NA\n4,5\n")
    assert table.columns[1].strays == {1: "soon"}
    assert table.place(1) == "line 4"


def test_a_stray_word_in_the_first_row_does_not_make_it_a_header():
    assert read("about 21,3,400\n16,3,330\n24,3,369\n").names == ("x1", "x2", "x3")


def test_no_cell_slides_into_another_column():
    assert_array_equal(rows(read("x,y\n1,2\n1,234,5\n3,4\n"))[1], [NAN, NAN])
    assert_array_equal(rows(read("a   b   c\n1   2   3\n4       6\n7   8   9\n"))[1], [4, NAN, 6])
    assert read('n,x\n"open,1\nb,2\nc,3\n').rows == 3


def test_names_are_kept_as_typed_and_made_distinct():
    assert read("a<b,=1+1,a<b,\n1,2,3,4\n").names == ("a<b", "=1+1", "a<b (2)", "x4")
    assert read("land,2020,2021\nA,1,2\nB,3,5\n").names == ("land", "2020", "2021")
    assert read('"u","v"\n"1",5,6\n"2",7,8\n').names == ("x1", "u", "v")


def test_totals_are_left_out_but_a_firm_called_total_stays():
    table = read("firm,x\nA,1\nTotal,50\nB,2\nC,4\nGrand total,57\n")
    assert table.columns[0].levels == ("A", "B", "C", "Total")
    assert table.rows == 4 and "total" in table.notices[0]
    assert read("n,x,y\na,1,2\nb,2,5\nc,4,1\n,7,8\n").rows == 3
    assert read("x,rating\n1,Good\n2,Poor\n4,Average\n").rows == 3


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (b"", "empty"),
        (b"x,y\n", "empty"),
        (bytes(range(256)), "not a table"),
        (b"PK\x03\x04 junk", "damaged"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "commas"),
        (b"1,5, 12,5\n2,25, 15,1\n", "inside the numbers"),
        (b"1," * 20_000, "limit"),
    ],
    ids=range(7),
)
def test_what_is_no_table_is_refused(source, says):
    with pytest.raises(InputError, match=says):
        read(source)


def test_a_missing_file_a_folder_and_an_oversized_file_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 4)
    (tmp_path / "big").write_text("1,2\n3,4\n")
    for name, says in [("absent", "no file"), (".", "folder"), ("big", "limit")]:
        with pytest.raises(InputError, match=says):
            read(tmp_path / name)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("  ", ".")])
def test_a_large_file_reads_like_a_small_one(separator, mark):
    numbers = np.random.default_rng(0).normal(size=(30_000, 2))
    lines = [
        f"{a!r}{separator}{b!r}{separator}k{i % 3}" for i, (a, b) in enumerate(numbers.tolist())
    ]
    lines[20_000] = separator.join(["soon", "NA", "k2"])
    numbers[20_000] = NAN
    lines[10_000:10_000] = ["", "# pause"]
    text = "\r\n".join([separator.join("abc"), *lines]).replace(".", mark)
    table = read(text)
    assert_array_equal(rows(table), np.column_stack([numbers, np.arange(30_000) % 3]))
    assert table.columns[0].strays == {20_000: "soon"}
    assert table.place(20_000) == "line 20004"
    assert read_table(text, preview=True).table.rows == limits.PREVIEW_ROWS


def test_thousands_points_far_down_a_file_are_not_taken_for_fractions():
    text = "x;y\n" + "1;950\n" * 60_000 + "2;1.250\n" * 200_000 + "3;1.250.000\n"
    assert_array_equal(np.unique(read(text).columns[1].values), [950, 1250, 1250000])


def test_a_read_can_be_cancelled():
    def cancel(fraction):
        if fraction:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_table("1,2\n" * 500_000, progress=cancel)


def test_a_small_file_loads_no_parser():
    script = (
        "import sys; from linreg_gui.files.read import read_table; read_table(b'x,y\\n1,2');"
        "sys.exit(bool({'pandas', 'pyarrow', 'python_calamine'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("seed", range(150))
def test_one_table_in_any_mixture_of_forms_gives_the_same_numbers(seed):
    chance = random.Random(seed)
    separator, mark = chance.choice(",;\t|"), chance.choice(".,")
    group, money = chance.choice(["", ",.".replace(mark, ""), "\u00a0"]), chance.choice(["", "€"])
    pattern = chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
    truth = [
        [chance.randint(10**4, 10**6) / 100, chance.randint(-(10**8), 10**8) / 100, 19_737 + 9 * i]
        for i in range(chance.randint(5, 30))
    ]

    def number(value):
        return f"{value:,.2f}".translate({ord(","): group, ord("."): mark})

    grid = [
        [number(a), money + number(b), date.fromordinal(719_163 + day).strftime(pattern)]
        for a, b, day in truth
    ]
    for extra, where in [
        ([chance.choice(["NA", "?", "***", "soon"]), "#N/A", ""], 2),
        (["", "", ""], 3),
        (["# checked"], 1),
        (["Total", number(sum(row[1] for row in truth)), ""], 99),
        (["m²", "€", ""], 0),
    ]:
        if chance.random() < 0.4:
            grid.insert(where, extra)
    grid = [["Sales of 2024"], []] * chance.randint(0, 1) + [["Fläche", "price", "day"], *grid]
    ending = chance.choice(["", separator]) + chance.choice(["\n", "\r\n"])
    text = "".join(
        separator.join(f'"{c}"' if separator in c else c for c in row) + ending for row in grid
    )
    table = read(text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    assert table.names == ("Fläche", "price", "day")
    assert not any(column.doubt for column in table.columns)
    assert_array_equal(rows(table)[~np.isnan(rows(table)).any(axis=1)], truth)


def test_any_input_gives_a_table_or_a_refusal():
    chance = random.Random(0)
    parts = [*',,,;;\t  \n\n\n\r"#.-%|é', "1", "25", "3.5", "x", "NA", "Total", "1/2/2024", "true"]
    tables = 0
    for _ in range(3000):
        text = "".join(chance.choices(parts, k=chance.randint(0, 40)))
        try:
            table = read(text, header_row=chance.choice([None, None, None, 0, 1, 2]))
        except InputError:
            continue
        tables += 1
        assert {len(column.values) for column in table.columns} == {len(table.lines)}
        assert len(set(table.names)) == len(table.columns)
    assert tables > 1000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("plain_rows", [0, 9000, 130_000])
def test_accents_are_read_wherever_they_first_appear(encoding, plain_rows):
    towns = ["Köln", "Évry€", "éééééé", *(["東京😀"] if encoding != "cp1252" else [])]
    rows = ["Bonn,1,2\n"] * plain_rows + [f"{town},3,4\n" for town in towns] * 9000
    table = read_table(("town,x,y\n" + "".join(rows)).encode(encoding)).table
    assert table.rows == len(rows)
    assert set(table.column("town").levels) - {"Bonn"} == set(towns)
