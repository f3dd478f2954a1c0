"""The entries of the report that docs/formats.md describes, as plain data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linreg_gui.basics.notation import number
from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.verdict import Verdict
from linreg_gui.experiment.outcome import Outcome
from linreg_gui.files.export.baselines import baseline_notes, baselines
from linreg_gui.files.predictions import predict_row
from linreg_gui.model.fit import METRICS, Fit
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot

FORMAT_VERSION = 1
EXACT = "exact solution"

_SCALES = {
    "zscore": "features z-scored by the sample deviation",
    "zscore-pop": "features z-scored by the population deviation",
    "minmax": "features min-max scaled",
    "none": "features not scaled",
}


def outline_of(outcome: Outcome, notation: str, predict: Sequence[object] | None) -> dict[str, Any]:
    """One model's report, without metrics. With no runs it holds the exact solution."""
    problem, runs = outcome.problem, outcome.runs
    dataset, model = problem.dataset, problem.model
    columns = {"target": dataset.target.name, "features": [c.name for c in dataset.chosen]}
    report = {
        "format_version": FORMAT_VERSION,
        "holds": what_is_held([at for _, at in runs]),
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
    return dict(json_values(report))


def uncertainty_entry(problem: Problem) -> dict[str, Any]:
    found = problem.uncertainty
    return {
        "standard_errors": found and json_values(found.standard_errors.tolist()),
        "intervals": found and json_values(found.intervals.tolist()),
    }


def remedy_entry(remedy: Remedy) -> dict[str, Any]:
    return {"label": remedy.label, "settings": json_values({**remedy.model, **remedy.run})}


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


def what_is_held(snapshots: Sequence[Snapshot]) -> str:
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


def metrics_entry(fit: Fit | None) -> dict[str, Any]:
    both = {"metrics": fit.metrics, "holdout_metrics": fit.holdout_metrics} if fit else {}
    return {
        key: json_values({name: getattr(metrics, name) for name in METRICS})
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


def json_values(value: Any) -> Any:
    """Only what JSON has: lists for tuples, and null for what is not finite."""
    if isinstance(value, dict):
        return {key: json_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_values(item) for item in value]
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else None
    return value
