"""The library and the command on their own, small and large, and at ten times the size."""

import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui.files.read import read_table
from linreg_gui.library import fit
from tests.benchmarks import course
from tests.benchmarks.bench import COMMAND, MILLION, call, column_names, need, program, sample
from tests.benchmarks.report import Line, cost, within

_MOST_GROWTH = 12
"""For ten times the job: in proportion, with room for the caches."""


def _library(work, shapes, options, bench):
    for shape in shapes:
        (timed,) = bench.best(partial(call, fit, *sample(*shape), **options))
        result = timed.answer
        assert result.status != "diverged", result.verdict
        also = f"{result.status} at step {result.steps:,}"
        yield Line(f"`fit()`, {work}, {shape[0]:,} × {shape[1]}", cost(timed), also=also)


def _fit_command(path, *options):
    return program(*COMMAND, "fit", path, "--format", "json", *options)


def command_options(bench):
    outputs = {"--save": "linreg", "--history": "csv", "--figure": "png"}
    variants = [
        (),
        ("--method", "adam", "--steps", "5000"),
        ("--l1", "0.1"),
        ("--batch-size", "32"),
        ("--batch-size", "32", "--epochs", "3"),
        *(("--method", method) for method in ("line-search", "newton")),
        *(("--loss", loss) for loss in ("huber", "absolute")),
        ("--folds", "10"),
        ("--features", "x1", "x2", "x1*x2"),
        *(("--compare", what) for what in ("methods", "batches", "degrees", "losses")),
        *((option, f"{bench.folder}/out.{suffix}") for option, suffix in outputs.items()),
        *(("--figure", f"{bench.folder}/out.{suffix}") for suffix in ("svg", "pdf", "gif")),
    ]
    for rows in (250, 300_000):
        for options in variants:
            (timed,) = bench.best(partial(_fit_command, bench.csv(rows, 4), *options))
            shown = " ".join(["fit", *options]).replace(f"{bench.folder}/", "")
            yield Line(f"`{shown}`, {rows:,} × 4, whole process", cost(timed))


def reading(bench):
    import pyarrow.csv

    clean, commas = bench.csv(MILLION, 10), bench.folder / "commas.csv"
    commas.write_bytes(clean.read_bytes().translate(bytes.maketrans(b",.", b";,")))
    bare, plain, continental = bench.best(
        partial(call, pyarrow.csv.read_csv, clean),
        partial(call, read_table, clean),
        partial(call, read_table, commas),
    )
    last = [timed.answer.table.columns[-1].values for timed in (plain, continental)]
    assert np.array_equal(*last) and np.array_equal(last[0], bare.answer.columns[-1])
    yield Line("Reading a 1M × 10 CSV", cost(plain), also=f"pyarrow alone {cost(bare)}")
    yield within("The same with decimal commas", continental.seconds, 3 * plain.seconds)
    (tall,) = bench.best(partial(_fit_command, bench.csv(10 * MILLION, 1)))
    assert tall.answer["data"]["rows_used"] == 10 * MILLION
    yield Line("`fit` on a CSV of 10M rows and 2 columns, whole process", cost(tall))


def workbook(bench):
    need("openpyxl")
    from openpyxl import Workbook

    def reading(rows):
        book, path = Workbook(write_only=True), bench.folder / f"{rows}.xlsx"
        sheet = book.create_sheet()
        for cells in [column_names(5), *np.c_[*sample(rows, 5)].tolist()]:
            sheet.append(cells)
        book.save(path)
        return partial(_fit_command, path)

    small, large = bench.best(reading(10_000), reading(100_000))
    assert large.answer["data"]["rows_used"] == 100_000
    yield _grown("`fit` on a workbook, 10,000 → 100,000 × 5", small, large)


def _grown(work, small, large):
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    also = f"time {time:.1f}×, memory {memory:.1f}×"
    met = max(time, memory) <= _MOST_GROWTH
    return Line(work, f"{cost(small)} → {cost(large)}", f"{_MOST_GROWTH}×", met, also=also)


def _with_memory(timed, work):
    """What the call allocates, from a run of its own, since tracing slows it."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return replace(timed, megabytes=peak / 1e6)


def growth(bench):
    def fitting(rows, features, **options):
        return partial(call, fit, *sample(rows, features), **options)

    sizes = {
        "300,000 → 3M rows × 5": lambda k: fitting(300_000 * k, 5),
        "Huber loss, 100,000 → 1M rows × 5": lambda k: fitting(100_000 * k, 5, loss="huber"),
        "absolute loss, 30,000 → 300,000 × 5": lambda k: fitting(30_000 * k, 5, loss="absolute"),
        "1M → 10M steps": lambda k: fitting(250, 3, steps=MILLION * k),
        "10,000 → 100,000 Adam steps": lambda k: fitting(250, 3, method="adam", steps=10_000 * k),
        "an SGD epoch, 200,000 → 2M rows × 5": lambda k: fitting(
            200_000 * k, 5, batch_size=1, steps=200_000 * k
        ),
    }
    for work, sized in sizes.items():
        pair = sized(1), sized(10)
        yield _grown(f"`fit()`, {work}", *map(_with_memory, bench.best(*pair), pair))
    commands = (partial(_fit_command, bench.csv(rows, 4)) for rows in (300_000, 3 * MILLION))
    yield _grown("`fit` on a CSV, 300,000 → 3M rows × 4", *bench.best(*commands))


_USUAL = ((250, 4), (300_000, 4))
ROWS = {
    "adam": partial(_library, "Adam", _USUAL, {"method": "adam"}),
    "rmsprop": partial(_library, "RMSProp", _USUAL, {"method": "rmsprop"}),
    "nesterov": partial(_library, "Nesterov", _USUAL, {"method": "nesterov"}),
    "decay": partial(_library, "1/t decay", _USUAL, {"decay": "inverse"}),
    "lasso": partial(_library, "lasso", (*_USUAL, (20_000, 200)), {"l1": 0.1}),
    "batches": partial(_library, "batches of 32", _USUAL, {"batch_size": 32}),
    "adam-batches": partial(
        _library, "Adam in batches of 32", _USUAL, {"method": "adam", "batch_size": 32}
    ),
    "degree": partial(_library, "degree 15", ((250, 1), (300_000, 1)), {"degree": 15}),
    "features": partial(_library, "many features", ((1000, 200), (100_000, 200)), {}),
    "options": command_options,
    "reading": reading,
    "workbook": workbook,
    "growth": growth,
    **course.ROWS,
}
