"""What is printed must give the predictions, and say how dates and categories are coded."""

import csv
import io
import re
from datetime import date, timedelta

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.export.equations import term_labels
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.export.latex import has_latex_text, latex_text
from linreg_gui.files.export.report import Export
from linreg_gui.files.read import read_table, table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.solving import build_problem
from tests.files.test_exports import rents, rows_of, text_of

WAVE = np.sin(np.arange(34) / 9) * 40 + 100


def exact(columns, **model):
    table = read_table(columns).table if isinstance(columns, str) else table_from_arrays(columns)
    return Outcome(build_problem(table, Model(table.names[-1], table.names[:-1], **model)))


def evaluated(text, x):
    text = text.replace("−", "-").replace("·", "*").replace("^", "**")
    return eval(text, {"x": x})


def from_latex(text):
    text = re.sub(r" \\times 10\^\{(.*?)\}", r"e\1", text).replace(r"\cdot", "*")
    return text.replace(r"\text", "").replace("{", "(").replace("}", ")")


def from_table(text):
    rows = re.findall(r"^(Intercept|\(?x.*?)  +(\S+)$", text, re.MULTILINE)
    return " + ".join(f"{value} * {name.replace('Intercept', '1')}" for name, value in rows)


@pytest.mark.parametrize("scale", ["zscore", "none"])
@pytest.mark.parametrize(
    ("first", "degree", "lift"),
    [
        (0, 3, 0),
        (1990, 2, 0),
        (1990, 3, 0),
        (1990, 4, 0),
        (-2020, 3, 0),
        (60, 7, 0),
        (1e9, 1, 0),
        (0, 1, 1e9),
    ],
)
def test_every_printed_form_gives_the_predictions(first, degree, lift, scale):
    x, y = first + np.arange(34.0), WAVE + lift
    outcome = exact({"x": x, "y": y}, degree=degree, scale=scale)
    expected = np.polynomial.Polynomial.fit(x, y, degree)(x)
    for printed in (
        text_of("equation", outcome).partition("=")[2],
        text_of("text", outcome).splitlines()[-1].partition("=")[2],
        from_table(text_of("text", outcome)),
        from_latex(text_of("latex", outcome).partition("=")[2]),
    ):
        assert evaluated(printed.strip(), x) == pytest.approx(expected, abs=1e-3, rel=0), printed


def test_an_ordinary_fit_keeps_seven_digits():
    outcome = exact({"x": [0, 3, 6, 9], "y": np.array([1, 2, 3, 4]) + 1 / 7})
    assert text_of("equation", outcome) == "y = 1.142857 + 0.3333333 · x\n"


@pytest.mark.parametrize(("first", "base"), [(1990, "(x − 2006)"), (-2023, "(x + 2006)")])
def test_a_power_about_an_origin_is_written_as_a_difference(first, base):
    outcome = exact({"x": first + np.arange(34.0), "y": WAVE}, degree=5)
    assert term_labels(outcome.problem.dataset)[:2] == [base, f"{base}^2"]
    assert f"· {base}^2" in text_of("equation", outcome)
    assert f"\n{base}^2  " in text_of("text", outcome)
    assert base.replace("−", "-").replace("x", r"\text{x}") + "^{2}" in text_of("latex", outcome)


@pytest.mark.parametrize("name", ["json", "csv", "text", "equation", "latex", "formula"])
def test_an_export_names_the_origin_of_dates_and_each_baseline(name):
    text = text_of(name, rents()).replace("{``}", "“").replace("{''}", "”")
    assert "“day” counts days since 1970-01-01." in text
    assert "baseline of “region” is “east”." in text


def test_the_history_names_them_too_and_stays_numeric():
    text = text_of("history", rents())
    assert text.partition("\n")[0].endswith(",day=1970-01-01 (day 0),region=east (baseline)")
    assert not np.loadtxt(text.splitlines()[1:], delimiter=",")[:, -2:].any()


def test_the_baseline_is_a_level_of_the_rows_used():
    outcome = exact("kind,y\na,\nb,1\nc,3\nb,1\nc,3\nb,1\nc,3\n")
    assert Export(outcome).report["baselines"] == {"kind": "b"}
    assert text_of("equation", outcome).splitlines()[0] == "y = 1 + 2 · [kind=c]"


@pytest.mark.parametrize("name", [name for name in FORMATS if FORMATS[name].suffix == ".csv"])
def test_headers_are_distinct_whatever_the_columns_are_called(name):
    names = ["cost", "cost (data)", "note", "note (data)", "=a", "'=a", "y"]
    outcome = exact(dict(zip(names, np.random.default_rng(0).random((7, 12)), strict=True)))
    header = next(csv.reader(io.StringIO(text_of(name, outcome))))
    assert len(set(header)) == len(header)
    if name == "csv":
        assert (
            float(rows_of(name, outcome)[0]["cost (data)"]) == outcome.problem.exact.coefficients[1]
        )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("CO₂", r"CO\textsubscript{2}"),
        ("θ−µ", r"\ensuremath{\theta}\ensuremath{-}\ensuremath{\mu}"),
        ("℃", r"\ensuremath{^\circ}C"),
        ("größe", r"gr\"{o}\ss{}e"),
        ("e\u0301", r"\'{e}"),
        ("㎡", r"m\textsuperscript{2}"),
    ],
)
def test_latex_spells_names_in_ascii(name, expected):
    assert latex_text(name) == rf"\text{{{expected}}}"


def test_no_character_reaches_latex_unspelt():
    characters = map(chr, range(0x3400))
    assert all(latex_text(each).isascii() for each in characters if has_latex_text(each))


def test_a_name_that_latex_has_no_letters_for_gets_a_stand_in():
    assert text_of("latex", exact({"面積": [0, 1, 2], "цена": [1, 3, 5]})).splitlines() == [
        r"\text{name 1} = 1 + 2 \cdot \text{name 2}",
        "% name 1 is цена",
        "% name 2 is 面積",
        r"\relax",
    ]


def calculated(formula, **cells):
    """A spreadsheet's arithmetic, with days counted from 1899-12-30."""
    functions = {
        "IF": lambda condition, yes, no: yes if condition else no,
        "NA": lambda: None,
        "TRIM": str.strip,
        "LOWER": str.lower,
        "OR": lambda *tests: any(tests),
        "DATE": lambda *day: (date(*day) - date(1899, 12, 30)).days,
    }
    python = formula[1:].replace("=", "==").replace("<>", "!=").replace("^", "**")
    return eval(python, functions, cells)


def test_the_formula_is_right_for_dates_and_categories_and_says_which_cell_holds_what():
    formula, *legend = text_of("formula", rents()).splitlines()
    serial_of_2020_01_21 = 43851
    for region, rent in [("east", 50), ("north", 55), (" South", 57)]:
        assert calculated(formula, A2=10, B2=region, C2=serial_of_2020_01_21) == pytest.approx(rent)
    assert calculated(formula, A2=10, B2="west", C2=serial_of_2020_01_21) is None
    assert legend[1:4] == [
        "A2 holds “size”, as a number.",
        "B2 holds “region”, as text.",
        "C2 holds “day”, as a date.",
    ]


@pytest.mark.parametrize("degree", [3, 6])
def test_the_formula_of_a_polynomial_in_a_date_gives_the_predictions(degree):
    days = np.arange(34) * 30
    rows = (
        f"{date(2020, 1, 1) + timedelta(int(d))},{y}\n" for d, y in zip(days, WAVE, strict=True)
    )
    formula = text_of("formula", exact("day,y\n" + "".join(rows), degree=degree)).splitlines()[0]
    expected = np.polynomial.Polynomial.fit(days, WAVE, degree)(100)
    assert calculated(formula, A2=43831 + 100) == pytest.approx(expected)


def test_a_category_stays_text_in_the_formula():
    levels = ['5" pipe', "a\tb", "x" * 130]
    formula = text_of("formula", exact({"kind": levels * 3, "y": [1, 2, 4] * 3})).splitlines()[0]
    assert '="5"" pipe",' in formula and '="a"&CHAR(9)&"b",' in formula
    assert f'"{"x" * 120}"&"{"x" * 10}"' in formula


def test_a_formula_too_long_for_a_spreadsheet_is_refused():
    values = np.random.default_rng(0).random((301, 310))
    with pytest.raises(InputError, match="8,192"):
        text_of("formula", exact({f"c{j}": column for j, column in enumerate(values)}))
