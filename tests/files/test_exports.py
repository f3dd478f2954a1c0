import csv
import io
import json

import numpy as np
import pytest

from linreg_gui.basics.errors import CancelledError, InputError
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.outcome import Outcome, carry_out
from linreg_gui.files.export.formats import FORMATS
from linreg_gui.files.export.report import Export
from linreg_gui.files.predictions import predict_row
from linreg_gui.files.read import read_table, table_from_arrays
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run
from linreg_gui.solving import start_run

# rent = 10 + 2·size + 5·[north] + 7·[south] + 1 a day from 2020-01-01
RENTS = """size,region,day,rent
1,east,2020-01-01,12
2,north,2020-01-03,21
3,south,2020-01-02,24
5,east,2020-01-09,28
4,north,2020-01-04,26
,west,2020-01-04,26
7,south,2020-01-11,41
"""
LINE = table_from_arrays({"x": [1, 2, 3, 4]}, [3.1, 4.9, 7.2, 8.8])


def rents():
    return carry_out(Experiment(read_table(RENTS).table, Model(features=["size", "region", "day"])))


def text_of(name, outcome, **options):
    return "".join(FORMATS[name].render(Export(outcome, **options)))


def rows_of(name, outcome, **options):
    return list(csv.DictReader(io.StringIO(text_of(name, outcome, **options))))


def test_the_report_says_what_it_holds():
    problem = carry_out(Experiment(LINE)).problem
    descent = start_run(problem, Run())
    assert Export(Outcome(problem)).report["holds"] == "exact solution"
    assert (
        Export(Outcome(problem, [(descent.plan, descent.snapshot(3))])).report["holds"]
        == "cursor's step"
    )
    assert (
        Export(Outcome(problem, [(descent.plan, descent.finish())])).report["holds"] == "final step"
    )


def test_the_report_is_strict_json_and_holds_no_fit_for_a_diverged_run():
    outcome = carry_out(Experiment(LINE, runs=(Run(alpha=1e3),)))
    report = json.loads(text_of("json", outcome, predict=[2]), parse_constant=pytest.fail)
    assert report == Export(outcome, predict=[2]).full_report
    (run,) = report["runs"]
    assert run["status"] == "diverged"
    assert [run[key] for key in ("intercept", "coefficients", "metrics", "prediction")] == [
        None
    ] * 4
    assert report["exact"]["prediction"] == pytest.approx(1.15 + 2 * 1.94)
    assert rows_of("csv", outcome)[0]["x"] == ""
    assert {row["intercept"] for row in rows_of("history", outcome)} == {""}
    for name in ("equation", "latex", "formula", "predictions", "python"):
        with pytest.raises(InputError):
            text_of(name, outcome)


def test_the_history_is_the_textbook_loop_at_every_step():
    run = Run(alpha=0.01, steps=700, branches=((300, 0.02),))
    rows = rows_of("history", carry_out(Experiment(LINE, Model(scale="none"), (run,))))
    design, y = np.column_stack([np.ones(4), [1, 2, 3, 4]]), LINE.columns[1].values
    theta = np.zeros(2)
    assert len(rows) == 701
    for step, row in enumerate(rows):
        alpha, errors = 0.01 if step < 300 else 0.02, design @ theta - y
        expected = [step, alpha, errors @ errors / 8, *theta, *theta]
        assert [float(cell) for cell in row.values()] == pytest.approx(expected)
        theta = theta - alpha * design.T @ errors / 4


def test_a_long_history_streams_and_can_be_cancelled():
    def cancel(fraction):
        if fraction > 1e-4:
            raise CancelledError

    outcome = carry_out(Experiment(LINE, runs=(Run(alpha=1e-9, steps=2_000_000),)))
    with pytest.raises(CancelledError):
        text_of("history", outcome, progress=cancel)


def test_equations_are_in_the_units_of_the_data():
    table = table_from_arrays({"a_b": [0, 1, 2, 3], "50%": [-1, -1.5, -2, -2.5]})
    outcome = Outcome(carry_out(Experiment(table)).problem)
    assert text_of("equation", outcome) == "50% = −1 − 0.5 · a_b\n"
    assert text_of("latex", outcome) == r"\text{50\%} = - 1 - 0.5 \cdot \text{a\_b}" + "\n"


def test_a_typed_row_may_hold_categories_and_dates():
    outcome = rents()
    dataset, fit = outcome.problem.dataset, outcome.problem.exact
    assert predict_row(dataset, fit, [10, "North", "2020-01-21"]) == pytest.approx(55)
    for cells, message in [
        ([10], "needs 3: size, region and day"),
        ([10, "west", "2020-01-21"], "No fitted row"),
        (["ten", "north", "2020-01-21"], "does not fit"),
        ([np.inf, "north", "2020-01-21"], "no value"),
    ]:
        with pytest.raises(InputError, match=message):
            predict_row(dataset, fit, cells)


def test_predictions_point_at_the_lines_of_the_file():
    rows = rows_of("predictions", Outcome(rents().problem))
    assert [row["line"] for row in rows] == list("2345678")
    assert (rows[1]["region"], rows[1]["day"]) == ("north", "2020-01-03")
    assert float(rows[1]["predicted"]) == pytest.approx(21)
    assert (rows[5]["predicted"], rows[5]["residual"]) == ("", "")


def test_another_table_is_matched_by_column_and_category_names():
    other = "day,Region,size,rent\n2020-01-01,south,1,20\n2020-01-01,moon,1,20\n"
    outcome = Outcome(rents().problem)
    known, unknown = rows_of("predictions", outcome, other=read_table(other).table)
    assert (float(known["predicted"]), float(known["residual"])) == pytest.approx((19, 1))
    assert unknown["predicted"] == "" and "unknown" in unknown["note"]
    with pytest.raises(InputError, match="no column “size”"):
        text_of("predictions", outcome, other=LINE)


@pytest.mark.parametrize("name", FORMATS)
def test_names_stay_text(name):
    rng = np.random.default_rng(0)
    columns = {"=1+1": rng.random(12), "@kind": ["-a", "+b", "=c"] * 4, "cost": rng.random(12)}
    columns |= {"\\input{x}\x1b[2J\x9b\n": rng.random(12), "-y": rng.random(12)}
    table = table_from_arrays(columns)
    text = text_of(name, carry_out(Experiment(table, Model(features=table.names[:-1]))))
    assert "\x1b" not in text and "\x9b" not in text
    if name == "latex":
        assert "\\input" not in text
    if FORMATS[name].suffix == ".csv":
        header, *rows = csv.reader(io.StringIO(text))
        assert "'=1+1" in header and len(set(header)) == len(header)
        for cell in (cell for row in [header, *rows] for cell in row):
            assert not cell.startswith(tuple("=+-@")) or np.isfinite(float(cell))
