"""What a fit came to, as plain data. Every export of the parameters is drawn from it."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from linreg_gui.basics.errors import Progress, unwatched
from linreg_gui.basics.notation import number
from linreg_gui.data.table import Table
from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.verdict import Verdict
from linreg_gui.experiment.lesson.pages import Lesson
from linreg_gui.experiment.models import model_labels
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.escaping import printable
from linreg_gui.files.export.answers import lesson_entry
from linreg_gui.files.export.baselines import baseline_notes, baselines
from linreg_gui.files.predictions import predict_row
from linreg_gui.model.fit import METRICS, Fit
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot

FORMAT_VERSION = 1
EXACT = "exact solution"

_NOT_OF_THE_MODEL = ("format_version", "holds", "runs", "settings")
_SCALES = {
    "zscore": "features z-scored by the sample deviation",
    "zscore-pop": "features z-scored by the population deviation",
    "minmax": "features min-max scaled",
    "none": "features not scaled",
}


@dataclass(frozen=True, eq=False)
class Export:
    """What every format is written from: an outcome, and the options for writing it."""

    outcome: Outcome
    notation: str = "theta"
    predict: Sequence[object] | None = None
    """One row of the features to predict from."""
    other: Table | None = None
    """The table to predict for, if it is not the fitted one."""
    every: int = 1
    """The history keeps one step in this many."""
    progress: Progress = unwatched
    lesson: Lesson | None = None
    """The one whose answers are reported."""

    @cached_property
    def by_model(self) -> list["Export"]:
        """One for each of the outcome's models."""
        parts = self.outcome.by_model
        return (
            [replace(self, outcome=part, lesson=None) for part in parts]
            if len(parts) > 1
            else [self]
        )

    @property
    def models_differ(self) -> bool:
        return len(self.by_model) > 1

    @property
    def model_labels(self) -> list[str]:
        return model_labels([part.problem for part in self.outcome.by_model])

    @property
    def of_best_model(self) -> "Export":
        """For a format that has room for only one."""
        outcome = self.outcome
        return self.by_model[outcome.place_of(outcome.best)[0]] if self.models_differ else self

    def _joined(self, report_of: Callable[["Export"], dict[str, Any]]) -> dict[str, Any]:
        """The first model's report with every run in it, each carrying its own model's part."""
        reports, runs = list(map(report_of, self.by_model)), []
        for model, place in map(self.outcome.place_of, range(len(self.outcome.runs))):
            report = reports[model]
            own = {key: value for key, value in report.items() if key not in _NOT_OF_THE_MODEL}
            runs.append(report["runs"][place] | {"model": report["settings"]} | own)
        return reports[0] | {"holds": _holds([at for _, at in self.outcome.runs]), "runs": runs}

    @cached_property
    def outline(self) -> dict[str, Any]:
        """The report without the metrics and the judgement, which take passes over the rows."""
        if self.models_differ:
            return self._joined(lambda part: part.outline)
        return _report(self.outcome, self.notation, self.predict)

    @cached_property
    def report(self) -> dict[str, Any]:
        """The report without the remedies, which are slow to find."""
        if self.models_differ:
            return self._joined(lambda part: part.report) | self._answers()
        outline, outcome = self.outline, self.outcome
        entries = zip(outline["runs"], outcome.runs, strict=True)
        return outline | {
            "runs": [entry | _metrics(at.fit) for entry, (_, at) in entries],
            "exact": outline["exact"] | _metrics(outcome.problem.exact) | self._judgement(),
            **self._answers(),
        }

    def _answers(self) -> dict[str, Any]:
        return {"lesson": lesson_entry(self.lesson)} if self.lesson else {}

    def _judgement(self) -> dict[str, Any]:
        outcome = self.outcome
        caution, folded = outcome.caution(self.progress), outcome.cross_validation(self.progress)
        return _uncertainty(outcome.problem) | {
            "cross_validation": folded and _json_values(asdict(folded)),
            "caution": caution and {"kind": caution.kind, "sentence": caution.sentence},
        }

    @property
    def full_report(self) -> dict[str, Any]:
        runs = []
        for index, run in enumerate(self.report["runs"]):
            found = self.outcome.remedy(index, self.progress)
            runs.append(run | {"remedy": found and remedy_entry(found)})
        return self.report | {"runs": runs}


def _report(outcome: Outcome, notation: str, predict: Sequence[object] | None) -> dict[str, Any]:
    """The report that docs/formats.md describes. With no runs it holds the exact solution."""
    problem, runs = outcome.problem, outcome.runs
    dataset, model = problem.dataset, problem.model
    columns = {"target": dataset.target.name, "features": [c.name for c in dataset.chosen]}
    report = {
        "format_version": FORMAT_VERSION,
        "holds": _holds([at for _, at in runs]),
        "runs": [_run(*run, v, predict) for run, v in zip(runs, outcome.verdicts, strict=True)],
        "exact": {
            **_line(problem, problem.exact, predict),
            "theta": problem.optimum.tolist(),
            "cost": problem.minimum,
        },
        "data": {
            "table": dataset.table.name,
            **columns,
            "rows_used": dataset.rows_used,
            "rows_skipped": len(dataset.skipped),
            "rows_held_out": len(dataset.holdout or ()),
            "left_out": [dataset.table.place_number(row) for row in dataset.rows_left_out.tolist()],
        },
        "settings": replace(model, delta=problem.objective.loss.delta).in_effect() | columns,
        "convention": convention(problem),
        "coding": baseline_notes(dataset),
        "baselines": {c.name: c.levels[level] for c, level in baselines(dataset).items()},
        "symbols": problem.symbols(notation),
        "stability_limit": problem.curvature.stability_limit
        if problem.objective.loss.smooth
        else None,
        "condition_number": problem.curvature.condition_number,
        "notices": fit_notices(problem),
    }
    return dict(_json_values(report))


def _uncertainty(problem: Problem) -> dict[str, Any]:
    found = problem.uncertainty
    return {
        "standard_errors": found and _json_values(found.standard_errors.tolist()),
        "intervals": found and _json_values(found.intervals.tolist()),
    }


def remedy_entry(remedy: Remedy) -> dict[str, Any]:
    return {"label": remedy.label, "settings": _json_values({**remedy.model, **remedy.run})}


def render_json(export: Export) -> Iterator[str]:
    yield as_json(export.full_report)


def as_json(report: dict[str, Any]) -> str:
    text = json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False)
    return "".join(printable(line) + "\n" for line in text.split("\n"))


def convention(problem: Problem) -> str:
    model, loss = problem.model, problem.objective.loss
    penalties = [f"({number(model.l2)} / 2) ‖w‖²"] * bool(model.l2)
    penalties += [f"{number(model.l1)} ‖w‖₁"] * bool(model.l1)
    factor = model.convention.factor_in_symbols
    times = factor and f"{factor} · "
    cost = model.convention.formula if loss.quadratic else loss.formula
    # Huber's formula is in words, and a bare + would seem to belong to its last case.
    plus = ", plus" if loss.delta else " +"
    cost += "".join(f"{plus} {times}{penalty}" for penalty in penalties)
    cost += f", with δ = {number(loss.delta, 7)}" if loss.delta else ""
    centring = "" if model.scale == "none" else ", so not centred"
    return f"J = {cost}; {_SCALES[model.scale]}" + (
        "" if model.intercept else f"; no intercept{centring}"
    )


def _holds(snapshots: Sequence[Snapshot]) -> str:
    if not snapshots:
        return EXACT
    return "final step" if all(at.ending for at in snapshots) else "cursor's step"


def _run(
    plan: Plan, at: Snapshot, verdict: Verdict, predict: Sequence[object] | None
) -> dict[str, Any]:
    return {
        "alpha": plan.alpha if plan.asked.has_rate else None,
        "status": at.status,
        "steps": at.step,
        "epochs": float(plan.batching.epochs_at(at.step)) if plan.batching.stochastic else None,
        **_line(plan.problem, at.fit, predict),
        "theta": at.theta.tolist(),
        "cost": at.cost,
        "ending": at.ending,
        "verdict": verdict.sentence,
        "verdict_kind": verdict.kind,
        "settings": (plan.asked if plan.run.log else plan.run).in_effect()
        | {"start": plan.start.tolist(), "branches": plan.run.branches},
    }


def _metrics(fit: Fit | None) -> dict[str, Any]:
    both = {"metrics": fit.metrics, "holdout_metrics": fit.holdout_metrics} if fit else {}
    return {
        key: _json_values({name: getattr(metrics, name) for name in METRICS})
        for key, metrics in both.items()
        if metrics
    }


def _line(problem: Problem, fit: Fit | None, predict: Sequence[object] | None) -> dict[str, Any]:
    if fit is None:
        return dict.fromkeys(
            ["intercept", "coefficients", "metrics", "holdout_metrics", "prediction"]
        )
    names = problem.dataset.term_names
    return {
        "intercept": fit.intercept,
        "coefficients": dict(zip(names, fit.coefficients.tolist(), strict=True)),
        "metrics": None,
        "holdout_metrics": None,
        "prediction": None if predict is None else predict_row(problem.dataset, fit, predict),
    }


def _json_values(value: Any) -> Any:
    """Only what JSON has: lists for tuples, and null for what is not finite."""
    if isinstance(value, dict):
        return {key: _json_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_values(item) for item in value]
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else None
    return value
