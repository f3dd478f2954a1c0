"""Fit and show from Python, with the command's options and the command's report."""

import copy
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of
from linreg_gui.data.table import Column
from linreg_gui.diagnosis.caution import Caution
from linreg_gui.diagnosis.cross_validation import CrossValidation
from linreg_gui.experiment.document import Experiment
from linreg_gui.experiment.history import EVERY, History, check_history_size, history_blocks
from linreg_gui.experiment.outcome import Outcome, carry_out
from linreg_gui.experiment.view import Scene
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.report import Export, remedy_entry
from linreg_gui.files.export.report_text import render_text
from linreg_gui.files.overrides import Overrides
from linreg_gui.files.predictions import coded_columns, matching_columns
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.fit import Fit, Metrics
from linreg_gui.model.settings import Model
from linreg_gui.model.uncertainty import Band

if TYPE_CHECKING:
    from linreg_gui.ui.main_window import MainWindow

__all__ = ["InputError", "Result", "fit", "show"]


def fit(X: Any, y: Any = None, **options: Any) -> "Result":
    """Fit y to X by gradient descent, and solve exactly beside it.

    X is an array, a list, a dictionary, a data frame or a file's path. With y, every column of X
    is a feature; without it, X is a whole table. The options are the command's, such as
    `alpha=[0.01, 0.03]`, `batch_size=1` or `intercept=False`. Bad input raises `InputError`.
    """
    overrides = Overrides(options)
    experiment = scene_from(X, y, overrides).experiment
    outcome = carry_out(experiment, overrides.check_predict)
    return Result(Export(outcome, experiment.notation, overrides.predict, lesson=experiment.lesson))


def show(X: Any, y: Any = None, **options: Any) -> "MainWindow":
    """Open the window on what `fit` would fit, or on the result of `fit` or `check`; return it.

    In a script this waits until the window closes. In IPython, or beside a `QApplication` of the
    caller's, it returns at once.
    """
    from linreg_gui.ui.display import check_display

    overrides, known = Overrides(options), _scene_of_result(X)
    if known and y is not None:
        raise InputError("A result holds its own y; give it alone.")
    scene = overrides.apply(known) if known else scene_from(X, y, overrides)
    widgets = sys.modules.get("PySide6.QtWidgets")
    if not (widgets and widgets.QApplication.instance()):
        check_display()

    from linreg_gui.ui.app import launch
    from linreg_gui.workspace.opening import build_with_fallback

    return launch(build_with_fallback(scene)[0])


def _scene_of_result(result: object) -> Scene | None:
    from linreg_gui.diagnosis.check.finding import Finding
    from linreg_gui.experiment.checked import scene_of

    if isinstance(result, Finding):
        return scene_of(result)
    if not isinstance(result, RunResult):
        return None
    plans = [run._plan for run in (result.runs if isinstance(result, Result) else [result])]
    problem, export = plans[0].problem, result._export
    runs, folds = tuple(plan.asked for plan in plans), export.outcome.folds
    table = problem.dataset.table
    return Scene(Experiment(table, problem.model, runs, notation=export.notation, folds=folds))


def scene_from(X: Any, y: Any, overrides: Overrides) -> Scene:
    if isinstance(X, str | os.PathLike):
        if y is not None:
            raise InputError("A file holds its own y; name that column with target=.")
        return overrides.apply(overrides.read(Path(X)))
    table = table_from_arrays(X, y, overrides.reading)
    model = Model() if y is None else Model(target=table.names[-1], features=table.names[:-1])
    return overrides.apply(Scene(Experiment(table, model)))


@dataclass(frozen=True)
class Data:
    table: str
    target: str
    features: list[str]
    rows_used: int
    rows_skipped: int
    rows_held_out: int
    left_out: list[int]


@dataclass(frozen=True)
class RemedyOptions:
    """What would help a run: options for `fit`, in which None means automatic."""

    label: str
    settings: dict[str, Any]


class Line:
    """A fitted line in the data's units. A diverged run has None for all but θ and the cost."""

    def __init__(self, entry: Mapping[str, Any], dataset: Dataset, fit: Fit | None) -> None:
        self._dataset, self._fit = dataset, fit
        self.intercept: float | None = entry["intercept"]
        self.coefficients: dict[str, float] | None = entry["coefficients"]
        self.theta: list[float] = entry["theta"]
        self.cost: float = entry["cost"]
        self.prediction: float | None = entry["prediction"]
        self.metrics: Metrics | None = fit.metrics if fit else None
        self.holdout_metrics: Metrics | None = fit.holdout_metrics if fit else None

    def predict(self, X: Any) -> Floats:
        """Predict each row: named columns are matched by name, and others by position.

        A row with a missing value, or with a category that the fit never met, gives NaN.
        """
        if self._fit is None:
            raise InputError("This run diverged, so it cannot predict; lower alpha.")
        features = coded_columns(self._dataset, _features_in(X, self._dataset))
        return self._dataset.predict(self._fit.intercept, self._fit.coefficients, features)

    def __repr__(self) -> str:
        shown = ("alpha", "status", "steps", "intercept", "coefficients", "cost")
        fields = (f"{name}={getattr(self, name)!r}" for name in shown if hasattr(self, name))
        return f"{type(self).__name__}({', '.join(fields)})"


class ExactResult(Line):
    """The exact solution. What judges it is worked out when first asked for."""

    def __init__(self, entry: Mapping[str, Any], outcome: Outcome) -> None:
        super().__init__(entry, outcome.problem.dataset, outcome.problem.exact)
        self._outcome = outcome

    @property
    def standard_errors(self) -> list[float] | None:
        """Intercept first, if there is one. None but for unpenalized least squares of full rank."""
        found = self._outcome.problem.uncertainty
        return found.standard_errors.tolist() if found else None

    @property
    def intervals(self) -> list[list[float]] | None:
        """A 95% confidence interval for each standard error."""
        found = self._outcome.problem.uncertainty
        return found.intervals.tolist() if found else None

    @property
    def cross_validation(self) -> CrossValidation | None:
        """None unless `folds` was given."""
        return self._outcome.cross_validation()

    @property
    def caution(self) -> Caution | None:
        """Why this fit is not to be trusted; None for an ordinary one."""
        return self._outcome.caution()

    def band(self, X: Any) -> Band:
        """The fitted mean at each row, given as to `predict`, and its 95% confidence interval."""
        if (uncertainty := self._outcome.problem.uncertainty) is None:
            raise InputError(
                "A confidence band needs squared loss, no penalty, no collinear features and more "
                "rows than parameters."
            )
        return uncertainty.band(coded_columns(self._dataset, _features_in(X, self._dataset)))


class RunResult(Line):
    """One run at its last step, with its own model and that model's exact solution."""

    def __init__(self, export: Export, index: int) -> None:
        (model, place), (plan, at) = export.outcome.place_of(index), export.outcome.runs[index]
        part = export.by_model[model]
        report = copy.deepcopy(part.outline | {"runs": part.outline["runs"][place]})
        entry = report["runs"]
        super().__init__(entry, plan.problem.dataset, at.fit)
        self._export, self._index, self._plan = export, index, plan
        self.alpha: float | None = entry["alpha"]
        self.status: str = entry["status"]
        self.steps: int = entry["steps"]
        self.epochs: float | None = entry["epochs"]
        self.ending: str = entry["ending"]
        self.verdict: str = entry["verdict"]
        self.verdict_kind: str = entry["verdict_kind"]
        self.settings: dict[str, Any] = entry["settings"]
        self.model: dict[str, Any] = report["settings"]
        self.exact = ExactResult(report["exact"], part.outcome)
        self.data = Data(**report["data"])
        self.convention: str = report["convention"]
        self.coding: list[str] = report["coding"]
        self.baselines: dict[str, str] = report["baselines"]
        self.symbols: list[str] = report["symbols"]
        self.stability_limit: float | None = report["stability_limit"]
        self.condition_number: float | None = report["condition_number"]
        self.notices: list[str] = report["notices"]

    @cached_property
    def remedy(self) -> RemedyOptions | None:
        """What was tried and seen to help, worked out when first asked for."""
        found = self._export.outcome.remedy(self._index)
        return None if found is None else RemedyOptions(**remedy_entry(found))

    @cached_property
    def history(self) -> History:
        """Arrays with a row for each step from 0, computed when first asked for."""
        return self.history_every(1)

    def history_every(self, k: int) -> History:
        """The history of steps 0, k, 2k, … and the last, for a run too long to hold whole."""
        k = EVERY.accept("k", k)
        check_history_size(self._plan.problem, [self.steps], k, "call history_every({})")
        blocks = (block for block in history_blocks(self._plan, self.steps, k) if len(block.step))
        return History(*map(np.concatenate, zip(*blocks, strict=True)))


class Result(RunResult):
    """The report. It stands for its first run too, so `result.intercept` is that run's."""

    def __init__(self, export: Export) -> None:
        outcome = export.outcome
        if not outcome.runs:
            raise InputError("The experiment has no runs; give alpha to add one.")
        self.runs = [RunResult(export, index) for index in range(len(outcome.runs))]
        super().__init__(export, 0)
        self.settings = self.model | self.settings
        self.format_version: int = export.outline["format_version"]
        self.holds: str = export.outline["holds"]

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON report."""
        return copy.deepcopy(self._export.full_report)

    def __repr__(self) -> str:
        sentences = list(dict.fromkeys(notice for run in self.runs for notice in run.notices))
        for number, run in enumerate(self.runs, 1):
            sentences.append(f"Run {number}: {run.verdict}")
            sentences += [f"Remedy: {run.remedy.label}."] if run.remedy else []
        return "".join(render_text(self._export)) + "\n" + "\n".join(map(printable, sentences))


def _features_in(X: Any, dataset: Dataset) -> list[Column]:
    wanted = [column.name for column in dataset.inputs]
    if len(wanted) > 1 and isinstance(X, list | tuple | np.ndarray) and all(map(np.isscalar, X)):
        X = [X]
    table = table_from_arrays(X)
    if any(c.named for c in table.columns) and any(c.named for c in dataset.inputs):
        return matching_columns(dataset, replace(table, name="X"))
    as_chosen = len(table.columns) == len(wanted) and dataset.inputs[0].named
    behind_target = set(inputs_of([dataset.target])) - set(dataset.inputs)
    fitted = [column for column in dataset.table.columns if column not in behind_target]
    if not as_chosen and len(table.columns) == len(fitted):
        # Laid out as the fitted X was, whichever of its columns were chosen.
        return [table.columns[fitted.index(column)] for column in dataset.inputs]
    if len(table.columns) != len(wanted):
        raise InputError(
            f"X has {counted(len(table.columns), 'column')} and this model needs {len(wanted)}: "
            f"{listed(wanted, 20)}."
        )
    return list(table.columns)
