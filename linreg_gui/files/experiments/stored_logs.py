"""The learners' logs in an experiment file: their findings in JSON, and a member for each path."""

import zipfile
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from linreg_gui.basics.wording import Wording
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.experiments.stored_table import require, typed
from linreg_gui.files.read import limits
from linreg_gui.optimize.log import Log

_FLOAT = np.dtype("<f8")


def describe(log: Log) -> dict[str, Any]:
    return {
        "rows": len(log.steps),
        "parameters": log.thetas.shape[1],
        "wrong_step": log.wrong_step,
        "diverges": log.diverges,
        "finding": asdict(log.wording),
    }


def write(archive: zipfile.ZipFile, experiment: Experiment) -> None:
    for index, run in enumerate(experiment.runs):
        if run.log:
            rows = np.column_stack([run.log.steps, run.log.thetas]).astype(_FLOAT)
            archive.writestr(zipfile.ZipInfo(_member(index)), rows.tobytes())


def read(archive: zipfile.ZipFile, runs: list[dict[str, Any]]) -> list[Log | None]:
    """One for each of the manifest's runs. Damage raises one of Python's own errors."""
    return [
        _log(archive, _member(index), run["log"]) if "log" in run else None
        for index, run in enumerate(runs)
    ]


def attached(experiment: Experiment, logs: list[Log | None]) -> Experiment:
    if not any(logs):
        return experiment
    runs = (
        replace(run, log=replace(log, checked_on=(experiment.table, model))) if log else run
        for run, model, log in zip(experiment.runs, experiment.models, logs, strict=True)
    )
    return replace(experiment, runs=tuple(runs))


def _member(index: int) -> str:
    return f"log-{index + 1}.f64"


def _log(archive: zipfile.ZipFile, name: str, entry: dict[str, Any]) -> Log:
    shape = typed(entry["rows"], int), 1 + typed(entry["parameters"], int)
    limits.check_file(size := archive.getinfo(name).file_size)
    require(min(shape) > 0 and size == shape[0] * shape[1] * _FLOAT.itemsize)
    with archive.open(name) as member:
        rows = np.frombuffer(member.read(size + 1), _FLOAT).reshape(shape)
    require(np.isfinite(rows).all() and np.abs(rows[:, 0]).max() <= 2**53)
    steps = rows[:, 0].astype(np.intp)
    require(steps[0] == 0 and (steps == rows[:, 0]).all() and (np.diff(steps) > 0).all())
    wrong = entry["wrong_step"]
    require(wrong is None or 0 <= typed(wrong, int) <= 2**53)
    wording, diverges = _wording(entry["finding"]), typed(entry["diverges"], bool)
    return Log(steps, rows[:, 1:].astype(float), wording, wrong, diverges)


def _wording(entry: dict[str, Any]) -> Wording:
    def texts(values: Any) -> tuple[str, ...]:
        return tuple(typed(value, str) for value in typed(values, list))

    return Wording(
        typed(entry["headline"], str),
        texts(entry["paragraphs"]),
        typed(entry["caption"], str),
        tuple((name, yours, right) for name, yours, right in map(texts, entry["table"])),
        texts(entry["mend"]),
        texts(entry["advice"]),
    )
