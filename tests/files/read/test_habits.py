"""Tables as particular programs and people write them give the columns that their owners mean."""

import random

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.dataset import prepare
from linreg_gui.files.read import ReadOptions, read_table
from linreg_gui.model.settings import Model

POINTS = [[1, 12], [2, 15], [4, 21], [7, 24], [9, 33]]
CITIES = ["Oslo", "New York", "Rome", "Rio de Janeiro", "El Paso"]


def body(row):
    """The points, with `i` counting, `k` a scattered label, `w` a word and `city` several."""
    extras = zip(POINTS, [8, 0, 31, 5, 12], "abcde", CITIES, strict=True)
    return "".join(
        row.format(x=x, y=y, i=i, k=k, w=w, city=city) + "\n"
        for i, ((x, y), k, w, city) in enumerate(extras, 1)
    )


def chosen(text):
    """The names and rows of the default fit."""
    dataset = prepare(read_table(text).table, Model())
    rows = np.column_stack([*dataset.training.x, dataset.training.y]).tolist()
    return (*dataset.term_names, dataset.target.name), rows


LABELLED = "n,x,y\n" + body("{w},{x},{y}")
HABITS = {
    "R write.table": '"x" "y"\n' + body('"{i}" {x} {y}'),
    "R write.table of a subset": '"x" "y"\n' + body('"{k}" {x} {y}'),
    "R write.csv2 of a subset": '"";"x";"y"\n' + body('"{k}";{x},0;{y}'),
    "R print": "               x  y\n" + body("{city:<14} {x} {y}"),
    "R print with numbered labels": "          x  y\n" + body("Sample {k:<2} {x} {y}"),
    "Stata": "     +--------+\n     | x    y |\n     |--------|\n" + body("  {i}. | {x}   {y} |"),
    "a numbered list": "x y\n" + body("{i}. {x} {y}"),
    "LaTeX": "x & y \\\\ \\hline\n" + body(r"{x} & {y}\\")[:-3],
    "LaTeX with labels": "\\toprule\nCity name & x & y \\\\\n" + body(r"{city} {k}&{x}&{y}\% \\"),
    "R print with words": "            city x  y\n" + body("{i} {city:>14} {x} {y}"),
    "lists over several lines": "x = [1, 2, 4,\n     7, 9]\ny = [12, 15,\n     21, 24, 33]\n",
    "three lists": "id = [8, 0, 3, 5, 6]\nx = [1, 2, 4, 7, 9]\ny = [12, 15, 21, 24, 33]\n",
    "column vectors": "x = [1 2 4 7 9]';\ny = [12 15 21 24 33]';\n",
    "a textbook's table with a gap": "x\t1\t2\t3\t4\t7\t9\ny\t12\t15\t\t21\t24\t33\n",
    "tibble": "# A tibble: 5 × 2\n      x     y\n  <dbl> <dbl>\n" + body("{i} {x:>5} {y:>5}"),
    "pandas saved twice": ",Unnamed: 0,x,y\n" + body("{i},{k},{x},{y}"),
    "pandas printed": "   x   y\n" + body("{i}  {x}  {y}") + "\n[5 rows x 2 columns]\n",
    "pandas with two levels": ",a,a\n,x,y\nid,,\n" + body("{i},{x},{y}"),
    "SAS": "The SAS System\n\nObs    x     y\n\n" + body(" {i}     {x}    {y}"),
    "NIST": "Dataset Name:  Five\n\nData:   x    y\n" + body("        {x}   {y}"),
    "Markdown": "| x | y |\n|:-:|:-:|\n" + body("| {x} | {y} |"),
    "terse Markdown": "|x|y|\n|-|-|\n" + body("|{x}|{y}|"),
    "psql": " x | y\n---+----\n" + body(" {x} | {y}") + "(5 rows)\n",
    "footnotes": "City\tx\ty\n" + body("{city}\t{x}[{i}]\t{y}[{w}]"),
    "instrument": "Model,DS1\nPoints,5\nGain,2\nOffset,0\nRange,9\nx,y\n" + body("{x},{y}"),
    "declared missing": "Missing: -999\nx,y\n" + body("{x},{y}") + "10,-999\n",
    "saved as one column": '"x,y"\n' + body('"{x},{y}"'),
    "points": "(x, y)\n" + body("({x}, {y}),"),
    "textbook": "x 1 2 4 7 9\ny 12 15 21 24 33\n",
    "an exercise": "x: 1, 2, 4, 7, 9\ny: 12, 15, 21, 24, 33\n",
    "an exercise with semicolons": "x = 1,0; 2; 4; 7; 9\n\ny = 12; 15,0; 21; 24; 33\n",
    "Python lists": "x = [1, 2, 4, 7, 9]\ny = [12, 15, 21, 24, 33]\n",
    "NumPy arrays": "x = np.array([1,2,4,7,9])\r\ny = np.array([12,15,21,24,33])\r\n",
    "R vectors": "x <- c(1, 2, 4, 7, 9)\ny <- c(12, 15, 21, 24, 33)",
    "Octave vectors": "x = [1 2 4 7 9];\ny = [12 15 21 24 33];\n",
    "lined up with tabs": "x\ty\n" + body("{x}\t\t{y}"),
    "blank cells between tabs": "note\tx\ty\n" + body("\t{x}\t{y}"),
    "remarks": "x y\n1 12 # first\n2 15\n4 21  # odd one\n7 24\n9 33\n",
    "labels first": "City x y\n" + body("{city} {x} {y}"),
    "labels last": "x y City\n" + body("{x} {y} {city}"),
    "a label like a comment": LABELLED.replace("b,", "% fat,"),
    "a firm called Total": LABELLED.replace("e,", "Total,"),
    "a cereal called Total": LABELLED.replace("d,", "Total Bran,"),
    "a grade called Average": LABELLED.replace("e,", "Average,"),
    "people called Min and Max": LABELLED.replace("d,", "Min,").replace("e,", "Max,"),
    "South Dakota": LABELLED.replace("e,", "SD,"),
    "a total of all": LABELLED + "All regions,23,105\n",
    "a total of more than is listed": LABELLED + "Total,99,999\n",
    "a total beside an average": LABELLED + "TOTAL:,4.6,105\nSource: a survey\n",
    "statistics": LABELLED + "Mean,4.6,21\nSD,3.36,8.22\nMin,1,12\nMax,9,33\n",
    "an unlabelled mean after a gap": LABELLED + "\n,4.6,21\n",
    "an unlabelled sum": "x,y\n" + body("{x},{y}") + "23,105\n",
    "a total in German": LABELLED + "Summe,23,105\n",
    "a Markdown fence": "```csv\n" + LABELLED + "```\n",
    "subtotals": LABELLED.replace("c,", "Subtotal,3,27\nc,") + "Subtotal,20,78\nTotal,23,105\n",
}


@pytest.mark.parametrize("habit", HABITS)
def test_the_default_fit_has_the_owners_columns_and_rows(habit):
    assert chosen(HABITS[habit]) == (("x", "y"), POINTS)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Hours studied Exam score\n" + body("{x} {y}"), ("Hours studied", "Exam score")),
        ("time (s) distance (m)\n" + body("{x} {y}"), ("time (s)", "distance (m)")),
        ("   floor area  price\n" + body("{i}  {x:>10}  {y:>5}"), ("floor area", "price")),
        ("My long experiment again\n" + body("{x} {y}"), ("x1", "x2")),
        ("Country,2019,2020\n" + body("{city},{x},{y}"), ("2019", "2020")),
        ("Gain,2\nTime,Volt\n" + body("{x},{y}"), ("Time", "Volt")),
        ("Time,Length\n# checked\ns,m\n" + body("{x},{y}"), ("Time", "Length")),
        ("Hours studied 1 2 4 7 9\nScore (%) 12 15 21 24 33\n", ("Hours studied", "Score (%)")),
        ("Week 1,1,2,4,7,9\nWeek 2,12,15,21,24,33\n", ("Week 1", "Week 2")),
        ("import numpy as np\nOut[2]: array([" + body("[{x}, {y}],")[:-2] + "])", ("x1", "x2")),
        ("A =\n\n" + body("     {x}    {y}"), ("x1", "x2")),
        ("A = [" + body("{x} {y};")[:-2] + "];", ("x1", "x2")),
        ("A = [" + body("{x}, {y}")[:-1] + "]", ("x1", "x2")),
        ("[1 12; 2 15; 4 21; 7 24; 9 33]", ("x1", "x2")),
        ("array([" + body("  [{x}., {y}.],")[:-2] + "], dtype=float32)", ("x1", "x2")),
        ("data = [" + body("({x},\n {y}),") + "]", ("x1", "x2")),
        ("(1, 12), (2, 15), (4, 21)\n(7, 24), (9, 33)", ("x1", "x2")),
        ("[" + body("[{x}, {y}],")[:-2] + "]", ("x1", "x2")),
    ],
)
def test_names_are_told_from_titles_and_units(text, names):
    assert chosen(text) == (names, POINTS)


def test_numbers_in_row_labels_and_close_columns_stay_where_they_stand():
    text = (
        "                mpg cyl  disp\n"
        "Saloon GX Sport 1.5   6 160.0\n"
        "Coupe 710       2.5   4 108.0\n"
        "Van 4 Drive     3.5   6 258.0\n"
        "Estate          4.5   8 360.0\n"
        "Small Van       5.5   4 100.0\n"
    )
    names, rows = chosen(text)
    assert names == ("mpg", "cyl", "disp")
    assert rows == [[1.5, 6, 160], [2.5, 4, 108], [3.5, 6, 258], [4.5, 8, 360], [5.5, 4, 100]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n4,8\n5,10\n15,30\n",
        "x,y\n1,2\n\n2,5\n\n3,7\n",
        "day,y\n2024-01-01,1\n2024-01-02,3\n2024-01-03,2\n2024-01-04,6\n",
    ],
)
def test_a_last_row_that_adds_up_by_chance_is_kept(text):
    assert len(chosen(text)[1]) == len(text.split()) - 1


def test_a_row_kept_despite_its_label_is_mentioned():
    assert (
        "“Total” at line 6 was kept" in read_table(HABITS["a firm called Total"]).table.notices[0]
    )


@pytest.mark.parametrize(("other", "mentioned"), [(3, True), (-900, False)])
def test_an_undeclared_code_far_from_the_rest_is_mentioned(other, mentioned):
    notices = prepare(read_table(f"x,y\n1,-999\n2,{other}\n4,5\n").table, Model()).notices
    assert any("-999 in “y”" in notice for notice in notices) == mentioned


def test_an_accountants_dash_is_zero():
    assert chosen('x,y\n1," $1,200.50 "\n2," $-   "\n')[1] == [[1, 1200.5], [2, 0]]


@pytest.mark.parametrize("name", ["Date", "order_date", "OrderDate", "Date of sale", "Datum"])
def test_a_spreadsheets_serial_numbers_fit_as_its_dates_do(name):
    serials = f"{name},y\n45292,1\n45322,3\n45400,4\n"
    assert chosen(serials) == chosen(f"{name},y\n2024-01-01,1\n2024-01-31,3\n2024-04-18,4\n")
    assert "dates" in read_table(serials).table.notices[0]


@pytest.mark.parametrize(
    ("name", "number"),
    [("Sales to date", 45292), ("Mandate", 45292), ("Julian date", 58000), ("Date", 20100)],
)
def test_numbers_that_may_be_no_serials_stay_numbers(name, number):
    assert chosen(f"{name},y\n{number},1\n{number + 5},3\n")[1][0] == [number, 1]


def test_a_month_with_two_digits_is_a_date_unless_they_look_like_days():
    assert chosen("m,y\nJan-70,1\nFeb-70,3\nMar-70,4\n")[1] == [[0, 1], [31, 3], [59, 4]]
    assert read_table("m,y\nJan-01,1\nJan-02,3\nJan-03,4\n").table.columns[0].kind == "text"


@pytest.mark.parametrize(
    ("first", "asked"), [("0.125", False), ("1234.567", False), ("2.125", True)]
)
def test_points_between_semicolons_are_asked_about_only_if_nothing_settles_them(first, asked):
    columns = read_table(f"x;y\n{first};1.250\n3.125;2.500\n").table.columns
    assert [bool(column.doubt) for column in columns] == [asked, asked]


def test_a_given_encoding_is_used_or_refused():
    data = "広さ,価格\n1,2\n".encode("shift_jis")
    assert read_table(data, ReadOptions(encoding="shift_jis")).table.names == ("広さ", "価格")
    with pytest.raises(InputError, match="not utf-8"):
        read_table(data, ReadOptions(encoding="utf-8"))


def test_a_leading_tab_is_a_blank_cell_and_no_padding():
    columns = read_table("1\t\t3\n\t2\t4\t\n5\t6\n7\t\t8\n").table.columns
    np.testing.assert_array_equal(columns[0].values[:2], [1, np.nan])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("0,1\n0.5,2.1\n1.5,3.9\n", "header row to 1"),
        ("1\t\t3\n5\t6\n7\t\t8\n", "separator to tab"),
        ("0,1\n1,3\n2,5\n", ""),
    ],
)
def test_a_layout_that_could_mean_something_else_is_pointed_out(text, says):
    notices = " ".join(read_table(text).table.notices)
    assert says in notices and bool(notices) == bool(says)


def written_by_habit(chance, points):
    """The points as a file, in a random mixture of habits."""
    separator = chance.choice([",", ", ", ";", "\t", "|", " ", "   "])
    decimal, places = chance.choice(".,"), chance.choice([1, 2])
    group = chance.choice(["", "", " ", "\u00a0", ",.".replace(decimal, "")])
    labelled, headed = chance.random() < 0.5, chance.random() < 0.6

    def row(label, values):
        marks = {ord(","): group, ord("."): decimal}
        cells = [f"{value:,.{places}f}".translate(marks) for value in values]
        return [label] * labelled + [
            f'"{c}"' if "," in c and "," in separator else c for c in cells
        ]

    labels = chance.choices(["Köln", "Graz", '"', '"big', 'big"'], [4, 4, 2, 1, 1], k=len(points))
    rows = list(map(row, ["Bonn", *labels], points))
    if chance.random() < 0.3:
        rows.insert(chance.randint(0, len(rows)), row("Welt", np.sum(points, axis=0)))
    if headed:
        types = [["string"] * labelled + ["float", "float"]] * (chance.random() < 0.2)
        rows = [["town"] * labelled + ["x", "y"], *types, *rows]
    padding = chance.choice([0, 0, 12])
    lines = [separator.join(cell.rjust(padding) for cell in cells) for cells in rows]
    for extra in ("", "# checked"):
        if chance.random() < 0.3:
            lines.insert(chance.randint(1, len(lines)), extra)
    above = chance.choice([[], [], ["Results of the survey"], ["DATA BELOW:", ""]])
    below = chance.choice([[], [], ["", "Source: a survey"]])
    text = chance.choice(["\n", "\r\n", "\r"]).join([*above, *lines, *below])
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def test_a_table_in_any_mixture_of_habits_gives_the_same_fit_or_a_refusal():
    refused = 0
    for seed in range(500):
        chance = random.Random(seed)
        top = chance.choice([999, 99_999, 9_999_999])
        points = [
            [chance.randint(10, top) / 10 for _ in "xy"] for _ in range(chance.randint(6, 20))
        ]
        data = written_by_habit(chance, points)
        try:
            fitted = chosen(data)[1]
        except InputError as error:
            assert "inside the numbers" in str(error), (seed, data)
            refused += 1
        else:
            assert fitted == points, (seed, data)
    assert refused < 25


def test_numbers_that_were_read_as_text_are_named_as_the_cause():
    with pytest.raises(InputError, match=r"“length” holds text, such as “12 ± 1”"):
        chosen("who,mass,length\n" + body("{city},{x},{y} ± {i}"))
