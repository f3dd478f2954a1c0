"""Options given by name, to the command or the library, and what they do to a scene."""

import difflib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linreg_gui.basics.declaration import Setting
from linreg_gui.basics.errors import InputError
from linreg_gui.data.editing import rows_at, with_left_out
from linreg_gui.experiment.comparisons import (
    with_batches,
    with_degrees,
    with_ladder,
    with_losses,
    with_methods,
    with_something_to_test_on,
)
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.models import build_problems
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.predictions import coded_row
from linreg_gui.files.read import ReadOptions
from linreg_gui.files.scenes import read_scene
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.settings import Run

COMPARE = Setting(
    str,
    "Compare",
    "make a set of runs that differ in one respect",
    None,
    choices={
        "rates": "Rates",
        "methods": "Methods",
        "batches": "Batch sizes",
        "degrees": "Degrees",
        "losses": "Losses",
    },
)
LEAVE_OUT = Setting(
    int,
    "Leave out",
    "the file's lines (or rows, from 1, if it has none) to keep out of the fit; 0 for none",
    None,
    low=0,
    high=2**53,
    many=True,
    most_items=math.inf,
)
HIDE_ANSWERS = View.declared()["hide_answers"]
_AFRESH = {"alpha", "branches", "decay", "half_life"}
_CHOSEN_BY = {"degrees": {*_AFRESH, "start", "powers"}, "losses": {*_AFRESH, "loss"}}
"""The options that a comparison of models sets for itself."""
NAMES = (
    *Model.declared(),
    *Run.declared(),
    *Experiment.declared(),
    *ReadOptions.declared(),
    "branches",
    "compare",
    "hide_answers",
    "leave_out",
    "predict",
)


class Overrides:
    """Refuses a bad option when built, before any file is read."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        for name in options:
            if name not in NAMES:
                near = difflib.get_close_matches(name, NAMES, 1, cutoff=0.7)
                remedy = f"did you mean {near[0]}?" if near else f"choose from {', '.join(NAMES)}."
                raise InputError(f"There is no option “{name}”; {remedy}")

        def among(names: Iterable[str]) -> dict[str, Any]:
            return {name: options[name] for name in names if name in options}

        def accepted(group: type[Model | Run | Experiment]) -> dict[str, Any]:
            declared = group.declared()
            names = (name for name in declared if name != "alpha")
            return {name: declared[name].accept(name, v) for name, v in among(names).items()}

        self.reading = ReadOptions(**among(ReadOptions.declared()))
        self._model, self._run, self._own = accepted(Model), accepted(Run), accepted(Experiment)
        if "branches" in options:
            self._run["branches"] = _branches(options["branches"])
        self._rates = None
        if "alpha" in options:
            declaration = Run.declared()["alpha"]
            self._rates = [declaration.accept("alpha", a) for a in _several(options["alpha"])]
            if not self._rates:
                raise InputError("alpha is empty; give at least one learning rate.")
        self._compare = COMPARE.accept("compare", options.get("compare"))
        self._leave_out = LEAVE_OUT.accept("leave_out", options.get("leave_out"))
        self._view = {n: HIDE_ANSWERS.accept(n, v) for n, v in among(["hide_answers"]).items()}
        predict = options.get("predict")
        self.predict = None if predict is None else _several(predict)

    @property
    def settings(self) -> dict[str, Any]:
        """What was given for the model and the runs; several rates stay a list."""
        given = self._model | self._run
        if self._rates:
            given["alpha"] = self._rates if len(self._rates) > 1 else self._rates[0]
        return given | ({"compare": self._compare} if self._compare else {})

    def read(self, source: Path | bytes) -> Scene:
        """Read a table or an experiment, with no option applied but those for reading."""
        return read_scene(source, self.reading)[0]

    def apply(self, scene: Scene) -> Scene:
        experiment = replace(scene.experiment.with_model(**self._model), **self._own)
        if self._leave_out is not None:
            rows = rows_at(experiment.table, () if self._leave_out == (0,) else self._leave_out)
            experiment = replace(experiment, table=with_left_out(experiment.table, rows))
        if scene.experiment.has_log and not (experiment.has_log or self._rates or self._compare):
            raise InputError(
                "This experiment holds a checked log, which means nothing on other rows or under "
                "another model; leave those options out, or give alpha to compute a run instead."
            )
        # A zoom into one model's plots may show nothing of another's.
        view = (
            scene.view
            if experiment.model == scene.experiment.model
            else replace(scene.view, zooms=())
        )
        if self._rates:
            like = experiment.runs[: view.selected + 1][-1].computed if experiment.runs else Run()
            runs = (replace(like, alpha=rate, branches=()) for rate in self._rates)
            experiment, view = experiment.with_runs(runs), replace(view, selected=0)
        # Steps alone mean exactly that many, whatever rule a saved run had.
        rule = {"stop": None} if self._run.keys() & {"steps", "epochs"} else {}
        experiment = experiment.with_run(None, **rule | self._run)
        if self._compare == "degrees":
            view = replace(view, curve_plot="degrees")
            if "holdout" not in self._model:
                experiment = with_something_to_test_on(experiment)
        if self._compare:
            experiment, view = _compared(experiment, self._compare), replace(view, selected=0)
        if self._compare == "batches":
            view = replace(view, step_scale="epochs")
        return Scene(experiment, replace(view, **self._view))

    def check_predict(self, problems: Sequence[Problem]) -> None:
        """Refuse a row to predict from that does not suit every problem's features."""
        if self.predict is None:
            return
        if len({problem.dataset.inputs for problem in problems}) > 1:
            raise InputError(
                "These runs use different columns, so no one row of values suits them all; "
                "predict for a table that names its columns, or give the runs the same features."
            )
        for problem in problems:
            coded_row(problem.dataset, self.predict)

    def ignored(self, experiment: Experiment) -> list[str]:
        """The options that were given, and that the other settings leave without effect."""
        groups = [*experiment.models, *experiment.runs]
        used = {"branches", "compare", *(name for group in groups for name in group.in_effect())}
        used -= _CHOSEN_BY.get(self._compare, set())
        return [name for name in self.settings if name not in used]


def _compared(experiment: Experiment, respect: str) -> Experiment:
    base = experiment.runs[0].computed if experiment.runs else Run()
    if respect == "losses":
        return with_losses(experiment, base)
    problems = build_problems(experiment.table, experiment.models)
    problem = problems[0]
    if respect == "degrees":
        return with_degrees(experiment, base, problem)
    if respect == "methods":
        return with_methods(experiment, base, problem)
    if respect == "batches":
        return with_batches(experiment, base, problem.training.rows)
    plans = list(map(Plan, problems, experiment.runs))
    return with_ladder(experiment, plans, plans[0] if plans else Plan(problem, base))


def _several(value: Any) -> list[Any]:
    if hasattr(value, "__array__"):
        return list(np.asarray(value).flat)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _branches(value: Any) -> tuple[tuple[int, float], ...]:
    pairs = [_several(pair) for pair in (value if isinstance(value, Iterable) else [value])]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("branches must be pairs of a step and a rate, such as [(100, 0.01)].")
    return Run(branches=tuple((step, rate) for step, rate in pairs)).branches
