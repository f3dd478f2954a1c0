"""A scene's settings as plain data, for experiment files and lessons."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from linreg_gui.basics.errors import InputError, Progress
from linreg_gui.data.table import Table
from linreg_gui.experiment.document import MAX_RUNS, Experiment, RunStyle
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.experiments import stored_logs
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run

_AUTOMATIC = ("alpha", "epsilon", "decay", "half_life", "tolerance")


def settings_of(scene: Scene) -> dict[str, Any]:
    """Defaults are written out too, so that a later release may change them."""
    experiment = scene.experiment
    return {
        "model": asdict(experiment.model),
        "runs": [
            {name: getattr(run, name) for name in (*Run.declared(), "branches")}
            | asdict(style)
            | ({"log": stored_logs.describe(run.log)} if run.log else {})
            | ({"model": dict(run.own_model)} if run.own_model else {})
            for run, style in zip(experiment.runs, experiment.styles, strict=True)
        ],
        "view": asdict(scene.view),
        **{name: getattr(experiment, name) for name in Experiment.declared()},
    }


def scene_from_settings(table: Table, mapping: Mapping[str, Any]) -> Scene:
    """The keys are model, runs, view, notation and note; what is missing takes its default."""
    runs, styles = [], []
    # One run too many is enough for `Experiment` to refuse them.
    for index, settings in enumerate(map(dict, mapping.get("runs", [{}])[: MAX_RUNS + 1])):
        styles.append(RunStyle(settings.pop("colour", index), settings.pop("hidden", False)))
        settings.pop("log", None)  # Its numbers are a member of the file.
        own_model = tuple(dict(settings.pop("model", {})).items())
        runs.append(Run(**settings, own_model=own_model))
    if not all(type(style.colour) is int and type(style.hidden) is bool for style in styles):
        raise InputError("A run's colour must be a whole number, and hidden true or false.")
    own = {name: mapping[name] for name in Experiment.declared() if name in mapping}
    experiment = Experiment(
        table, Model(**mapping.get("model", {})), tuple(runs), tuple(styles), **own
    )
    # A view setting from another release changes no number, so it is no reason to refuse.
    view = View(**{k: v for k, v in mapping.get("view", {}).items() if k in View.declared()})
    return Scene(experiment, replace(view, selected=min(view.selected, max(0, len(runs) - 1))))


def automatic_choices(
    experiment: Experiment, built: list[Problem], progress: Progress
) -> dict[str, Any] | None:
    """What the automatic settings come to; None if the experiment cannot be fitted.

    Problems that are already `built` save work, and those that this builds are added to them.
    """
    try:
        problems = _problems(experiment.table, experiment.models, built, progress)
    except InputError:
        return None
    choices = _model_choices(problems[0]) | {"runs": list(map(_choices, problems, experiment.runs))}
    if experiment.models_differ:
        choices["models"] = list(map(_model_choices, problems))
    return choices


def with_choices(
    experiment: Experiment,
    saved: Mapping[str, Any] | None,
    built: list[Problem],
    progress: Progress,
) -> Experiment:
    """Keep each setting automatic, unless this release would choose otherwise than was saved."""
    if not saved:
        return experiment
    table, models = experiment.table, experiment.models
    choices = dict(zip(models, saved.get("models", [saved] * len(models)), strict=True))
    as_saved = {
        model: _as_saved(table, model, then, built, progress) for model, then in choices.items()
    }
    problems = [as_saved[model] for model in models]
    runs = []
    for index, (run, then) in enumerate(zip(experiment.runs, saved["runs"], strict=True)):
        # In order, since an automatic half-life depends on α.
        for name in (*_AUTOMATIC, "steps"):
            now = then and _choices(problems[index], run)
            if now and now[name] != then.get(name, now[name]):
                rule: dict[str, Any] = {"stop": run.stopping_rule} if name == "steps" else {}
                run = replace(run, **{name: then[name]}, **rule)
        runs.append(run)
    # The target is shared, so where one model has had to name it, all do.
    target = next((p.model.target for p in problems if p.model.target is not None), None)
    named = [replace(problem.model, target=target) for problem in problems]
    return replace(experiment, runs=tuple(runs)).with_models(named)


def _as_saved(
    table: Table, model: Model, saved: Mapping[str, Any], built: list[Problem], progress: Progress
) -> Problem:
    """The model's problem, with the saved columns and δ named if they are not the defaults."""
    problem = None
    with suppress(InputError):
        (problem,) = _problems(table, [model], built, progress)
    if problem is None or _columns(problem) != saved["model"]:
        model = replace(model, target=saved["model"]["target"], features=saved["model"]["features"])
        (problem,) = _problems(table, [model], built, progress)
    delta, saved_delta = problem.objective.loss.delta, saved.get("delta")
    if delta and saved_delta and not math.isclose(delta, saved_delta):
        model = replace(model, delta=saved_delta)
        (problem,) = _problems(table, [model], built, progress)
    return problem


def _problems(
    table: Table, models: Sequence[Model], built: list[Problem], progress: Progress
) -> list[Problem]:
    problems = build_problems(table, models, built, progress)
    built[:] = [*dict.fromkeys([*problems, *built])][:MAX_RUNS]
    return problems


def _model_choices(problem: Problem) -> dict[str, Any]:
    return {"model": _columns(problem), "delta": problem.objective.loss.delta}


def _columns(problem: Problem) -> dict[str, Any]:
    dataset = problem.dataset
    return {"target": dataset.target.name, "features": [c.name for c in dataset.chosen]}


def _choices(problem: Problem, run: Run) -> dict[str, Any] | None:
    if run.log:
        return None
    try:
        plan = Plan(problem, run)
    except InputError:
        return None
    return {name: getattr(plan.run, name) for name in _AUTOMATIC} | {"steps": plan.last_step}
