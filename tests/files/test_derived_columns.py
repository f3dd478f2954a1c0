"""Derived columns and left-out rows, from the options to every export, against plain NumPy."""

import csv
import io
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest

import linreg_gui
from linreg_gui.basics.errors import InputError
from linreg_gui.cli import main
from linreg_gui.data.dataset import prepare
from linreg_gui.data.editing import (
    follow_rename,
    with_cells,
    with_name,
    with_row,
    with_row_toggled,
    without_rows,
)
from linreg_gui.data.parsing import column_for
from linreg_gui.data.settings import DataSettings
from linreg_gui.data.table import Column, Table

RANDOM = np.random.default_rng(0)
A, B = RANDOM.uniform(1, 9, (2, 60)).round(2)
G, N = RANDOM.choice(["e", "n", "s"], 60), RANDOM.choice([2, 10, 3.5], 60)
Y = (A * B + 3 * (G == "n") * A + N + RANDOM.uniform(1, 2, 60)).round(3)
DATA = {"a": A, "b": B, "g": G, "n": N, "y": Y}
MODELS = {
    "--features a b a*b": ("ab", Y, {"a": A, "b": B, "a*b": A * B}),
    "--features a*g a": ("ag", Y, {"a*g=n": A * (G == "n"), "a*g=s": A * (G == "s"), "a": A}),
    "--target log(y) --features sqrt(b) log(a*b)": (
        "ba",
        np.log(Y),
        {"sqrt(b)": B**0.5, "log(a*b)": np.log(A * B)},
    ),
    "--target sqrt(y)": ("abn", Y**0.5, {"a": A, "b": B, "n": N}),
    "--target y*a --features a": ("a", Y * A, {"a": A}),
    "--features category(n) log(a) a*b --degree 2": (
        "nab",
        Y,
        {
            "category(n)=3.5": N == 3.5,
            "category(n)=10": N == 10,
            "log(a)": np.log(A),
            "log(a)^2": np.log(A) ** 2,
            "a*b": A * B,
        },
    ),
    "--features g*category(n)*sqrt(a)": (
        "gna",
        Y,
        {
            f"g={g}*category(n)={n}*sqrt(a)": (g == G) * (n == N) * A**0.5
            for g in "ns"
            for n in (3.5, 10)
        },
    ),
}


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [DATA, *zip(*DATA.values(), strict=True)]
    (tmp_path / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    def run(options, file="t.csv", status=0):
        assert main(["fit", file, *options.split()]) == status
        run.out, run.err = capsys.readouterr()
        return run.out

    return run


def solved(y, columns, rows=slice(None)):
    matrix = np.column_stack([np.ones(len(y)), *columns])
    line = np.linalg.lstsq(matrix[rows], y[rows], rcond=None)[0]
    return line, matrix @ line


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def calculated(formula, row):
    """A spreadsheet's value for the formula, in Python's arithmetic."""
    code = re.sub("(?<![<>])=", "==", formula[1:]).replace("<>", "!=").replace("^", "**")
    names = {"LN": math.log, "SQRT": math.sqrt, "LOWER": str.lower, "TRIM": str.strip}
    names |= {"IF": lambda t, a, b: a if t else b, "OR": lambda *t: any(t), "NA": lambda: None}
    cells = {f"{c}2": v[row].item() for c, v in zip("ABCDE", DATA.values(), strict=True)}
    return eval(code, names | cells)


@pytest.mark.parametrize("model", MODELS)
def test_every_way_to_predict_takes_raw_inputs_and_agrees_with_numpy(fit, model):
    inputs, y, terms = MODELS[model]
    line, expected = solved(y, terms.values())
    row = [DATA[name][7].item() for name in inputs]
    options = f"{model} --method newton"
    given = " ".join(map(str, row))
    exact = json.loads(fit(f"{options} --format json --save t.linreg --predict {given}"))["exact"]
    assert list(exact["coefficients"]) == list(terms)
    assert [exact["intercept"], *exact["coefficients"].values()] == pytest.approx(line)
    assert exact["prediction"] == pytest.approx(expected[7])

    written = records(fit("--predict-table t.csv", "t.linreg"))
    assert [float(r["predicted"]) for r in written] == pytest.approx(expected)
    assert [float(r["residual"]) for r in written] == pytest.approx(y - expected)

    result = linreg_gui.fit("t.linreg")
    assert result.predict(DATA) == pytest.approx(expected)
    assert result.predict([row]) == pytest.approx([expected[7]])

    assert calculated(fit(f"{options} --format formula").split("\n")[0], 7) == pytest.approx(
        expected[7]
    )
    exec(fit(f"{options} --format python"), script := {"__name__": "script"})
    assert script["INPUTS"] == list(inputs)
    assert script["predict"](*row) == pytest.approx(expected[7])


def test_the_script_repeats_a_descent_on_derived_columns(fit, capsys):
    model = "--features a*g a"
    exec(fit(f"{model} --format python"), {"__name__": "__main__"})
    printed = re.findall(r" = (\S+)", capsys.readouterr().out)
    assert list(map(float, printed)) == pytest.approx(solved(Y, MODELS[model][2].values())[0], 1e-4)


def test_equations_spell_out_each_factor_and_the_units(fit):
    model = "--target log(y) --features sqrt(a)*g log(b) --degree 2 --format"
    text, latex = (
        re.sub(r"[-+−]? ?\d+\.\d+", "#", fit(f"{model} {each}")) for each in ("equation", "latex")
    )
    assert text.splitlines() == [
        "log(y) =# # · sqrt(a) · [g=n] # · sqrt(a) · [g=s] # · log(b) # · log(b)^2",
        "The baseline of “g” is “e”.",
        "Predictions are in units of “log(y)”; exp(prediction) gives “y”.",
    ]
    assert latex.startswith(r"\ln(\text{y}) =# # \cdot \sqrt{\text{a}} \cdot [\text{g=n}] #")
    assert r"(\ln(\text{b}))^{2}" in latex


def test_predictions_of_a_logarithm_are_also_given_in_the_tables_units(fit):
    first = records(fit("--target log(y) --format predictions"))[0]
    assert first["units"] == "log(y)"
    assert float(first["predicted y"]) == pytest.approx(math.exp(float(first["predicted"])))


def test_a_value_outside_a_domain_is_named_in_fitting_and_in_predicting(fit, tmp_path):
    (tmp_path / "u.csv").write_text("a,n\n0,2\n-1,2\n,2\n2,7\n2,2\n0,2\n")
    notes = [r["note"] for r in records(fit("--features log(a) category(n) --predict-table u.csv"))]
    assert notes == [
        "log(a) is undefined at 0",
        "log(a) is undefined at -1",
        "“a” is missing",
        "“7” is an unknown category of “n”",
        "",
        "log(a) is undefined at 0",
    ]
    fit("--features sqrt(a) --predict -4", status=2)
    assert "sqrt(a) is undefined at -4" in fit.err
    (tmp_path / "v.csv").write_text("x,y\n0,1\n1,2\nten,3\n2,4\n4,5\n")
    assert "3 rows used, 2 skipped" in fit("--features log(x)", "v.csv")
    assert "line 2 (log(x) is undefined at 0) and line 4 (“ten” in x)" in fit.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--features print(a)", "no column “print(a)”"),
        ("--features 2*a", "no column “2*a”"),
        ("--features a**b", "no column"),
        ("--features log(g)", "needs numbers"),
        ("--features log(a*g)", "needs numbers"),
        ("--features category(log(a))", "table's columns"),
        ("--features category(a)", "only repeat each row"),
        ("--target y --features a*y", "gives away"),
        ("--target log(y) --features y", "gives away"),
        ("--target y*g", "holds a category"),
        ("--features " + "a*" * 5000 + "a", "20 operations"),
        ("--leave-out 1", "no data in line 1"),
        ("--leave-out " + " ".join(map(str, range(2, 62))), "bring some back"),
    ],
    ids=lambda text: text[:30],
)
def test_what_makes_no_sense_is_refused(fit, options, message):
    fit(options, status=2)
    assert message in fit.err


def table_of(**columns):
    return Table("t", tuple(Column(name, values) for name, values in columns.items()))


def test_real_names_win_at_every_depth():
    table = table_of(**{"a": A, "b": B, "a*b": Y, "p (€)": N, "log(a)": B})
    for name, values in {
        " LOG( a )": B,
        "a * b": Y,
        "sqrt(a*b)": Y**0.5,
        "a*b*a": Y * A,
        "b*a": A * B,
        "(b*a)*log(P (€))": A * B * np.log(N),
    }.items():
        assert column_for(table, name).values == pytest.approx(values), name


def test_a_product_is_refused_if_its_name_would_mean_a_real_column_in_it():
    table = table_of(**{"a": A, "b": B, "y": Y, "a*b": N})
    assert column_for(table, "y*a*b").values == pytest.approx(Y * N)
    assert column_for(table, "y*b*a").values == pytest.approx(Y * A * B)
    for formula in ("(y*a)*b", "log((y*a)*b)"):
        with pytest.raises(InputError, match=r"a column is called “a\*b”; rename"):
            column_for(table, formula)


@pytest.mark.parametrize("others", [(), ("a*b", "b*b", "log(a)")])
def test_any_formula_is_refused_or_gives_a_column_that_its_name_finds_again(others):
    table = table_of(a=A - 5, b=B * 1e150, **dict.fromkeys(others, N))
    rng, made = np.random.default_rng(0), 0
    pieces = ["a", "b", "a*", "b *", "log(", "SQRT (", "category(", "(", ")", "a)", "b)", "\0"]
    pieces.append("(b*a)*")
    for _ in range(3000):
        try:
            column = column_for(table, "".join(rng.choice(pieces, rng.integers(2, 6))))
        except InputError:
            continue
        made += 1
        assert column_for(table, column.name) is column and not np.isinf(column.values).any()
    assert made > 50


def test_a_derived_column_follows_edits_and_renames():
    table = table_of(a=A, b=B, y=Y)
    assert column_for(with_cells(table, 0, {"a": 100}), "sqrt(a)*b").values[0] == 10 * B[0]
    assert follow_rename(table, with_name(table, "a", "c (m)"), "log(A)*a") == "log(c (m))*c (m)"
    with pytest.raises(InputError, match="would change what"):
        follow_rename(table, with_name(table, "b", "log(a)"), "log(a)")


def test_a_row_left_out_is_not_fitted_and_is_named_everywhere(fit):
    line, predicted = solved(Y, [A], ~np.isin(np.arange(60), [0, 40]))
    text = fit("--features a --leave-out 42 2 --method newton --save t.linreg")
    assert "58 rows used, 2 left out\nLeft out by choice: lines 2 and 42." in text
    report = json.loads(fit("--format json", "t.linreg"))
    assert report["data"]["left_out"] == [2, 42]
    assert report["exact"]["intercept"] == pytest.approx(line[0])
    rows = records(fit("--format predictions", "t.linreg"))
    assert [r["line"] for r in rows if r["note"] == "left out"] == ["2", "42"]
    assert float(rows[40]["predicted"]) == pytest.approx(predicted[40])
    assert records(fit("--format csv", "t.linreg"))[0]["left_out"] == "2 42"
    assert "lines 2 and 42" in fit("--format python", "t.linreg")
    assert "60 rows used\n" in fit("--leave-out 0", "t.linreg")
    assert linreg_gui.fit(A, Y, leave_out=[1, 41]).exact.intercept == pytest.approx(line[0])


def test_leaving_a_row_out_moves_no_other_across_the_holdout():
    table, model = table_of(a=A, y=Y), DataSettings(holdout=0.3)
    whole = prepare(table, model)
    for row in range(table.rows):
        less = prepare(with_row_toggled(table, row), model)
        assert set(less.holdout.indices) == set(whole.holdout.indices) - {row}
        assert set(less.training.indices) == set(whole.training.indices) - {row}
        assert (less.left_out.features[0], less.left_out.y) == ([A[row]], [Y[row]])
    assert less.row_counts in (
        "41 rows trained on, 18 held out, 1 left out",
        "42 rows trained on, 17 held out, 1 left out",
    )


def test_a_row_stays_left_out_while_others_come_and_go():
    table = replace(table_of(a=A, y=Y), left_out=(3, 9))
    table = with_row(without_rows(table, [0, 3]), {"a": 1, "y": 2})
    assert prepare(table, DataSettings()).left_out.y.tolist() == [Y[9]]
    assert with_row_toggled(table, 7).left_out == ()
