"""Ready-made sets of runs to compare, and names that tell runs apart."""

import math
from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.basics.errors import InputError
from linreg_gui.basics.notation import counted, number
from linreg_gui.experiment.document import MAX_RUNS, Experiment
from linreg_gui.model.problem import Problem
from linreg_gui.optimize.batches import Batching
from linreg_gui.optimize.ladder import rate_at, round_down, rung_below
from linreg_gui.optimize.method import Method
from linreg_gui.optimize.plan import Plan
from linreg_gui.optimize.rules import METHODS
from linreg_gui.optimize.settings import STOPS, Run
from linreg_gui.optimize.theory import full_batch_limit, refusal

_ORDER = tuple(dict.fromkeys(["method", "batch_size", *Run.declared()]))


def with_ladder(experiment: Experiment, plans: Sequence[Plan], base: Plan) -> Experiment:
    """Add copies of a run at round rates from too slow to too large, and sort the runs by rate."""
    if not base.run.optimizer.takes_rate:
        raise InputError(f"{base.run.optimizer.label} finds its own rates; choose another method.")
    good = rung_below(base.automatic.rate)
    wild = good + 4
    if (limit := full_batch_limit(base.problem, base.run)) < math.inf:
        wild = rung_below(limit) + 1
    rungs = sorted({good - 2, good - 1, good, (good + wild + 1) // 2, wild})
    pinned = tuple(plan.pinned for plan in plans)
    template = base.pinned if base in plans else Run()
    ladder = [replace(template, alpha=rate_at(rung), branches=()) for rung in rungs]
    missing = [run for run in ladder if run not in pinned]
    if len(pinned) + len(missing) > MAX_RUNS:
        raise InputError(f"The ladder would make more than {MAX_RUNS} runs; remove some first.")
    longer = replace(experiment, runs=pinned).adding(missing)
    return longer.keeping(sorted(range(len(longer.runs)), key=lambda i: longer.runs[i].alpha or 0))


def with_methods(experiment: Experiment, base: Run, problem: Problem) -> Experiment:
    """One run for each method that the problem allows, at its own automatic rate."""
    runs = [replace(base, method=method, alpha=None, branches=(), log=None) for method in METHODS]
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


def with_other_scaling(experiment: Experiment, index: int) -> Experiment:
    """One run, on raw features if they were normalized and on z-scores if they were raw."""
    scale = "zscore" if experiment.model.scale == "none" else "none"
    alone = experiment.with_runs(experiment.runs[: index + 1][-1:]).with_model(scale=scale)
    # A rate that suits one scaling says nothing of the other, so the run chooses its own.
    return alone.with_run(None, alpha=None, branches=(), half_life=None, tolerance=None)


def labels(plans: Sequence[Plan]) -> list[str]:
    """Name each run by just the settings in which the runs differ; by α if there are none."""
    described = [_describe(plan) for plan in plans]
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
