"""Ready-made sets of runs to compare, and names that tell runs apart."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted, number
from linreg_gui.experiment.degrees import highest_degree, highest_writable
from linreg_gui.experiment.document import MAX_RUNS, Experiment
from linreg_gui.experiment.models import model_labels
from linreg_gui.model.losses import LOSSES
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.ladder import rate_at, round_down, rung_below
from linreg_gui.optimize.method import Method
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import AUTOMATIC_RATE, STOPS, Run
from linreg_gui.optimize.theory import full_batch_limit, refusal

RIGHT_DESCENT = "right descent"

_ORDER = tuple(dict.fromkeys(["model", "method", "batch_size", *Run.declared()]))
_HOLDOUT = 0.3
_HIGH_DEGREE = 12


def with_ladder(experiment: Experiment, plans: Sequence[Plan], base: Plan) -> Experiment:
    """Add copies of a run at round rates from too slow to too large, and sort the runs by rate."""
    if not base.run.optimizer.takes_rate:
        raise InputError(f"{base.run.optimizer.label} finds its own rates; choose another method.")
    good = rung_below(base.automatic.rate)
    too_large = good + 4
    if (limit := full_batch_limit(base.problem, base.run)) < math.inf:
        too_large = rung_below(limit) + 1
    rungs = sorted({good - 2, good - 1, good, (good + too_large + 1) // 2, too_large})
    pinned = tuple(plan.pinned for plan in plans)
    template = base.pinned.computed if base in plans else Run()
    ladder = [replace(template, alpha=rate_at(rung), branches=()) for rung in rungs]
    missing = [run for run in ladder if run not in pinned]
    if len(pinned) + len(missing) > MAX_RUNS:
        raise InputError(f"The ladder would make more than {MAX_RUNS} runs; remove some first.")
    longer = replace(experiment, runs=pinned).adding(missing)
    return longer.keeping(sorted(range(len(longer.runs)), key=lambda i: longer.runs[i].alpha or 0))


def with_methods(experiment: Experiment, base: Run, problem: Problem) -> Experiment:
    """One run for each method that the problem allows, at its own automatic rate."""
    runs = [replace(base, method=method, alpha=None, branches=()) for method in METHODS]
    batching = Batching(problem.training.rows, base.batch_size)
    reasons = [refusal(problem, run, batching) for run in runs]
    if reasons.count("") < 2:
        raise InputError(next(filter(None, reasons)))
    return experiment.with_runs(run for run, why in zip(runs, reasons, strict=True) if not why)


def with_batches(experiment: Experiment, base: Run, rows: int) -> Experiment:
    """The full batch, a mini-batch and SGD, each at its own automatic rate."""
    mini = min(32, max(2, int(round_down(rows / 4))))
    sizes = [None, *(size for size in (mini, 1) if size < rows)]
    fresh = replace(base, alpha=None, branches=())
    return experiment.with_runs(replace(fresh, batch_size=size) for size in sizes)


def with_something_to_test_on(experiment: Experiment) -> Experiment:
    """With a hold-out, unless there is one already, or there are folds."""
    tested = experiment.model.holdout or experiment.folds
    return experiment if tested else experiment.with_model(holdout=_HOLDOUT)


def with_degrees(experiment: Experiment, base: Run, problem: Problem) -> Experiment:
    """A line, a gentle curve, a degree high enough to overfit, and the model's own.

    The powers are orthogonal, since descent on plain ones would not reach the overfitted curve.
    """
    # The problem may have been built before the experiment had its hold-out.
    rows = round(problem.dataset.rows_used * (1 - experiment.model.holdout))
    high = min(highest_degree(problem.dataset, rows), _HIGH_DEGREE)
    model = replace(problem.model, degree=high, holdout=experiment.model.holdout)
    high = highest_writable(problem.dataset, replace(model, powers="orthogonal"))
    degrees = sorted({1, min(3, max(1, high - 1)), high, problem.model.degree})
    if len(degrees) < 2:
        raise InputError(
            "These features have no higher degree to compare. It takes a numeric feature with "
            "three different values, more training rows than terms, and a model of modest size."
        )
    changes = [{"degree": degree, "powers": "orthogonal"} for degree in degrees]
    return _with_models(experiment, replace(base, start=None), changes)


def with_losses(experiment: Experiment, base: Run) -> Experiment:
    """One run for each loss."""
    return _with_models(experiment, base, [{"loss": loss} for loss in LOSSES])


def _with_models(experiment: Experiment, base: Run, changes: list[dict[str, Any]]) -> Experiment:
    """A rate that suits one model says nothing of another, so each run chooses its own."""
    fresh = replace(base, **AUTOMATIC_RATE)
    experiment = experiment.with_runs([fresh] * len(changes))
    for index, change in enumerate(changes):
        experiment = experiment.with_model(index, **change)
    return experiment


def with_other_scaling(experiment: Experiment, index: int) -> Experiment:
    """One run, on raw features if they were normalized and on z-scores if they were raw."""
    scale = "zscore" if experiment.model.scale == "none" else "none"
    alone = experiment.with_runs(run.computed for run in experiment.runs[: index + 1][-1:])
    alone = alone.with_model(scale=scale)
    # A rate that suits one scaling says nothing of the other, so the run chooses its own.
    return alone.with_run(None, alpha=None, branches=(), half_life=None, tolerance=None)


def labels(plans: Sequence[Plan]) -> list[str]:
    """Name each run. A learner's log and its right descent are called just that."""
    rights = {replace(plan.asked.computed, steps=None) for plan in plans if plan.asked.log}
    by_settings = iter(_by_settings([plan for plan in plans if not plan.asked.log]))
    names = ["your descent" if plan.asked.log else next(by_settings) for plan in plans]
    right = [i for i, plan in enumerate(plans) if replace(plan.asked, steps=None) in rights]
    if len(right) == 1:
        names[right[0]] = RIGHT_DESCENT
    return names


def _by_settings(plans: Sequence[Plan]) -> list[str]:
    """Name each run by just the settings in which the runs differ; by α if there are none."""
    described = [_describe(plan) for plan in plans]
    if not any(plan.start.any() for plan in plans):
        for texts in described:
            del texts["start"]  # Zeros are the same start, however many there are.
    models = model_labels([plan.problem for plan in plans])
    for texts, plan, model in zip(described, plans, models, strict=True):
        texts["model"] = model
        if model and models.count(model) == 1:
            # The model names it, and what follows from the model would only add noise.
            for name in ("alpha", "epsilon", "half_life", "tolerance"):
                if getattr(plan.asked, name) is None and not plan.asked.branches:
                    texts.pop(name, None)
    keys = [key for key in _ORDER if len({d[key] for d in described if key in d}) > 1] or ["alpha"]
    names = (", ".join(d[key] for key in keys if d.get(key)) for d in described)
    return [name or d.get("alpha", d["method"]) for name, d in zip(names, described, strict=True)]


def _describe(plan: Plan) -> dict[str, str]:
    run, declared = plan.run, Run.declared()
    texts = {
        name: f"{declared[name].label.lower()} {number(value, 6)}"
        for name, value in run.in_effect().items()
        if isinstance(value, int | float)
    }
    branches = "".join(f" → {number(a, 6)} at {step:,}" for step, a in run.branches)
    texts["alpha"] = f"α {number(plan.alpha, 6)}{branches}"
    texts["method"] = run.optimizer.abbreviation or run.optimizer.label
    size = plan.batching.size
    texts["batch_size"] = f"batch {size:,}" if plan.batching.stochastic else "full batch"
    if plan.batching.stochastic and size == 1:
        texts["batch_size"] = "SGD"
    texts["decay"] = plan.schedule.decay.phrase
    if plan.automatic.decays_unasked:
        del texts["decay"], texts["half_life"]
    texts["start"] = f"from ({', '.join(number(value, 3) for value in plan.start[:4])})"
    texts["steps"] = "" if run.steps is None else f"{run.steps:,} steps"
    if plan.asked.epochs is not None:
        texts["steps"] = counted(plan.asked.epochs, "epoch")
    texts["stop"] = "" if run.stop == "steps" else f"until {STOPS[run.stopping_rule].lower()}"
    if run.epsilon == run.optimizer.epsilon != Method.epsilon:
        del texts["epsilon"]  # Its own default is no difference worth naming.
    if not run.optimizer.takes_rate:
        del texts["alpha"], texts["decay"]
    return texts
