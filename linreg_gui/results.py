"""What `fit` returns: the command's report as attributes, and the player in a notebook."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.basics.arrays import Floats
from linreg_gui.basics.errors import CancelledError, InputError, Progress, unwatched
from linreg_gui.basics.notation import counted, listed
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.derived import inputs_of
from linreg_gui.data.table import Column
from linreg_gui.diagnosis.caution import Caution
from linreg_gui.diagnosis.cross_validation import CrossValidation
from linreg_gui.experiment.document import RunStyle
from linreg_gui.experiment.history import EVERY, History, check_history_size, history_blocks
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.experiment.view import Scene, View
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.equations import equation_text
from linreg_gui.files.export.report import Export
from linreg_gui.files.export.report_entries import remedy_entry
from linreg_gui.files.export.report_text import render_text
from linreg_gui.files.predictions import coded_columns, matching_columns
from linreg_gui.files.read import table_from_arrays
from linreg_gui.model.fit import Fit, Metrics
from linreg_gui.model.uncertainty import Band
from linreg_gui.notebook import Playable, Summary, at_the_end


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
    """The exact solution. Its uncertainty, folds and caution are computed when asked for."""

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


class RunResult(Line, Playable):
    """One run at its last step, with its own model and that model's exact solution."""

    def __init__(self, export: Export, index: int, fitted: Scene) -> None:
        (model, place), (plan, at) = export.outcome.place_of(index), export.outcome.runs[index]
        part = export.by_model[model]
        report = copy.deepcopy(part.outline | {"runs": part.outline["runs"][place]})
        entry = report["runs"]
        super().__init__(entry, plan.problem.dataset, at.fit)
        self._export, self._index, self._plan = export, index, plan
        self._fitted, self._indices = fitted, [index]
        self._built = plan.problem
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

    def _scene(self) -> Scene:
        """Every run of this result in sight, on the axes that its comparison chose."""
        experiment, view = self._fitted.experiment.keeping(self._indices), self._fitted.view
        styles = tuple(RunStyle(style.colour) for style in experiment.styles)
        experiment = replace(experiment, styles=styles, note="", lesson=None)
        curve = view.curve_plot if len(styles) > 1 else View.curve_plot
        return Scene(experiment, View(curve_plot=curve, step_scale=view.step_scale))

    def _opening(self) -> Scene:
        return at_the_end(self._scene())

    def _summarize(self, progress: Progress) -> Summary:
        outcome, lines = self._export.outcome, list[str]()
        for index in self._indices:
            plan, at = outcome.runs[index]
            lines.append(f"Run {index + 1}: {outcome.verdicts[index].sentence}")
            lines += [equation_text(plan.problem, at.fit)] if at.fit else []
        remarks = self._remarks(progress)
        return Summary("\n".join(map(printable, [*lines, *remarks])), remarks)

    def _remarks(self, progress: Progress) -> list[str]:
        """The notices, and as many of the cautions as there is time to find."""
        export = self._export
        parts = [export.by_model[export.outcome.place_of(i)[0]] for i in self._indices]
        sentences = [notice for part in parts for notice in part.outline["notices"]]
        with suppress(CancelledError):
            for part in parts:
                if caution := part.outcome.caution(progress):
                    model = export.model_labels[export.by_model.index(part)]
                    sentences.append(f"{model}: " * export.models_differ + caution.sentence)
        return list(dict.fromkeys(sentences))


class Result(RunResult):
    """The report. It has its first run's attributes too, so `result.intercept` is that run's."""

    def __init__(self, export: Export, fitted: Scene) -> None:
        outcome = export.outcome
        if not outcome.runs:
            raise InputError("The experiment has no runs; give alpha to add one.")
        indices = list(range(len(outcome.runs)))
        self.runs = [RunResult(export, index, fitted) for index in indices]
        super().__init__(export, 0, fitted)
        self._indices = indices
        self.settings = self.model | self.settings
        self.format_version: int = export.outline["format_version"]
        self.holds: str = export.outline["holds"]

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON report."""
        return copy.deepcopy(self._export.full_report)

    def __repr__(self) -> str:
        return self._report(unwatched)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """IPython makes this text for every cell, so it must not wait for trial runs."""
        printer.text(self._summary.text)

    def _page(self) -> Scene:
        return self._fitted

    def _summarize(self, progress: Progress) -> Summary:
        brief = super()._summarize(progress)
        try:
            for part in self._export.outcome.by_model:
                part.caution(progress)
                part.cross_validation(progress)
        except CancelledError:
            return replace(brief, report=f"{brief.report}\nPrint the result for its whole report.")
        return replace(brief, report=self._report(progress))

    def _report(self, progress: Progress) -> str:
        sentences = list(dict.fromkeys(notice for run in self.runs for notice in run.notices))
        for index, run in enumerate(self.runs):
            sentences.append(f"Run {index + 1}: {run.verdict}")
            try:
                remedy = self._export.outcome.remedy(index, progress)
                sentences += [f"Remedy: {remedy.label}."] if remedy else []
            except CancelledError:
                sentences.append("Print the result to look for a remedy.")
        return "".join(render_text(self._export)) + "\n" + "\n".join(map(printable, sentences))


def _features_in(X: Any, dataset: Dataset) -> list[Column]:
    wanted = [column.name for column in dataset.inputs]
    if len(wanted) > 1 and isinstance(X, list | tuple | np.ndarray) and all(map(np.isscalar, X)):
        X = [X]
    elif hasattr(X, "keys") and all(name in X and not np.ndim(X[name]) for name in wanted):
        X = [dict(X)]  # One row by its names, such as a data frame's.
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
