"""What a fit came to, as plain data. Every export of the parameters is drawn from it."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from linreg_gui.basics.errors import InputError, Progress, unwatched
from linreg_gui.basics.notation import number
from linreg_gui.data.table import Table
from linreg_gui.diagnosis.notices import fit_notices
from linreg_gui.diagnosis.remedies import Remedy
from linreg_gui.diagnosis.trial import tried_remedy
from linreg_gui.diagnosis.verdict import Verdict, judge
from linreg_gui.experiment.document import Experiment
from linreg_gui.files.export.coding import baselines, coding
from linreg_gui.files.inert import printable
from linreg_gui.files.predictions import predict_row
from linreg_gui.model.fit import Fit
from linreg_gui.model.problem import Problem
from linreg_gui.model.settings import Model
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.snapshot import Snapshot
from linreg_gui.solving import build_problem, start_run

FORMAT_VERSION = 1
EXACT = "exact solution"

_SCALES = {
    "zscore": "features z-scored by the sample deviation",
    "zscore-pop": "features z-scored by the population deviation",
    "minmax": "features min-max scaled",
    "none": "features not scaled",
}


@dataclass(frozen=True, eq=False)
class Outcome:
    """What an export is made from: a step of each run or, with no runs, the exact solution."""

    problem: Problem
    runs: Sequence[tuple[Plan, Snapshot]] = ()
    predict: Sequence[object] | None = None
    notation: str = "theta"
    other: Table | None = None
    """The table to predict for, if it is not the fitted one."""
    progress: Progress = unwatched
    every: int = 1
    """The history keeps one step in this many."""

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [judge(plan, at) for plan, at in self.runs]

    @cached_property
    def report(self) -> dict[str, Any]:
        """All but the remedies, which take runs of their own."""
        return _report(self)

    def remedy(self, index: int) -> Remedy | None:
        if index not in self._remedies:
            self._remedies[index] = tried_remedy(*self.runs[index], self.progress)
        return self._remedies[index]

    @cached_property
    def _remedies(self) -> dict[int, Remedy | None]:
        return {}

    @property
    def full_report(self) -> dict[str, Any]:
        runs = []
        for index, run in enumerate(self.report["runs"]):
            found = self.remedy(index)
            runs.append(run | {"remedy": found and described(found)})
        return self.report | {"runs": runs}

    @property
    def best(self) -> int:
        """The first run that converged, or else the one with the lowest cost."""
        return min(range(len(self.runs)), key=lambda index: _shortfall(self.runs[index][1]))

    def require_fit(self) -> Fit:
        """The best run's line, for an export that holds only one."""
        fit = self.runs[self.best][1].fit if self.runs else self.problem.exact
        if fit is None:
            raise InputError("A diverged run has no fit; lower α, or choose another run.")
        return fit

    @property
    def diverged(self) -> bool:
        return bool(self.runs) and not any(at.fit for _, at in self.runs)


def carry_out(
    experiment: Experiment,
    predict: Sequence[object] | None = None,
    check_steps: Callable[[Problem, Sequence[int]], None] = lambda *_: None,
) -> Outcome:
    """Take every run to its last step. `check_steps` sees those steps as soon as they are known."""
    problem = build_problem(experiment.table, experiment.model)
    if predict is not None:
        # A bad row is refused now, not after a long run.
        predict_row(problem.dataset, problem.exact, predict)
    descents = [start_run(problem, run) for run in experiment.runs]
    if all(run.stopping_rule == "steps" for run in experiment.runs):
        check_steps(problem, [descent.plan.last_step for descent in descents])
    runs = [(descent.plan, descent.finish()) for descent in descents]
    check_steps(problem, [at.step for _, at in runs])
    return Outcome(problem, runs, predict, experiment.notation)


def _report(outcome: Outcome) -> dict[str, Any]:
    """The report that docs/formats.md describes. With no runs it holds the exact solution."""
    problem, runs, predict = outcome.problem, outcome.runs, outcome.predict
    dataset, model = problem.dataset, problem.model
    columns = {"target": dataset.target.name, "features": [c.name for c in dataset.features]}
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
        },
        "settings": model.in_effect() | columns,
        "convention": convention(model),
        "coding": coding(dataset),
        "baselines": {c.name: c.levels[level] for c, level in baselines(dataset).items()},
        "symbols": problem.symbols(outcome.notation),
        "stability_limit": problem.curvature.stability_limit,
        "condition_number": problem.curvature.condition_number,
        "notices": fit_notices(problem),
    }
    return dict(_strict(report))


def described(remedy: Remedy) -> dict[str, Any]:
    return {"label": remedy.label, "settings": _strict({**remedy.model, **remedy.run})}


def render_json(outcome: Outcome) -> Iterator[str]:
    yield as_json(outcome.full_report)


def as_json(report: dict[str, Any]) -> str:
    text = json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False)
    return "".join(printable(line) + "\n" for line in text.split("\n"))


def convention(model: Model) -> str:
    penalties = [f"({number(model.l2)} / 2) ‖w‖²"] * bool(model.l2)
    penalties += [f"{number(model.l1)} ‖w‖₁"] * bool(model.l1)
    factor = model.convention.factor_in_symbols
    times = factor and f"{factor} · "
    cost = model.convention.formula + "".join(f" + {times}{penalty}" for penalty in penalties)
    centring = "" if model.scale == "none" else ", so not centred"
    return f"J = {cost}; {_SCALES[model.scale]}" + (
        "" if model.intercept else f"; no intercept{centring}"
    )


def _shortfall(at: Snapshot) -> float:
    return {"converged": -math.inf, "diverged": math.inf}.get(at.status, at.excess)


def _holds(snapshots: Sequence[Snapshot]) -> str:
    if not snapshots:
        return EXACT
    return "final step" if all(at.ending for at in snapshots) else "cursor's step"


def _run(
    plan: Plan, at: Snapshot, verdict: Verdict, predict: Sequence[object] | None
) -> dict[str, Any]:
    return {
        "alpha": plan.alpha,
        "status": at.status,
        "steps": at.step,
        "epochs": at.step / plan.batching.steps_per_epoch if plan.batching.stochastic else None,
        **_line(plan.problem, at.fit, predict),
        "theta": at.theta.tolist(),
        "cost": at.cost,
        "ending": at.ending,
        "verdict": verdict.sentence,
        "verdict_kind": verdict.kind,
        "settings": plan.run.in_effect()
        | {"start": plan.start.tolist(), "branches": plan.run.branches},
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
        "metrics": asdict(fit.metrics),
        "holdout_metrics": fit.holdout_metrics and asdict(fit.holdout_metrics),
        "prediction": None if predict is None else predict_row(problem.dataset, fit, predict),
    }


def _strict(value: Any) -> Any:
    """Only what JSON has: lists for tuples, and null for what is not finite."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return float(value) + 0.0 if math.isfinite(value) else None
    return value
