"""A remedy, as the options to drop from the command and those to add."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from linreg_gui.basics.notation import exactly
from linreg_gui.cli.arguments import AUTOMATIC, flag_of
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.experiment.view import Scene
from linreg_gui.files.overrides import Overrides
from linreg_gui.model.settings import Model
from linreg_gui.optimize.settings import Run


def remedy_sentence(
    remedy: Remedy, model: Model, run: Run, opened: Scene, overrides: Overrides
) -> str:
    """`opened` is what the file gives with no options. The changed command makes this run alone."""
    wanted = _settings(replace(model, **remedy.model), replace(run, **remedy.run))
    given = overrides.settings
    kept = {name: v for name, v in given.items() if name in wanted and wanted[name] == v}
    defaults = _settings(Model(), Run())
    options = {
        name: wanted[name] for name in given if wanted.get(name) != defaults.get(name)
    } | kept
    # One option can reset another setting, as --steps does the stopping rule.
    while missing := _unmet(wanted, Overrides(options).apply(opened)) - options.keys():
        options |= {name: wanted[name] for name in wanted if name in missing}
    changes = {
        "drop": [_flag(name, value) for name, value in given.items() if name not in kept],
        "add": [_written(name, value) for name, value in options.items() if name not in kept],
    }
    how = "; ".join(f"{verb} {' '.join(words)}" for verb, words in changes.items() if words)
    return f"Remedy: {remedy.label} ({how})." if how else f"Remedy: {remedy.label}."


def _settings(model: Model, run: Run) -> dict[str, Any]:
    declared = {name: getattr(group, name) for group in (model, run) for name in group.declared()}
    return declared | {"branches": run.branches}


def _unmet(wanted: Mapping[str, Any], scene: Scene) -> set[str]:
    """The options that would bring the scene nearer to the wanted run."""
    model, runs = scene.experiment.model, scene.experiment.runs
    # --alpha leaves one run, without branches.
    if len(runs) != 1 or (runs[0].branches and not wanted["branches"]):
        return {"alpha"}
    return {name for name, value in _settings(model, runs[0]).items() if value != wanted[name]}


def _flag(name: str, value: Any) -> str:
    return flag_of(f"no_{name}" if value is False else name)


def _written(name: str, value: Any) -> str:
    if name == "branches":
        return " ".join(f"{flag_of(name)} {step} {exactly(rate)}" for step, rate in value)
    values = () if isinstance(value, bool) else value if isinstance(value, tuple) else (value,)
    words = (exactly(v) if isinstance(v, float) else AUTOMATIC if v is None else v for v in values)
    return shlex.join([_flag(name, value), *map(str, words)])
