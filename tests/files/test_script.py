import contextlib
import io
import subprocess
import sys
from datetime import date, timedelta
from itertools import product

import numpy as np
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.data.settings import POWERS, SCALES
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.outcome import carry_out
from linreg_gui.files.export.report import Export
from linreg_gui.files.export.script import render_script
from linreg_gui.files.predictions import predict_row
from linreg_gui.files.read import read_table, table_from_arrays
from linreg_gui.model.conventions import CONVENTIONS
from linreg_gui.model.settings import Model
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.schedules import DECAYS
from linreg_gui.optimize.settings import Run
from tests.problems import FIRST_ORDER


def shop(rows=41):
    rng = np.random.default_rng(rows)
    size, age = rng.uniform(-1, 2, rows), rng.normal(1, 1, rows)
    region = rng.choice(["north", "south", "west"], rows)
    price = 3 + 2 * size - age + (region == "west") + rng.normal(0, 0.3, rows)
    size[3] = np.nan
    return table_from_arrays(
        {"size": size, "age": age, "region": region, "one": np.ones(rows), "price": price}
    )


def printed_numbers(output):
    return [float(line.rpartition(" = ")[2]) for line in output.splitlines() if line[0] == " "]


def assert_script_repeats(experiment):
    outcome = carry_out(experiment)
    script = "".join(render_script(Export(outcome)))
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(script, {"__name__": "__main__"})
    fits = [at.fit for _, at in outcome.runs if at.fit]
    expected = [value for fit in fits for value in (fit.intercept, *fit.coefficients)]
    assert printed_numbers(output.getvalue()) == pytest.approx(expected, rel=1e-7, abs=1e-9)
    return script


@pytest.mark.parametrize(
    ("method", "batch_size"), [*product(METHODS, [None]), *product(FIRST_ORDER, [1, 7])]
)
def test_the_script_repeats_every_method_under_random_settings(method, batch_size):
    rng = np.random.default_rng([list(METHODS).index(method), batch_size or 0])
    for _ in range(8):
        model = Model(
            features=["size", "age", "region", "one"][: rng.integers(1, 5)],
            scale=rng.choice(list(SCALES)),
            cost=rng.choice(list(CONVENTIONS)),
            degree=rng.integers(1, 3),
            powers=rng.choice(list(POWERS)),
            l2=rng.choice([0, 0.2]),
            l1=rng.choice([0, 0.1]) if method == "gd" else 0,
            holdout=rng.choice([0, 0.25]),
            holdout_seed=rng.integers(9),
            intercept=rng.random() < 0.7,
        )
        run = Run(
            method=method,
            batch_size=batch_size,
            seed=rng.integers(9),
            steps=45,
            momentum=0.8,
            beta1=0.7,
            decay=rng.choice(list(DECAYS)),
            half_life=20,
            branches=((30, 1e-5),)[: rng.integers(2)],
        )
        assert_script_repeats(Experiment(shop(), model, (run,)))


@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_the_script_repeats_runs_on_other_losses(loss, l2):
    runs = [Run(steps=40), Run(method="adam", batch_size=7, epochs=3)]
    runs += [Run(method="line-search", steps=8)] * (loss == "huber")
    assert_script_repeats(Experiment(shop(), Model(loss=loss, l2=l2), tuple(runs)))


def test_the_script_repeats_several_runs_and_leaves_out_one_that_diverged():
    runs = (Run(alpha=0.1, start=(1, -2, 3)), Run(alpha=50), Run(method="adam", steps=9))
    script = assert_script_repeats(Experiment(shop(), runs=runs))
    assert "50.0 diverged" in script


def test_a_model_with_nothing_but_an_intercept_is_repeated():
    assert_script_repeats(Experiment(shop(), Model(features=["one"])))


def test_there_is_no_script_when_every_run_diverged():
    with pytest.raises(InputError, match="No run gave a fit"):
        list(render_script(Export(carry_out(Experiment(shop(), runs=(Run(alpha=50),))))))


@pytest.mark.parametrize("scale", SCALES)
def test_a_large_table_gives_a_short_script_on_the_full_batch(scale):
    model = Model(features=["size", "region"], degree=2, scale=scale, cost="rss", holdout=0.1)
    script = assert_script_repeats(Experiment(shop(9000), model, (Run(steps=30),)))
    assert len(script.partition("DATA =")[2].splitlines()) < 20


def test_a_large_table_goes_whole_into_a_stochastic_script():
    assert_script_repeats(Experiment(shop(9000), runs=(Run(steps=30, batch_size=500),)))


def test_the_script_runs_alone_and_names_stay_text(tmp_path):
    names = ['"""\nraise SystemExit(9)\n#', "\\N{x}\r{1/0}'", "größe\x1b[2J\0"]
    rows = np.random.default_rng(0).normal(size=(3, 20))
    outcome = carry_out(
        Experiment(table_from_arrays(dict(zip(names, rows, strict=True))), Model(degree=2))
    )
    script = tmp_path / "repeat.py"
    script.write_text("".join(render_script(Export(outcome))), encoding="utf-8")
    done = subprocess.run([sys.executable, "-I", script], capture_output=True, check=True)
    assert "linreg_gui" not in script.read_text(encoding="utf-8")
    expected = [outcome.require_fit().intercept, *outcome.require_fit().coefficients]
    assert printed_numbers(done.stdout.decode()) == pytest.approx(expected)


def diary(rows):
    rng = np.random.default_rng(rows)
    lines = ["day,year,region,open,sales"]
    for row in range(rows):
        day, year = date(2023, 1, 1) + timedelta(int(rng.integers(300))), rng.integers(1990, 2024)
        region, is_open = ["north", "east", "west"][row % 3], rng.random() < 0.5
        sales = np.sin(year / 6) + day.month / 4 + row % 3 + is_open + rng.normal()
        lines.append(f"{day},{year},{region},{is_open},{sales:.3f}")
    return read_table("\n".join(lines) + "\n").table


def imported(script):
    exec(script, names := {"__name__": "imported"})
    return names


@pytest.mark.parametrize("rows", [60, 7000])
@pytest.mark.parametrize(
    "model",
    [
        {},
        {"degree": 3},
        {"degree": 6},
        {"degree": 2, "powers": "plain"},
        {"degree": 6, "powers": "orthogonal", "scale": "none"},
        {"degree": 3, "powers": "orthogonal", "intercept": False},
    ],
    ids=str,
)
def test_the_script_repeats_every_form_of_powers_and_predicts_from_raw_inputs(model, rows):
    model = Model(features=["day", "region", "year", "open"], holdout=0.2, **model)
    experiment = Experiment(diary(rows), model, (Run(steps=40),))
    script, outcome = assert_script_repeats(experiment), carry_out(experiment)
    assert ("stand in" in script) == (rows > 60)
    assert "'day' is a date, and counts days since 1970-01-01" in script
    assert "The baseline of 'region' is 'east'" in script
    predict = imported(script)["predict"]
    for row in (
        (date(2023, 3, 5), "east", 2001, True),
        ("2023-08-01T18:30:00+02:00", "West", 2019.5, "FALSE"),
    ):
        expected = predict_row(outcome.problem.dataset, outcome.require_fit(), row)
        assert predict(*row) == pytest.approx(expected, rel=1e-7)
    with pytest.raises(ValueError, match="No fitted row has 'south'"):
        predict("2023-03-05", "south", 2001, True)
    with pytest.raises(TypeError, match="one value for each"):
        predict("2023-03-05")


def test_the_script_carries_the_training_rows_alone():
    experiment = Experiment(shop(), Model(features=["size"], holdout=0.3))
    carried = np.loadtxt(imported(assert_script_repeats(experiment))["DATA"].splitlines())
    assert carried[:, -1].tolist() == carry_out(experiment).problem.dataset.training.y.tolist()
