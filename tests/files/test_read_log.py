"""A log gives the same numbers however it was kept."""

import gzip
import io
import json
import random
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from linreg_gui.basics.errors import InputError
from linreg_gui.files.read_log import log_from_arrays, looks_like_log, read_log
from tests.learners import RIGHT, rounded, run
from tests.problems import ordinary

THETAS, COSTS = run(RIGHT["plain"], *ordinary(features=1), 0.05, 11, start=[-0.5, 0.25])
ROWS = [(k, b, w, cost) for k, ((b, w), cost) in enumerate(zip(THETAS, COSTS, strict=True))]


def printed(line, before="", after=""):
    return before + "".join(line.format(k=k, b=b, w=w, c=c) + "\n" for k, b, w, c in ROWS) + after


def holds_the_run(record):
    order = slice(None, None, -1 if record.thetas.values[0, 0] > 0 else 1)
    pairs = [(record.thetas, THETAS[:, order]), (record.costs, COSTS[:, None])]
    return all(
        logged.values.shape == true.shape
        and (np.abs(logged.values - true) <= 1.0001 * logged.rounding + 1e-14).all()
        for logged, true in pairs
    )


NAMED = {
    "a sentence": printed("Iteration {k}: cost {c:.2f}, w {w:.2f}, b {b:.2f}"),
    "with gradients": printed(
        "Iteration {k:4}: Cost {c:0.2e}  dj_dw: -6.5e+02, dj_db: 4.0e+02   w: {w: .3e}, b:{b: .5e}",
        "Starting at b = 0, m = 0\n",
        "(w,b) found by gradient descent: (199.9929,100.0116)",
    ),
    "tensors": printed(
        "Epoch [{k}/100] w = tensor([[{w:.4f}]], requires_grad=True) b = tensor([{b:.4f}], "
        "device='cuda:0') loss = tensor({c:.4f}, grad_fn=<MseLossBackward0>)"
    ),
    "a logger": printed("2024-03-01 12:00:01,250 step={k} J(theta)={c} theta[0]={b} theta[1]={w}"),
    "a bare count": printed("{k} loss: {c:.5f} params: [{b:.5f} {w:.5f}]"),
    "Octave": printed("iter = {k}\ntheta =\n\n  {b:.4f}\n  {w:.4f}\n\nJ = {c:.5g}"),
    "a column": printed("step {k} cost {c:.4f} theta [[{b:.8f}]\n [{w:.8f}]]"),
    "R's console": printed('[1] "iteration {k} cost {c:.7g} intercept {b:.7g} slope {w:.7g}"'),
    "JSON lines": printed('{{"step": {k}, "w": [{w}], "b": {b}, "loss": {c}}}'),
    "JSON": json.dumps({"lr": 0.05, "theta": THETAS.tolist(), "loss": COSTS.tolist()}),
    "CSV": printed("{k},{b},{w},{c}", "step,theta0,theta1,cost\n").replace("\n", "\r\n"),
    "R's CSV": printed('"{k}";{c};{b};{w}', '"";"cost";"b";"w"\n').replace(".", ","),
    "Markdown": printed("| {k} | {c:.3f} | {w:.3f} | {b:.3f} |", "| Epoch | MSE | w | b |\n|-|\n"),
    "pandas": pd.DataFrame(ROWS, columns=["iter", "b", "w", "train_loss"]).to_string(),
}


@pytest.mark.parametrize("style", NAMED)
def test_named_numbers_are_read_to_their_own_precision(style):
    record = read_log(NAMED[style])[0]
    assert record.steps.tolist() == list(range(12)) and holds_the_run(record)
    assert looks_like_log(NAMED[style])


@pytest.mark.parametrize(
    "text",
    [
        printed("{b:.18e} {w:.18e} {c:.18e}"),
        printed("{k}\t{c}\t{w}\t{b}"),
        printed("{k} [{b:.8f} {w:.8f}] {c}"),
        str([row[1:] for row in ROWS]),
        str(np.column_stack([THETAS, COSTS])),
    ],
)
def test_bare_numbers_are_read_in_every_way_that_may_be_meant(text):
    assert any(holds_the_run(record) for record in read_log(text) if record.thetas.width)
    assert not looks_like_log(text)


def test_each_number_keeps_the_digits_that_it_was_written_with():
    record = read_log("cost 12.50 w 1.2e-05\ncost 3.0000 w 0.0012\ncost 1e+02 w -7")[0]
    assert record.costs.rounding[:, 0] == pytest.approx([5e-3, 5e-5, 50])
    assert record.thetas.rounding[:, 0] == pytest.approx([5e-7, 5e-5, 0.5])


def test_an_exponent_in_capitals_has_the_same_precision():
    record = read_log("step,cost\n0,1.2345E+02\n1,9.8E-05")[0]
    assert record.costs.rounding[:, 0] == pytest.approx([5e-3, 5e-7])


def test_a_number_with_endless_digits_is_read():
    lines = "".join(f"cost {k}.5\n" for k in range(2000))
    record = read_log(f"{lines}cost 0.{'3' * 100_000}")[0]
    assert record.costs.values[-2:, 0].tolist() == [1999.5, 1 / 3]
    assert record.costs.rounding[-1, 0] == pytest.approx(5e-19, rel=1, abs=0)


def test_matlab_takes_a_factor_out():
    text = "theta =\n\n   1.0e+05 *\n\n    0.3404\n   -0.1058\n\n" * 2
    record = read_log(text)[0]
    assert record.thetas.values[1].tolist() == [34040, -10580]


@pytest.mark.parametrize("form", [".2f", ".6f", ".3e", ".5g", ""])
@pytest.mark.parametrize("dtype", [float, np.float32])
def test_the_rounding_of_an_array_is_worked_out(form, dtype):
    logged = rounded(THETAS, form).astype(dtype)
    thetas = log_from_arrays(logged)[0].thetas
    off = np.abs(logged - THETAS)
    assert (off <= thetas.rounding + 1e-7 * np.abs(THETAS) * (dtype is np.float32)).all()
    assert thetas.rounding.max() < 20 * off.max() + 1e-14


class Tensor:
    """Refuses to be an array until it is detached, as one that tracks gradients does."""

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

    def detach(self):
        return self

    cpu = detach

    def numpy(self):
        return self.values


@pytest.mark.parametrize(
    "thetas",
    [
        THETAS.tolist(),
        THETAS[..., None],
        THETAS.T,
        [(np.array([[w]]), b) for b, w in THETAS],
        [(Tensor([[w]]), Tensor([b])) for b, w in THETAS],
        Tensor(THETAS),
        pd.DataFrame(THETAS),
        {"w": THETAS[:, 1], "b": THETAS[:, 0]},
        [{"w": w, "b": b} for b, w in THETAS],
    ],
)
def test_python_objects(thetas):
    assert holds_the_run(log_from_arrays(thetas, [Tensor(cost) for cost in COSTS])[0])


def test_files_in_other_encodings_and_formats(tmp_path):
    workbook = io.BytesIO()
    pd.read_csv(io.StringIO(NAMED["CSV"])).to_excel(workbook, index=False)
    text = NAMED["a sentence"]
    packed = gzip.compress(NAMED["CSV"].encode())
    for contents in (text.encode("utf-16"), text.encode("utf-8-sig"), packed, workbook.getvalue()):
        (path := tmp_path / "log").write_bytes(contents)
        assert holds_the_run(read_log(path)[0]) and looks_like_log(path)


def test_a_long_table_is_read_in_bulk_to_the_same_numbers():
    rows = np.column_stack([np.arange(30_000), np.random.default_rng(0).random((30_000, 2))])
    text = "step,w,loss\n" + "".join(f"{k:.0f},{w:.6f},{c:.4f}\n" for k, w, c in rows)
    record = read_log(text)[0]
    assert record.names == ("w",) and record.costs.values[:, 0] == pytest.approx(
        rows[:, 2], abs=5e-5
    )
    assert np.median(record.thetas.rounding) == pytest.approx(5e-7) and looks_like_log(text)


def test_a_tail_that_overflowed_is_cut():
    record = read_log("step 0 cost 4\nstep 5 cost 9e200\nstep 10 cost Inf\nstep 15 cost -nan")[0]
    assert (record.steps.tolist(), record.overflow) == ([0, 5], 10)


def test_a_start_logged_before_a_loop_that_counts_from_zero():
    assert log_from_arrays(costs=[4, 3, 2], steps=[0, 0, 100])[0].steps.tolist() == [0, 1, 101]


def test_a_rate_in_the_log_is_the_stated_one():
    assert read_log(printed("{k},0.05,{c}", "epoch,lr,loss\n"))[0].alpha == 0.05


@pytest.mark.parametrize(
    "text",
    [
        "weight,cost\n" + "".join(f"{k},{3 * k}\n" for k in range(20)),
        "step,height,cost\n" + "".join(f"{k},{k * k},{3 * k}\n" for k in range(20)),
        "a,b,c\n" + "".join(f"{k},{k * k},{3 * k}\n" for k in range(20)),
        "town,cost\nBath,3\nYork,2\nHull,1\n",
        "",
    ],
)
def test_data_is_not_taken_for_a_log(text):
    assert not looks_like_log(text)


def test_no_example_is_taken_for_a_log():
    tables = [f for f in (files("linreg_gui.resources") / "examples").iterdir() if f.is_file()]
    assert tables and not any(looks_like_log(f.read_bytes()) for f in tables)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "No parameters or costs"),
        (b"\x89PNG\r\n1 2\n\0\0\0\r3 4\n", "plain text"),
        ("def descend(X, y):\n    return theta\n", "No parameters or costs"),
        (str(np.arange(2000.0)), "left out"),
        (NAMED["a sentence"] * 2, "step 0 follows step 11"),
        ("run,step,cost\n1,0,5\n1,1,4\n2,0,5\n", "several runs"),
        ("run,step,cost\ninf,0,5\ninf,1,4\n", "several runs"),
        ("step,cost\n0,5\ninf,4\ninf,3\n", "whole numbers"),
        ('{"w": [1, 2, 3], "b": [1, 2]}', "from 2 to 3"),
    ],
)
def test_what_is_no_log_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        read_log(text)


WIDE = list(range(600))


@pytest.mark.parametrize(
    "text",
    [
        (" ".join(map(str, WIDE)) + "\n") * 2,
        (",".join(map(str, WIDE)) + "\n") * 300,
        f"w {WIDE}\n" * 2,
        json.dumps([WIDE, WIDE]),
        json.dumps({f"w{j}": [1, 2] for j in WIDE}),
        json.dumps([{f"w{j}": 1 for j in WIDE}] * 2),
    ],
    ids=["bare", "long", "named", "lists", "series", "records"],
)
def test_a_log_with_too_many_columns_is_refused(text):
    with pytest.raises(InputError, match="limit of 500 columns"):
        read_log(text)


@pytest.mark.parametrize(
    "text",
    ["[1," * 800 + "1" + "]" * 800, "#\n" * 300_000, "1" + " " * 400_000 + "x dtype grad device"],
    ids=["nested", "comments", "spaces"],
)
def test_a_large_text_that_is_no_log_is_refused(text):
    with pytest.raises(InputError):
        read_log(text)


def test_a_mangled_log_is_read_or_refused():
    rng, refused = random.Random(0), 0
    slips = [*"\n\t ,;[]{}:=.-eE\0θ", "", "nan", "inf", "1e999", "9" * 400, "...", "null", "step"]
    for text in [*NAMED.values()] * 10:
        start = rng.randrange(len(text))
        mangled = text.replace(text[start : start + rng.choice([1, 2, 30])], rng.choice(slips))
        try:
            for record in read_log(mangled):
                assert len(record.main.values) == len(record) > 1
                assert np.isfinite(record.main.values).all()
        except InputError:
            refused += 1
    assert 0 < refused < 70
