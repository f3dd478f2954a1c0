"""The learners' logs in an experiment file: their findings in JSON, and a member for each path."""

import zipfile
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.wording import Wording
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.experiments.validation import require, texts, typed
from linreg_gui.files.read import limits
from linreg_gui.optimize.log import UNCHECKED, Log
from linreg_gui.optimize.settings import Run

_FLOAT = np.dtype("<f8")


def describe(log: Log) -> dict[str, Any]:
    return {
        "rows": len(log.steps),
        "parameters": log.thetas.shape[1],
        "wrong_step": log.wrong_step,
        "diverges": log.diverges,
        "finding": asdict(log.wording),
    }


def write(archive: zipfile.ZipFile, experiment: Experiment, folder: str = "") -> None:
    for index, run in enumerate(experiment.runs):
        if run.log:
            rows = np.column_stack([run.log.steps, run.log.thetas]).astype(_FLOAT)
            archive.writestr(zipfile.ZipInfo(folder + _member(index)), rows.tobytes())


def restore(
    experiment: Experiment,
    entries: list[dict[str, Any]],
    archive: zipfile.ZipFile | None,
    folder: str = "",
) -> Experiment:
    """Give each run its log, if its entry in the manifest has one."""
    runs = list(experiment.runs)
    for index, entry in enumerate(entries):
        if "log" in entry:
            log = _log(archive, folder + _member(index), entry["log"])
            checked_on = experiment.table, experiment.models[index]
            runs[index] = _with_log(runs[index], replace(log, checked_on=checked_on))
    return replace(experiment, runs=tuple(runs))


def _with_log(run: Run, log: Log) -> Run:
    """A log that came with no finding is checked now."""
    run = replace(run, log=log)
    if log.wording != UNCHECKED or not log.checked_on:
        return run
    from linreg_gui.experiment.checked import check_run, with_finding

    return replace(run, log=with_finding(log, check_run(*log.checked_on, run)))


def _member(index: int) -> str:
    return f"log-{index + 1}.f64"


def _rows(archive: zipfile.ZipFile | None, name: str, entry: dict[str, Any]) -> Floats:
    """Each step and its θ, from a member of the file or else written out under `thetas`."""
    if "thetas" in entry:
        thetas = np.array(entry["thetas"], float)
        require(thetas.ndim == 2 and thetas.size)
        return np.column_stack([np.arange(len(thetas)), thetas])
    if archive is None:
        raise KeyError(name)
    shape = typed(entry["rows"], int), 1 + typed(entry["parameters"], int)
    limits.check_file(size := archive.getinfo(name).file_size)
    require(min(shape) > 0 and size == shape[0] * shape[1] * _FLOAT.itemsize)
    with archive.open(name) as member:
        return np.frombuffer(member.read(size + 1), _FLOAT).reshape(shape)


def _log(archive: zipfile.ZipFile | None, name: str, entry: dict[str, Any]) -> Log:
    rows = _rows(archive, name, entry)
    require(np.isfinite(rows).all() and np.abs(rows[:, 0]).max() <= 2**53)
    steps = rows[:, 0].astype(np.intp)
    require(steps[0] == 0 and (steps == rows[:, 0]).all() and (np.diff(steps) > 0).all())
    if "finding" not in entry:
        return Log(steps, rows[:, 1:].astype(float))
    wrong = entry["wrong_step"]
    require(wrong is None or 0 <= typed(wrong, int) <= 2**53)
    wording, diverges = _wording(entry["finding"]), typed(entry["diverges"], bool)
    return Log(steps, rows[:, 1:].astype(float), wording, wrong, diverges)


def _wording(entry: dict[str, Any]) -> Wording:
    return Wording(
        typed(entry["headline"], str),
        texts(entry["paragraphs"]),
        typed(entry["caption"], str),
        tuple((name, yours, right) for name, yours, right in map(texts, entry["table"])),
        texts(entry["mend"]),
        texts(entry["advice"]),
    )
